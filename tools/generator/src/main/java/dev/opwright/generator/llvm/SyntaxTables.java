package dev.opwright.generator.llvm;

import dev.opwright.generator.text.GeneratorCode;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.encode.Candidate;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.encode.Statement;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The C++ tables of spellings, aliases and modifiers, which the parser follows. */
record SyntaxTables(LlvmTarget target, CppTables cpp) {
  /** How far into an alias a line may lie, if its modifier counts from its own address. */
  private static final int OFFSET_BITS = 4;

  void write() {
    Description.Assembly assembly = target.description().assembly();
    var spellings = new ArrayList<String>();
    for (int at = 0; at < target.instructions().size(); at++) {
      requireReadable(target.instructions().get(at).form());
      for (Spelling spelling : target.instructions().get(at).form().spellings()) {
        spellings.add(spelling(spelling, at, false));
      }
    }
    var aliases = new ArrayList<String>();
    for (Alias alias : assembly.aliases()) {
      alias.spellings().forEach(it -> spellings.add(spelling(it, aliases.size(), true)));
      aliases.add(alias(alias, "Alias" + aliases.size()));
    }
    cpp.export("AliasDesc", "Aliases", aliases);
    cpp.export("SpellingDesc", "Spellings", spellings);
    cpp.export(
        "ModifierDesc", "Modifiers", assembly.modifiers().stream().map(this::modifier).toList());
  }

  /**
   * LLVM's own parser reads a statement's first word, and removes comments, before the target's.
   */
  private static void requireReadable(Form form) {
    String text =
        form.spellings()
            .getFirst()
            .render(slot -> Objects.requireNonNullElse(firstName(form.operand(slot)), "0"))
            .strip();
    if (!text.matches("([$@]?[A-Za-z_]|\\{)(?!.*/[/*]).*")
        || text.matches("[\\w$@.]+\\s*:.*")
        || text.chars().filter(it -> it == '"').count() % 2 != 0) {
      throw GeneratorCode.NOT_FOR_LLVM.refusal(
          "LLVM's parser cannot take `%s` for an instruction".formatted(form),
          "start the template with a word that no colon follows, and leave `//`, `/*` and a lone"
              + " `\"` out of it");
    }
  }

  /** Whether numbers are printed like {@code $1f} or {@code %101}. */
  boolean hasMotorolaIntegers() {
    return target.operands().stream()
        .flatMap(it -> it.texts().keySet().stream())
        .anyMatch(it -> Set.of("$", "%").contains(it.style().mark()));
  }

  /** Whether some instruction or alias matches a regular expression, with a word in each hole. */
  boolean someTemplateIs(String regex) {
    return Stream.concat(
            target.instructions().stream().flatMap(it -> it.form().spellings().stream()),
            target.description().assembly().aliases().stream()
                .flatMap(it -> it.spellings().stream()))
        .anyMatch(it -> it.render(_ -> "x").matches(regex));
  }

  /** Whether some template has a number alone in parentheses, so that those mean memory. */
  boolean parenthesesMeanMemory() {
    return target.instructions().stream()
        .map(LlvmInstruction::form)
        .anyMatch(
            form ->
                form.spellings().stream()
                    .map(it -> it.render(slot -> isBareNumber(form.operand(slot)) ? "\0" : "x"))
                    .anyMatch(it -> it.matches(".*[ ,]\\( *\0 *\\).*")));
  }

  private static boolean isBareNumber(Operand operand) {
    return operand.number() instanceof Written.Number number && number.before().isEmpty();
  }

  private static String escaped(String text) {
    return text.replace("{", "{{");
  }

  private String spelling(Spelling spelling, int index, boolean isAlias) {
    var text = new StringBuilder();
    for (Spelling.Piece piece : spelling.pieces()) {
      text.append(
          switch (piece) {
            case Spelling.Text(String literal) -> escaped(literal);
            case Spelling.Hole(int slot) -> "{" + slot + "}";
          });
    }
    String option = Objects.requireNonNullElse(spelling.option(), "");
    return CppTables.row(
        cpp.string(text.toString()),
        isAlias,
        index,
        options(Set.of(option)),
        options(option.startsWith("!") ? Set.of(option.substring(1)) : Set.of()));
  }

