package dev.opwright.emulator.hosts;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Input that can tell whether a read would wait. Only a read, on another thread, finds its end. */
final class Lookahead extends InputStream {
  /** Time enough for a read that does not have to wait. */
  private static final int PATIENCE_MILLIS = 50;

  private final InputStream in;
  private @Nullable CompletableFuture<Integer> next;

  Lookahead(InputStream in) {
    this.in = in;
  }

  /** Whether there is input, or its end has come. */
  boolean isReady() throws IOException {
    if (next == null) {
      if (in.available() > 0) {
        return true;
      }
      next = CompletableFuture.supplyAsync(this::await, Thread.ofPlatform().daemon()::start);
      next.copy().completeOnTimeout(0, PATIENCE_MILLIS, TimeUnit.MILLISECONDS).join();
    }
    return next.isDone();
  }

  boolean isAtEnd() {
    return next != null && next.getNow(0) < 0;
  }

  private int await() {
    try {
      return in.read();
    } catch (IOException _) {
      return -1;
    }
  }

  @Override
  public int available() throws IOException {
    return next == null ? in.available() : next.getNow(-1) < 0 ? 0 : 1 + in.available();
  }

  @Override
  public int read() throws IOException {
    int first = next == null ? in.read() : next.join();
    next = null;
    return first;
  }

  @Override
  public int read(byte[] buffer, int start, int length) throws IOException {
    if (next == null || length == 0) {
      return in.read(buffer, start, length);
    }
    int first = read();
    if (first < 0) {
      return first;
    }
    buffer[start] = (byte) first;
    return 1 + in.readNBytes(buffer, start + 1, Math.min(length - 1, in.available()));
  }
}
