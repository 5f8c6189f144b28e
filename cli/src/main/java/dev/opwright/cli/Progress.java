package dev.opwright.cli;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A line on the terminal that says how long a silent job has run. Other output wipes it first. */
final class Progress implements AutoCloseable {
  private static final long QUIET_MILLIS = 2000;
  private static final String WIPE = "\r\u001b[K";

  private final @Nullable PrintStream screen;
  private @Nullable Thread ticker;
  private volatile @Nullable String stage;
  private long lastOutput;
  private boolean shown;
  private boolean atLineStart = true;

  /** With no screen, it shows nothing. */
  Progress(@Nullable OutputStream screen) {
    this.screen = screen == null ? null : new PrintStream(screen, true, StandardCharsets.UTF_8);
  }

  /** A stream that may go to the same screen. */
  OutputStream sharing(OutputStream stream) {
    if (screen == null) {
      return stream;
    }
    return new FilterOutputStream(stream) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        synchronized (Progress.this) {
          wipe();
          atLineStart = length == 0 ? atLineStart : bytes[offset + length - 1] == '\n';
          stream.write(bytes, offset, length);
        }
      }
    };
  }

  synchronized Progress start(@Nullable String job) {
    if (screen != null && job != null) {
      wipe();
      ticker = Thread.ofPlatform().daemon().start(() -> tick(job));
    }
    return this;
  }

  /** Runs a part of a job, which names its stages. They show even if the job itself does not. */
  <T> T inStages(String title, Function<Consumer<String>, T> part) {
    boolean isOwn = ticker == null;
    start(isOwn ? title : null);
    try {
      return part.apply(it -> stage = title + ": " + it);
    } finally {
      stage = null;
      if (isOwn) {
        close();
      }
    }
  }

  private void tick(String job) {
    long start = System.currentTimeMillis();
    try {
      while (true) {
        Thread.sleep(500);
        show(
            Objects.requireNonNullElse(stage, job + ": working")
                + ", "
                + (System.currentTimeMillis() - start) / 1000
                + " s");
      }
    } catch (InterruptedException _) {
      // The job is over.
    }
  }

  private synchronized void show(String text) {
    if (screen != null
        && ticker != null
        && atLineStart
        && System.currentTimeMillis() - lastOutput >= QUIET_MILLIS) {
      screen.print(WIPE + text);
      shown = true;
    }
  }

  private void wipe() {
    if (shown && screen != null) {
      screen.print(WIPE);
    }
    shown = false;
    lastOutput = System.currentTimeMillis();
  }

  @Override
  public synchronized void close() {
    if (ticker != null) {
      ticker.interrupt();
      ticker = null;
      wipe();
    }
  }
}
