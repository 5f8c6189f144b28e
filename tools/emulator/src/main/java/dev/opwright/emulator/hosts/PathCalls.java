package dev.opwright.emulator.hosts;

import dev.opwright.emulator.hosts.GrantedFolder.Name;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The system calls that name files. */
record PathCalls(SystemCall call, Descriptors files) {
  private static final long NO_FOLLOW = 0x100;
  private static final long REMOVE_FOLDER = 0x200;
  private static final long FOLLOW = 0x400;
  private static final long EMPTY_PATH = 0x1000;

  /** AT_NO_AUTOMOUNT and the AT_STATX_SYNC flags, which mean nothing for local files. */
  private static final long WITHOUT_EFFECT = 0x800 | 0x6000;

  private static final long EFFECTIVE_IDS = 0x200;
  private static final long UTIME_NOW = (1 << 30) - 1;
  private static final long UTIME_OMIT = (1 << 30) - 2;

  /** Empty if the call is none of these. */
  OptionalLong perform(String name) throws IOException, Errno {
    long result = 0;
    switch (name) {
      case "open" -> result = open(Descriptors.WORKING_FOLDER, 0);
      case "openat" -> result = open(call.integer(0), 1);
      case "unlink" -> files.changing(here(0)).delete(here(0), false);
      case "unlinkat" -> {
        Errno.require((call.bits(2) & ~REMOVE_FOLDER) == 0, Errno.INVALID);
        files.changing(at(0)).delete(at(0), call.bits(2) != 0);
      }
      case "renameat" -> files.rename(at(0), at(2), 0);
      case "renameat2" -> files.rename(at(0), at(2), call.bits(4));
      case "mkdirat" -> files.changing(at(0)).makeFolder(at(0), call.bits(2));
      case "newfstatat" -> call.put(2, status(call.bits(3)).asStat(call));
      case "statx" -> call.put(4, status(call.bits(2)).asStatx(call));
      case "faccessat" -> access(0);
      case "faccessat2" -> access(call.bits(3));
      case "readlinkat" -> result = readLink();
      case "symlinkat" -> Files.createSymbolicLink(toCreate(at(1)), linkTarget());
      case "linkat" -> {
        Unsupported.requireKnown(call.bits(4), FOLLOW, name);
        Path old = toChange(at(0), call.bits(4) != 0);
        Errno.require(!GrantedFolder.isFolder(old), Errno.NOT_PERMITTED);
        Files.createLink(toCreate(at(2)), old);
      }
      case "fchmod" ->
          GrantedFolder.setMode(files.get(call.integer(0)).changeablePath(), call.bits(1));
      case "fchmodat" -> GrantedFolder.setMode(toChange(at(0), true), call.bits(2));
      case "utimensat" -> setTimes();
      case "truncate" -> truncate();
      case "chdir" -> files.enter(files.find(here(0), true));
      case "fchdir" -> files.enter(files.find(files.name(call.integer(0), "."), true));
      case "getcwd" -> {
        byte[] text = (files.workingFolder() + "\0").getBytes(StandardCharsets.UTF_8);
        Errno.require(Long.compareUnsigned(text.length, call.unsigned(1)) <= 0, Errno.RANGE);
        call.put(0, text);
        result = text.length;
      }
      case "umask" -> result = files.setMask(call.bits(0));
      default -> {
        return OptionalLong.empty();
      }
    }
    return OptionalLong.of(result);
  }

  private Name here(int index) throws IOException, Errno {
    return files.name(Descriptors.WORKING_FOLDER, call.path(index));
  }

  /** A path that follows a folder's descriptor. */
  private Name at(int index) throws IOException, Errno {
    return files.name(call.integer(index), call.path(index + 1));
  }

  /** The flags and the mode follow the path. */
  private long open(int folder, int path) throws IOException, Errno {
    long flags = call.bits(path + 1);
    return files.open(
        folder, call.path(path), flags, Descriptors.creates(flags) ? call.bits(path + 2) : 0);
  }

  private Path toChange(Name name, boolean follows) throws IOException, Errno {
    return GrantedFolder.existing(files.changing(name).resolve(name, follows), name);
  }

