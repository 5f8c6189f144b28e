package dev.opwright.emulator.hosts;

import dev.opwright.emulator.hosts.GrantedFolder.Name;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A process's open files. To the guest, its standard streams are pipes. */
final class Descriptors {
  static final int WORKING_FOLDER = -100;

  private static final int MAX_OPEN = 256;
  private static final int ACCESS_MODE = 3;
  private static final int READ_ONLY = 0;
  private static final int WRITE_ONLY = 1;
  private static final int CREATE = 0x40;
  private static final int EXCLUSIVE = 0x80;
  private static final int TRUNCATE = 0x200;
  private static final int APPEND = 0x400;
  private static final int SYNC = 0x101000;
  private static final int FOLDER = 0x10000;
  private static final int NO_FOLLOW = 0x20000;

  /** O_NOCTTY, O_NONBLOCK, O_LARGEFILE and O_CLOEXEC, which change nothing for a plain file. */
  private static final int WITHOUT_EFFECT = 0x100 | 0x800 | 0x8000 | 0x80000;

  private static final int KNOWN =
      ACCESS_MODE
          | CREATE
          | EXCLUSIVE
          | TRUNCATE
          | APPEND
          | SYNC
          | FOLDER
          | NO_FOLLOW
          | WITHOUT_EFFECT;

  private static final int SEEK_END = 2;
  private static final int SEEK_HOLE = 4;

  private sealed interface Open {}

  private enum Pipe implements Open {
    INPUT,
    OUTPUT,
    ERROR
  }

  private record File(Path path, Map<String, Object> identity, FileChannel channel, long flags)
      implements Open {}

  private record Folder(Path path, Map<String, Object> identity) implements Open {}

  private final Console console;
  private final @Nullable GrantedFolder granted;
  private final Map<Integer, Open> open =
      new HashMap<>(Map.of(0, Pipe.INPUT, 1, Pipe.OUTPUT, 2, Pipe.ERROR));

  Descriptors(Console console, @Nullable Path folder) {
    this.console = console;
    this.granted = folder == null ? null : new GrantedFolder(folder);
  }

  GrantedFolder granted() throws Errno {
    if (granted == null) {
      throw new Errno(Errno.ACCESS);
    }
    return granted;
  }

  /** A path that is relative to an open folder, or to the working one. */
  Name name(int folder, String text) throws IOException, Errno {
    if (folder == WORKING_FOLDER || text.startsWith("/") || text.isEmpty()) {
      return new Name(granted().root, text);
    } else if (get(folder) instanceof Folder(Path path, var identity)) {
      return new Name(unmoved(path, identity), text);
    }
    throw new Errno(Errno.NOT_FOLDER);
  }

  private static Map<String, Object> identity(Path path) throws IOException {
    return Files.readAttributes(path, "fileKey", LinkOption.NOFOLLOW_LINKS);
  }

  /** Java reaches an open file's attributes and an open folder's entries only by its path. */
  private static Path unmoved(Path path, Map<String, Object> identity) throws IOException {
    if (!GrantedFolder.exists(path)
        || !identity(path).equals(identity)
        || !path.toRealPath().equals(path)) {
      throw Unsupported.feature("this call on a file that was renamed or removed while open", null);
    }
    return path;
  }

  /** Whether {@link #open} needs a mode. */
  static boolean creates(long flags) {
    return (flags & CREATE) != 0;
  }

  int open(Name name, long flags, long mode) throws IOException, Errno {
    Unsupported.requireKnown(flags, KNOWN, "open");
    if ((flags & ACCESS_MODE) == ACCESS_MODE) {
      throw Unsupported.feature("the access mode 3 of `open`", null);
    } else if (creates(flags) && (flags & FOLDER) != 0) {
      throw new Errno(Errno.INVALID);
    } else if (open.size() == MAX_OPEN) {
      throw new Errno(Errno.TOO_MANY_FILES);
    }
    boolean exclusive = creates(flags) && (flags & EXCLUSIVE) != 0;
    Path path =
        granted().resolve(name, name.wantsFolder() || (!exclusive && (flags & NO_FOLLOW) == 0));
    boolean exists = GrantedFolder.exists(path);
    boolean writes = (flags & (ACCESS_MODE | TRUNCATE)) != 0;
    Open opened;
    if (creates(flags) && name.wantsFolder()) {
      throw new Errno(Errno.IS_FOLDER);
    } else if (exists ? exclusive : !creates(flags)) {
      throw new Errno(exists ? Errno.EXISTS : Errno.NO_ENTRY);
    } else if (GrantedFolder.isFolder(path)) {
      if (writes || creates(flags)) {
        throw new Errno(Errno.IS_FOLDER);
      }
      opened = new Folder(path, identity(path));
    } else if (name.wantsFolder() || (flags & FOLDER) != 0) {
      throw new Errno(Errno.NOT_FOLDER);
    } else if (Files.isSymbolicLink(path)) {
      throw new Errno(Errno.LOOP);
    } else if (exists && !Files.isRegularFile(path)) {
      throw Unsupported.feature("opening a device, a socket or a named pipe", null);
    } else {
      FileChannel channel = channel(path, flags, exists, mode);
      opened = new File(path, identity(path), channel, flags);
    }
    int number = 0;
    while (open.putIfAbsent(number, opened) != null) {
      number++;
    }
    return number;
  }

