package dev.opwright.backend.machine;

/** The positions at which a register or a stack slot is taken. */
final class Occupancy {
  private final long[] words;

  Occupancy(int length) {
    words = new long[length / 64 + 1];
  }

  boolean isFree(int[] range) {
    for (int at = 0; at < range.length; at += 2) {
      for (int word = range[at] / 64; word <= (range[at + 1] - 1) / 64; word++) {
        if ((words[word] & part(word, range[at], range[at + 1])) != 0) {
          return false;
        }
      }
    }
    return true;
  }

  void take(int... range) {
    for (int at = 0; at < range.length; at += 2) {
      for (int word = range[at] / 64; word <= (range[at + 1] - 1) / 64; word++) {
        words[word] |= part(word, range[at], range[at + 1]);
      }
    }
  }

  private static long part(int word, int start, int end) {
    long from = start / 64 == word ? -1L << start : -1;
    return (end - 1) / 64 == word ? from & -1L >>> -end : from;
  }
}
