package dev.opwright.emulator.hosts;

import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.emulator.memory.Fault;
import dev.opwright.images.Image;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Place;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts a process as Linux does, and answers its system calls. The section numbers them. */
final class LinuxHost {

  private static final int MAX_TRANSFER = 1 << 20;
  private static final int MAX_PATH = 4096;
  private static final int MAX_VECTORS = 1024;
  private static final long REMOVE_FOLDER = 0x200;
  private static final long PROCESS_ID = 1;

  /** The requests from TCGETS to TIOCSWINSZ, which only a terminal answers. */
  private static final long FIRST_TERMINAL_REQUEST = 0x5401;

  private static final long LAST_TERMINAL_REQUEST = 0x5414;

  private enum Call {
    READ,
    WRITE,
    READV,
    WRITEV,
    OPEN,
    OPENAT,
    CLOSE,
    LSEEK,
    LLSEEK,
    UNLINK,
    UNLINKAT,
    RENAMEAT,
    RENAMEAT2,
    FSTAT,
    SET_TID_ADDRESS,
    MKDIRAT,
    IOCTL,
    BRK,
    MMAP,
    MUNMAP,
    CLOCK_GETTIME,
    GETPID,
    EXIT,
    EXIT_GROUP;

    String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Machine machine;
  private final Controls controls;
  private final HostFacts facts;
  private final ProcessMemory memory;
  private final Descriptors files;
  private final Map<Long, Call> calls = new HashMap<>();
  private final Place number;
  private final List<Place> arguments;
  private final Place result;
  private final @Nullable Place error;
  private final int wordCells;

  LinuxHost(Machine machine, HostFacts facts, ProcessMemory memory, Descriptors files) {

    this.machine = machine;
    this.controls = Internals.of(machine);
    this.facts = facts;
    this.memory = memory;
    this.files = files;
    this.number = facts.place("number");
    this.arguments = facts.places("arguments");
    this.result = facts.targets("result").getFirst();
    this.error = facts.has("error") ? facts.targets("error").getFirst() : null;
    this.wordCells = Math.max(1, result.width() / memory.space.memory().cellBits());
    for (Call call : Call.values()) {
      if (facts.has(call.key())
          && calls.put(facts.number(call.key()), call) instanceof Call other) {
        throw facts.wrong(call.key(), "another number than that of `" + other.key() + "`");
      }
    }
  }

  void start(Image program, List<String> words) {
    machine.onTrap(facts.section.text("trap", "syscall"), this::answer);
    if (facts.section.code("start") instanceof Behaviour start) {
      controls.execute(start, 0);
    }
    if (facts.has("stack")) {
      controls.set(
          facts.targets("stack").getFirst(), InitialStack.write(memory, wordCells, program, words));
    }
  }

  private void answer() {
    long value;
    int failure = 0;
    try {
      Call call = call();
      if (call == Call.EXIT || call == Call.EXIT_GROUP) {
        machine.exit((int) unsigned(0) & 0xFF);
        files.closeAll();
        return;
      }
      value = perform(call);
    } catch (Errno | IOException e) {
      failure = causeOf(e);
      value = error == null ? -failure : failure;
    }
    controls.set(result, value);
    if (error != null) {
      controls.set(error, failure == 0 ? 0 : 1);
    }
  }

  private Call call() throws Errno {
    long asked = controls.get(number);
    Call call = calls.get(asked);
    if (call != null) {
      return call;
    } else if (asked == Type.mask(number.width())) {
      // No Linux has a call -1.
      throw new Errno(Errno.NO_SUCH_CALL);
    }
    throw Unsupported.feature(
        "system call " + Long.toUnsignedString(asked),
        "`host linux` numbers these: "
            + String.join(", ", calls.values().stream().map(Call::key).sorted().toList()));
  }

  private static int causeOf(Exception failure) {
    return switch (failure) {
      case Errno errno -> errno.number;
      case NoSuchFileException _ -> Errno.NO_ENTRY;
      case AccessDeniedException _ -> Errno.ACCESS;
      case FileAlreadyExistsException _ -> Errno.EXISTS;
      case DirectoryNotEmptyException _ -> Errno.NOT_EMPTY;
      default -> Errno.IO;
    };
  }

