package dev.opwright.images;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.diagnostics.Refusal;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The one way to write an output file: it gets its whole new contents or keeps its old ones. Links
 * are followed, missing folders are made, and devices and pipes are written in place. A failure is
 * a {@link Refusal}.
 */
public final class OutputFile {
  private static final int MAX_LINKS = 40;

  private OutputFile() {}

  /** Writes text as UTF-8. */
  public static void write(Path file, String text) {
    write(file, text.getBytes(UTF_8), false);
  }

  public static void write(Path file, byte[] bytes) {
    write(file, bytes, false);
  }

  public static void write(Path file, byte[] bytes, boolean executable) {
    try {
      Path target = file.toAbsolutePath();
      for (int links = 0; Files.isSymbolicLink(target) && !isDescriptor(target); links++) {
        if (links == MAX_LINKS) {
          throw new FileSystemException(file.toString(), null, "its links form a loop");
        }
        target = target.resolveSibling(Files.readSymbolicLink(target));
      }
      if (Files.exists(target) && (!Files.isRegularFile(target) || isDescriptor(target))) {
        Files.write(target, bytes, StandardOpenOption.APPEND);
      } else {
        replace(target, bytes, executable);
      }
    } catch (IOException e) {
      throw Refusal.cannot("write", file, e);
    }
  }

  /** Where /dev/stdout leads. Replacing the file behind it would undo a shell's redirection. */
  private static boolean isDescriptor(Path path) throws IOException {
    Path folder = path.resolveSibling(".").toRealPath();
    return folder.startsWith("/proc") || folder.startsWith("/dev/fd");
  }

  private static void replace(Path target, byte[] bytes, boolean executable) throws IOException {
    boolean exists = Files.exists(target);
    if (exists && !Files.isWritable(target)) {
      throw new AccessDeniedException(target.toString());
    }
    Path folder = target.getParent();
    if (folder != null && Files.notExists(folder)) {
      Files.createDirectories(folder);
    }
    // Not createTempFile, whose files are private whatever the umask says.
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path draft = target.resolveSibling(".opwright-" + unique);
    try {
      Files.write(draft, bytes, StandardOpenOption.CREATE_NEW);
      var modes = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
      if (exists && modes != null) {
        modes.setPermissions(Files.getPosixFilePermissions(target));
      }
      if (executable) {
        draft.toFile().setExecutable(true, false);
      }
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      if (Files.exists(draft)) {
        Files.delete(draft);
      }
    }
  }
}
