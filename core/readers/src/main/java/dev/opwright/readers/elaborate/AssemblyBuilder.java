package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Slot;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.model.Written;
import dev.opwright.isa.state.Memory;
import dev.opwright.readers.elaborate.Value.Bits;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Template;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds what only the assembler needs: aliases, modifiers, options and directives. */
final class AssemblyBuilder {
  /** In a modifier, the argument that a modifier was given at the label that this one is given. */
  private static final String ARGUMENT_THERE = "argument_there";

  /** In a modifier's condition, whether the argument is an address, and no plain number. */
  private static final String ARGUMENT_IS_ADDRESS = "argument_is_address";

  private final Rules rules;
  private final Terms terms;
  private final List<Alias> aliases = new ArrayList<>();
  private final Map<String, Description.Directive> directives = new LinkedHashMap<>();
  private final Map<String, Description.Modifier> modifiers = new LinkedHashMap<>();

  AssemblyBuilder(Rules rules) {
    this.rules = rules;
    this.terms = rules.terms;
  }

  Description.Assembly build() {
    var options = new ArrayList<Description.Option>();
    for (Declaration.Named declared : terms.globals.declarations()) {
      if (declared instanceof Declaration.Option(var name, String on, String off)) {
        options.add(new Description.Option(name.text(), on, off));
      } else if (declared instanceof Declaration.Mode(var name, _, String on, String off)) {
        options.add(new Description.Option(name.text(), on, off));
      }
    }
    return new Description.Assembly(
        List.copyOf(aliases),
        List.copyOf(modifiers.values()),
        options,
        List.copyOf(directives.values()));
  }

  void add(Declaration.Directive declared) {
    for (Term.Text written : declared.spellings()) {
      String spelling = written.text().strip().replaceAll("\\s+", " ").toLowerCase(Locale.ROOT);
      if (!spelling.matches("[.a-z_][\\w.]*( [^*]+)?( \\*)?")
          || (declared.effect() == Description.Directive.Effect.STATEMENT
              && declared.text().contains("*") != spelling.endsWith("*"))) {
        throw IsaCode.MISUSE.refusal(
            written.span(),
            "a directive is a word and its operands, and a `*` at its end is passed on to what it"
                + " stands for",
            "write the likes of \".inst *\" = \".2byte *\"");
      }
      terms.globals.claim("the directive `" + spelling + "`", written.span());
      directives.put(
          spelling, new Description.Directive(spelling, declared.effect(), declared.text()));
    }
  }

  /** The alias's one number goes into the pool, and its line gets the address. */
  void add(Declaration.Literal declared, Scope outer, Memory code) {
    add(declared.alias(), outer, code.addressBits());
    Alias alias = aliases.removeLast();
    int[] numbers =
        IntStream.range(0, alias.slots().size())
            .filter(at -> alias.slots().get(at).operand().nameOf(0) == null)
            .toArray();
    if (numbers.length != 1
        || alias.lines().size() != 1
        || !alias.labels().isEmpty()
        || !alias.conditions().isEmpty()
        || !alias.without().isEmpty()
        || alias.slots().get(numbers[0]).type().width() % code.cellBits() != 0
        || alias.lines().getFirst().parts().stream()
            .anyMatch(Alias.Part.Number.class::isInstance)) {
      throw IsaCode.MISUSE.refusal(
          alias.span(),
          "a `literal` has one number of whole cells, and one line with bare holes",
          "write the likes of \"ldr {d: Reg}, ={v: i32}\" = \"ldr {d}, {v}\"");
    }
    aliases.add(
        new Alias(
            alias.span(),
            alias.slots(),
            alias.spellings(),
            List.of(),
            alias.lines(),
            List.of(),
            Set.of(),
            numbers[0]));
  }

  void add(Declaration.Modifier declared, Scope outer) {
    Term declaredType = declared.parameter().type();
    Type type = declaredType == null ? Type.signed(64) : terms.type(declaredType, outer);
    Scope scope =
        outer
            .with(declared.parameter().name().text(), input(0, type))
            .with(ARGUMENT_THERE, input(1, type));
    Expr formula = number(declared.value(), scope, null);
    boolean looksAtLabel =
        Formulas.contains(formula, it -> it instanceof Expr.Field field && field.slot() == 1);
    Expr condition = Exprs.TRUE;
    if (declared.condition() instanceof Term test) {
      Scope inner = scope.with(ARGUMENT_IS_ADDRESS, input(2, Type.BIT));
      condition = terms.formula(test.span(), false, code -> terms.fit(test, Type.BIT, inner, code));
    }
    modifiers.put(
        declared.name().text(),
        new Description.Modifier(declared.name().text(), formula, condition, looksAtLabel));
  }

  private static Bits input(int index, Type type) {
    return new Bits(Exprs.slice(new Expr.Field(index, 64), 0, type.width()), type);
  }