  private String options(Set<String> names) {
    List<Description.Option> all = target.description().assembly().options();
    return cpp.number(
        IntStream.range(0, all.size())
            .filter(at -> names.contains(all.get(at).name()))
            .mapToLong(at -> 1L << at)
            .sum());
  }

  private String modifier(Description.Modifier modifier) {
    String name = Identifiers.capitalised(modifier.name());
    return CppTables.row(
        cpp.string(modifier.name()),
        cpp.function("apply" + name, modifier.formula()),
        cpp.condition("takes" + name, modifier.condition()),
        isPlaced(modifier));
  }

  /** Whether its result depends on where code lies. */
  private static boolean isPlaced(Description.Modifier modifier) {
    return modifier.looksAtLabel() || Formulas.usesAddress(modifier.formula());
  }

  /**
   * How a formula is written when an input is a symbol.
   *
   * @param modifier -1 for the symbol itself
   * @param anchored whether the modifier is given the alias's start, and not the symbol
   */
  private record Symbolic(int input, int modifier, boolean anchored) {
    static final Symbolic NONE = new Symbolic(-1, -1, false);
  }

  private String alias(Alias alias, String name) {
    var lines = new ArrayList<String>();
    var numbers = new ArrayList<String>();
    boolean anchors = false;
    for (Alias.Line line : alias.lines()) {
      var text = new StringBuilder();
      for (Alias.Part part : line.parts()) {
        switch (part) {
          case Alias.Part.Text(String literal) -> text.append(escaped(literal));
          case Alias.Part.Name(int slot) -> text.append("{").append(slot).append("}");
          case Alias.Part.Number(Expr formula) -> {
            Symbolic symbolic = symbolic(alias, formula, lines.isEmpty(), anchors);
            anchors |= lines.isEmpty() && symbolic.input >= 0 && Formulas.usesAddress(formula);
            text.append("{").append(alias.slots().size() + numbers.size()).append("}");
            numbers.add(formula("numberOf" + name, formula, symbolic));
          }
        }
      }
      lines.add(cpp.string(text.toString()));
    }
    var conditions = new ArrayList<String>();
    var reaches = new ArrayList<String>();
    for (Variant.Condition condition : alias.conditions()) {
      (anchors && Formulas.usesAddress(condition.formula()) ? reaches : conditions)
          .add(formula("allows" + name, condition.formula(), Symbolic.NONE));
    }
    return CppTables.row(
        cpp.array(
            "uint16_t",
            name + "Slots",
            alias.slots().stream().map(it -> target.operand(it.operand()).constant()).toList()),
        cpp.array("AliasFormula", name + "Conditions", conditions),
        cpp.array("AliasFormula", name + "Reaches", reaches),
        cpp.array("AliasFormula", name + "Numbers", numbers),
        cpp.array("StringRef", name + "Lines", lines),
        cpp.array(
            "uint8_t", name + "Labels", alias.labels().stream().map(String::valueOf).toList()),
        options(alias.without()),
        alias.pooled() >= 0);
  }

  private String formula(String name, Expr formula, Symbolic symbolic) {
    return CppTables.row(
        cpp.function(name, formula),
        cpp.number(inputs(formula)),
        Formulas.usesAddress(formula),
        Formulas.contains(formula, it -> it instanceof Expr.Address at && at.next()),
        symbolic.input,
        symbolic.modifier,
        symbolic.anchored);
  }

  private static long inputs(Expr formula) {
    return formula instanceof Expr.Field field
        ? 1L << field.slot()
        : formula.children().stream().mapToLong(SyntaxTables::inputs).reduce(0, (a, b) -> a | b);
  }

