package dev.opwright.generator.export;

import dev.opwright.generator.text.Identifiers;
import dev.opwright.generator.text.Template;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.BehaviourText;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.BitField;
import dev.opwright.isa.model.Chunk.Bits;
import dev.opwright.isa.model.Layout;
import dev.opwright.isa.tree.Grammar;
import dev.opwright.isa.tree.Grammars;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Decode constants, to be included within a Verilog-2001 module. All are over one fetched signal,
 * as wide as the longest instruction, so that they can share a {@code casez}.
 */
public final class VerilogExport {
  private final String prefix;
  private final int width;

  /** For each stored bit, its position in the signal, counted from the highest. */
  private final Bits positions;

  private final StringBuilder out = new StringBuilder();

  private VerilogExport(String prefix, List<Integer> wordWidths, Layout layout) {
    var words = new ArrayList<Bits>();
    int start = 0;
    for (int wordWidth : wordWidths) {
      words.add(new Bits(IntStream.range(start, start + wordWidth).toArray()));
      start += wordWidth;
    }
    this.prefix = prefix;
    this.width = start;
    this.positions = layout.stored(words);
  }

  /** The one file, by its name. */
  public static Map<String, String> generate(Processor processor, String stem) {
    List<Listed> all = Listed.flat(processor);
    List<Integer> words = fetchedWords(all, processor.layout());
    var export = new VerilogExport(stem.toUpperCase(Locale.ROOT), words, processor.layout());
    for (int at = 0; at < all.size(); at++) {
      export.instruction(all.get(at), at + 1);
    }
    var values =
        Map.of(
            "description", Identifiers.comment(processor.description().name()),
            "PREFIX", export.prefix,
            "width", Integer.toString(export.width),
            "words", words.stream().map(String::valueOf).collect(Collectors.joining(", ")),
            "order", processor.layout().code().bigEndian() ? "big" : "little",
            "instructions", export.out.toString());
    return Map.of(stem + ".vh", Template.bundled("export/verilog.txt").fill(values));
  }

  /**
   * The widths of the signal's words. They cannot depend on the instruction, which is not known.
   */
  private static List<Integer> fetchedWords(List<Listed> all, Layout layout) {
    List<List<Integer>> cuts =
        all.stream().map(it -> it.words().stream().map(Bits::width).toList()).distinct().toList();
    List<Integer> longest =
        cuts.stream()
            .max(Comparator.comparingInt(VerilogExport::sum))
            .orElse(List.of(layout.unitBits()));
    if (cuts.stream().allMatch(cut -> Collections.indexOfSubList(longest, cut) == 0)) {
      return longest;
    }
    return cuts.stream().map(List::getFirst).distinct().count() > 1
        ? List.of(sum(longest))
        : Collections.nCopies(sum(longest) / layout.unitBits(), layout.unitBits());
  }

  private static int sum(List<Integer> widths) {
    return widths.stream().mapToInt(Integer::intValue).sum();
  }

  private void instruction(Listed listed, int number) {
    Form form = listed.forms().getFirst();
    int[] fetched = new int[width];
    Arrays.fill(fetched, Bits.IGNORED);
    for (int at = 0; at < form.stored().width(); at++) {
      if (positions.at(at) >= 0) {
        fetched[positions.at(at)] = form.stored().at(at);
      }
    }
    var pattern = Grammars.pattern(new Bits(fetched));
    String name = listed.name();
    String constant =
        "localparam [" + (width - 1) + ":0] " + prefix + "_%s_" + name + " = " + width + "'%s;\n";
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
        out.append("`define %s_%s(w) %s\n".formatted(prefix, macro, bits(form.field(slot))));
      }
    }
    Grammar.Guard check =
        form.stored().computed().isEmpty() ? null : Grammars.guard(form.variant(), form.stored());
    Expr guard = check == null ? form.guard() : check.formula();
    if (!Exprs.is(guard, 1)) {
      String text =
          BehaviourText.of(
              guard,
              slot ->
                  slot < form.operandCount()
                      ? listed.variant().slots().get(slot).name()
                      : "computed" + (slot - form.operandCount()));
      String function = prefix + "_HOLDS_" + name;
      out.append("// Only where " + Identifiers.comment(text) + "\n");
      out.append(
          VerilogFunction.of(
              function,
              width,
              guard,
              slot -> bits(check == null ? form.field(slot) : check.fields().get(slot))));
      out.append("`define %s_%s__WHERE(w) %s(w)\n".formatted(prefix, name, function));
    }
  }

  private String bits(BitField stored) {
    int[] fetched =
        IntStream.range(0, stored.width()).map(at -> positions.at(stored.position(at))).toArray();
    return Listed.ranges(new BitField(fetched), width).stream()
        .map(it -> "w[" + it.high() + (it.high() == it.low() ? "" : ":" + it.low()) + "]")
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
