package dev.opwright.emulator.hosts;

import dev.opwright.emulator.hosts.GrantedFolder.Name;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A guest's open files, and the folders in which it may name others. */
final class Descriptors {
  static final int WORKING_FOLDER = -100;
  static final int MAX_OPEN = 256;
  static final int CREATE = 0x40;
  static final int TRUNCATE = 0x200;

  static final int EXCLUSIVE = 0x80;
  private static final int NO_TERMINAL = 0x100;
  private static final int LARGE_FILE = 0x8000;
  private static final int SYNC = 0x101000;
  private static final int FOLDER = 0x10000;
  private static final int NO_FOLLOW = 0x20000;
  private static final int CLOSE_ON_EXEC = 0x80000;
  private static final int UNNAMED = 0x400000;

  /** The flags that stay with an open file. */
  private static final int KEPT =
      OpenFile.ACCESS_MODE
          | OpenFile.APPEND
          | OpenFile.NO_WAITING
          | LARGE_FILE
          | SYNC
          | FOLDER
          | NO_FOLLOW;

  private static final int KNOWN =
      KEPT | CREATE | EXCLUSIVE | NO_TERMINAL | TRUNCATE | CLOSE_ON_EXEC | UNNAMED;

  /** The user and the group of a process that has no folder. */
  private static final int FIRST_USER = 1000;

  /** A file's real path. */
  record Found(Path path, boolean inSysroot) {}

  final Console console;
  final BitSet closedOnExec = new BitSet();

  /** Counts the calls that may have changed a file's size. */
  int changes;

  private final @Nullable GrantedFolder granted;
  private final @Nullable Sysroot sysroot;
  private final Map<Integer, OpenFile> open = new HashMap<>();
  private @Nullable Found working;
  private long mask = 022;

  Descriptors(Console console, @Nullable Path folder, @Nullable Sysroot sysroot) {
    this.console = console;
    this.granted = folder == null ? null : new GrantedFolder(folder);
    this.sysroot = sysroot;
    this.working = granted == null ? null : new Found(granted.root, false);
    for (int number = 0; number < 3; number++) {
      put(number, new OpenFile.Standard(console, number), false);
    }
  }

  /** The user or the group that owns the granted folder. */
  long owner(String attribute) {
    try {
      return granted == null ? FIRST_USER : FileStatus.of(granted.root).number(attribute);
    } catch (IOException _) {
      return FIRST_USER;
    }
  }

  long setMask(long wanted) {
    long old = mask;
    mask = wanted & 0777;
    if (granted != null) {
      granted.mask = OptionalLong.of(mask);
    }
    return old;
  }

  /** A path that is relative to an open folder, or to the working one. */
  Name name(int folder, String text) throws IOException, Errno {
    if (text.startsWith("/")) {
      boolean own = granted != null && GrantedFolder.pathOf(text).startsWith(granted.root);
      return sysroot != null && !own
          ? new Name(sysroot.root, text, true)
          : new Name(granted().root, text, false);
    } else if (folder == WORKING_FOLDER || text.isEmpty()) {
      if (working == null) {
        throw new Errno(Errno.ACCESS);
      }
      return new Name(working.path, text, working.inSysroot);
    } else if (get(folder) instanceof OpenFile.Folder base) {
      Errno.require(base.isAtPath(), Errno.NO_ENTRY);
      return new Name(base.path, text, base.inSysroot);
    }
    throw new Errno(Errno.NOT_FOLDER);
  }

  private GrantedFolder granted() throws Errno {
    if (granted == null) {
      throw new Errno(Errno.ACCESS);
    }
    return granted;
  }

  /** The folder through which a name may be changed. */
  GrantedFolder changing(Name name) throws Errno {
    Errno.require(!name.inSysroot(), Errno.READ_ONLY);
    return granted();
  }

  private Found resolve(Name name, boolean followLast) throws IOException, Errno {
    Errno.require(!name.text().isEmpty(), Errno.NO_ENTRY);
    boolean follows = followLast || name.wantsFolder();
    return sysroot != null && name.inSysroot()
        ? new Found(sysroot.resolve(name.base(), name.text(), follows), true)
        : new Found(granted().resolve(name, follows), false);
  }

  /** A file that exists. */
  Found find(Name name, boolean followLast) throws IOException, Errno {
    Found found = resolve(name, followLast);
    GrantedFolder.existing(found.path, name);
    return found;
  }

  void enter(Found folder) throws Errno {
    Errno.require(GrantedFolder.isFolder(folder.path), Errno.NOT_FOLDER);
    working = folder;
  }

  String workingFolder() {
    if (working != null && sysroot != null && working.inSysroot) {
      return "/" + sysroot.root.relativize(working.path);
    }
    return working == null ? "/" : working.path.toString();
  }

  /** What is open, and the working folder, move along. */
  void rename(Name from, Name to, long flags) throws IOException, Errno {
    changing(from);
    UnaryOperator<Path> moved = changing(to).rename(from, to, flags);
    for (OpenFile file : new HashSet<>(open.values())) {
      if (file instanceof OpenFile.Named named) {
        named.path = moved.apply(named.path);
      }
    }
    working = working == null ? null : new Found(moved.apply(working.path), working.inSysroot);
  }

  /** Whether {@link #open} needs a mode. */
  static boolean creates(long flags) {
    return (flags & CREATE) != 0;
  }