  /** A channel creates and truncates only for writing, so it may allow more than the flags do. */
  private FileChannel channel(Path path, long flags, boolean exists, long mode)
      throws IOException, Errno {
    var options = new HashSet<OpenOption>(Set.of(LinkOption.NOFOLLOW_LINKS));
    if ((flags & ACCESS_MODE) != WRITE_ONLY) {
      options.add(StandardOpenOption.READ);
    }
    if ((flags & (ACCESS_MODE | TRUNCATE)) != 0 || !exists) {
      options.add(StandardOpenOption.WRITE);
    }
    if ((flags & TRUNCATE) != 0) {
      options.add(StandardOpenOption.TRUNCATE_EXISTING);
    }
    if ((flags & SYNC) != 0) {
      options.add(StandardOpenOption.SYNC);
    }
    if (exists) {
      return FileChannel.open(path, options);
    }
    options.add(StandardOpenOption.CREATE_NEW);
    return FileChannel.open(path, options, granted().creation(mode, "open"));
  }

  private Open get(int number) throws Errno {
    Open file = open.get(number);
    if (file == null) {
      throw new Errno(Errno.BAD_DESCRIPTOR);
    }
    return file;
  }

  void requireOpen(int number) throws Errno {
    get(number);
  }

  /** The path of an open file or folder, or null for a pipe. */
  @Nullable Path path(int number) throws IOException, Errno {
    return switch (get(number)) {
      case File file -> unmoved(file.path, file.identity);
      case Folder folder -> unmoved(folder.path, folder.identity);
      case Pipe _ -> null;
    };
  }

  void close(int number) throws IOException, Errno {
    Open closed = get(number);
    open.remove(number);
    if (closed instanceof File file) {
      file.channel.close();
    }
  }

  void closeAll() throws IOException, Errno {
    for (int number : List.copyOf(open.keySet())) {
      close(number);
    }
  }

  /** Whether a read that has filled its buffer can go on without waiting. */
  boolean hasMore(int number) throws Errno {
    return get(number) != Pipe.INPUT || console.hasInput();
  }

  int read(int number, byte[] buffer) throws IOException, Errno {
    Open source = get(number);
    if (source == Pipe.INPUT) {
      return console.read(buffer);
    } else if (source instanceof File file && (file.flags & ACCESS_MODE) != WRITE_ONLY) {
      return Math.max(0, file.channel.read(ByteBuffer.wrap(buffer)));
    }
    throw new Errno(source instanceof Folder ? Errno.IS_FOLDER : Errno.BAD_DESCRIPTOR);
  }

  void write(int number, byte[] bytes) throws IOException, Errno {
    Open target = get(number);
    if (target == Pipe.OUTPUT) {
      console.out().write(bytes);
    } else if (target == Pipe.ERROR) {
      console.out().flush();
      console.err().write(bytes);
    } else if (target instanceof File file && (file.flags & ACCESS_MODE) != READ_ONLY) {
      if ((file.flags & APPEND) != 0 && bytes.length > 0) {
        file.channel.position(file.channel.size());
      }
      for (var buffer = ByteBuffer.wrap(bytes); buffer.hasRemaining(); ) {
        file.channel.write(buffer);
      }
    } else {
      throw new Errno(Errno.BAD_DESCRIPTOR);
    }
  }

  long seek(int number, long offset, int whence) throws IOException, Errno {
    Open target = get(number);
    if (whence < 0 || whence > SEEK_HOLE) {
      throw new Errno(Errno.INVALID);
    } else if (target instanceof Pipe) {
      throw new Errno(Errno.NOT_SEEKABLE);
    }
    if (whence > SEEK_END || !(target instanceof File(_, _, FileChannel channel, _))) {
      throw Unsupported.feature(
          whence > SEEK_END ? "`lseek` with SEEK_DATA or SEEK_HOLE" : "`lseek` in a folder", null);
    }
    long position =
        offset + (whence == 0 ? 0 : whence == SEEK_END ? channel.size() : channel.position());
    if (position < 0) {
      throw new Errno(Errno.INVALID);
    }
    return channel.position(position).position();
  }
}
