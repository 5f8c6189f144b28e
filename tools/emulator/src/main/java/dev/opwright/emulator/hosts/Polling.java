package dev.opwright.emulator.hosts;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;

/** The system calls that wait for one of several files. */
record Polling(SystemCall call, Descriptors files) {
  private static final int NOT_OPEN = 0x20;
  private static final int ALWAYS = OpenFile.BROKEN | OpenFile.HUNG_UP | NOT_OPEN;
  private static final int ENTRY_BYTES = 8;
  private static final long STEP_NANOS = 1_000_000;

  /** What makes a file count in each of the three sets of {@code select}. */
  private static final int[] SELECTED = {
    OpenFile.READABLE | OpenFile.HUNG_UP | OpenFile.BROKEN, OpenFile.WRITABLE | OpenFile.BROKEN, 0
  };

  /** Looks at the files once, and gives how many are ready. */
  private interface Round {
    int run() throws IOException, Errno;
  }

  /** Empty if the call is none of these. */
  OptionalLong perform(String name) throws IOException, Errno {
    return switch (name) {
      case "ppoll" -> OptionalLong.of(poll());
      case "pselect6" -> OptionalLong.of(select());
      default -> OptionalLong.empty();
    };
  }

  private int poll() throws IOException, Errno {
    Errno.require(call.bits(1) <= Descriptors.MAX_OPEN, Errno.INVALID);
    requireNoMask(call.unsigned(3));
    Struct list = call.read(call.unsigned(0), call.integer(1) * ENTRY_BYTES);
    ByteBuffer entries = list.bytes();
    boolean hasConsole = false;
    for (int at = 0; at < entries.limit(); at += ENTRY_BYTES) {
      hasConsole |= files.find(entries.getInt(at)) instanceof OpenFile.Standard;
    }
    int ready =
        await(
            2,
            hasConsole,
            () -> {
              int count = 0;
              for (int at = 0; at < entries.limit(); at += ENTRY_BYTES) {
                int number = entries.getInt(at);
                int events =
                    files.find(number) instanceof OpenFile file
                        ? file.events()
                        : number < 0 ? 0 : NOT_OPEN;
                events &= entries.getShort(at + 4) | ALWAYS;
                entries.putShort(at + 6, (short) events);
                count += events == 0 ? 0 : 1;
              }
              return count;
            });
    call.put(0, list);
    return ready;
  }

  private int select() throws IOException, Errno {
    Errno.require(call.integer(0) >= 0, Errno.INVALID);
    if (call.unsigned(5) != 0) {
      requireNoMask(call.read(call.unsigned(5), call.words(1)).nextWord());
    }
    int limit = Math.min(call.integer(0), Descriptors.MAX_OPEN);
    int wordBits = call.words(Byte.SIZE);
    int words = Math.ceilDiv(limit, wordBits);
    long[][] asked = new long[SELECTED.length][words];
    long[][] found = new long[SELECTED.length][words];
    boolean hasConsole = false;
    for (int set = 0; set < asked.length; set++) {
      for (int word = 0; word < words && call.unsigned(1 + set) != 0; word++) {
        asked[set][word] =
            call.read(call.unsigned(1 + set) + call.words(word), call.words(1)).nextWord();
      }
      for (int number = 0; number < limit; number++) {
        if ((asked[set][number / wordBits] >> number % wordBits & 1) != 0) {
          hasConsole |= files.get(number) instanceof OpenFile.Standard;
        }
      }
    }
    int ready =
        await(
            4,
            hasConsole,
            () -> {
              int count = 0;
              for (int set = 0; set < asked.length; set++) {
                for (int number = 0; number < limit; number++) {
                  long bit = asked[set][number / wordBits] & 1L << number % wordBits;
                  if (bit != 0 && (files.get(number).events() & SELECTED[set]) != 0) {
                    found[set][number / wordBits] |= bit;
                    count++;
                  }
                }
              }
              return count;
            });
    for (int set = 0; set < found.length; set++) {
      Struct bits = call.struct(call.words(words));
      for (long word : found[set]) {
        bits.word(word);
      }
      call.offer(1 + set, bits);
    }
    return ready;
  }

  private static void requireNoMask(long address) {
    if (address != 0) {
      throw Unsupported.feature("waiting for files under a mask of signals", null);
    }
  }

  /** The argument of that index points to the longest wait, which becomes the time that is left. */
  private int await(int argument, boolean hasConsole, Round round) throws IOException, Errno {
    long address = call.unsigned(argument);
    long longest = Long.MAX_VALUE;
    if (address != 0) {
      Struct asked = call.read(address, 2 * Long.BYTES);
      longest = ProcessCalls.duration(asked.bytes().getLong(), asked.nextWord()).toNanos();
      Errno.require(longest >= 0, Errno.INVALID);
    }
    long start = System.nanoTime();
    int ready = round.run();
    if (ready == 0 && address == 0 && !hasConsole) {
      throw Unsupported.feature("waiting for what only another process could do", null);
    }
    files.console.out().flush();
    while (ready == 0 && System.nanoTime() - start < longest) {
      LockSupport.parkNanos(Math.min(STEP_NANOS, longest));
      ready = round.run();
    }
    if (address != 0 && call.memory.allows(address, 2 * Long.BYTES, true)) {
      Duration left = Duration.ofNanos(Math.max(0, longest - (System.nanoTime() - start)));
      call.put64(call.put64(address, left.toSeconds()), left.toNanosPart());
    }
    return ready;
  }
}