  private long perform(Call call) throws IOException, Errno {
    switch (call) {
      case READ, WRITE -> {
        return transfer(call == Call.READ, unsigned(1), unsigned(2));
      }
      case READV, WRITEV -> {
        return transferAll(call == Call.READV);
      }
      case OPEN -> {
        return open(files.name(Descriptors.WORKING_FOLDER, path(0)), 1);
      }
      case OPENAT -> {
        return open(pathAt(0), 2);
      }
      case LSEEK -> {
        return files.seek(integer(0), signed(1), integer(2));
      }
      case BRK -> {
        return memory.brk(unsigned(0));
      }
      case MMAP -> {
        return memory.map(unsigned(0), unsigned(1), bits(2), bits(3));
      }
      // The only thread never ends before the process, so its address is never needed.
      case GETPID, SET_TID_ADDRESS -> {
        return PROCESS_ID;
      }
      case LLSEEK ->
          put64(unsigned(3), files.seek(integer(0), unsigned(1) << 32 | unsigned(2), integer(4)));
      case CLOSE -> files.close(integer(0));
      case UNLINK -> files.granted().delete(files.name(Descriptors.WORKING_FOLDER, path(0)), false);
      case UNLINKAT -> {
        if ((bits(2) & ~REMOVE_FOLDER) != 0) {
          throw new Errno(Errno.INVALID);
        }
        files.granted().delete(pathAt(0), bits(2) != 0);
      }
      case RENAMEAT -> files.granted().rename(pathAt(0), pathAt(2), 0);
      case RENAMEAT2 -> files.granted().rename(pathAt(0), pathAt(2), bits(4));
      case MKDIRAT -> files.granted().makeFolder(pathAt(0), bits(2));
      case FSTAT -> {
        byte[] status =
            FileStatus.of(
                files.path(integer(0)), result.width() > 32 ? 8 : 4, memory.space.memory().order());
        memory.require(unsigned(1), status.length, true);
        memory.write(unsigned(1), status);
      }
      case CLOCK_GETTIME -> {
        Duration now = time(integer(0));
        put64(put64(unsigned(1), now.toSeconds()), now.toNanosPart());
      }
      case MUNMAP -> memory.release(unsigned(0), unsigned(1));
      case EXIT, EXIT_GROUP -> {}
      case IOCTL -> {
        files.requireOpen(integer(0));
        if (bits(1) < FIRST_TERMINAL_REQUEST || bits(1) > LAST_TERMINAL_REQUEST) {
          throw Unsupported.feature("the request %#x of `ioctl`".formatted(bits(1)), null);
        }
        throw new Errno(Errno.NOT_TERMINAL);
      }
    }
    return 0;
  }

  private long open(GrantedFolder.Name name, int flags) throws IOException, Errno {
    return files.open(name, bits(flags), Descriptors.creates(bits(flags)) ? bits(flags + 1) : 0);
  }

  private static Duration time(int clock) throws Errno {
    return switch (clock) {
      // REALTIME and its coarse form.
      case 0, 5 -> Duration.between(Instant.EPOCH, Instant.now());
      // MONOTONIC, its raw and coarse forms, and BOOTTIME.
      case 1, 4, 6, 7 -> Duration.ofNanos(System.nanoTime());
      // The processor time of the process and of its thread.
      case 2, 3 ->
          ProcessHandle.current().info().totalCpuDuration().orElseThrow(() -> noClock(clock));
      default -> {
        if (clock > 11 || clock == 10) {
          throw new Errno(Errno.INVALID);
        }
        throw noClock(clock);
      }
    };
  }

  private static Fault noClock(int clock) {
    return Unsupported.feature("the clock " + clock + " of `clock_gettime`", null);
  }

  /** An argument of C's type int. */
  private int integer(int index) {
    return (int) signed(index);
  }

  /** An argument of C's type unsigned int, such as flags. */
  private long bits(int index) {
    return unsigned(index) & 0xFFFF_FFFFL;
  }

  private long unsigned(int index) {
    if (index >= arguments.size()) {
      throw Unsupported.feature(
          "argument " + (index + 1) + " of this system call",
          "list more `arguments` in `host linux`");
    }
    return controls.get(arguments.get(index));
  }

  private long signed(int index) {
    return Type.signExtend(unsigned(index), arguments.get(index).width());
  }

  /** Stores 64 bits, and gives the address after them. */
  private long put64(long address, long value) throws Errno {
    int cells = 64 / memory.space.memory().cellBits();
    memory.require(address, cells, true);
    memory.space.write(address, cells, value);
    return address + cells;
  }

  private long transfer(boolean reads, long address, long count) throws IOException, Errno {
    int descriptor = integer(0);
    memory.require(address, count, reads);
    long done = 0;
    do {
      int size = (int) Math.min(count - done, MAX_TRANSFER);
      if (reads) {
        byte[] buffer = new byte[size];
        int got = files.read(descriptor, buffer);
        memory.write(address + done, Arrays.copyOf(buffer, got));
        if (got < size || (done + got < count && !files.hasMore(descriptor))) {
          return done + got;
        }
      } else {
        files.write(descriptor, memory.read(address + done, size));
      }
      done += size;
    } while (done < count);
    return done;
  }

  private long transferAll(boolean reads) throws IOException, Errno {
    int count = integer(2);
    if (count < 0 || count > MAX_VECTORS) {
      throw new Errno(Errno.INVALID);
    }
    memory.require(unsigned(1), 2L * count * wordCells, false);
    long total = 0;
    for (long entry = unsigned(1); count-- > 0; entry += 2L * wordCells) {
      long length = memory.space.read(entry + wordCells, wordCells);
      long address = memory.space.read(entry, wordCells);
      if (total > 0
          && (!memory.space.allows(address, length, reads)
              || (reads && !files.hasMore(integer(0))))) {
        break;
      }
      long done = transfer(reads, address, length);
      total += done;
      if (done < length) {
        break;
      }
    }
    return total;
  }

  /** A path that follows a folder's descriptor. */
  private GrantedFolder.Name pathAt(int index) throws IOException, Errno {
    return files.name(integer(index), path(index + 1));
  }

  private String path(int index) throws Errno {
    long address = unsigned(index);
    for (int length = 0; length < MAX_PATH; length++) {
      if (memory.read(address + length, 1)[0] == 0) {
        try {
          return StandardCharsets.UTF_8
              .newDecoder()
              .decode(ByteBuffer.wrap(memory.read(address, length)))
              .toString();
        } catch (CharacterCodingException _) {
          throw Unsupported.feature("a file name that is not UTF-8", null);
        }
      }
    }
    throw new Errno(Errno.NAME_TOO_LONG);
  }
}
