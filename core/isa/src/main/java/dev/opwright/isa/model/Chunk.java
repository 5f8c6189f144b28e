package dev.opwright.isa.model;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A run of a variant's bits. An instruction word ends only where a chunk does. */
public sealed interface Chunk {
  /** A loose group of a subrule, until that subrule is inlined. */
  record Loose(int slot, String group) implements Chunk {}

  /** Bits, highest first. Each is a constant, is ignored, comes from a slot, or is computed. */
  final class Bits implements Chunk {
    public static final int ZERO = -1;
    public static final int ONE = -2;

    /** Matches anything, and assembles as zero. */
    public static final int IGNORED = -3;

    /** Follows from the slots, as a parity bit or an operand's second copy does. */
    public static final int COMPUTED = -4;

    private final int[] sources;
    private final SortedMap<Integer, Expr> computed;

    public Bits(int[] sources) {
      this(sources, Map.of());
    }

    /** {@code computed} has the one-bit formula of each position whose source is that. */
    public Bits(int[] sources, Map<Integer, Expr> computed) {
      this.sources = sources.clone();
      this.computed =
          computed.isEmpty()
              ? Collections.emptySortedMap()
              : Collections.unmodifiableSortedMap(new TreeMap<>(computed));
    }

    /** The bits of a formula over the slots. */
    public static Bits computedBy(Expr formula) {
      int[] sources = new int[formula.width()];
      Arrays.fill(sources, COMPUTED);
      var computed = new HashMap<Integer, Expr>();
      for (int at = 0; at < sources.length; at++) {
        computed.put(at, Exprs.slice(formula, sources.length - 1 - at, 1));
      }
      return new Bits(sources, computed);
    }

    /** The formulas of the computed bits, by position. */
    public SortedMap<Integer, Expr> computed() {
      return computed;
    }

    /** The bits at these positions; a negative one gives an ignored bit. */
    public Bits select(int[] positions) {
      int[] chosen = new int[positions.length];
      var formulas = new HashMap<Integer, Expr>();
      for (int at = 0; at < chosen.length; at++) {
        chosen[at] = positions[at] < 0 ? IGNORED : sources[positions[at]];
        if (chosen[at] == COMPUTED) {
          formulas.put(at, computed.get(positions[at]));
        }
      }
      return new Bits(chosen, formulas);
    }

    /** The source that is one bit of a slot's raw bits. */
    public static int sourceOf(int slot, int bit) {
      return slot * 64 + bit;
    }

    /** The slot of a source that is not negative. */
    public static int slotOf(int source) {
      return source / 64;
    }

    public static int bitOf(int source) {
      return source % 64;
    }

    public static Bits constant(int width, long value) {
      int[] sources = new int[width];
      Arrays.setAll(sources, at -> (value >>> (width - 1 - at) & 1) == 0 ? ZERO : ONE);
      return new Bits(sources);
    }

    public static Bits ignored(int width) {
      int[] sources = new int[width];
      Arrays.fill(sources, IGNORED);
      return new Bits(sources);
    }

    public static Bits ofSlot(int slot, int low, int width) {
      int[] sources = new int[width];
      Arrays.setAll(sources, at -> sourceOf(slot, low + width - 1 - at));
      return new Bits(sources);
    }

    /** Joins chunks, none of which is loose. */
    public static Bits join(List<? extends Chunk> chunks) {
      if (chunks.size() == 1) {
        return (Bits) chunks.get(0);
      }
      int[] sources = new int[0];
      var computed = new HashMap<Integer, Expr>();
      for (Chunk chunk : chunks) {
        int[] more = ((Bits) chunk).sources;
        for (Map.Entry<Integer, Expr> bit : ((Bits) chunk).computed.entrySet()) {
          computed.put(sources.length + bit.getKey(), bit.getValue());
        }
        sources = Arrays.copyOf(sources, sources.length + more.length);
        System.arraycopy(more, 0, sources, sources.length - more.length, more.length);
      }
      return new Bits(sources, computed);
    }

    public int width() {
      return sources.length;
    }

    /** The source at a position, counted from the highest bit. */
    public int at(int position) {
      return sources[position];
    }

    /** For each raw bit of a slot, highest first, its position here. */
    public int[] positionsOf(int slot, int slotWidth) {
      int[] positions = new int[slotWidth];
      for (int at = 0; at < sources.length; at++) {
        if (sources[at] >= 0 && slotOf(sources[at]) == slot) {
          positions[slotWidth - 1 - bitOf(sources[at])] = at;
        }
      }
      return positions;
    }
  }
}
