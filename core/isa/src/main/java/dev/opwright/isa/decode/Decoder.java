package dev.opwright.isa.decode;

import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.BitField;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Extent;
import dev.opwright.isa.tree.Grammar;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Finds the form of stored bytes, through byte-indexed tables that grow from the decision tree. */
public final class Decoder {
  private static final Object UNSETTLED = new Object();
  private static final byte[][] SINGLE_BYTES = new byte[256][];

  static {
    for (int value = 0; value < 256; value++) {
      SINGLE_BYTES[value] = new byte[] {(byte) value};
    }
  }

  private final Forms forms;
  private final int[] roots;
  private final Table[] rules;

  // These two end a run of prefixes; only a grammar with formats can be recursive.
  private final int maxBytes;
  private final int maxVariants;

  /**
   * By their first two bytes, the forms that these settle. Not for formats, whose rules read on.
   */
  private final @Nullable Object[] byPair;

  public Decoder(DecisionTree tree, Forms forms) {
    this.forms = forms;
    this.byPair = new Object[tree.formats().isEmpty() ? 1 << 16 : 0];
    this.maxBytes = tree.formats().isEmpty() ? Integer.MAX_VALUE : Extent.MAX_BITS / 8;
    this.maxVariants = tree.formats().isEmpty() ? Integer.MAX_VALUE : Extent.MAX_VARIANTS;
    this.roots = tree.roots().stream().mapToInt(Grammar.Call::rule).toArray();
    this.rules = new Table[tree.rules().size()];
    for (int rule = 0; rule < rules.length; rule++) {
      int count = tree.rules().get(rule).alternatives().size();
      Candidate[] candidates =
          tree.inOrder(rule).stream().map(it -> new Candidate(it, count)).toArray(Candidate[]::new);
      rules[rule] = new Table(candidates, new BitSet());
    }
  }

  /** The form of the instruction at {@code offset}, or null if none fits before {@code limit}. */
  public @Nullable Form form(byte[] bytes, int offset, int limit) {
    if (limit - offset < 2 || byPair.length == 0) {
      return search(bytes, offset, limit);
    }
    int first = bytes[offset] & 0xff;
    int second = bytes[offset + 1] & 0xff;
    Object known = byPair[first << 8 | second];
    if (known instanceof Form form) {
      return form;
    }
    Form form = search(bytes, offset, limit);
    if (known == null) {
      byPair[first << 8 | second] = form != null && settles(first, second) ? form : UNSETTLED;
    }
    return form;
  }

  /** Whether no longer instruction can start with these bytes. */
  private boolean settles(int first, int second) {
    for (int root : roots) {
      for (Candidate candidate : rules[root].candidates) {
        if (candidate.bits > 16 && candidate.allows(0, first) && candidate.allows(1, second)) {
          return false;
        }
      }
    }
    return true;
  }

  private @Nullable Form search(byte[] bytes, int offset, int limit) {
    int end = offset + Math.min(limit - offset, maxBytes);
    for (int root = 0; root < roots.length; root++) {
      Forms.Path start = forms.start().then(root, roots.length);
      Forms.Path found = match(roots[root], bytes, offset, 0, end, start);
      if (found != null) {
        return found.form();
      }
    }
    return null;
  }

  /** The instruction at {@code offset}, or null if none fits before {@code limit}. */
  public @Nullable Instruction decode(byte[] bytes, int offset, int limit, long address) {
    Form form = form(bytes, offset, limit);
    return form == null ? null : new Instruction(form, bytes, offset, address);
  }

