package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Written;
import dev.opwright.readers.syntax.Term;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.typing.Findings;
import dev.opwright.readers.vadl.typing.Graph;
import dev.opwright.readers.vadl.typing.Store;
import dev.opwright.readers.vadl.typing.SymbolicString;
import dev.opwright.readers.vadl.typing.Val;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Makes the operands that print strings imply, and declares each different one once. */
final class Operands {
  private final Graph graph;
  private final RegisterNames registers;
  private final Output output;
  private final NameTables tables;
  private final Map<List<Object>, Expr> conditions = new HashMap<>();
  private final Map<OperandSyntax, Term.Name> declared = new HashMap<>();

  /** The values that the instructions give each number. */
  private final Map<OperandSyntax, Set<OperandSyntax.Value>> values = new HashMap<>();

  Operands(Graph graph, RegisterNames registers, Output output) {
    this.graph = graph;
    this.registers = registers;
    this.output = output;
    this.tables = new NameTables(graph, registers);
  }

  /** The hole that a word or a number is. */
  AssemblyForm.Hole hole(
      SymbolicString phrase, FieldBits bits, SyntaxOwner subject, Expr condition) {
    Span span = subject.span();
    List<SymbolicString.Digits> numbers = PrintTokens.bareNumbers(phrase);
    SymbolicString.Digits digits = numbers.isEmpty() ? null : numbers.getFirst();
    if (bits.width() > (phrase instanceof SymbolicString.Digits ? 64 : PrintTokens.MAX_BITS)) {
      throw Findings.unsupported(
          span,
          "a word that depends on over %s bits, or a number on over 64,"
              .formatted(PrintTokens.MAX_BITS),
          "set numbers off with a space or a sign");
    }
    OperandSyntax.Numeric number = null;
    Expr encoder = null;
    if (digits != null) {
      Expr shown = Lowering.formula(graph, bits.overPacked(graph, digits.value()), digits.span());
      Type.Sign sign =
          subject.takesNegative().test(digits)
              ? Type.Sign.EITHER
              : digits.signed() ? Type.Sign.SIGNED : Type.Sign.UNSIGNED;
      number =
          new OperandSyntax.Numeric(
              shown, new Type(shown.width(), sign), digits.radix(), distance(shown, bits, subject));
      encoder = subject.encoders().apply(digits.value(), bits);
    }
    Val.Bank bank = number == null ? standsFor(phrase, bits, subject) : null;
    Store file = bank == null ? null : bank.plain();
    Expr packed = bits.overPacked(graph, condition);
    var operand =
        new OperandSyntax(
            bits.width(),
            phrase instanceof SymbolicString.Digits
                ? List.of()
                : tables.ways(phrase, bits, subject),
            number,
            file == null ? null : file.name(),
            conditions.computeIfAbsent(
                List.of(packed, bits.width()), _ -> formulaOrTable(packed, bits.width(), span)),
            encoder);
    List<Ex.Name> fields =
        bits.masks().keySet().stream().map(it -> subject.inputs().get(it).name()).toList();
    String name = fields.stream().map(Ex.Name::text).collect(Collectors.joining("_"));
    Term.Name title =
        declared.computeIfAbsent(
            operand,
            _ -> {
              String fresh =
                  output.fresh(
                      file != null ? file.name() + "_register" : subject.owner() + "_" + name);
              var own = new Term.Name(fields.getFirst().span(), fresh);
              output.offer(operand.declare(own, null));
              return own;
            });
    if (number != null && subject.accesses() instanceof List<Val.Vec> accesses) {
      Set<OperandSyntax.Value> known = values.computeIfAbsent(operand, _ -> new HashSet<>());
      OperandSyntax.Value value = value(number, bits, accesses);
      if (known.add(value)) {
        output.revise(operand.declare(title, known.size() == 1 ? value : null));
      }
    }
    return new AssemblyForm.Hole(name, bits, operand, title.text());
  }

