package dev.opwright.generator.verilog;

import dev.opwright.generator.export.Listed;
import dev.opwright.isa.model.BitField;
import dev.opwright.isa.model.Chunk.Bits;
import dev.opwright.isa.model.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The signal {@code w}: the memory from an instruction's address on, as wide as the longest
 * instruction.
 *
 * @param words the widths of its words, the first highest
 * @param positions for each stored bit, its position in the signal, counted from the highest
 */
record FetchedSignal(List<Integer> words, Bits positions, boolean bigEndian) {
  static FetchedSignal of(List<Listed> all, Layout layout) {
    List<Integer> widths = words(all, layout);
    var words = new ArrayList<Bits>();
    int start = 0;
    for (int width : widths) {
      words.add(new Bits(IntStream.range(start, start + width).toArray()));
      start += width;
    }
    return new FetchedSignal(widths, layout.stored(words), layout.code().bigEndian());
  }

  /** They cannot depend on the instruction, which is not known. */
  private static List<Integer> words(List<Listed> all, Layout layout) {
    List<List<Integer>> cuts =
        all.stream().map(it -> it.words().stream().map(Bits::width).toList()).distinct().toList();
    List<Integer> longest =
        cuts.stream()
            .max(Comparator.comparingInt(FetchedSignal::sum))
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

  int width() {
    return sum(words);
  }

  /** An instruction's stored bits, in the order of the signal. */
  Bits arrange(Bits stored) {
    int[] fetched = new int[width()];
    Arrays.fill(fetched, Bits.IGNORED);
    for (int at = 0; at < stored.width(); at++) {
      if (positions.at(at) >= 0) {
        fetched[positions.at(at)] = stored.at(at);
      }
    }
    return new Bits(fetched);
  }

  /** The code for a field of the stored bytes. */
  String read(BitField stored) {
    return read(IntStream.range(0, stored.width()).map(stored::position));
  }

  /** The code for some stored bits, the first highest. */
  String read(IntStream stored) {
    // A variant that can never match may reach past the longest instruction; any bit will do.
    int[] fetched = stored.map(at -> at < positions.width() ? positions.at(at) : 0).toArray();
    List<String> runs =
        Listed.ranges(new BitField(fetched), width()).stream()
            .map(it -> "w[" + it.high() + (it.high() == it.low() ? "" : ":" + it.low()) + "]")
            .toList();
    return runs.size() == 1 ? runs.getFirst() : "{" + String.join(", ", runs) + "}";
  }

  /** How it is made of words, for a comment. */
  @Override
  public String toString() {
    return "%s-endian words of %s bits"
        .formatted(
            bigEndian ? "big" : "little",
            words.stream().map(String::valueOf).collect(Collectors.joining(", ")));
  }
}
