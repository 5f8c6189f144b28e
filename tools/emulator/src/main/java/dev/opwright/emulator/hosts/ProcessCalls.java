package dev.opwright.emulator.hosts;

import dev.opwright.emulator.memory.Fault;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The system calls about time, randomness and the process itself. */
record ProcessCalls(SystemCall call, HostFacts facts, Descriptors files) {
  static final long PROCESS_ID = 1;
  static final int TICKS_PER_SECOND = 100;

  private static final int REAL_TIME = 0;
  private static final int MONOTONIC = 1;
  private static final int PROCESSOR_TIME = 2;
  private static final long MAX_SECONDS = Long.MAX_VALUE / 1_000_000_000;
  private static final int MAX_RANDOM = 1 << 25;
  private static final int NAME_BYTES = 65;
  private static final int RLIMIT_STACK = 3;
  private static final int RLIMIT_NOFILE = 7;
  private static final int LIMITS = 16;
  private static final int FUTEX_WAIT = 0;
  private static final int FUTEX_WAKE = 1;
  private static final int FUTEX_WAIT_BITSET = 9;
  private static final int FUTEX_WAKE_BITSET = 10;

  /** Is set up on first use, which takes a while. */
  private static final class Entropy {
    static final SecureRandom SOURCE = new SecureRandom();
  }

  static void fillRandomly(byte[] bytes) {
    Entropy.SOURCE.nextBytes(bytes);
  }

  long perform(String name) throws IOException, Errno {
    long result = 0;
    switch (name) {
      // The only thread never ends before the process, so no one reads what it leaves.
      case "getpid", "gettid", "set_tid_address" -> result = PROCESS_ID;
      case "getppid", "set_robust_list", "sched_yield" -> {}
      case "getuid", "geteuid" -> result = files.owner("uid");
      case "getgid", "getegid" -> result = files.owner("gid");
      case "clock_gettime" -> putTime(call.unsigned(1), time(call.integer(0)));
      case "clock_getres" -> {
        time(call.integer(0));
        if (call.unsigned(1) != 0) {
          putTime(call.unsigned(1), Duration.ofNanos(1));
        }
      }
      case "gettimeofday" -> {
        call.offer(0, timeval(call.struct(call.words(2)), time(REAL_TIME)));
        call.offer(1, call.struct(2 * Integer.BYTES));
      }
      case "nanosleep" -> sleep(MONOTONIC, false, call.unsigned(0));
      case "clock_nanosleep" -> sleep(call.integer(0), (call.bits(1) & 1) != 0, call.unsigned(2));
      case "times" -> {
        call.offer(0, call.struct(call.words(4)).word(ticks(PROCESSOR_TIME)));
        result = ticks(MONOTONIC);
      }
      case "getrusage" -> {
        Errno.require(Math.abs(call.integer(0)) <= 1, Errno.INVALID);
        Duration used = call.integer(0) < 0 ? Duration.ZERO : time(PROCESSOR_TIME);
        call.put(1, timeval(call.struct(call.words(18)), used));
      }
      case "getrandom" -> {
        Errno.require(call.bits(2) <= 7, Errno.INVALID);
        byte[] bytes = new byte[(int) Math.min(call.unsigned(1) & Long.MAX_VALUE, MAX_RANDOM)];
        fillRandomly(bytes);
        call.put(0, bytes);
        result = bytes.length;
      }
      case "uname" -> describeSystem();
      case "sysinfo" ->
          call.put(
              0,
              call.struct(call.isWide() ? 112 : 64)
                  .word(time(MONOTONIC).toSeconds())
                  .at(call.words(4))
                  .word(ProcessMemory.MAX_HEAP)
                  .word(ProcessMemory.MAX_HEAP)
                  .at(call.words(13))
                  .int32(1));
      case "sched_getaffinity" -> {
        Errno.require(call.bits(1) >= call.words(1), Errno.INVALID);
        call.put(2, call.struct(call.words(1)).word(1));
        result = call.words(1);
      }
      case "prlimit64" -> limit();
      case "futex" -> futex();
      default -> throw Unsupported.feature("the system call `" + name + "`", null);
    }
    return result;
  }

  static Duration duration(long seconds, long nanos) throws Errno {
    Errno.require(nanos >= 0 && nanos < 1_000_000_000, Errno.INVALID);
    return Duration.ofSeconds(Math.clamp(seconds, -MAX_SECONDS, MAX_SECONDS - 1), nanos);
  }