  /** Whether an offset goes unchanged to an operand that makes the same of a label. */
  private boolean passesOffsetOn(Alias alias, Expr formula, Expr input, Written.Number number) {
    Type type = number.type();
    Expr cut = Exprs.resize(Exprs.resize(input, type.width(), false), Long.SIZE, type.isSigned());
    if (alias.lines().size() != 1 || !Claims.equal(formula, input, Exprs.equal(input, cut))) {
      return false;
    }
    Statement statement =
        Statement.of(
            alias, alias.lines().getFirst(), slot -> firstName(alias.slots().get(slot).operand()));
    return statement.match(target.processor().matcher(), alias.without()) instanceof Match match
        && IntStream.range(0, match.arguments().size())
            .filter(at -> formula.equals(statement.value(match.arguments().get(at))))
            .allMatch(
                at ->
                    match.candidates().stream()
                        .allMatch(
                            it ->
                                it.target(at) instanceof Candidate.Target.Slot(_, var way)
                                    && Objects.equals(way.distance(), number.distance())));
  }

  private static @Nullable String firstName(Operand operand) {
    return operand.written().getFirst() instanceof Written.Names(var names)
        ? names.firstEntry().getValue()
        : null;
  }

  /** Looks for a modifier that is proved to give the same: {@code hi(t - pc)} is a relocation. */
  private Symbolic symbolic(Alias alias, Expr formula, boolean isFirstLine, boolean hasAnchor) {
    long inputs = inputs(formula);
    if (Long.bitCount(inputs) != 1) {
      return Symbolic.NONE;
    }
    var input = new Expr.Field(Long.numberOfTrailingZeros(inputs), Long.SIZE);
    if (input.slot() < alias.slots().size()
        && alias.slots().get(input.slot()).operand().number() instanceof Written.Number number
        && number.distance() != null) {
      return passesOffsetOn(alias, formula, input, number)
          ? new Symbolic(input.slot(), -1, false)
          : Symbolic.NONE;
    }
    int addressBits = target.description().state().counter().width();
    Expr address = Exprs.resize(Exprs.resize(input, addressBits, false), Long.SIZE, false);
    Expr given = Exprs.equal(input, address);
    for (Variant.Condition condition : alias.conditions()) {
      given = Exprs.and(given, condition.formula());
    }
    if (Claims.equal(formula, input, Exprs.equal(input, address))) {
      return new Symbolic(input.slot(), -1, false);
    }
    Expr start = Exprs.resize(new Expr.Address(addressBits, false), Long.SIZE, false);
    List<Description.Modifier> modifiers = target.description().assembly().modifiers();
    for (int at = 0; at < modifiers.size(); at++) {
      Description.Modifier modifier = modifiers.get(at);
      boolean anchored = modifier.looksAtLabel();
      // A later line lies some way into the alias, and the parser adds as much to the symbol.
      var unknown = new Expr.Field(alias.slots().size() + alias.labels().size(), OFFSET_BITS);
      Expr offset = Exprs.resize(isFirstLine ? Exprs.FALSE : unknown, Long.SIZE, false);
      boolean moves = Formulas.usesAddress(modifier.formula());
      Expr argument = moves ? Exprs.binary(BinaryOp.ADD, input, offset) : input;
      Expr applied =
          Formulas.substitute(
              modifier.formula(),
              leaf ->
                  switch (leaf) {
                    case Expr.Field(int slot, int width) ->
                        Exprs.resize(anchored && slot == 0 ? start : argument, width, false);
                    case Expr.Address(int width, boolean next) when !next ->
                        Exprs.resize(Exprs.binary(BinaryOp.ADD, start, offset), width, false);
                    default -> leaf;
                  });
      if ((!anchored || hasAnchor && !moves)
          && isPlaced(modifier) == Formulas.usesAddress(formula)
          && Claims.equal(formula, applied, given)) {
        return new Symbolic(input.slot(), at, anchored);
      }
    }
    return Symbolic.NONE;
  }
}
