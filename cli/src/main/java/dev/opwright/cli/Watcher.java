package dev.opwright.cli;

import dev.opwright.diagnostics.inputs.Inputs;
import java.nio.file.Files;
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

  /** The files that the last run opened or looked for, each as it was then. */
  private final Map<Path, String> stamps = new ConcurrentHashMap<>();

  Watcher(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Ends only when the thread is interrupted or the job reads no file; gives the last status. */
  int repeat(IntSupplier job) {
    terminal.watchInput();
    for (boolean first = true; ; first = false) {
      stamps.clear();
      terminal.setOutdated(false);
      Thread guard = Thread.ofPlatform().daemon().start(this::markIfOutdated);
      int status = Inputs.observed(this::note, job::getAsInt);
      guard.interrupt();
      // Later misuse comes from an edit to the project file, and another edit can mend it.
      if (stamps.isEmpty() || (first && status == Subcommand.MISUSE && terminal.shownErrors())) {
        return status;
      }
      long count = stamps.keySet().stream().filter(Files::exists).count();
      terminal
          .err()
          .printf("-- exit status %s; watching %s file%s%n", status, count, count == 1 ? "" : "s");
      if (!awaitChange()) {
        return status;
      }
    }
  }

  private void markIfOutdated() {
    if (awaitChange()) {
      terminal.setOutdated(true);
    }
  }

  private @Nullable String note(Path file) {
    stamps.putIfAbsent(file, Inputs.stamp(file));
    return null;
  }

  private boolean awaitChange() {
    try {
      do {
        Thread.sleep(POLL_MILLIS);
      } while (stamps.entrySet().stream()
          .allMatch(it -> it.getValue().equals(Inputs.stamp(it.getKey()))));
      // An editor may still be writing.
      Thread.sleep(POLL_MILLIS / 2);
      return true;
    } catch (InterruptedException _) {
      return false;
    }
  }
}
