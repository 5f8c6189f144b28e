package dev.opwright.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Standard input for a job that may have to end while it waits for a key. A read of the real stream
 * cannot be interrupted, so another thread does it, and the next job gets what it brings.
 */
final class WatchedInput extends InputStream {
  private static final long POLL_MILLIS = 50;

  final InputStream source;
  private final Runnable endIfOutdated;
  private ByteBuffer ready = ByteBuffer.allocate(0);
  private @Nullable FutureTask<byte[]> pending;

  WatchedInput(InputStream source, Runnable endIfOutdated) {
    this.source = source;
    this.endIfOutdated = endIfOutdated;
  }

  @Override
  public int available() throws IOException {
    if (pending != null && pending.isDone()) {
      fill();
    }
    return ready.remaining() + (pending == null ? source.available() : 0);
  }

  @Override
  public int read() throws IOException {
    return ready.hasRemaining() || fill() ? ready.get() & 0xFF : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (length > 0 && !ready.hasRemaining() && !fill()) {
      return -1;
    }
    int count = Math.min(length, ready.remaining());
    ready.get(into, offset, count);
    return count;
  }

  /** Gives false at the end of the input. */
  private boolean fill() throws IOException {
    FutureTask<byte[]> reading = pending;
    if (reading == null) {
      reading = new FutureTask<>(this::readSome);
      pending = reading;
      Thread.ofPlatform().daemon().start(reading);
    }
    while (true) {
      try {
        ready = ByteBuffer.wrap(reading.get(POLL_MILLIS, TimeUnit.MILLISECONDS));
        pending = null;
        return ready.hasRemaining();
      } catch (TimeoutException _) {
        endIfOutdated.run();
      } catch (ExecutionException e) {
        pending = null;
        throw new IOException(e.getCause());
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
    }
  }

  private byte[] readSome() throws IOException {
    byte[] buffer = new byte[8192];
    return Arrays.copyOf(buffer, Math.max(0, source.read(buffer)));
  }
}