  private static Duration time(int clock) throws Errno {
    return switch (clock) {
      // REALTIME and its coarse form.
      case REAL_TIME, 5 -> Duration.between(Instant.EPOCH, Instant.now());
      // MONOTONIC, its raw and coarse forms, and BOOTTIME.
      case MONOTONIC, 4, 6, 7 -> Duration.ofNanos(System.nanoTime());
      // The processor time of the process and of its thread.
      case PROCESSOR_TIME, 3 ->
          ProcessHandle.current().info().totalCpuDuration().orElseThrow(() -> noClock(clock));
      default -> {
        Errno.require(clock <= 11 && clock != 10, Errno.INVALID);
        throw noClock(clock);
      }
    };
  }

  private static Fault noClock(int clock) {
    return Unsupported.feature("the clock " + clock + " of `clock_gettime`", null);
  }

  private static long ticks(int clock) throws Errno {
    return time(clock).toMillis() / (1000 / TICKS_PER_SECOND);
  }

  private void putTime(long address, Duration time) throws Errno {
    call.put64(call.put64(address, time.toSeconds()), time.toNanosPart());
  }

  private static Struct timeval(Struct struct, Duration time) {
    return struct.word(time.toSeconds()).word(time.toNanosPart() / 1000);
  }

  private void sleep(int clock, boolean absolute, long address) throws IOException, Errno {
    Struct asked = call.read(address, 2 * Long.BYTES);
    Duration length = duration(asked.bytes().getLong(), asked.nextWord());
    Errno.require(!length.isNegative(), Errno.INVALID);
    Duration end = absolute ? length : time(clock).plus(length);
    files.console.out().flush();
    for (Duration left = end.minus(time(clock)); left.isPositive(); left = end.minus(time(clock))) {
      LockSupport.parkNanos(left.toNanos());
    }
  }

  private void describeSystem() throws Errno {
    String machine = facts.section.text("architecture", "unknown");
    List<String> fields = List.of("Linux", "opwright", "6.1.0", "#1", machine, "(none)");
    Struct names = call.struct(fields.size() * NAME_BYTES);
    for (int at = 0; at < fields.size(); at++) {
      byte[] text = fields.get(at).getBytes(StandardCharsets.UTF_8);
      names.bytes().put(at * NAME_BYTES, text, 0, Math.min(text.length, NAME_BYTES - 1));
    }
    call.put(0, names);
  }

  private void limit() throws Errno {
    long resource = call.bits(1);
    Errno.require(call.integer(0) == 0 || call.integer(0) == PROCESS_ID, Errno.NO_PROCESS);
    Errno.require(resource < LIMITS, Errno.INVALID);
    long limit =
        resource == RLIMIT_STACK
            ? ProcessMemory.STACK
            : resource == RLIMIT_NOFILE ? Descriptors.MAX_OPEN : -1;
    if (call.unsigned(2) != 0) {
      long wanted = call.read(call.unsigned(2), 2 * Long.BYTES).bytes().getLong();
      Errno.require(Long.compareUnsigned(wanted, limit) <= 0, Errno.NOT_PERMITTED);
      if (wanted != limit) {
        throw Unsupported.feature("lowering a limit with `prlimit64`", null);
      }
    }
    call.offer(3, call.struct(2 * Long.BYTES).int64(limit).int64(limit));
  }

  /** With one thread there is no one to wake, and no one to be woken by. */
  private void futex() throws IOException, Errno {
    int operation = call.integer(1) & 0x7F;
    if (operation == FUTEX_WAKE || operation == FUTEX_WAKE_BITSET) {
      return;
    } else if (operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET) {
      throw Unsupported.feature("the operation " + operation + " of `futex`", null);
    }
    int value = call.read(call.unsigned(0), Integer.BYTES).bytes().getInt();
    Errno.require(value == call.integer(2), Errno.AGAIN);
    if (call.unsigned(3) == 0) {
      throw Unsupported.feature("waiting for another thread", null);
    }
    int clock = (call.integer(1) & 0x100) != 0 ? REAL_TIME : MONOTONIC;
    sleep(clock, operation == FUTEX_WAIT_BITSET, call.unsigned(3));
    throw new Errno(Errno.TIMED_OUT);
  }
}
