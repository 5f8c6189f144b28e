package dev.opwright.isa.tree;

import dev.opwright.diagnostics.cache.RecordCodec.Adapter;
import dev.opwright.isa.tree.Branch.Mask;
import dev.opwright.isa.tree.Branch.Pattern;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A rule's decision tree as it runs: its top is turned into tables. A table reads up to a byte, and
 * each entry is what is left of the tree for that value. Every decoder follows this.
 */
public sealed interface Dispatch {
  /** The default: what is tried if this matches nothing. */
  Dispatch otherwise();

  /** Nothing matches. */
  enum Failure implements Dispatch {
    INSTANCE;

    @Override
    public Dispatch otherwise() {
      return this;
    }
  }

  /** A mask with one of its patterns, cut to the bits from the first that is tested to the last. */
  record Test(int offset, int width, int mask, int pattern, Dispatch then, Dispatch otherwise)
      implements Dispatch {}

  /**
   * A variant, with what decoding asks of it at hand.
   *
   * @param guard null if it always holds
   */
  record Leaf(
      Alternative variant,
      int bits,
      Grammar.@Nullable Guard guard,
      Alternative.Call[] calls,
      Dispatch otherwise)
      implements Dispatch {}

  /** Goes on by the bits under {@code mask}, of the {@code width} bits from {@code offset}. */
  final class Table implements Dispatch {
    /** Stores the entries that have been made, too. */
    public static final Adapter<Table> ADAPTER =
        new Adapter<>(
            Table.class,
            it ->
                List.of(
                    it.offset,
                    it.width,
                    it.mask,
                    it.steps,
                    it.growth,
                    it.otherwise,
                    Arrays.asList(it.entries)),
            it ->
                new Table(
                    it.get(0), it.get(1), it.get(2), it.get(3), it.get(4), it.get(5), it.get(6)));

    public final int offset;
    public final int width;
    public final int mask;
    private final List<Branch> steps;
    private final long growth;
    private final Dispatch otherwise;
    private final @Nullable Dispatch[] entries;
    private final List<@Nullable Dispatch> stored;

    private Table(
        int offset,
        int width,
        int mask,
        List<Branch> steps,
        long growth,
        Dispatch otherwise,
        List<@Nullable Dispatch> stored) {
      this.stored = stored;
      this.otherwise = otherwise;
      this.offset = offset;
      this.width = width;
      this.mask = mask;
      this.steps = steps;
      this.growth = growth;
      this.entries = new Dispatch[mask + 1];
    }

    @Override
    public Dispatch otherwise() {
      return otherwise;
    }

    /** An entry is made on first use. Racing threads may each make it, which is harmless. */
    public Dispatch at(int bits) {
      Dispatch entry = entries[bits & mask];
      if (entry == null) {
        entry = stored.isEmpty() ? null : stored.get(bits & mask);
        entry = entry != null ? entry : of(given(bits & mask), growth, Failure.INSTANCE);
        entries[bits & mask] = entry;
      }
      return entry;
    }

    /** Makes every entry. */
    public void fill() {
      for (int bits = mask; bits != 0; bits = bits - 1 & mask) {
        at(bits);
      }
      at(0);
    }

    /** The values that leave any variant, in groups that leave the same ones. */
    public List<List<Integer>> groups() {
      Map<List<Integer>, List<Integer>> groups = new LinkedHashMap<>();
      for (int bits = 0; bits <= mask; bits++) {
        List<Alternative> left = (bits & ~mask) == 0 ? Branch.variants(given(bits)) : List.of();
        if (!left.isEmpty()) {
          groups
              .computeIfAbsent(
                  left.stream().map(Alternative::index).toList(), _ -> new ArrayList<>())
              .add(bits);
        }
      }
      return List.copyOf(groups.values());
    }

    /**
     * Drops the patterns that these bits contradict, and from the masks the bits that are known.
     */
    private List<Branch> given(int bits) {
      var left = new ArrayList<Branch>();
      for (Branch step : steps) {
        if (!(step instanceof Mask test) || part(test, test.mask(), offset, width) == 0) {
          left.add(step);
          continue;
        }
        int wanted = bits & part(test, test.mask(), offset, width);
        var patterns = new ArrayList<Branch>();
        for (Branch child : test.children()) {
          BitString own = ((Pattern) child).bits();
          if (part(test, own, offset, width) == wanted) {
            patterns.add(new Pattern(cleared(test, own), child.children()));
          }
        }
        if (!patterns.isEmpty()) {
          left.add(new Mask(test.offset(), cleared(test, test.mask()), patterns));
        }
      }
      return Reshaping.withoutEmptyMasks(left);
    }

