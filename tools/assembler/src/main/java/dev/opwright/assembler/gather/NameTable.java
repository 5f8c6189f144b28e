package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Binding;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names by their keys. A look-up in a large table costs a cache miss for each object that it
 * touches, so a short key is held in a number, and only a long one is compared as text.
 */
final class NameTable {
  /** The characters of a short key, each of which is a digit of its code. */
  private static final String ALPHABET =
      "._0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

  private static final int MAX_SHORT = 10;
  private static final byte[] DIGITS = digits();

  /** Zero in a free slot. The code of a short key is positive, and tells all of it. */
  private long[] codes;

  private @Nullable Binding[] names;

  /** Only the long ones. */
  private @Nullable String[] keys;

  private int size;

  /** {@code slots} is a power of two. */
  NameTable(int slots) {
    codes = new long[slots];
    names = new Binding[slots];
    keys = new String[slots];
  }

  /** For each ASCII character its digit, from 1 up; 0 if no short key has it. */
  private static byte[] digits() {
    byte[] digits = new byte[128];
    for (int at = 0; at < ALPHABET.length(); at++) {
      digits[ALPHABET.charAt(at)] = (byte) (at + 1);
    }
    return digits;
  }

  private static long codeOf(String chars, int from, int to) {
    long code = 1;
    boolean isShort = to - from <= MAX_SHORT;
    for (int at = from; at < to; at++) {
      char c = chars.charAt(at);
      int digit = c < DIGITS.length ? DIGITS[c] : 0;
      if (digit == 0) {
        isShort = false;
        digit = c;
      }
      code = code * (ALPHABET.length() + 1) + digit;
    }
    return isShort ? code : code | Long.MIN_VALUE;
  }

  @Nullable Binding get(String key) {
    return get(key, 0, key.length());
  }

  /** The name whose key is a part of a text. */
  @Nullable Binding get(String chars, int from, int to) {
    return names[find(codeOf(chars, from, to), chars, from, to)];
  }

  void put(String key, Binding name) {
    long code = codeOf(key, 0, key.length());
    int slot = find(code, key, 0, key.length());
    names[slot] = name;
    if (codes[slot] == 0) {
      codes[slot] = code;
      if (code < 0) {
        keys[slot] = key;
      }
      if (++size > codes.length / 2) {
        grow();
      }
    }
  }

  /** The slot of a key, or else the free one where it belongs. */
  private int find(long code, String chars, int from, int to) {
    int slot = firstSlot(code);
    while (codes[slot] != 0
        && (codes[slot] != code || code < 0 && !hasKey(slot, chars, from, to))) {
      slot = slot + 1 & codes.length - 1;
    }
    return slot;
  }

  private boolean hasKey(int slot, String chars, int from, int to) {
    String key = Objects.requireNonNull(keys[slot]);
    return key.length() == to - from && chars.startsWith(key, from);
  }

  /** By the upper bits, so that the keys keep their order, and growing runs through memory. */
  private int firstSlot(long code) {
    return (int) (code * 0x9E37_79B9_7F4A_7C15L >>> Long.numberOfLeadingZeros(codes.length - 1L));
  }

  private void grow() {
    long[] oldCodes = codes;
    @Nullable Binding[] oldNames = names;
    @Nullable String[] oldKeys = keys;
    codes = new long[4 * oldCodes.length];
    names = new Binding[codes.length];
    keys = new String[codes.length];
    for (int old = 0; old < oldCodes.length; old++) {
      if (oldCodes[old] != 0) {
        int slot = firstSlot(oldCodes[old]);
        while (codes[slot] != 0) {
          slot = slot + 1 & codes.length - 1;
        }
        codes[slot] = oldCodes[old];
        names[slot] = oldNames[old];
        keys[slot] = oldKeys[old];
      }
    }
  }
}