  /** A term as a number of assembly: extended to 64 bits by its own sign. */
  private Expr number(Term term, Scope scope, @Nullable ExactArithmetic exact) {
    return terms.formula(
        term.span(),
        false,
        code -> {
          code.exact = exact;
          return ((Bits) Builtins.cast(Type.signed(64), terms.side(term, scope, code), code))
              .expr();
        });
  }

  void add(Declaration.Alias declared, Scope outer, int addressBits) {
    var holes = new Holes(rules, declared.spellings(), Map.of(), outer);
    var slots = new ArrayList<Slot>();
    var exact = new ExactArithmetic();
    Scope scope = outer;
    for (Slot slot : holes.slots) {
      Operand operand =
          slot.type() instanceof Rule rule
              ? asNames(rule, holes.places.get(slots.size()))
              : slot.operand();
      Written.Number number = operand.number();
      Bits value =
          input(slots.size(), number != null ? number.type() : Type.unsigned(operand.width()));
      if (number != null && Formulas.usesAddress(number.shown())) {
        exact.address(value);
      } else if (value.type().sign() == Type.Sign.EITHER) {
        exact.written(value, new Expr.Field(slots.size(), 64));
      }
      scope = scope.with(slot.name(), value);
      slots.add(new Slot(slot.name(), operand));
    }
    var labels = new ArrayList<Integer>();
    var instructions = new ArrayList<Template>();
    for (Template line : declared.lines()) {
      String label = labelIn(line);
      if (label == null) {
        instructions.add(line);
      } else {
        if (scope.find(label) != null) {
          throw IsaCode.DUPLICATE.refusal(
              line.span(), "`" + label + "` is defined twice", "rename the label");
        }
        Bits address = input(slots.size() + labels.size(), Type.unsigned(addressBits));
        exact.address(address);
        scope = scope.with(label, address);
        labels.add(instructions.size());
      }
    }
    Scope inner = scope;
    var conditions = new ArrayList<Variant.Condition>();
    for (Term test : declared.conditions()) {
      Expr formula =
          terms.formula(
              test.span(),
              false,
              code -> {
                code.exact = exact;
                return terms.fit(test, Type.BIT, inner, code);
              });
      conditions.add(new Variant.Condition(formula, test.span().text()));
    }
    List<Alias.Line> lines =
        instructions.stream().map(it -> line(it, holes, inner, exact)).toList();
    Set<String> without =
        declared.without().stream().map(it -> Holes.option(it, terms)).collect(Collectors.toSet());
    aliases.add(
        new Alias(
            declared.spellings().getFirst().span(),
            slots,
            holes.spellings,
            conditions,
            lines,
            labels,
            without,
            -1));
  }

  private static @Nullable String labelIn(Template line) {
    return line.parts().size() == 1
            && line.parts().getFirst() instanceof Template.Literal(String text)
            && text.matches("\\w+:")
        ? text.substring(0, text.length() - 1)
        : null;
  }

  private Alias.Line line(Template template, Holes holes, Scope scope, ExactArithmetic exact) {
    var parts = new ArrayList<Alias.Part>();
    for (Template.Part part : template.parts()) {
      parts.add(
          part instanceof Template.Hole hole
              ? part(hole, holes, scope, exact)
              : new Alias.Part.Text(((Template.Literal) part).text()));
    }
    return new Alias.Line(template.span(), parts);
  }

  private Alias.Part part(Template.Hole hole, Holes holes, Scope scope, ExactArithmetic exact) {
    Holes.refuseType(hole);
    if (hole.value() instanceof Term.Name name) {
      if (holes.indexOf(name.text()) >= 0) {
        return new Alias.Part.Name(holes.indexOf(name.text()));
      }
      if (scope.find(name.text()) instanceof Value.Deferred) {
        return new Alias.Part.Text(Holes.constantText(hole, scope, rules));
      }
    }
    return new Alias.Part.Number(number(hole.value(), scope, exact));
  }

  /** An alias passes text on, so a rule that only spells names serves as an operand of them. */
  private Operand asNames(Rule rule, Span span) {
    var ways = new ArrayList<Written>();
    for (int index = 0; index < rule.variants().size(); index++) {
      Variant variant = rule.variants().get(index);
      if (!variant.slots().isEmpty()
          || variant.spellings().stream().anyMatch(it -> it.option() != null)) {
        throw IsaCode.MISUSE.refusal(
            span,
            "an alias cannot take rule `" + rule + "`, whose variants have holes or options",
            "give the instruction a second spelling instead");
      }
      for (var spelling : variant.spellings()) {
        ways.add(new Written.Names(new TreeMap<>(Map.of((long) index, spelling.render(_ -> "")))));
      }
    }
    return rules.operands.plain(Type.unsigned(32), span).withWritten(ways);
  }
}
