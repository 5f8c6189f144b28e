package dev.opwright.il.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.il.Primitive;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The host's side of the primitives. */
final class Primitives implements AutoCloseable {
  /** Unwinds a guest that asked to stop. */
  static final class Exit extends RuntimeException {
    final int status;

    Exit(long status) {
      super(null, null, false, false);
      this.status = (int) status & 0xff;
    }
  }

  private record OpenFile(SeekableByteChannel channel, int flags, int mode) {}

  private static final int STANDARD_FILES = 3;
  private static final int MAX_FILES = 256;
  private static final int LAST_CLOCK = 3;
  private static final int WORKING_FOLDER = -100;
  private static final int EMPTY_PATH = 0x1000;

  private static final int ACCESS_MODE = 3;
  private static final int READ_ONLY = 0;
  private static final int WRITE_ONLY = 1;
  private static final int CREATE = 0x40;
  private static final int EXCLUSIVE = 0x80;
  private static final int TRUNCATE = 0x200;
  private static final int APPEND = 0x400;
  private static final int SYNC = 0x101000;
  private static final int NO_FOLLOW = 0x20000;

  /** O_NOCTTY, O_NONBLOCK, O_LARGEFILE and O_CLOEXEC change nothing for a plain file here. */
  private static final int WITHOUT_EFFECT = 0x100 | 0x800 | 0x8000 | 0x80000;

  private static final int KNOWN_FLAGS =
      ACCESS_MODE | CREATE | EXCLUSIVE | TRUNCATE | APPEND | SYNC | NO_FOLLOW | WITHOUT_EFFECT;

  private final Host host;
  private final Memory memory;
  private final Map<Integer, OpenFile> files = new HashMap<>();

  private final BitSet closed = new BitSet();
  private final long errorNumber;
  private final long startNanos = System.nanoTime();

  Primitives(Host host, Memory memory) {
    this.host = host;
    this.memory = memory;
    this.errorNumber = memory.push(Integer.BYTES, Integer.BYTES);
  }

  long call(Primitive primitive, IntToLongFunction arguments) {
    long a = arguments.applyAsLong(0);
    long b = arguments.applyAsLong(1);
    long c = arguments.applyAsLong(2);
    try {
      return switch (primitive) {
        case OPEN -> open(path(a), (int) b, (int) c);
        case READ -> read((int) a, memory.view(b, memory.unsigned(c)));
        case WRITE -> write((int) a, memory.view(b, memory.unsigned(c)));
        case CLOSE -> closeFile((int) a);
        case LSEEK -> seek((int) a, memory.pointerSize() == Long.BYTES ? b : (int) b, (int) c);
        case UNLINK -> unlink(path(a));
        case RENAME -> rename(path(a), path(b));
        case STATUS -> status((int) a, name(b), (int) c).store(memory, arguments.applyAsLong(4));
        case IS_TERMINAL -> 1 + fail(isOpen((int) a) ? Errno.ENOTTY : Errno.EBADF);
        case CLOCK -> readClock((int) a, b);
        case ERROR_NUMBER -> errorNumber;
        case SBRK -> moveBreak(memory.signed(a));
        case EXIT -> throw new Exit(a);
      };
    } catch (IOException e) {
      return fail(Errno.of(e));
    } catch (IllegalArgumentException _) {
      return fail(Errno.EINVAL);
    } catch (NonReadableChannelException | NonWritableChannelException _) {
      return fail(Errno.EBADF);
    }
  }

  private long fail(Errno cause) {
    memory.store32(errorNumber, cause.number);
    return -1;
  }

  private long moveBreak(long increment) {
    long old = memory.moveBreak(increment);
    return old == -1 ? fail(Errno.ENOMEM) : old;
  }

  /** Clock 0 is the calendar's. The others count from the start of the run. */
  private long readClock(int clock, long place) {
    if (clock < 0 || clock > LAST_CLOCK) {
      return fail(Errno.EINVAL);
    }
    Instant time =
        clock == 0 ? Instant.now() : Instant.EPOCH.plusNanos(System.nanoTime() - startNanos);
    memory.store64(place, time.getEpochSecond());
    memory.store64(place + Long.BYTES, time.getNano());
    return 0;
  }

  /** Of an open file if the flags are {@code AT_EMPTY_PATH}, and else of a named one. */
  private FileStatus status(int number, String name, int flags) throws IOException {
    if (flags == EMPTY_PATH && name.isEmpty()) {
      return isStandard(number)
          ? FileStatus.PIPE
          : new FileStatus(file(number).mode, file(number).channel.size());
    } else if (flags != 0 || number != WORKING_FOLDER) {
      throw Errno.EINVAL.exception();
    } else if (name.isEmpty()) {
      throw Errno.ENOENT.exception();
    }
    return FileStatus.of(resolve(name));
  }

  private String name(long address) {
    int length = 0;
    while (memory.load8(address + length) != 0) {
      length++;
    }
    return UTF_8.decode(memory.view(address, length)).toString();
  }

  private Path path(long address) throws IOException {
    Path file = resolve(name(address));
    if (Files.isDirectory(file)) {
      throw Errno.EISDIR.exception();
    }
    return file;
  }

