package dev.opwright.emulator.hosts;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What descriptors stand for. Duplicates share one, with its position and its flags. */
abstract class OpenFile {
  static final int ACCESS_MODE = 3;
  static final int READ_ONLY = 0;
  static final int WRITE_ONLY = 1;
  static final int READ_WRITE = 2;
  static final int APPEND = 0x400;
  static final int NO_WAITING = 0x800;
  static final int SEEK_SET = 0;
  static final int SEEK_CUR = 1;
  static final int SEEK_END = 2;
  private static final int SEEK_HOLE = 4;

  /** The events of {@code poll}; the first two with their "normal" twins. */
  static final int READABLE = 0x41;

  static final int WRITABLE = 0x104;
  static final int BROKEN = 0x8;
  static final int HUNG_UP = 0x10;

  long flags;
  int descriptors;

  OpenFile(long flags) {
    this.flags = flags;
  }

  final boolean allows(boolean reading) {
    return (flags & ACCESS_MODE) != (reading ? WRITE_ONLY : READ_ONLY);
  }

  final void require(boolean reading) throws Errno {
    Errno.require(allows(reading), Errno.BAD_DESCRIPTOR);
  }

  abstract int read(byte[] buffer) throws IOException, Errno;

  abstract void write(byte[] bytes) throws IOException, Errno;

  /** Whether a read that has filled its buffer can go on without waiting. */
  boolean hasMore() {
    return true;
  }

  int events() throws IOException {
    return READABLE | WRITABLE;
  }

  final long seek(long offset, int whence) throws IOException, Errno {
    Errno.require(whence >= 0 && whence <= SEEK_HOLE, Errno.INVALID);
    return move(offset, whence);
  }

  long move(long offset, int whence) throws IOException, Errno {
    throw new Errno(Errno.NOT_SEEKABLE);
  }

  FileStatus status() throws IOException {
    return FileStatus.PIPE;
  }

  void resize(long size) throws IOException, Errno {
    throw new Errno(Errno.INVALID);
  }

  void synchronize() throws IOException, Errno {
    throw new Errno(Errno.INVALID);
  }

  /** Its path, if the guest may change the file. */
  Path changeablePath() throws IOException, Errno {
    throw new Errno(Errno.NOT_PERMITTED);
  }

  void close() throws IOException {}

  /** One of the three standard streams. */
  static final class Standard extends OpenFile {
    private final Console console;
    private final int number;

    Standard(Console console, int number) {
      super(number == 0 ? READ_ONLY : WRITE_ONLY);
      this.console = console;
      this.number = number;
    }

    @Override
    int read(byte[] buffer) throws IOException, Errno {
      Errno.require((flags & NO_WAITING) == 0 || events() != 0, Errno.AGAIN);
      return console.read(buffer);
    }

    @Override
    int events() throws IOException {
      if (number != 0) {
        return WRITABLE;
      }
      console.out().flush();
      return !console.in().isReady() ? 0 : console.in().isAtEnd() ? HUNG_UP : READABLE;
    }

    @Override
    boolean hasMore() {
      return console.hasInput();
    }

    @Override
    void write(byte[] bytes) throws IOException {
      if (number == 1) {
        console.out().write(bytes);
      } else {
        console.out().flush();
        console.err().write(bytes);
      }
    }
  }

  /** One end of a pipe. No other process could end a wait on it. */
  static final class Pipe extends OpenFile {
    private static final int CAPACITY = 1 << 16;
    private static final int PAGE = 4096;

    private final ByteBuffer waiting;
    private Pipe other = this;

    Pipe(long flags) {
      super(flags | READ_ONLY);
      waiting = ByteBuffer.allocate(CAPACITY);
    }

    Pipe(Pipe reader) {
      super(reader.flags | WRITE_ONLY);
      waiting = reader.waiting;
      other = reader;
      reader.other = this;
    }

    @Override
    int read(byte[] buffer) throws Errno {
      requireNoWait(hasMore() || other.descriptors == 0 || buffer.length == 0);
      int count = Math.min(buffer.length, waiting.position());
      waiting.flip().get(buffer, 0, count).compact();
      return count;
    }

    @Override
    boolean hasMore() {
      return waiting.position() > 0;
    }

    @Override
    void write(byte[] bytes) throws Errno {
      Errno.require(other.descriptors > 0, Errno.BROKEN_PIPE);
      requireNoWait(bytes.length <= waiting.remaining());
      waiting.put(bytes);
    }

    @Override
    int events() {
      return allows(true)
          ? (hasMore() ? READABLE : 0) | (other.descriptors == 0 ? HUNG_UP : 0)
          : (waiting.remaining() >= PAGE ? WRITABLE : 0) | (other.descriptors == 0 ? BROKEN : 0);
    }

    private void requireNoWait(boolean ready) throws Errno {
      if (!ready && (flags & NO_WAITING) == 0) {
        throw Unsupported.feature("waiting on a pipe for another process", null);
      }
      Errno.require(ready, Errno.AGAIN);
    }
  }

  /** A device that every Linux has. None of the host's own is opened. */
  static final class Special extends OpenFile {
    private final String name;

    Special(String name, long flags) {
      super(flags);
      this.name = name;
    }

    static boolean isNamed(String path) {
      return List.of("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom").contains(path);
    }

    @Override
    int read(byte[] buffer) {
      if (name.endsWith("random")) {
        ProcessCalls.fillRandomly(buffer);
      }
      return name.endsWith("null") ? 0 : buffer.length;
    }

    @Override
    void write(byte[] bytes) {}

    @Override
    long move(long offset, int whence) {
      return 0;
    }

    @Override
    FileStatus status() {
      return FileStatus.DEVICE;
    }
  }

