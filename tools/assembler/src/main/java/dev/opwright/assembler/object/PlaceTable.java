package dev.opwright.assembler.object;

import java.util.Arrays;

/** Numbers the places of a stored object. Each is three strings, by their numbers, and a line. */
final class PlaceTable {
  static final int FIELDS = 4;

  private int[] fields = new int[FIELDS * 64];

  /** A hash table of the places' numbers, each plus one. */
  private int[] slots = new int[128];

  private int count;

  /** The number of a place, which is added if it is new. */
  int numberOf(int function, int file, int text, int line) {
    int from = FIELDS * count;
    fields[from] = function;
    fields[from + 1] = file;
    fields[from + 2] = text;
    fields[from + 3] = line;
    int slot = find(count);
    if (slots[slot] != 0) {
      return slots[slot] - 1;
    }
    slots[slot] = ++count;
    if (FIELDS * count == fields.length) {
      fields = Arrays.copyOf(fields, 2 * fields.length);
      slots = new int[2 * slots.length];
      for (int place = 0; place < count; place++) {
        slots[find(place)] = place + 1;
      }
    }
    return count - 1;
  }

  /** The slot of a place that is equal to one, or else the free one where it belongs. */
  private int find(int place) {
    int from = FIELDS * place;
    int hash = 0;
    for (int at = from; at < from + FIELDS; at++) {
      hash = (hash + fields[at]) * 0x9E37_79B9;
    }
    int slot = hash >>> Integer.numberOfLeadingZeros(slots.length - 1);
    while (slots[slot] != 0 && !isEqual(from, FIELDS * (slots[slot] - 1))) {
      slot = slot + 1 & slots.length - 1;
    }
    return slot;
  }

  private boolean isEqual(int one, int other) {
    int at = 0;
    while (at < FIELDS && fields[one + at] == fields[other + at]) {
      at++;
    }
    return at == FIELDS;
  }

  int count() {
    return count;
  }

  /** Counts through the fields of all places. */
  int field(int index) {
    return fields[index];
  }
}
