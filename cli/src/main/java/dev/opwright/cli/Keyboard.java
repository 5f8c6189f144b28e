package dev.opwright.cli;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a guest each key of the process's terminal as it is pressed, until it is closed. */
final class Keyboard implements AutoCloseable {
  private final InputStream in;
  private final Thread hook = new Thread(this::restore);
  private volatile @Nullable String saved;

  Keyboard(InputStream in) {
    this.in = in instanceof WatchedInput watched ? watched.source : in;
  }

  /** Turns off echo and line editing. Gives false if the input is no terminal. */
  boolean takeOver() {
    saved = in == System.in ? stty("-g") : null;
    if (saved == null) {
      return false;
    }
    Runtime.getRuntime().addShutdownHook(hook);
    // Ctrl-Z is the guest's end of file, while Ctrl-C still ends the run.
    return stty("-icanon", "-echo", "-icrnl", "-iexten", "min", "1", "time", "0", "susp", "undef")
        != null;
  }

  /** What the command prints, or null if it fails. */
  private static @Nullable String stty(String... settings) {
    var command = new ArrayList<>(List.of("stty"));
    command.addAll(List.of(settings));
    try {
      Process process =
          new ProcessBuilder(command)
              .redirectInput(Redirect.INHERIT)
              .redirectError(Redirect.DISCARD)
              .start();
      String printed =
          new String(process.getInputStream().readAllBytes(), StandardCharsets.US_ASCII);
      return process.onExit().join().exitValue() == 0 ? printed.strip() : null;
    } catch (IOException _) {
      return null;
    }
  }

  private void restore() {
    if (saved instanceof String settings) {
      stty(settings);
    }
  }

  @Override
  public void close() {
    if (saved != null) {
      restore();
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException _) {
        // The process is already ending.
      }
    }
  }
}
