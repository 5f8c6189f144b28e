package dev.opwright.emulator.hosts;

import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.Machine;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Place;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts a process as Linux does, and answers its system calls. The section numbers them. */
final class LinuxHost {
  private static final List<String> KEYS =
      List.of("memory", "trap", "number", "arguments", "result", "error", "stack");
  private static final int MAX_TRANSFER = 1 << 20;
  private static final int MAX_PATH = 4096;
  private static final int MAX_VECTORS = 1024;
  private static final long WORKING_FOLDER = -100;
  private static final long ANONYMOUS = 0x20;
  private static final long FIXED = 0x10;
  private static final long REMOVE_FOLDER = 0x200;
  private static final long PAGE_SIZE_ENTRY = 6;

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
    facts.allowOnly(
        Stream.concat(KEYS.stream(), Arrays.stream(Call.values()).map(Call::key)).toList());
    this.machine = machine;
    this.facts = facts;
    this.memory = memory;
    this.files = files;
    this.number = facts.place("number");
    this.arguments = facts.places("arguments");
    this.result = facts.targets("result").getFirst();
    this.error = facts.has("error") ? facts.targets("error").getFirst() : null;
    this.wordCells = Math.max(1, result.width() / memory.space.memory().cellBits());
    for (Call call : Call.values()) {
      if (facts.has(call.key())) {
        calls.put(facts.number(call.key()), call);
      }
    }
  }

  void start(List<String> words) {
    machine.onTrap(facts.section.text("trap", "syscall"), this::answer);
    if (!facts.has("stack")) {
      return;
    }
    // From the stack pointer up: argc, argv, an empty environment, the auxiliary vector, strings.
    var table = new ArrayList<>(List.of((long) words.size()));
    long top = memory.stackTop();
    for (String word : words) {
      byte[] text = (word + "\0").getBytes(StandardCharsets.UTF_8);
      top -= text.length;
      memory.write(top, text);
      table.add(top);
    }
    table.addAll(List.of(0L, 0L, PAGE_SIZE_ENTRY, 4096L, 0L, 0L));
    top = top - (long) table.size() * wordCells & -16;
    if (!memory.space.allows(top, memory.stackTop() - top, true)) {
      throw EmulatorCode.BAD_IMAGE.refusal("the arguments do not fit on the guest's stack", null);
    }
    for (int at = 0; at < table.size(); at++) {
      memory.space.write(top + (long) at * wordCells, wordCells, table.get(at));
    }
    machine.set(facts.targets("stack").getFirst(), top);
  }

  private void answer() {
    long value;
    int failure = 0;
    try {
      Call call = calls.get(machine.get(number));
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
    machine.set(result, value);
    if (error != null) {
      machine.set(error, failure == 0 ? 0 : 1);
    }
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

  private long perform(@Nullable Call call) throws IOException, Errno {
    switch (call) {
      case READ, WRITE -> {
        return transfer(call == Call.READ, unsigned(1), unsigned(2));
      }
      case READV, WRITEV -> {
        return transferAll(call == Call.READV);
      }
      case OPEN -> {
        return files.open(path(0), unsigned(1));
      }
      case OPENAT -> {
        return files.open(pathAt(0), unsigned(2));
      }
      case LSEEK -> {
        return files.seek(signed(0), signed(1), signed(2));
      }
      case BRK -> {
        return memory.brk(unsigned(0));
      }
      case MMAP -> {
        if ((unsigned(3) & (ANONYMOUS | FIXED)) != ANONYMOUS) {
          throw new Errno(Errno.NO_DEVICE);
        }
        return memory.map(unsigned(1));
      }
      case GETPID -> {
        return 1;
      }
      case LLSEEK ->
          put64(unsigned(3), files.seek(signed(0), unsigned(1) << 32 | unsigned(2), signed(4)));
      case CLOSE -> files.close(signed(0));
      case UNLINK -> files.delete(path(0), false);
      case UNLINKAT -> files.delete(pathAt(0), (unsigned(2) & REMOVE_FOLDER) != 0);
      case RENAMEAT -> files.rename(pathAt(0), pathAt(2));
      case MKDIRAT -> files.makeFolder(pathAt(0));
      case CLOCK_GETTIME -> {
        Instant now = Instant.now();
        put64(put64(unsigned(1), now.getEpochSecond()), now.getNano());
      }
      case MUNMAP -> memory.release(unsigned(0), unsigned(1));
      case EXIT, EXIT_GROUP -> {}
      case IOCTL -> throw new Errno(Errno.NOT_TERMINAL);
      case null -> throw new Errno(Errno.NO_SUCH_CALL);
    }
    return 0;
  }

  private long unsigned(int index) throws Errno {
    if (index >= arguments.size()) {
      throw new Errno(Errno.INVALID);
    }
    return machine.get(arguments.get(index));
  }

  private long signed(int index) throws Errno {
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
    long descriptor = signed(0);
    memory.require(address, count, reads);
    long done = 0;
    do {
      int size = (int) Math.min(count - done, MAX_TRANSFER);
      if (reads) {
        byte[] buffer = new byte[size];
        int got = files.read(descriptor, buffer);
        memory.write(address + done, Arrays.copyOf(buffer, got));
        if (got < size) {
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
    long count = signed(2);
    if (count < 0 || count > MAX_VECTORS) {
      throw new Errno(Errno.INVALID);
    }
    memory.require(unsigned(1), 2 * count * wordCells, false);
    long total = 0;
    for (long entry = unsigned(1); count-- > 0; entry += 2L * wordCells) {
      long length = memory.space.read(entry + wordCells, wordCells);
      long done = transfer(reads, memory.space.read(entry, wordCells), length);
      total += done;
      if (done < length) {
        break;
      }
    }
    return total;
  }

  /** A path that follows a folder's descriptor; only the working folder has one. */
  private String pathAt(int index) throws Errno {
    String path = path(index + 1);
    if ((int) signed(index) != WORKING_FOLDER && !path.startsWith("/")) {
      throw new Errno(Errno.BAD_DESCRIPTOR);
    }
    return path;
  }

  private String path(int index) throws Errno {
    long address = unsigned(index);
    for (int length = 0; length < MAX_PATH; length++) {
      if (memory.read(address + length, 1)[0] == 0) {
        return new String(memory.read(address, length), StandardCharsets.UTF_8);
      }
    }
    throw new Errno(Errno.NAME_TOO_LONG);
  }
}