  /** That of the one access function of just these bits, or else the number in the text. */
  private OperandSyntax.Value value(
      OperandSyntax.Numeric number, FieldBits bits, List<Val.Vec> accesses) {
    var found = new HashSet<OperandSyntax.Value>();
    for (Val.Vec access : accesses) {
      if (access.type().width() <= Long.SIZE
          && FieldBits.of(graph, List.of(access.bits().expr())).equals(bits)
          && graph.inline(bits.overPacked(graph, access.bits().expr())) instanceof Expr formula
          && !formula.equals(number.shown())
          && !Formulas.usesAddress(formula)) {
        found.add(new OperandSyntax.Value(formula, access.type().plain()));
      }
    }
    return found.size() == 1
        ? found.iterator().next()
        : new OperandSyntax.Value(number.shown(), number.type());
  }

  /** How a number that does not depend on the address leads to a jump's target, if it does. */
  private Written.@Nullable Distance distance(Expr shown, FieldBits bits, SyntaxOwner subject) {
    for (Expr target : Formulas.usesAddress(shown) ? List.<Expr>of() : subject.targets()) {
      Expr formula =
          FieldBits.of(graph, List.of(target)).minus(bits).isEmpty()
              ? graph.inline(bits.overPacked(graph, target))
              : null;
      if (formula == null) {
        continue;
      }
      LongBinaryOperator reach =
          (field, at) ->
              Type.signExtend(Formulas.evaluate(formula, field, at, at) - at, formula.width());
      LongUnaryOperator number =
          field -> Type.signExtend(Formulas.evaluate(shown, field, 0, 0), shown.width());
      // A pseudo-instruction's offset may have to be aligned.
      long step = bits.width() > 8 ? 8 : 1;
      int shift =
          Long.numberOfTrailingZeros(reach.applyAsLong(step, 0) - reach.applyAsLong(0, 0))
              - Long.numberOfTrailingZeros(number.applyAsLong(step) - number.applyAsLong(0));
      long bias = reach.applyAsLong(0, 0) - (number.applyAsLong(0) << shift);
      if (shift >= 0
          && shift < 8
          && LongStream.of(step, -step & Type.mask(bits.width()))
              .allMatch(
                  field ->
                      reach.applyAsLong(field, 64)
                          == bias + (number.applyAsLong(field) << shift))) {
        return new Written.Distance(bias, shift);
      }
    }
    return null;
  }

  /** The file whose elements these bits number, if they do. */
  private Val.@Nullable Bank standsFor(SymbolicString phrase, FieldBits bits, SyntaxOwner subject) {
    Expr packed = bits.pack(subject::input);
    Val.Bank bank =
        phrase instanceof SymbolicString.RegisterName name
            ? name.index().equals(packed) ? registers.fileOf(name, subject) : null
            : subject.files().apply(packed);
    return bank != null && bank.count() == 1 << bits.width() ? bank : null;
  }

  /** The text of a word that depends on no field. */
  String constant(SymbolicString phrase, SyntaxOwner subject) {
    List<SortedMap<Long, String>> ways =
        tables.ways(
            SymbolicString.sequence(List.of(phrase), subject.span()), FieldBits.NONE, subject);
    return ways.getFirst().getOrDefault(0L, "");
  }

  /** A condition on few bits is tried for all of them, in case it always holds or is too large. */
  private Expr formulaOrTable(Expr condition, int width, Span span) {
    if (condition instanceof Expr.Const
        || width > PrintTokens.MAX_BITS
        || graph.readsState(condition)) {
      return Lowering.formula(graph, condition, span);
    }
    Expr table = decisions(graph.evaluator(condition), new Expr.Field(0, width), width, 0);
    Expr formula = graph.inline(condition);
    return formula != null && Formulas.size(formula, 20_000) <= Formulas.size(table, 20_000)
        ? formula
        : table;
  }

  private static Expr decisions(LongUnaryOperator holds, Expr bits, int undecided, long decided) {
    if (undecided == 0) {
      return Exprs.constant(1, holds.applyAsLong(decided));
    }
    Expr set = decisions(holds, bits, undecided - 1, decided | 1L << (undecided - 1));
    Expr clear = decisions(holds, bits, undecided - 1, decided);
    return set.equals(clear) ? set : Exprs.select(Exprs.slice(bits, undecided - 1, 1), set, clear);
  }
}
