package dev.opwright.emulator.hosts;

import dev.opwright.diagnostics.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A process's open files. Every path that it names must lead into the granted folder. */
final class Descriptors {
  private static final int MAX_OPEN = 256;
  private static final int STANDARD = 3;
  private static final int ACCESS_MODE = 3;
  private static final int WRITE_ONLY = 1;
  private static final int CREATE = 0x40;
  private static final int EXCLUSIVE = 0x80;
  private static final int TRUNCATE = 0x200;
  private static final int APPEND = 0x400;

  private record Open(SeekableByteChannel channel, boolean appends) {}

  private final Console console;
  private final @Nullable Path folder;
  private final Map<Long, Open> open = new HashMap<>();

  Descriptors(Console console, @Nullable Path folder) {
    this.console = console;
    try {
      this.folder = folder == null ? null : folder.resolve(".").toRealPath();
    } catch (IOException e) {
      throw Refusal.cannot("grant", Objects.requireNonNull(folder), e);
    }
  }

  /** The file that a name stands for, with links resolved up to its last part or through it. */
  private Path resolve(String name, boolean followLast) throws IOException, Errno {
    if (folder == null) {
      throw new Errno(Errno.ACCESS);
    } else if (name.isEmpty()) {
      throw new Errno(Errno.NO_ENTRY);
    }
    Path file;
    try {
      file = folder.resolve(name);
    } catch (InvalidPathException _) {
      throw new Errno(Errno.INVALID);
    }
    Path real;
    try {
      real =
          (followLast && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) || file.getParent() == null
              ? file.toRealPath()
              : file.resolveSibling(".").toRealPath().resolve(file.getFileName()).normalize();
    } catch (FileSystemException _) {
      throw new Errno(whyUnreachable(file, folder));
    }
    if (!real.startsWith(folder) || real.equals(folder)) {
      throw new Errno(Errno.ACCESS);
    }
    return real;
  }

  /** Whether something exists outside the folder is not the guest's business either. */
  private static int whyUnreachable(Path file, Path folder) throws IOException {
    Path known = file;
    while (!Files.exists(known, LinkOption.NOFOLLOW_LINKS)) {
      known = Objects.requireNonNull(known.getParent());
    }
    if (!Files.exists(known) || !known.toRealPath().startsWith(folder)) {
      return Errno.ACCESS;
    }
    return Files.isDirectory(known) ? Errno.NO_ENTRY : Errno.NOT_FOLDER;
  }

  long open(String name, long flags) throws IOException, Errno {
    Path file = resolve(name, true);
    if (Files.isDirectory(file)) {
      throw new Errno(Errno.IS_FOLDER);
    } else if (open.size() == MAX_OPEN) {
      throw new Errno(Errno.TOO_MANY_FILES);
    }
    var options = new HashSet<OpenOption>(Set.of(LinkOption.NOFOLLOW_LINKS));
    if ((flags & ACCESS_MODE) != WRITE_ONLY) {
      options.add(StandardOpenOption.READ);
    }
    if ((flags & ACCESS_MODE) != 0) {
      options.add(StandardOpenOption.WRITE);
    }
    // A channel's own options would create the file only for writing.
    if ((flags & CREATE) != 0 && ((flags & EXCLUSIVE) != 0 || !Files.exists(file))) {
      Files.createFile(file);
    }
    if ((flags & TRUNCATE) != 0) {
      options.add(StandardOpenOption.TRUNCATE_EXISTING);
    }
    long number = STANDARD;
    while (open.containsKey(number)) {
      number++;
    }
    open.put(number, new Open(Files.newByteChannel(file, options), (flags & APPEND) != 0));
    return number;
  }

  void delete(String name, boolean asFolder) throws IOException, Errno {
    Path file = resolve(name, false);
    requireKind(file, asFolder);
    Files.delete(file);
  }

  void rename(String from, String to) throws IOException, Errno {
    Path source = resolve(from, false);
    Path target = resolve(to, false);
    if (!Files.exists(source, LinkOption.NOFOLLOW_LINKS)) {
      throw new Errno(Errno.NO_ENTRY);
    } else if (target.startsWith(source) && !target.equals(source)) {
      throw new Errno(Errno.INVALID);
    }
    requireKind(target, Files.isDirectory(source, LinkOption.NOFOLLOW_LINKS));
    Files.move(source, target, StandardCopyOption.REPLACE_EXISTING);
  }

  /** Java removes a file and an empty folder alike, where Linux tells them apart. */
  private static void requireKind(Path file, boolean isFolder) throws Errno {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)
        && Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS) != isFolder) {
      throw new Errno(isFolder ? Errno.NOT_FOLDER : Errno.IS_FOLDER);
    }
  }

  void makeFolder(String name) throws IOException, Errno {
    Files.createDirectory(resolve(name, false));
  }

  private Open file(long number) throws Errno {
    Open file = open.get(number);
    if (file == null) {
      throw new Errno(Errno.BAD_DESCRIPTOR);
    }
    return file;
  }

  private static boolean isStandard(long number) {
    return number >= 0 && number < STANDARD;
  }

  void close(long number) throws IOException, Errno {
    if (!isStandard(number)) {
      file(number).channel.close();
      open.remove(number);
    }
  }

  void closeAll() throws IOException {
    for (Open file : open.values()) {
      file.channel.close();
    }
    open.clear();
  }

  int read(long number, byte[] buffer) throws IOException, Errno {
    try {
      return number == 0
          ? console.read(buffer)
          : Math.max(0, file(number).channel.read(ByteBuffer.wrap(buffer)));
    } catch (NonReadableChannelException _) {
      throw new Errno(Errno.BAD_DESCRIPTOR);
    }
  }

  void write(long number, byte[] bytes) throws IOException, Errno {
    if (number == 1) {
      console.out().write(bytes);
    } else if (number == 2) {
      console.out().flush();
      console.err().write(bytes);
    } else {
      Open file = file(number);
      if (file.appends) {
        file.channel.position(file.channel.size());
      }
      try {
        file.channel.write(ByteBuffer.wrap(bytes));
      } catch (NonWritableChannelException _) {
        throw new Errno(Errno.BAD_DESCRIPTOR);
      }
    }
  }

  long seek(long number, long offset, long whence) throws IOException, Errno {
    if (isStandard(number)) {
      throw new Errno(Errno.NOT_SEEKABLE);
    }
    SeekableByteChannel channel = file(number).channel;
    long position = offset + (whence == 1 ? channel.position() : whence == 2 ? channel.size() : 0);
    if (position < 0 || whence < 0 || whence > 2) {
      throw new Errno(Errno.INVALID);
    }
    return channel.position(position).position();
  }
}
