package dev.opwright.isa.model;

import java.util.Arrays;
import java.util.List;

/** A run of a variant's bits. An instruction word ends only where a chunk does. */
public sealed interface Chunk {
  /** A loose group of a subrule, until that subrule is inlined. */
  record Loose(int slot, String group) implements Chunk {}

  /** Bits, highest first. Each is a constant, is ignored, or comes from a slot. */
  final class Bits implements Chunk {
    public static final int ZERO = -1;
    public static final int ONE = -2;

    /** Matches anything, and assembles as zero. */
    public static final int IGNORED = -3;

    private final int[] sources;

    public Bits(int[] sources) {
      this.sources = sources.clone();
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
      int[] sources = new int[0];
      for (Chunk chunk : chunks) {
        int[] more = ((Bits) chunk).sources;
        sources = Arrays.copyOf(sources, sources.length + more.length);
        System.arraycopy(more, 0, sources, sources.length - more.length, more.length);
      }
      return new Bits(sources);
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
