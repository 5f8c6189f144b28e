package dev.opwright.cli;

import dev.opwright.diagnostics.inputs.Inputs;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Repeats a job when its files change. It polls, which works on every file system and with editors
 * that save by renaming.
 */
final class Watcher {
  private static final long POLL_MILLIS = 100;

  private final Terminal terminal;

  /** The files of the last run, each as it was when the job opened it. */
  private final Map<Path, String> stamps = new ConcurrentHashMap<>();

  Watcher(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Ends only when the thread is interrupted or the job reads no file; gives the last status. */
  int repeat(IntSupplier job) {
    while (true) {
      stamps.clear();
      terminal.setOutdated(false);
      Thread guard = Thread.ofPlatform().daemon().start(() -> terminal.setOutdated(awaitChange()));
      int status = Inputs.observed(this::note, job::getAsInt);
      guard.interrupt();
      if (stamps.isEmpty() || status == Subcommand.MISUSE && terminal.shownErrors()) {
        return status;
      }
      terminal
          .err()
          .println(
              "-- exit status "
                  + status
                  + "; watching "
                  + stamps.size()
                  + (stamps.size() == 1 ? " file" : " files"));
      if (!awaitChange()) {
        return status;
      }
    }
  }

  private @Nullable String note(Path file) {
    stamps.putIfAbsent(file, stampOf(file));
    return null;
  }

  private static String stampOf(Path file) {
    return file.toFile().lastModified() + " " + file.toFile().length();
  }

  private boolean awaitChange() {
    try {
      do {
        Thread.sleep(POLL_MILLIS);
      } while (stamps.entrySet().stream()
          .allMatch(it -> it.getValue().equals(stampOf(it.getKey()))));
      // An editor may still be writing.
      Thread.sleep(POLL_MILLIS / 2);
      return true;
    } catch (InterruptedException _) {
      return false;
    }
  }
}
