package dev.opwright.emulator.hosts;

import dev.opwright.diagnostics.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;

/** The files that a process may name. It resolves paths as Linux does, and keeps them inside. */
final class GrantedFolder {
  static final int MAX_LINKS = 40;
  private static final int MAX_NAME_BYTES = 255;
  private static final long NO_REPLACE = 1;
  private static final long EXCHANGE = 2;
  private static final int PERMISSION_BITS = 0777;

  /** A path as the guest gave it, and the folder that it is relative to. */
  record Name(Path base, String text, boolean inSysroot) {
    boolean wantsFolder() {
      return text.endsWith("/");
    }

    boolean endsIn(String part) {
      List<String> parts = parts(text);
      return !parts.isEmpty() && parts.getLast().equals(part);
    }

    boolean endsInDots() {
      return endsIn(".") || endsIn("..");
    }
  }

  final Path root;

  /** The umask, once the guest has set one. Until then it is the host's. */
  OptionalLong mask = OptionalLong.empty();

  GrantedFolder(Path folder) {
    root = realPath(folder);
  }

  static Path realPath(Path folder) {
    try {
      return folder.resolve(".").toRealPath();
    } catch (IOException e) {
      throw Refusal.cannot("grant", folder, e);
    }
  }

  static String decode(byte[] name) {
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(name)).toString();
    } catch (CharacterCodingException _) {
      throw Unsupported.feature("a file name that is not UTF-8", null);
    }
  }

  static Path pathOf(String text) {
    try {
      return Path.of(text);
    } catch (InvalidPathException _) {
      throw Unsupported.feature("a file name that this locale cannot encode", "use a UTF-8 locale");
    }
  }

  static Path existing(Path file, Name name) throws Errno {
    Errno.require(exists(file), Errno.NO_ENTRY);
    Errno.require(!name.wantsFolder() || isFolder(file), Errno.NOT_FOLDER);
    return file;
  }

  static List<String> parts(String path) {
    return Arrays.stream(path.split("/", -1)).filter(part -> !part.isEmpty()).toList();
  }

  static boolean exists(Path file) {
    return Files.exists(file, LinkOption.NOFOLLOW_LINKS);
  }

  static boolean isFolder(Path file) {
    return Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS);
  }

  /** The file that a name stands for, with links resolved up to its last part or through it. */
  Path resolve(Name name, boolean followLast) throws IOException, Errno {
    if (name.text.isEmpty()) {
      throw new Errno(Errno.NO_ENTRY);
    }
    var rest = new ArrayDeque<>(parts(name.text));
    Path at = name.text.startsWith("/") ? root.getRoot() : name.base;
    for (int links = 0; !rest.isEmpty(); ) {
      Path next = step(at, rest.remove());
      if (Files.isSymbolicLink(next) && (followLast || !rest.isEmpty())) {
        if (++links > MAX_LINKS) {
          throw new Errno(Errno.LOOP);
        }
        Path target = Files.readSymbolicLink(next);
        parts(target.toString()).reversed().forEach(rest::addFirst);
        at = target.isAbsolute() ? root.getRoot() : at;
      } else if (next.startsWith(root) || root.startsWith(next)) {
        at = next;
      } else {
        throw new Errno(Errno.ACCESS);
      }
    }
    if (!at.startsWith(root)) {
      throw new Errno(Errno.ACCESS);
    }
    return at;
  }

  static Path step(Path folder, String part) throws Errno {
    if (!isFolder(folder)) {
      throw new Errno(exists(folder) ? Errno.NOT_FOLDER : Errno.NO_ENTRY);
    } else if (part.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES) {
      throw new Errno(Errno.NAME_TOO_LONG);
    }
    return folder.resolve(pathOf(part)).normalize();
  }

  /** The attributes that create a file with a mode, less the umask. */
  FileAttribute<?>[] creation(long mode, String call) {
    Unsupported.requireKnown(mode & 07777, PERMISSION_BITS, call);
    if (!root.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return new FileAttribute<?>[0];
    }
    return new FileAttribute<?>[] {
      PosixFilePermissions.asFileAttribute(permissions(mode & ~mask.orElse(0)))
    };
  }

  private static Set<PosixFilePermission> permissions(long mode) {
    var permissions = EnumSet.allOf(PosixFilePermission.class);
    List<PosixFilePermission> highestFirst = List.copyOf(permissions);
    permissions.removeIf(it -> (mode & 0400 >> highestFirst.indexOf(it)) == 0);
    return permissions;
  }

  /** Gives a new file the bits that the host's umask took and the guest's would not have. */
  void applyMask(Path created, long mode) throws IOException {
    if (mask.isPresent()) {
      setMode(created, mode & ~mask.getAsLong());
    }
  }

  static void setMode(Path file, long mode) throws IOException {
    Unsupported.requireKnown(mode & 07777, PERMISSION_BITS, "chmod");
    if (!file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      throw Unsupported.feature("setting a file's mode on this operating system", null);
    }
    Files.setPosixFilePermissions(file, permissions(mode));
  }

  void makeFolder(Name name, long mode) throws IOException, Errno {
    applyMask(Files.createDirectory(resolve(name, false), creation(mode, "mkdirat")), mode);
  }

  void delete(Name name, boolean asFolder) throws IOException, Errno {
    Path file = resolve(name, false);
    if (asFolder && name.endsInDots()) {
      throw new Errno(name.endsIn(".") ? Errno.INVALID : Errno.NOT_EMPTY);
    }
    requireKind(file, asFolder || (name.wantsFolder() && !isFolder(file)));
    if (file.equals(root)) {
      throw new Errno(Errno.ACCESS);
    }
    Files.delete(file);
  }

  /** Gives what takes any path to where its file now is. */
  UnaryOperator<Path> rename(Name from, Name to, long flags) throws IOException, Errno {
    if (flags == (NO_REPLACE | EXCHANGE)) {
      throw new Errno(Errno.INVALID);
    }
    Unsupported.requireKnown(flags, NO_REPLACE | EXCHANGE, "renameat2");
    Path source = resolve(from, false);
    Path target = resolve(to, false);
    boolean exchanges = flags == EXCHANGE;
    if (from.endsInDots() || to.endsInDots()) {
      throw new Errno(from.endsInDots() || flags != NO_REPLACE ? Errno.BUSY : Errno.EXISTS);
    } else if (source.equals(root) || target.equals(root)) {
      throw new Errno(Errno.ACCESS);
    } else if (!exists(source) || (exchanges && !exists(target))) {
      throw new Errno(Errno.NO_ENTRY);
    } else if (flags == NO_REPLACE && exists(target)) {
      throw new Errno(Errno.EXISTS);
    } else if ((from.wantsFolder() && !isFolder(source))
        || (to.wantsFolder() && !isFolder(exchanges ? target : source))) {
      throw new Errno(Errno.NOT_FOLDER);
    } else if (target.equals(source)) {
      return UnaryOperator.identity();
    } else if (target.startsWith(source) || source.startsWith(target)) {
      throw new Errno(exchanges || target.startsWith(source) ? Errno.INVALID : Errno.NOT_EMPTY);
    }
    if (exchanges) {
      exchange(source, target);
    } else {
      requireKind(target, isFolder(source));
      // Only the atomic move leaves the target alone if it fails, but it names no cause.
      Files.move(
          source,
          target,
          isFolder(source) ? StandardCopyOption.REPLACE_EXISTING : StandardCopyOption.ATOMIC_MOVE);
    }
    return path ->
        path.startsWith(source)
            ? target.resolve(source.relativize(path))
            : exchanges && path.startsWith(target) ? source.resolve(target.relativize(path)) : path;
  }

  private static void exchange(Path one, Path other) throws IOException {
    Path aside = one.resolveSibling(".exchange-" + ThreadLocalRandom.current().nextLong());
    Files.move(one, aside);
    try {
      Files.move(other, one);
    } catch (IOException e) {
      Files.move(aside, one);
      throw e;
    }
    Files.move(aside, other);
  }

  /** Java removes a file and an empty folder alike, where Linux tells them apart. */
  private static void requireKind(Path file, boolean isFolder) throws Errno {
    if (exists(file) && isFolder(file) != isFolder) {
      throw new Errno(isFolder ? Errno.NOT_FOLDER : Errno.IS_FOLDER);
    }
  }
}
