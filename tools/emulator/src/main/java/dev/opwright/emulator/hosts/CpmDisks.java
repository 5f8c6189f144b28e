package dev.opwright.emulator.hosts;

import dev.opwright.emulator.memory.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * CP/M's drives. A is the granted folder, and each other is its subfolder of that letter. User 0
 * has a drive's own folder, and each other user its subfolder of that number. A file's name is its
 * eleven characters in a directory entry, without attributes.
 */
final class CpmDisks {
  private static final String CHARACTER = "[!-~&&[^<>.,;:=?*\\[\\]/\\\\|\"]]";
  private static final Pattern HOST_NAME =
      Pattern.compile(CHARACTER + "{1,8}(?:\\." + CHARACTER + "{1,3})?");

  private final @Nullable GrantedFolder granted;

  CpmDisks(@Nullable Path folder) {
    granted = folder == null ? null : new GrantedFolder(folder);
  }

  static Fault error(int drive, String what) {
    return new Fault(
        Fault.Kind.UNSUPPORTED_CALL, "BDOS error on " + (char) ('A' + drive) + ": " + what, null);
  }

  Path folder(int drive) throws IOException {
    if (granted == null) {
      throw Unsupported.feature("a disk", "grant a folder with --dir");
    } else if (drive == 0) {
      return granted.root;
    }
    for (char first : new char[] {'A', 'a'}) {
      if (drive < 16
          && inside(granted.root, Character.toString(first + drive)) instanceof Path found
          && Files.isDirectory(found)) {
        return found;
      }
    }
    throw error(drive, "the granted folder has no subfolder of that letter");
  }

  /** Null until the user has made a file on the drive. */
  private @Nullable Path area(int drive, int user) throws IOException {
    Path folder = folder(drive);
    return user == 0
        ? folder
        : inside(folder, Integer.toString(user)) instanceof Path found && Files.isDirectory(found)
            ? found
            : null;
  }

  /** Null if a link leads out of the granted folder. */
  private @Nullable Path inside(Path folder, String name) throws IOException {
    try {
      return granted == null
          ? null
          : granted.resolve(new GrantedFolder.Name(folder, name, false), true);
    } catch (Errno _) {
      return null;
    }
  }

  /** The files whose names fit a pattern. Of names that differ only in case, the least counts. */
  SortedMap<String, Path> find(int drive, int user, String pattern) throws IOException {
    var found = new TreeMap<String, Path>();
    Path folder = area(drive, user);
    if (folder == null) {
      return found;
    }
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.sorted().toList()) {
        String own = file.getFileName().toString();
        String[] parts = (own.toUpperCase(Locale.ROOT) + ".").split("\\.", -1);
        String name =
            (parts[0] + " ".repeat(8)).substring(0, 8) + (parts[1] + "   ").substring(0, 3);
        if (fits(name, pattern)
            && HOST_NAME.matcher(own).matches()
            && inside(folder, own) instanceof Path real
            && Files.isRegularFile(real)) {
          found.putIfAbsent(name, file);
        }
      }
    }
    return found;
  }

  private static boolean fits(String name, String pattern) {
    for (int at = 0; at < name.length(); at++) {
      if (pattern.charAt(at) != '?' && pattern.charAt(at) != name.charAt(at)) {
        return false;
      }
    }
    return true;
  }

  /** Where a new file of a name would lie; null if no file can have it. */
  @Nullable Path fresh(int drive, int user, String name) throws IOException {
    String type = name.substring(8).stripTrailing();
    String own = name.substring(0, 8).stripTrailing() + (type.isEmpty() ? "" : "." + type);
    if (!HOST_NAME.matcher(own).matches()) {
      return null;
    }
    Path folder = area(drive, user);
    if (folder == null) {
      folder = folder(drive).resolve(Integer.toString(user));
      if (GrantedFolder.exists(folder)) {
        throw error(drive, "`" + user + "` must be a folder, for the files of that user");
      }
      Files.createDirectory(folder);
    }
    return GrantedFolder.exists(folder.resolve(own)) ? null : folder.resolve(own);
  }
}