  /** The file that a guest names, if it lies in the granted folder once links are followed. */
  private Path resolve(String name) throws IOException {
    Path granted = host.folder();
    if (granted == null) {
      throw new AccessDeniedException(name);
    }
    Path folder = granted.toRealPath();
    Path file = folder.resolve(name);
    Path parent = Files.exists(file, LinkOption.NOFOLLOW_LINKS) ? file : file.getParent();
    if (parent == null
        || !parent.toRealPath().startsWith(folder)
        || !(file.getParent() instanceof Path holder && holder.toRealPath().startsWith(folder))) {
      throw name.isEmpty() ? new NoSuchFileException(name) : new AccessDeniedException(name);
    }
    return file;
  }

  private long open(Path file, int flags, int mode) throws IOException {
    if (files.size() == MAX_FILES) {
      return fail(Errno.EMFILE);
    } else if ((flags & ~KNOWN_FLAGS) != 0 || (flags & ACCESS_MODE) == ACCESS_MODE) {
      return fail(Errno.EINVAL);
    }
    // Java creates and truncates only what it opens for writing.
    boolean writes =
        (flags & (ACCESS_MODE | TRUNCATE)) != 0
            || (flags & CREATE) != 0 && ((flags & EXCLUSIVE) != 0 || !Files.exists(file));
    var options = new HashSet<OpenOption>();
    Map.<OpenOption, Boolean>of(
            StandardOpenOption.READ, (flags & ACCESS_MODE) != WRITE_ONLY,
            StandardOpenOption.WRITE, writes,
            StandardOpenOption.CREATE, (flags & CREATE) != 0,
            StandardOpenOption.CREATE_NEW, (flags & CREATE) != 0 && (flags & EXCLUSIVE) != 0,
            StandardOpenOption.TRUNCATE_EXISTING, (flags & TRUNCATE) != 0,
            StandardOpenOption.SYNC, (flags & SYNC) != 0,
            LinkOption.NOFOLLOW_LINKS, (flags & NO_FOLLOW) != 0)
        .forEach(
            (option, wanted) -> {
              if (wanted) {
                options.add(option);
              }
            });
    int number = 0;
    while (isOpen(number)) {
      number++;
    }
    Set<PosixFilePermission> rights =
        Stream.of(PosixFilePermission.values())
            .filter(it -> (mode & 0400 >> it.ordinal()) != 0)
            .collect(Collectors.toSet());
    SeekableByteChannel channel =
        file.getFileSystem().supportedFileAttributeViews().contains("posix")
            ? Files.newByteChannel(file, options, PosixFilePermissions.asFileAttribute(rights))
            : Files.newByteChannel(file, options);
    files.put(number, new OpenFile(channel, flags, FileStatus.of(file).mode()));
    return number;
  }

  private boolean isOpen(int number) {
    return files.containsKey(number) || isStandard(number);
  }

  private boolean isStandard(int number) {
    return number >= 0 && number < STANDARD_FILES && !closed.get(number);
  }

  private OpenFile file(int number) throws IOException {
    OpenFile file = files.get(number);
    if (file == null) {
      throw Errno.EBADF.exception();
    }
    return file;
  }

  private long read(int number, ByteBuffer into) throws IOException {
    return Math.max(
        0,
        number == 0 && isStandard(0)
            ? host.in().read(into.array(), into.arrayOffset(), into.remaining())
            : file(number).channel.read(into));
  }

  /** Gives the owner of the output a chance to end a run that writes nothing. */
  void flush() {
    try {
      host.out().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private long write(int number, ByteBuffer from) throws IOException {
    if (number > 0 && isStandard(number)) {
      OutputStream stream = number == 1 ? host.out() : host.err();
      stream.write(from.array(), from.arrayOffset(), from.remaining());
      stream.flush();
      return from.remaining();
    }
    OpenFile file = file(number);
    if ((file.flags & ACCESS_MODE) == READ_ONLY) {
      return fail(Errno.EBADF);
    }
    if ((file.flags & APPEND) != 0) {
      file.channel.position(file.channel.size());
    }
    return file.channel.write(from);
  }

  private long closeFile(int number) throws IOException {
    if (isStandard(number)) {
      closed.set(number);
    } else {
      file(number).channel.close();
      files.remove(number);
    }
    return 0;
  }

  private long seek(int number, long offset, int whence) throws IOException {
    if (isStandard(number)) {
      return fail(Errno.ESPIPE);
    }
    SeekableByteChannel file = file(number).channel;
    long base =
        switch (whence) {
          case 0 -> 0;
          case 1 -> file.position();
          case 2 -> file.size();
          default -> throw Errno.EINVAL.exception();
        };
    return file.position(base + offset).position();
  }

  private static long unlink(Path file) throws IOException {
    Files.delete(file);
    return 0;
  }

  private static long rename(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    return 0;
  }

  @Override
  public void close() {
    for (int number : Map.copyOf(files).keySet()) {
      call(Primitive.CLOSE, _ -> number);
    }
  }
}
