package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.isa.model.Chunk.Bits;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Layout;
import dev.opwright.isa.model.Variant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Warns of an instruction whose bytes are probably not in the order that was meant. In
 * little-endian memory that order follows from where the pieces end, which is easy to overlook.
 */
final class WordCuts {
  private WordCuts() {}

  /** Reports the first instruction with a word that spans a cut of another as long. */
  static void check(List<Variant> instructions, Layout layout, Diagnostics findings) {
    if (layout.code().bigEndian()) {
      return;
    }
    var cutOnes = new HashMap<Integer, Variant>();
    var wholeOnes = new TreeMap<Integer, Variant>();
    for (Variant instruction : instructions) {
      List<Bits> words = layout.words(instruction);
      int width = Rules.widthOf(instruction.group(""));
      if (words.size() > 1) {
        cutOnes.putIfAbsent(width, instruction);
      } else if (instruction.group("").size() > 1) {
        wholeOnes.putIfAbsent(width, instruction);
      }
    }
    wholeOnes.keySet().retainAll(cutOnes.keySet());
    if (wholeOnes.firstEntry() instanceof Map.Entry<Integer, Variant> whole
        && cutOnes.get(whole.getKey()) instanceof Variant cut) {
      String message =
          "no piece ends on a multiple of %s bits, so these %s are one word, stored from its low end"
              .formatted(layout.unitBits(), whole.getKey());
      findings.add(
          Diagnostic.at(IsaCode.WORD_ORDER, whole.getValue().origin().span(), message)
              .with(cut.origin().span(), "this one is as long, but is stored in written order")
              .withHelp(
                  "for written order, split the piece that crosses, as in `k[16] k[15..0]`; for"
                      + " whole words, declare `unit u%s` or use a format"
                          .formatted(whole.getKey())));
    }
  }
}
