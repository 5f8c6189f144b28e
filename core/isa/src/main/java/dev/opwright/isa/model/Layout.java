package dev.opwright.isa.model;

import dev.opwright.isa.model.Chunk.Bits;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns an instruction's bits into stored bytes. The bits are cut into words wherever a chunk ends
 * on a multiple of the unit, and each word is stored in the memory's byte order.
 */
public record Layout(Memory code, int unitBits) {
  /** The bytes of the shortest instruction word. */
  public int unitBytes() {
    return unitBits / code.cellBits() * code.cellBytes();
  }

  /** The words of an instruction, each with its highest bit first. */
  public List<Bits> words(Variant instruction) {
    var words = new ArrayList<Bits>();
    var pending = new ArrayList<Chunk>();
    int width = 0;
    for (Chunk chunk : instruction.group("")) {
      pending.add(chunk);
      width += ((Bits) chunk).width();
      if (width % unitBits == 0) {
        words.add(Bits.join(pending));
        pending.clear();
      }
    }
    return words;
  }

  /** The bits in the order of stored bytes, each byte's highest first. Padding is ignored bits. */
  public Bits stored(Variant instruction) {
    return stored(words(instruction));
  }

  public Bits stored(List<Bits> words) {
    var stored = new ArrayList<Bits>();
    for (Bits word : words) {
      if (word.width() == Byte.SIZE && code.cellBits() == Byte.SIZE) {
        stored.add(word);
        continue;
      }
      int bytes = word.width() / code.cellBits() * code.cellBytes();
      int[] positions = new int[bytes * 8];
      for (int at = 0; at < positions.length; at++) {
        int bit = bitAt(at, bytes);
        positions[at] = bit < 0 ? -1 : word.width() - 1 - bit;
      }
      stored.add(word.select(positions));
    }
    return Bits.join(stored);
  }

  /** The value of the word that is stored in {@code count} bytes from {@code offset}. */
  public long wordAt(byte[] bytes, int offset, int count) {
    long word = 0;
    for (int at = 0; at < count * 8; at++) {
      int bit = bitAt(at, count);
      if (bit >= 0) {
        word |= (long) (bytes[offset + at / 8] >> (7 - at % 8) & 1) << bit;
      }
    }
    return word;
  }

  /** One bit of the word that is stored in {@code count} bytes from {@code offset}. */
  public int bitOfWord(byte[] bytes, int offset, int count, int bit) {
    int at = 0;
    while (bitAt(at, count) != bit) {
      at++;
    }
    return bytes[offset + at / 8] >> (7 - at % 8) & 1;
  }

  /** Where the bits of an instruction's first unit are stored; the lowest 64, if it has more. */
  public BitField firstWord() {
    int[] positions = new int[Math.min(unitBits, Long.SIZE)];
    for (int at = 0; at < unitBytes() * 8; at++) {
      int bit = bitAt(at, unitBytes());
      if (bit >= 0 && bit < positions.length) {
        positions[positions.length - 1 - bit] = at;
      }
    }
    return new BitField(positions);
  }

  /** Which bit of a word is stored at a position, or -1 for padding. */
  private int bitAt(int position, int wordBytes) {
    int significance = code.bigEndian() ? wordBytes - 1 - position / 8 : position / 8;
    int inCell = significance % code.cellBytes() * 8 + 7 - position % 8;
    return inCell >= code.cellBits()
        ? -1
        : significance / code.cellBytes() * code.cellBits() + inCell;
  }
}
