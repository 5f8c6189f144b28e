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
import dev.opwright.readers.vadl.typing.Phrase;
import dev.opwright.readers.vadl.typing.Store;
import dev.opwright.readers.vadl.typing.Val;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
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
  private final Map<Spelled, String> declared = new HashMap<>();

  Operands(Graph graph, RegisterNames registers, Output output) {
    this.graph = graph;
    this.registers = registers;
    this.output = output;
  }

  /** The hole that a word or a number is. */
  Form.Hole hole(Phrase phrase, FieldBits bits, Subject subject, Expr condition) {
    Span span = subject.span();
    List<Phrase.Digits> numbers = Words.bareNumbers(phrase);
    Phrase.Digits digits = numbers.isEmpty() ? null : numbers.getFirst();
    if (bits.width() > (phrase instanceof Phrase.Digits ? 64 : Words.MAX_BITS)) {
      throw Findings.unsupported(
          span,
          "a word that depends on over %s bits, or a number on over 64,".formatted(Words.MAX_BITS),
          "set numbers off with a space or a sign");
    }
    Spelled.Numeric number = null;
    Expr encoder = null;
    if (digits != null) {
      Expr shown = Lowering.formula(graph, bits.overPacked(graph, digits.value()), digits.span());
      Type.Sign sign =
          subject.takesNegative().test(digits)
              ? Type.Sign.EITHER
              : digits.signed() ? Type.Sign.SIGNED : Type.Sign.UNSIGNED;
      number =
          new Spelled.Numeric(
              shown, new Type(shown.width(), sign), digits.radix(), distance(shown, bits, subject));
      encoder = subject.encoders().apply(digits.value(), bits);
    }
    Val.Bank bank = number == null ? standsFor(phrase, bits, subject) : null;
    Store file = bank == null ? null : bank.plain();
    var operand =
        new Spelled(
            bits.width(),
            phrase instanceof Phrase.Digits ? List.of() : new Table(bits, subject).ways(phrase),
            number,
            file == null ? null : file.name(),
            formulaOrTable(bits.overPacked(graph, condition), bits.width(), span),
            encoder);
    List<Ex.Name> fields =
        bits.masks().keySet().stream().map(it -> subject.inputs().get(it).name()).toList();
    String name = fields.stream().map(Ex.Name::text).collect(Collectors.joining("_"));
    String title =
        declared.computeIfAbsent(
            operand,
            _ -> {
              String fresh =
                  output.fresh(
                      file != null ? file.name() + "_register" : subject.owner() + "_" + name);
              output.offer(
                  operand.declare(
                      new Term.Name(fields.getFirst().span(), fresh),
                      file != null && !file.name().equals("n") ? "n" : "bits"));
              return fresh;
            });
    return new Form.Hole(name, bits, operand, title);
  }

  /** How a number that does not depend on the address leads to a jump's target, if it does. */
  private Written.@Nullable Distance distance(Expr shown, FieldBits bits, Subject subject) {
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
  private Val.@Nullable Bank standsFor(Phrase phrase, FieldBits bits, Subject subject) {
    Expr packed = bits.pack(subject::input);
    Val.Bank bank =
        phrase instanceof Phrase.RegisterName name
            ? name.index().equals(packed) ? fileOf(name, subject) : null
            : subject.files().apply(packed);
    return bank != null && bank.count() == 1 << bits.width() ? bank : null;
  }

  private Val.Bank fileOf(Phrase.RegisterName name, Subject subject) {
    Val.Bank bank = subject.files().apply(name.index());
    return bank != null ? bank : registers.guess(name);
  }

  /** The text of a word that depends on no field. */
  String constant(Phrase phrase, Subject subject) {
    List<SortedMap<Long, String>> ways =
        new Table(FieldBits.NONE, subject).ways(Phrase.sequence(List.of(phrase), subject.span()));
    return ways.getFirst().getOrDefault(0L, "");
  }

  /** A condition on few bits is tried for all of them, in case it always holds or is too large. */
  private Expr formulaOrTable(Expr condition, int width, Span span) {
    if (condition instanceof Expr.Const || width > Words.MAX_BITS || graph.readsState(condition)) {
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

  /** Prints a word for every value of its bits. */
  private final class Table {
    private final FieldBits bits;
    private final Subject subject;
    private final Map<Expr, LongUnaryOperator> evaluators = new HashMap<>();
    private final Map<Phrase, Val.Bank> files = new HashMap<>();

    Table(FieldBits bits, Subject subject) {
      this.bits = bits;
      this.subject = subject;
    }

    List<SortedMap<Long, String>> ways(Phrase word) {
      var ways = new ArrayList<SortedMap<Long, String>>(List.of(new TreeMap<>()));
      for (long value = 0; value < 1L << bits.width(); value++) {
        List<String> names = names(word, value, true);
        for (int way = 0; way < names.size(); way++) {
          if (way == ways.size()) {
            ways.add(new TreeMap<>());
          }
          graph.spend(2 + names.get(way).length() / 8);
          ways.get(way).put(value, names.get(way));
        }
      }
      return ways;
    }

    /** None for a number that is {@code alone}, since that is no name. */
    private List<String> names(Phrase phrase, long value, boolean alone) {
      return switch (phrase) {
        case Phrase.Literal(String text) -> List.of(text);
        case Phrase.Digits it ->
            alone
                ? List.of()
                : List.of(it.format(evaluate(it.value(), value)).replaceFirst("0[xob]", ""));
        case Phrase.RegisterName it ->
            registers.of(
                files.computeIfAbsent(it, _ -> fileOf(it, subject)), evaluate(it.index(), value));
        case Phrase.Choice it -> {
          Phrase chosen = it.cases().getLast().phrase();
          for (Phrase.Case one : it.cases()) {
            if (evaluate(one.condition(), value) != 0) {
              chosen = one.phrase();
              break;
            }
          }
          yield names(chosen, value, alone);
        }
        case Phrase.Sequence it -> {
          List<String> all = List.of("");
          for (Phrase part : it.parts()) {
            List<String> ends = names(part, value, false);
            all =
                all.stream().flatMap(start -> ends.stream().map(start::concat)).limit(16).toList();
          }
          yield all;
        }
      };
    }

    private long evaluate(Expr formula, long value) {
      return evaluators.computeIfAbsent(formula, this::evaluator).applyAsLong(value);
    }

    private LongUnaryOperator evaluator(Expr formula) {
      if (graph.readsState(formula) || graph.usesAddress(formula)) {
        throw Findings.unsupported(
            subject.span(), "a name that depends on the state", "use fields and constants only");
      }
      return graph.evaluator(bits.overPacked(graph, formula));
    }
  }
}