  private Path toCreate(Name name) throws IOException, Errno {
    Path path = files.changing(name).resolve(name, false);
    Errno.require(!GrantedFolder.exists(path), Errno.EXISTS);
    Errno.require(!name.wantsFolder(), Errno.NO_ENTRY);
    return path;
  }

  private Path linkTarget() throws Errno {
    String text = call.path(0);
    Errno.require(!text.isEmpty(), Errno.NO_ENTRY);
    return GrantedFolder.pathOf(text);
  }

  private FileStatus status(long flags) throws IOException, Errno {
    Errno.require((flags & ~(NO_FOLLOW | EMPTY_PATH | WITHOUT_EFFECT)) == 0, Errno.INVALID);
    String text = call.path(1);
    boolean itself = text.isEmpty() && (flags & EMPTY_PATH) != 0;
    if (itself && call.integer(0) != Descriptors.WORKING_FOLDER) {
      return files.get(call.integer(0)).status();
    } else if (OpenFile.Special.isNamed(text)) {
      return FileStatus.DEVICE;
    }
    Name name = files.name(call.integer(0), itself ? "." : text);
    return FileStatus.of(files.find(name, (flags & NO_FOLLOW) == 0).path());
  }

  private void access(long flags) throws IOException, Errno {
    long mode = call.bits(2);
    Errno.require(mode <= 7 && (flags & ~(NO_FOLLOW | EFFECTIVE_IDS)) == 0, Errno.INVALID);
    if (OpenFile.Special.isNamed(call.path(1))) {
      Errno.require((mode & 1) == 0, Errno.ACCESS);
      return;
    }
    Descriptors.Found found = files.find(at(0), (flags & NO_FOLLOW) == 0);
    Path path = found.path();
    Errno.require((mode & 2) == 0 || !found.inSysroot(), Errno.READ_ONLY);
    Errno.require(
        Files.isSymbolicLink(path)
            || (((mode & 4) == 0 || Files.isReadable(path))
                && ((mode & 2) == 0 || Files.isWritable(path))
                && ((mode & 1) == 0 || Files.isExecutable(path))),
        Errno.ACCESS);
  }

  private long readLink() throws IOException, Errno {
    Errno.require(call.integer(3) > 0, Errno.INVALID);
    Path link = files.find(at(0), false).path();
    Errno.require(Files.isSymbolicLink(link), Errno.INVALID);
    byte[] text = Files.readSymbolicLink(link).toString().getBytes(StandardCharsets.UTF_8);
    int length = Math.min(text.length, call.integer(3));
    call.put(2, Arrays.copyOf(text, length));
    return length;
  }

  private void truncate() throws IOException, Errno {
    int number = files.open(Descriptors.WORKING_FOLDER, call.path(0), OpenFile.WRITE_ONLY, 0);
    try {
      files.get(number).resize(call.offset(1));
      files.changes++;
    } finally {
      files.close(number);
    }
  }

  private void setTimes() throws IOException, Errno {
    Errno.require((call.bits(3) & ~NO_FOLLOW) == 0, Errno.INVALID);
    Path path =
        call.unsigned(1) == 0
            ? files.get(call.integer(0)).changeablePath()
            : toChange(at(0), call.bits(3) == 0);
    Struct times =
        call.unsigned(2) == 0
            ? call.struct(32).at(8).word(UTIME_NOW).at(24).word(UTIME_NOW)
            : call.read(call.unsigned(2), 32);
    Files.getFileAttributeView(path, BasicFileAttributeView.class, LinkOption.NOFOLLOW_LINKS)
        .setTimes(time(times.at(16)), time(times.at(0)), null);
  }

  private static @Nullable FileTime time(Struct time) throws Errno {
    long seconds = time.bytes().getLong();
    long nanos = time.nextWord();
    if (nanos == UTIME_OMIT || nanos == UTIME_NOW) {
      return nanos == UTIME_OMIT ? null : FileTime.from(Instant.now());
    }
    return FileTime.from(Instant.EPOCH.plus(ProcessCalls.duration(seconds, nanos)));
  }
}
