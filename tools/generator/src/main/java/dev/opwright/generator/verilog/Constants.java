package dev.opwright.generator.verilog;

import dev.opwright.generator.export.Listed;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.generator.text.KindNames;
import dev.opwright.isa.behaviour.BehaviourText;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.BitField;
import dev.opwright.isa.tree.Grammar;
import dev.opwright.isa.tree.Grammars;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Decode constants, to be included within a Verilog-2001 module. All are over one fetched signal,
 * so that they can share a {@code casez}.
 */
final class Constants {
  private final String prefix;
  private final FetchedSignal signal;
  private final StringBuilder out = new StringBuilder();

  private Constants(String prefix, FetchedSignal signal) {
    this.prefix = prefix;
    this.signal = signal;
  }

  /** The variables of its template. */
  static Map<String, String> of(List<Listed> all, FetchedSignal signal, String prefix) {
    var constants = new Constants(prefix, signal);
    var tests = new LinkedHashMap<String, List<String>>();
    for (int at = 0; at < all.size(); at++) {
      constants.instruction(all.get(at), at + 1);
      tests
          .computeIfAbsent(KindNames.ofSyntax(all.get(at).variant()), _ -> new ArrayList<>())
          .add("(k) == " + (at + 1));
    }
    var macros = new StringBuilder();
    tests.forEach(
        (name, any) ->
            macros.append(
                "`define %s_IS_%s(k) (%s)\n".formatted(prefix, name, String.join(" || ", any))));
    return Map.of(
        "kind_bits", Integer.toString(Syntax.bitsFor(all.size())),
        "tests", macros.toString(),
        "instructions", constants.out.toString());
  }

  private void instruction(Listed listed, int number) {
    Form form = listed.forms().getFirst();
    var pattern = Grammars.pattern(signal.arrange(form.stored()));
    String name = listed.name();
    int width = signal.width();
    String constant =
        "localparam "
            + Syntax.range(width)
            + " "
            + prefix
            + "_%s_"
            + name
            + " = "
            + width
            + "'%s;\n";
    out.append("\n// Instruction: " + Identifiers.comment(listed.variant().template()) + "\n");
    out.append("localparam integer %s_KIND_%s = %s;\n".formatted(prefix, name, number));
    out.append("localparam integer %s_CELLS_%s = %s;\n".formatted(prefix, name, form.cells()));
    out.append(constant.formatted("PATTERN", "b" + Listed.digits(pattern, '?')));
    out.append(constant.formatted("MASK", "h" + pattern.mask().value().toString(16)));
    out.append(constant.formatted("MATCH", "h" + pattern.bits().value().toString(16)));
    var names = new Identifiers("WHERE");
    for (int slot = 0; slot < form.operandCount(); slot++) {
      String field = Identifiers.constant(listed.variant().slots().get(slot).name(), "FIELD");
      // Two underscores, which no instruction's name has.
      String macro = name + "__" + names.unique(field);
      if (form.field(slot).width() > 0) {
        out.append("`define %s_%s(w) %s\n".formatted(prefix, macro, braced(form.field(slot))));
      }
    }
    condition(form, name);
  }

  private String braced(BitField field) {
    String bits = signal.read(field);
    return bits.startsWith("{") ? bits : "{" + bits + "}";
  }

  private void condition(Form form, String name) {
    Grammar.Guard check =
        form.stored().computed().isEmpty() ? null : Grammars.guard(form.variant(), form.stored());
    Expr guard = check == null ? form.guard() : check.formula();
    if (Exprs.is(guard, 1)) {
      return;
    }
    String text =
        BehaviourText.of(
            guard,
            slot ->
                slot < form.operandCount()
                    ? form.variant().slots().get(slot).name()
                    : "computed" + (slot - form.operandCount()));
    var steps = new FormulaSteps();
    String result =
        steps.value(
            guard,
            slot -> signal.read(check == null ? form.field(slot) : check.fields().get(slot)));
    String function = prefix + "_HOLDS_" + name;
    out.append("// Only where " + Identifiers.comment(text) + "\n")
        .append("function %s(input %s w);\n".formatted(function, Syntax.range(signal.width())))
        .append(steps.declarations().indent(2))
        .append("  begin\n")
        .append((steps.assignments() + function + " = " + result + ";").indent(4))
        .append("  end\nendfunction\n")
        .append("`define %s_%s__WHERE(w) %s(w)\n".formatted(prefix, name, function));
  }
}
