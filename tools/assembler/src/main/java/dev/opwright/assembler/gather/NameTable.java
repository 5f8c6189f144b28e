package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Binding;
import java.util.Arrays;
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
  private static final int NEIGHBOUR_BITS = 3;
  private static final byte[] DIGITS = digits();

  /**
   * For each slot a code, which is zero if it is free, and the number of its entry. The code of a
   * short key is positive, and tells all of it. With no references in random places, the collector
   * need not look here.
   */
  private long[] slots;

  private @Nullable Binding[] names;

  /** Only the long ones. */
  private @Nullable String[] keys;

  private int size;
  private long latestCode;
  private int latestSlot;

  /** {@code room} is a power of two. */
  NameTable(int room) {
    slots = new long[4 * room];
    names = new Binding[room];
    keys = new String[room];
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
    latestCode = codeOf(chars, from, to);
    latestSlot = find(latestCode, chars, from, to);
    return slots[latestSlot] == 0 ? null : names[(int) slots[latestSlot + 1]];
  }

  void put(String key, Binding name) {
    long code = codeOf(key, 0, key.length());
    int slot = find(code, key, 0, key.length());
    if (slots[slot] == 0) {
      add(slot, code, key, name);
    } else {
      names[(int) slots[slot + 1]] = name;
    }
  }

  /** Adds the key that {@link #get} has just not found. */
  void addMissing(String key, Binding name) {
    add(latestSlot, latestCode, key, name);
  }

  private void add(int slot, long code, String key, Binding name) {
    slots[slot] = code;
    slots[slot + 1] = size;
    names[size] = name;
    keys[size++] = code < 0 ? key : null;
    if (size == names.length) {
      grow();
    }
  }

  /** The slot of a key, or else the free one where it belongs. */
  private int find(long code, String chars, int from, int to) {
    int slot = firstSlot(code);
    while (slots[slot] != 0
        && (slots[slot] != code || code < 0 && !hasKey(slot, chars, from, to))) {
      slot = slot + 2 & slots.length - 1;
    }
    return slot;
  }

  private boolean hasKey(int slot, String chars, int from, int to) {
    String key = Objects.requireNonNull(keys[(int) slots[slot + 1]]);
    return key.length() == to - from && chars.startsWith(key, from);
  }

  /**
   * Keys that differ only in their last character, as numbered labels do, lie side by side, and so
   * in the same part of the cache. Otherwise it goes by the upper bits of a product, so that the
   * keys keep their order when the table grows.
   */
  private int firstSlot(long code) {
    long stem = (code >>> NEIGHBOUR_BITS) * 0x9E37_79B9_7F4A_7C15L;
    int first = (int) (stem >>> Long.numberOfLeadingZeros(slots.length - 1L));
    return first + 2 * (int) (code & (1 << NEIGHBOUR_BITS) - 1) & slots.length - 2;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    names = Arrays.copyOf(names, 2 * size);
    keys = Arrays.copyOf(keys, 2 * size);
    for (int at = 0; at < old.length; at += 2) {
      if (old[at] != 0) {
        int slot = firstSlot(old[at]);
        while (slots[slot] != 0) {
          slot = slot + 2 & slots.length - 1;
        }
        slots[slot] = old[at];
        slots[slot + 1] = old[at + 1];
      }
    }
  }
}
