package dev.opwright.generator.export;

import dev.opwright.generator.text.Identifiers;
import dev.opwright.generator.text.Template;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.BehaviourText;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.tree.BitField;
import dev.opwright.isa.tree.Grammars;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Decode constants, to be included within a Verilog-2001 module. */
public final class VerilogExport {
  private VerilogExport() {}

  /** The one file, by its name. */
  public static Map<String, String> generate(Processor processor, String stem) {
    String prefix = stem.toUpperCase(Locale.ROOT);
    var out = new StringBuilder();
    List<Listed> all = Listed.flat(processor);
    for (int at = 0; at < all.size(); at++) {
      instruction(out, prefix, all.get(at), at + 1);
    }
    var values =
        Map.of(
            "description", Identifiers.comment(processor.description().name()),
            "PREFIX", prefix,
            "instructions", out.toString());
    return Map.of(stem + ".vh", Template.bundled("export/verilog.txt").fill(values));
  }

  private static void instruction(StringBuilder out, String prefix, Listed listed, int number) {
    var pattern = Grammars.pattern(listed.bits());
    int width = pattern.mask().length();
    String name = listed.name();
    String constant =
        "localparam [" + (width - 1) + ":0] " + prefix + "_%s_" + name + " = " + width + "'%s;\n";
    out.append("\n// Instruction: ")
        .append(Identifiers.comment(listed.variant().template()))
        .append('\n');
    out.append("localparam integer %s_KIND_%s = %s;\n".formatted(prefix, name, number));
    out.append(constant.formatted("PATTERN", "b" + Listed.digits(pattern, '?')));
    out.append(constant.formatted("MASK", "h" + pattern.mask().value().toString(16)));
    out.append(constant.formatted("MATCH", "h" + pattern.bits().value().toString(16)));
    var fields = new ArrayList<String>();
    var names = new Identifiers("WHERE");
    for (BitField field : listed.fields()) {
      String slot = listed.variant().slots().get(fields.size()).name();
      fields.add(
          Listed.ranges(field, width).stream()
              .map(it -> "w[" + it.high() + (it.high() == it.low() ? "" : ":" + it.low()) + "]")
              .collect(Collectors.joining(", ", "{", "}")));
      // Two underscores, which no instruction's name has.
      String macro = name + "__" + names.unique(Identifiers.constant(slot, "FIELD"));
      if (field.width() > 0) {
        out.append("`define %s_%s(w) %s\n".formatted(prefix, macro, fields.getLast()));
      }
    }
    Expr guard = listed.variant().guard();
    if (!Exprs.is(guard, 1)) {
      String code = new InfixFormula(it -> "64'h" + Long.toHexString(it), fields::get).of(guard);
      String text = BehaviourText.of(guard, slot -> listed.variant().slots().get(slot).name());
      out.append("// Only where ").append(Identifiers.comment(text)).append('\n');
      if (code != null) {
        out.append("`define %s_%s__WHERE(w) (%s != 0)\n".formatted(prefix, name, code));
      }
    }
  }
}