  /** Matches a rule {@code shift} bits into the byte at {@code offset}. */
  private Forms.@Nullable Path match(
      int rule, byte[] bytes, int offset, int shift, int limit, Forms.Path path) {
    Table table = rules[rule];
    while (table.index >= 0) {
      table = table.narrowed(byteAt(bytes, offset + table.index, shift, limit));
    }
    for (Candidate candidate : table.candidates) {
      if (path.variants == maxVariants || !candidate.matches(bytes, offset, shift, limit)) {
        continue;
      }
      Forms.Path found = path.then(candidate.index, candidate.siblings);
      for (int at = 0; found != null && at < candidate.calls.length; at++) {
        Alternative.Call call = candidate.calls[at];
        BitField gathered = call.gathered();
        if (gathered == null) {
          int bit = shift + call.offset();
          found = match(call.rule(), bytes, offset + bit / 8, bit % 8, limit, found);
        } else {
          byte[] own = asBytes(gathered.read(bytes, offset), gathered.width());
          found = match(call.rule(), own, 0, 0, own.length, found);
        }
      }
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private static int byteAt(byte[] bytes, int index, int shift, int limit) {
    int value = index < limit ? bytes[index] & 0xff : 0;
    return shift == 0
        ? value
        : (value << 8 | byteAt(bytes, index + 1, 0, limit)) >> 8 - shift & 0xff;
  }

  private static byte[] asBytes(long value, int width) {
    if (width <= 8) {
      return SINGLE_BYTES[(int) value << (8 - width)];
    }
    byte[] bytes = new byte[Math.ceilDiv(width, 8)];
    for (int at = 0; at < bytes.length; at++) {
      bytes[at] = (byte) (value << (64 - width) >>> (56 - 8 * at));
    }
    return bytes;
  }

  private static final class Candidate {
    final int index;
    final int siblings;
    final int bits;
    final byte[] mask;
    final byte[] pattern;
    final Alternative.Call[] calls;
    final Grammar.@Nullable Guard guard;

    Candidate(Alternative alternative, int siblings) {
      Grammar.Guard own = alternative.variant().guard();
      this.index = alternative.index();
      this.siblings = siblings;
      this.bits = alternative.mask().length();
      this.mask = alternative.mask().toBytes();
      this.pattern = alternative.pattern().toBytes();
      this.calls = alternative.calls().toArray(new Alternative.Call[0]);
      this.guard = Exprs.is(own.formula(), 1) ? null : own;
    }

    boolean allows(int at, int value) {
      return at >= mask.length || (byte) (value & mask[at]) == pattern[at];
    }

    boolean matches(byte[] bytes, int offset, int shift, int limit) {
      if ((shift + bits + 7) / 8 > limit - offset) {
        return false;
      }
      for (int at = 0; at < mask.length; at++) {
        if (!allows(at, byteAt(bytes, offset + at, shift, limit))) {
          return false;
        }
      }
      if (guard == null) {
        return true;
      }
      long[] fields = new long[guard.fields().size()];
      for (int at = 0; at < fields.length; at++) {
        fields[at] = guard.fields().get(at).read(bytes, offset);
      }
      return Formulas.evaluate(guard.formula(), fields, 0, 0) != 0;
    }
  }

  /** Candidates in the tree's order, and the byte that best tells them apart, if any does. */
  private static final class Table {
    final Candidate[] candidates;
    final int index;
    private final BitSet tested;
    private final @Nullable Table[] byValue;

    Table(Candidate[] candidates, BitSet tested) {
      this.candidates = candidates;
      this.tested = tested;
      this.index = candidates.length < 2 ? -1 : busiestByte();
      this.byValue = new Table[index < 0 ? 0 : 256];
    }

    private int busiestByte() {
      int[] users =
          new int[Arrays.stream(candidates).mapToInt(it -> it.mask.length).max().orElse(0)];
      for (Candidate candidate : candidates) {
        for (int at = 0; at < candidate.mask.length; at++) {
          users[at] += candidate.mask[at] == 0 || tested.get(at) ? 0 : 1;
        }
      }
      int best = -1;
      for (int at = 0; at < users.length; at++) {
        best = users[at] > (best < 0 ? 0 : users[best]) ? at : best;
      }
      return best;
    }

    // Racing threads may each build the same table; its fields are final, so that is harmless.
    Table narrowed(int value) {
      Table table = byValue[value];
      if (table == null) {
        var nowTested = (BitSet) tested.clone();
        nowTested.set(index);
        Candidate[] left =
            Arrays.stream(candidates)
                .filter(it -> it.allows(index, value))
                .toArray(Candidate[]::new);
        table = new Table(left, nowTested);
        byValue[value] = table;
      }
      return table;
    }
  }
}
