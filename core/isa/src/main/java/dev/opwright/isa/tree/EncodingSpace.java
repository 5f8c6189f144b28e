package dev.opwright.isa.tree;

import dev.opwright.isa.logic.Diagrams;
import dev.opwright.isa.tree.Grammar.Element.Pattern;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Which bit strings are instructions, exactly: conditions and subrules count, and fallbacks do not.
 * Any of its methods may throw {@code Gates.TooHard}.
 */
public final class EncodingSpace {
  /** The most blocks that are looked at for the largest ones. */
  private static final int MAX_BLOCKS = 200;

  private final Diagrams sets;
  private final int used;

  /** The positions of bits, from those that the fewest instructions fix. */
  private final List<Integer> leastFixedFirst;

  /** Takes the bits of the longest instruction. */
  public EncodingSpace(DecisionTree tree, int length) {
    var acceptance = new MatchedBits(tree);
    int union = Diagrams.NONE;
    int[] fixers = new int[length];
    for (Grammar.Call root : tree.roots()) {
      for (Alternative alternative : tree.rules().get(root.rule()).alternatives()) {
        if (!alternative.variant().fallback()) {
          union = acceptance.sets.or(union, acceptance.of(alternative));
          Arrays.setAll(fixers, at -> fixers[at] + (alternative.mask().get(at) ? 1 : 0));
        }
      }
    }
    this.sets = acceptance.sets;
    this.used = union;
    this.leastFixedFirst =
        IntStream.range(0, length).boxed().toList().reversed().stream()
            .sorted(Comparator.comparingInt(at -> fixers[at]))
            .toList();
  }

  /** Of the strings that have a pattern's bits, the share that are no instruction. */
  public double freeShare(Pattern within) {
    int free =
        sets.and(
            setOf(within.mask().value(), within.bits().value(), within.mask().length()),
            sets.not(used));
    return Math.scalb(sets.share(free), within.mask().value().bitCount());
  }

  /** Patterns that no instruction matches, each as wide as it can be; the largest come first. */
  public List<Pattern> freeBlocks() {
    int length = leastFixedFirst.size();
    var blocks = new ArrayList<Pattern>();
    for (int taken = used; taken != Diagrams.ALL && blocks.size() < MAX_BLOCKS; ) {
      BigInteger mask = BitString.ones(length).value();
      BigInteger bits = BigInteger.ZERO;
      for (int at : sets.example(sets.not(taken)).stream().filter(it -> it < length).toArray()) {
        bits = bits.setBit(length - 1 - at);
      }
      for (int at : leastFixedFirst) {
        BigInteger wider = mask.clearBit(length - 1 - at);
        mask = sets.and(setOf(wider, bits, length), used) == Diagrams.NONE ? wider : mask;
      }
      if (sets.and(setOf(mask, bits, length), used) != Diagrams.NONE) {
        break;
      }
      taken = sets.or(taken, setOf(mask, bits, length));
      blocks.add(new Pattern(new BitString(length, mask), new BitString(length, bits.and(mask))));
    }
    blocks.sort(Comparator.comparingInt(it -> it.mask().value().bitCount()));
    return blocks;
  }

  private int setOf(BigInteger mask, BigInteger bits, int length) {
    int set = Diagrams.ALL;
    for (int low = 0; low < length; low++) {
      if (mask.testBit(low)) {
        int bit = sets.variable(length - 1 - low);
        set = sets.and(bits.testBit(low) ? bit : sets.not(bit), set);
      }
    }
    return set;
  }
}