  /** Some bytes that can only be read. */
  static final class Fixed extends OpenFile {
    private final ByteBuffer bytes;

    Fixed(byte[] bytes) {
      super(READ_ONLY);
      this.bytes = ByteBuffer.wrap(bytes);
    }

    @Override
    int read(byte[] buffer) {
      int count = Math.min(buffer.length, bytes.remaining());
      bytes.get(buffer, 0, count);
      return count;
    }

    @Override
    void write(byte[] ignored) throws Errno {
      throw new Errno(Errno.BAD_DESCRIPTOR);
    }

    @Override
    long move(long offset, int whence) throws Errno {
      Errno.require(whence == SEEK_SET && offset >= 0 && offset <= bytes.limit(), Errno.INVALID);
      return bytes.position((int) offset).position();
    }

    @Override
    FileStatus status() {
      return FileStatus.PIPE.removed(bytes.limit());
    }
  }

  /** A file or a folder. Java reaches the attributes of one only by its path. */
  abstract static class Named extends OpenFile {
    final boolean inSysroot;
    final FileStatus opened;
    Path path;

    Named(Descriptors.Found found, long flags) throws IOException {
      super(flags);
      this.inSysroot = found.inSysroot();
      this.path = found.path();
      this.opened = FileStatus.of(path);
    }

    boolean isAtPath() throws IOException {
      return GrantedFolder.exists(path)
          && opened.isSameFile(FileStatus.of(path))
          && path.toRealPath().equals(path);
    }

    Path currentPath() throws IOException {
      if (!isAtPath()) {
        throw Unsupported.feature("this call on a file that was removed while open", null);
      }
      return path;
    }

    @Override
    Path changeablePath() throws IOException, Errno {
      Errno.require(!inSysroot, Errno.READ_ONLY);
      return currentPath();
    }
  }

  /** A plain file. Its channel may allow more than its flags do. */
  static final class File extends Named {
    final FileChannel channel;

    File(Descriptors.Found found, long flags, FileChannel channel) throws IOException {
      super(found, flags);
      this.channel = channel;
    }

    @Override
    int read(byte[] buffer) throws IOException {
      return Math.max(0, channel.read(ByteBuffer.wrap(buffer)));
    }

    @Override
    void write(byte[] bytes) throws IOException {
      if ((flags & APPEND) != 0) {
        channel.position(channel.size());
      }
      for (var buffer = ByteBuffer.wrap(bytes); buffer.hasRemaining(); ) {
        channel.write(buffer);
      }
    }

    @Override
    long move(long offset, int whence) throws IOException, Errno {
      if (whence > SEEK_END) {
        throw Unsupported.feature("`lseek` with SEEK_DATA or SEEK_HOLE", null);
      }
      long position =
          offset
              + (whence == SEEK_SET ? 0 : whence == SEEK_END ? channel.size() : channel.position());
      Errno.require(position >= 0, Errno.INVALID);
      return channel.position(position).position();
    }

    @Override
    FileStatus status() throws IOException {
      return isAtPath() ? FileStatus.of(path) : opened.removed(channel.size());
    }

    @Override
    void resize(long size) throws IOException, Errno {
      Errno.require(allows(false), Errno.INVALID);
      long position = channel.position();
      if (size > channel.size()) {
        channel.write(ByteBuffer.allocate(1), size - 1);
      }
      channel.truncate(size).position(position);
    }

    @Override
    void synchronize() throws IOException {
      channel.force(true);
    }

    @Override
    void close() throws IOException {
      channel.close();
    }
  }

  /** A folder. It is listed as it was when reading began, and a position counts entries. */
  static final class Folder extends Named {
    private static final int NAME_OFFSET = 19;

    private final List<String> names = new ArrayList<>();
    private long position;

    Folder(Descriptors.Found found, long flags) throws IOException {
      super(found, flags);
    }

    /** Adds as many {@code linux_dirent64} as fit. */
    void list(ByteBuffer out) throws IOException, Errno {
      Errno.require(isAtPath(), Errno.NO_ENTRY);
      if (position == 0 || names.isEmpty()) {
        names.clear();
        names.addAll(List.of(".", ".."));
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
          entries.forEach(it -> names.add(it.getFileName().toString()));
        }
      }
      for (; position < names.size(); position++) {
        String name = names.get((int) position);
        Path entry = path.resolve(GrantedFolder.pathOf(name));
        byte[] text = name.getBytes(StandardCharsets.UTF_8);
        int size = NAME_OFFSET + text.length + 8 & -8;
        if (size > out.remaining()) {
          Errno.require(out.position() > 0, Errno.INVALID);
          return;
        } else if (GrantedFolder.exists(entry)) {
          FileStatus status = FileStatus.of(entry);
          int end = out.position() + size;
          out.putLong(status.number("ino")).putLong(position + 1).putShort((short) size);
          out.put((byte) (status.number("mode") >> 12)).put(text).position(end);
        }
      }
    }

    @Override
    int read(byte[] buffer) throws Errno {
      throw new Errno(Errno.IS_FOLDER);
    }

    @Override
    void write(byte[] bytes) throws Errno {
      throw new Errno(Errno.BAD_DESCRIPTOR);
    }

    @Override
    long move(long offset, int whence) throws Errno {
      long wanted = offset + (whence == SEEK_CUR ? position : 0);
      Errno.require(whence <= SEEK_CUR && wanted >= 0, Errno.INVALID);
      position = wanted;
      return position;
    }

    @Override
    FileStatus status() throws IOException {
      return isAtPath() ? FileStatus.of(path) : opened.removed(0);
    }

    @Override
    void synchronize() throws IOException {
      try (FileChannel channel = FileChannel.open(currentPath())) {
        channel.force(true);
      }
    }
  }
}
