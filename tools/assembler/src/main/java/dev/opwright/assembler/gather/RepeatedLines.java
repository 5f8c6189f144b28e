package dev.opwright.assembler.gather;

import dev.opwright.assembler.text.Text;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of recent lines that are one instruction without names, such as {@code push hl}. Most
 * lines of a long source are like an earlier one, and are then not read at all.
 */
final class RepeatedLines {
  private static final int SLOTS = 1 << 13;
  private static final int MAX_LENGTH = 64;

  /** While few lines are found, only one in so many is looked for. */
  private static final int SAMPLE_EVERY = 16;

  /** A line that is found saves about as much as so many look-ups cost. */
  private static final int GAIN = 6;

  /** {@code start} and {@code end} bound the statement within its line. */
  @SuppressWarnings("ArrayRecordComponent")
  record Entry(String line, int start, int end, byte[] bytes, int generation) {}

  private final @Nullable Entry[] entries = new Entry[SLOTS];
  private int generation;
  private int credit = SLOTS;
  private int passed;
  private int currentStart;

  /** The line that was last looked for, if it may be remembered. */
  private @Nullable String current;

  /** What the same line gave before; null if it has to be read. */
  @Nullable Entry find(Text line) {
    current = null;
    if (credit <= 0 && ++passed % SAMPLE_EVERY != 0
        || line.end() - line.start() > MAX_LENGTH
        || !line.startsLine()) {
      return null;
    }
    String chars = line.toString();
    Entry entry = entries[slot(chars)];
    if (entry != null && entry.generation == generation && entry.line.equals(chars)) {
      credit = Math.min(SLOTS, credit + GAIN);
      return entry;
    }
    credit = Math.max(-GAIN * SAMPLE_EVERY, credit - 1);
    current = chars;
    currentStart = line.start();
    return null;
  }

  /** Says that the line at hand is more than one instruction. */
  void passOver() {
    current = null;
  }

  /** Says what the line at hand gives, at any address. */
  void remember(byte[] bytes, Text statement) {
    if (current != null) {
      entries[slot(current)] =
          new Entry(
              current,
              statement.start() - currentStart,
              statement.end() - currentStart,
              bytes,
              generation);
    }
  }

  /** Says that a line may mean something else from now on. */
  void forget() {
    generation++;
  }

  private static int slot(String line) {
    return line.hashCode() * 0x9E37_79B9 >>> Integer.numberOfLeadingZeros(SLOTS - 1);
  }
}
