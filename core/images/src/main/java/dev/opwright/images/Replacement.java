package dev.opwright.images;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Replaces several files together, or none. Each is first written as a draft beside its target, and
 * then all are renamed. Closing it removes what is left over, and so does the end of the process.
 */
final class Replacement implements AutoCloseable {
  private final Map<Path, Path> draftByTarget = new LinkedHashMap<>();

  /** Drafts, backups and new folders, the latest first. */
  private final Deque<Path> leftovers = new ArrayDeque<>();

  private final Thread onSignal = new Thread(this::discard);
  private boolean discarded;

  Replacement() {
    try {
      Runtime.getRuntime().addShutdownHook(onSignal);
    } catch (IllegalStateException _) {
      // The process is already ending, and could do so between two renames.
      discarded = true;
    }
  }

  synchronized void draft(Path target, byte[] bytes, boolean executable) throws IOException {
    requireOpen();
    boolean exists = Files.exists(target);
    if (exists && !Files.isWritable(target)) {
      throw new AccessDeniedException(target.toString());
    }
    makeFolderOf(target);
    // Not createTempFile, whose files are private whatever the umask says.
    Path draft = Files.createFile(spareName(target));
    var modes = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
    if (exists && modes != null) {
      modes.setPermissions(Files.getPosixFilePermissions(target));
    }
    Files.write(draft, bytes);
    if (executable) {
      draft.toFile().setExecutable(true, false);
    }
    draftByTarget.put(target, draft);
  }

  private void makeFolderOf(Path file) throws IOException {
    Path folder = file.getParent();
    if (folder != null && Files.notExists(folder)) {
      makeFolderOf(folder);
      leftovers.push(Files.createDirectories(folder));
    }
  }

  private Path spareName(Path target) {
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    leftovers.push(target.resolveSibling(".opwright-" + unique));
    return leftovers.getFirst();
  }

  /** Holds the lock throughout, so a signal finds all files old or all new. */
  synchronized void commit() throws IOException {
    requireOpen();
    var backups = new LinkedHashMap<Path, Path>();
    try {
      for (Map.Entry<Path, Path> entry : draftByTarget.entrySet()) {
        Path target = entry.getKey();
        Path backup = spareName(target);
        if (draftByTarget.size() > 1 && Files.isRegularFile(target)) {
          backUp(target, backup);
        }
        try {
          Files.move(entry.getValue(), target, StandardCopyOption.ATOMIC_MOVE);
        } catch (FileSystemException e) {
          throw new FileSystemException(target.toString(), null, e.getReason());
        }
        backups.put(target, backup);
      }
    } catch (IOException e) {
      for (Map.Entry<Path, Path> done : backups.entrySet()) {
        if (Files.exists(done.getValue())) {
          Files.move(done.getValue(), done.getKey(), StandardCopyOption.ATOMIC_MOVE);
        } else {
          Files.delete(done.getKey());
        }
      }
      throw e;
    }
  }

  private static void backUp(Path file, Path backup) throws IOException {
    try {
      Files.createLink(backup, file);
    } catch (IOException | UnsupportedOperationException _) {
      // FAT, for one, has no hard links.
      Files.copy(file, backup, StandardCopyOption.COPY_ATTRIBUTES);
    }
  }

  private void requireOpen() throws IOException {
    if (discarded) {
      throw new InterruptedIOException("the command was interrupted");
    }
  }

  private synchronized void discard() {
    discarded = true;
    // A folder that has received an output is not empty, and so stays.
    leftovers.forEach(path -> path.toFile().delete());
  }

  @Override
  public void close() {
    discard();
    try {
      Runtime.getRuntime().removeShutdownHook(onSignal);
    } catch (IllegalStateException _) {
      // The process is already ending.
    }
  }
}
