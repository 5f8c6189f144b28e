package dev.opwright.images;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/**
 * Where a write to some name would land.
 *
 * @param path absolute, with every link resolved
 * @param inPlace whether it is a device, a pipe or an open descriptor, which cannot be replaced
 */
record Destination(Path path, boolean inPlace) {
  private static final int MAX_LINKS = 40;

  static Destination of(Path file) throws IOException {
    Path path = resolve(file.toAbsolutePath(), 0);
    if (Files.isDirectory(path)) {
      throw new FileSystemException(file.toString(), null, "it is a folder");
    }
    return new Destination(
        path, Files.exists(path) && (!Files.isRegularFile(path) || isDescriptor(path)));
  }

  /** As {@code toRealPath}, but the file and its folders need not exist. */
  private static Path resolve(Path path, int links) throws IOException {
    Path parent = path.getParent();
    if (parent == null) {
      return path;
    }
    Path folder = Files.exists(parent) ? parent.toRealPath() : resolve(parent, links);
    Path here = folder.resolve(path.getFileName()).normalize();
    if (!Files.isSymbolicLink(here) || isDescriptor(here)) {
      return here;
    } else if (links == MAX_LINKS) {
      throw new FileSystemException(path.toString(), null, "its links form a loop");
    }
    return resolve(here.resolveSibling(Files.readSymbolicLink(here)), links + 1);
  }

  /** Where /dev/stdout leads. Replacing the file behind it would undo a shell's redirection. */
  private static boolean isDescriptor(Path path) {
    return path.startsWith("/proc") || path.startsWith("/dev/fd");
  }

  /** Equal for all names of one file, hard links included. */
  static Object identity(Path file) throws IOException {
    if (!Files.exists(file)) {
      return file;
    }
    Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    return key != null ? key : file.toRealPath();
  }
}
