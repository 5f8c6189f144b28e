package dev.opwright.emulator.hosts;

import dev.opwright.diagnostics.Diagnostic;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/**
 * The guest's standard streams, and where warnings about it go. A stream that fails is at its end.
 */
record Console(Lookahead in, OutputStream out, OutputStream err, Consumer<Diagnostic> warnings) {

  /** The next byte, or -1. */
  int read() {
    try {
      flushBeforeWaiting();
      return in.read();
    } catch (IOException _) {
      return -1;
    }
  }

  int read(byte[] buffer) throws IOException {
    flushBeforeWaiting();
    return Math.max(0, in.read(buffer));
  }

  boolean hasInput() {
    try {
      flushBeforeWaiting();
      return in.available() > 0;
    } catch (IOException _) {
      return false;
    }
  }

  private void flushBeforeWaiting() throws IOException {
    if (in.available() == 0) {
      out.flush();
    }
  }

  void write(long character) {
    try {
      out.write((int) character);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
