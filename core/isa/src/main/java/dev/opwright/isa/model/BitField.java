package dev.opwright.isa.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Up to 64 bits that lie anywhere in an instruction's bytes. */
public final class BitField {
  /** Neighbouring bits of one byte: {@code (bytes[index] >> shift & mask) << low}. */
  public record Run(int index, int shift, int mask, int low) {}

  private final int[] positions;
  private final Run[] runs;

  /** Takes each bit's position in reading order, the field's highest bit first. */
  public BitField(int[] positions) {
    this.positions = positions.clone();
    var found = new ArrayList<Run>();
    for (int start = 0; start < positions.length; ) {
      int end = start + 1;
      while (end < positions.length
          && positions[end] == positions[end - 1] + 1
          && positions[end] % 8 != 0) {
        end++;
      }
      int last = positions[end - 1];
      found.add(new Run(last / 8, 7 - last % 8, (1 << (end - start)) - 1, positions.length - end));
      start = end;
    }
    this.runs = found.toArray(new Run[0]);
  }

  /** Bits that follow each other. */
  public static BitField contiguous(int offset, int width) {
    int[] positions = new int[width];
    Arrays.setAll(positions, at -> offset + at);
    return new BitField(positions);
  }

  public int width() {
    return positions.length;
  }

  /** The position of one bit, counted from the field's highest. */
  public int position(int fromTop) {
    return positions[fromTop];
  }

  public List<Run> runs() {
    return List.of(runs);
  }

  public long read(byte[] bytes, int offset) {
    long value = 0;
    for (Run run : runs) {
      value |= (long) (bytes[offset + run.index] >> run.shift & run.mask) << run.low;
    }
    return value;
  }

  /** Sets the bits that are set in {@code value}; the others must be clear already. */
  public void write(byte[] bytes, int offset, long value) {
    for (Run run : runs) {
      bytes[offset + run.index] |= (byte) ((value >>> run.low & run.mask) << run.shift);
    }
  }

  public void replace(byte[] bytes, int offset, long value) {
    for (Run run : runs) {
      bytes[offset + run.index] &= (byte) ~(run.mask << run.shift);
    }
    write(bytes, offset, value);
  }

  @Override
  public String toString() {
    var text = new StringBuilder();
    for (int at = 0; at < positions.length; at++) {
      if (at == 0 || positions[at] != positions[at - 1] + 1) {
        text.append(at == 0 ? "" : ",").append(positions[at]);
      } else if (at + 1 == positions.length || positions[at + 1] != positions[at] + 1) {
        text.append("..").append(positions[at]);
      }
    }
    return text.toString();
  }
}