  int open(int folder, String text, long flags, long mode) throws IOException, Errno {
    Unsupported.requireKnown(flags, KNOWN, "open");
    if ((flags & OpenFile.ACCESS_MODE) == OpenFile.ACCESS_MODE) {
      throw Unsupported.feature("the access mode 3 of `open`", null);
    }

    Errno.require(!creates(flags) || (flags & FOLDER) == 0, Errno.INVALID);
    Errno.require(open.size() < MAX_OPEN, Errno.TOO_MANY_FILES);
    OpenFile file =
        OpenFile.Special.isNamed(text)
            ? new OpenFile.Special(text, flags & KEPT)
            : (flags & UNNAMED) != 0
                ? openUnnamed(flags)
                : openNamed(name(folder, text), flags, mode);
    changes++;
    return add(file, 0, (flags & CLOSE_ON_EXEC) != 0);
  }

  /** As for {@code tmpfile}. Whichever folder the guest names, the file is in the granted one. */
  private OpenFile openUnnamed(long flags) throws IOException, Errno {
    Errno.require((flags & OpenFile.ACCESS_MODE) != OpenFile.READ_ONLY, Errno.INVALID);
    Path path = Files.createTempFile(granted().root, ".", "");
    try {
      return new OpenFile.File(new Found(path, false), flags & KEPT, channel(path, flags, true, 0));
    } finally {
      Files.delete(path);
    }
  }

  private OpenFile openNamed(Name name, long flags, long mode) throws IOException, Errno {
    boolean exclusive = creates(flags) && (flags & EXCLUSIVE) != 0;
    Found found = resolve(name, !exclusive && (flags & NO_FOLLOW) == 0);
    Path path = found.path;
    boolean exists = GrantedFolder.exists(path);
    boolean writes = (flags & (OpenFile.ACCESS_MODE | TRUNCATE)) != 0;
    Errno.require(!creates(flags) || !name.wantsFolder(), Errno.IS_FOLDER);
    Errno.require(exists ? !exclusive : creates(flags), exists ? Errno.EXISTS : Errno.NO_ENTRY);
    if (GrantedFolder.isFolder(path)) {
      Errno.require(!writes && !creates(flags), Errno.IS_FOLDER);
      return new OpenFile.Folder(found, flags & KEPT | LARGE_FILE);
    }
    Errno.require(!name.wantsFolder() && (flags & FOLDER) == 0, Errno.NOT_FOLDER);
    Errno.require(!Files.isSymbolicLink(path), Errno.LOOP);
    Errno.require(!found.inSysroot || (exists && !writes), Errno.READ_ONLY);
    if (exists && !Files.isRegularFile(path)) {
      throw Unsupported.feature("opening a device, a socket or a named pipe", null);
    }
    return new OpenFile.File(found, flags & KEPT | LARGE_FILE, channel(path, flags, exists, mode));
  }

  /** A channel creates and truncates only for writing, so it may allow more than the flags do. */
  private FileChannel channel(Path path, long flags, boolean exists, long mode)
      throws IOException, Errno {
    var options = new HashSet<OpenOption>(Set.of(LinkOption.NOFOLLOW_LINKS));
    if ((flags & OpenFile.ACCESS_MODE) != OpenFile.WRITE_ONLY) {
      options.add(StandardOpenOption.READ);
    }
    if ((flags & (OpenFile.ACCESS_MODE | TRUNCATE)) != 0 || !exists) {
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
    FileChannel channel = FileChannel.open(path, options, granted().creation(mode, "open"));
    granted().applyMask(path, mode);
    return channel;
  }

  /** Gives the descriptors of the end that reads and of the one that writes. */
  int[] pipe(long flags) throws Errno {
    Unsupported.requireKnown(flags, OpenFile.NO_WAITING | CLOSE_ON_EXEC, "pipe2");
    Errno.require(open.size() + 1 < MAX_OPEN, Errno.TOO_MANY_FILES);
    boolean closes = (flags & CLOSE_ON_EXEC) != 0;
    var reader = new OpenFile.Pipe(flags & KEPT);
    return new int[] {add(reader, 0, closes), add(new OpenFile.Pipe(reader), 0, closes)};
  }

  @Nullable OpenFile find(int number) {
    return open.get(number);
  }

  /** Gives a file the first free descriptor from a number on. */
  int add(OpenFile file, int least, boolean closes) throws Errno {
    Errno.require(least >= 0 && least < MAX_OPEN, Errno.INVALID);
    int number = least;
    while (open.containsKey(number)) {
      number++;
    }
    Errno.require(number < MAX_OPEN, Errno.TOO_MANY_FILES);
    put(number, file, closes);
    return number;
  }

  int replace(int from, int to, long flags) throws IOException, Errno {
    Errno.require(from != to && (flags & ~CLOSE_ON_EXEC) == 0, Errno.INVALID);
    Errno.require(to >= 0 && to < MAX_OPEN, Errno.BAD_DESCRIPTOR);
    OpenFile file = get(from);
    if (open.containsKey(to)) {
      close(to);
    }
    put(to, file, flags != 0);
    return to;
  }

  private void put(int number, OpenFile file, boolean closes) {
    open.put(number, file);
    closedOnExec.set(number, closes);
    file.descriptors++;
  }

  OpenFile get(int number) throws Errno {
    OpenFile file = open.get(number);
    if (file == null) {
      throw new Errno(Errno.BAD_DESCRIPTOR);
    }
    return file;
  }

  void close(int number) throws IOException, Errno {
    OpenFile file = get(number);
    open.remove(number);
    if (--file.descriptors == 0) {
      file.close();
    }
  }

  void closeAll() throws IOException, Errno {
    for (int number : List.copyOf(open.keySet())) {
      close(number);
    }
  }
}