    private BitString cleared(Mask test, BitString bits) {
      long known = (long) mask << test.end() - offset - width;
      return new BitString(bits.length(), BigInteger.valueOf(bits.value().longValue() & ~known));
    }
  }

  static Dispatch of(DecisionTree tree, int rule) {
    Branch.Rule top = tree.rules().get(rule);
    return of(top.children(), 8 + 4096 / Math.max(1, top.alternatives().size()), Failure.INSTANCE);
  }

  /**
   * A variant is copied into every entry that it fits; {@code growth} bounds the copies of each.
   */
  private static Dispatch of(List<Branch> nodes, long growth, Dispatch otherwise) {
    List<Branch> steps = Branch.steps(nodes);
    int[] variants = new int[steps.size()];
    int total = 0;
    // A table reads within the shortest variant, so that nothing past an instruction is read.
    int limit = Integer.MAX_VALUE;
    for (int at = 0; at < variants.length; at++) {
      variants[at] = Branch.variants(List.of(steps.get(at))).size();
      total += variants[at];
      limit = steps.get(at) instanceof Mask test ? Math.min(limit, test.end()) : limit;
    }
    if (total <= 2 || limit == Integer.MAX_VALUE) {
      Dispatch first = otherwise;
      for (Branch step : steps.reversed()) {
        first = plain(step, growth, first);
      }
      return first;
    }
    int offset = busiestByte(steps, variants, limit);
    int width = Math.min(8, limit - offset);
    int mask = 0;
    for (Branch step : steps) {
      mask |= tested(step, offset, width);
    }
    long copies = 0;
    for (int at = 0; at < variants.length; at++) {
      copies +=
          (long) variants[at] << Integer.bitCount(mask & ~tested(steps.get(at), offset, width));
    }
    int half = steps.size() / 2;
    return copies <= total * growth
        ? new Table(offset, width, mask, steps, total * growth / copies, otherwise, List.of())
        : of(
            steps.subList(0, half),
            growth,
            of(steps.subList(half, steps.size()), growth, otherwise));
  }

  /** A node that gets no table. */
  private static Dispatch plain(Branch step, long growth, Dispatch otherwise) {
    if (!(step instanceof Mask test)) {
      Alternative variant = ((Branch.Variant) step).alternative();
      Grammar.Guard guard = variant.variant().guard();
      return new Leaf(
          variant,
          variant.mask().length(),
          guard.alwaysHolds() ? null : guard,
          variant.calls().toArray(new Alternative.Call[0]),
          otherwise);
    }
    BigInteger mask = test.mask().value();
    int low = mask.getLowestSetBit();
    Dispatch first = otherwise;
    for (Branch child : test.children().reversed()) {
      first =
          new Test(
              test.end() - mask.bitLength(),
              mask.bitLength() - low,
              mask.intValue() >>> low,
              ((Pattern) child).bits().value().intValue() >>> low,
              of(child.children(), growth, Failure.INSTANCE),
              first);
    }
    return first;
  }

  /** Where the byte starts that most variants test. */
  private static int busiestByte(List<Branch> steps, int[] variants, int limit) {
    int best = 0;
    int most = 0;
    for (int offset = 0; offset < limit; offset += 8) {
      int users = 0;
      for (int at = 0; at < variants.length; at++) {
        users += tested(steps.get(at), offset, Math.min(8, limit - offset)) == 0 ? 0 : variants[at];
      }
      best = users > most ? offset : best;
      most = Math.max(most, users);
    }
    return best;
  }

  private static int tested(Branch step, int offset, int width) {
    return step instanceof Mask test ? part(test, test.mask(), offset, width) : 0;
  }

  /** Of a mask or of one of its patterns, the bits at an offset in the rule. */
  private static int part(Mask test, BitString bits, int offset, int width) {
    return offset < test.offset()
        ? 0
        : bits.value().intValue() >>> test.end() - offset - width & (1 << width) - 1;
  }
}
