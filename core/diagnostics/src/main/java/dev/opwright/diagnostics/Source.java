package dev.opwright.diagnostics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.diagnostics.inputs.Inputs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A named text, without a byte-order mark and with every line ending in a plain line feed. */
public final class Source {
  /** The largest text file that is read, in bytes. */
  public static final int MAX_BYTES = 64 << 20;

  private final String name;
  private final String text;
  private volatile int @Nullable [] lineStarts;

  private final @Nullable Span call;

  private Source(String name, String text, @Nullable Span call) {
    this.name = name;
    this.text = text;
    this.call = call;
  }

  /** The same text as a macro's call gives it. A finding in it shows that call too. */
  public Source calledAt(Span place) {
    var view = new Source(name, text, place);
    view.lineStarts = lineStarts();
    return view;
  }

  /** Null unless this is a view from {@link #calledAt}. */
  public @Nullable Span call() {
    return call;
  }

  /** Wraps text that is already in memory. */
  public static Source of(String name, String text) {
    String bare = text.startsWith("\uFEFF") ? text.substring(1) : text;
    return new Source(name, bare.replace("\r\n", "\n").replace('\r', '\n'), null);
  }

  /**
   * Reads a UTF-8 file. Other bytes become U+FFFD, so they do no harm in comments.
   *
   * @throws Refusal if the file cannot be read, is too large, or is UTF-16
   */
  public static Source read(Path file) {
    byte[] bytes;
    try (InputStream in = Inputs.open(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      throw Refusal.cannot("read", file, e);
    }
    if (bytes.length > MAX_BYTES) {
      throw new Refusal(
          Diagnostic.ofBuild(FileCode.TOO_LARGE, file + " is over " + (MAX_BYTES >> 20) + " MiB")
              .withHelp("split it into several files"));
    }
    // Source text starts with ASCII, so UTF-16 shows a zero among its first four bytes.
    if (bytes.length >= 4 && (bytes[0] == 0 || bytes[1] == 0 || bytes[2] == 0 || bytes[3] == 0)) {
      throw new Refusal(
          Diagnostic.ofBuild(FileCode.NOT_UTF8, file + " is UTF-16 or binary, not UTF-8 text")
              .withHelp("save it as UTF-8"));
    }
    return of(file.toString(), new String(bytes, UTF_8));
  }

  public String name() {
    return name;
  }

  public String text() {
    return text;
  }

  /** The place between two character offsets. */
  public Span span(int start, int end) {
    return new Span(this, start, end);
  }

  /** The line that holds an offset, counted from 1. */
  public int lineOf(int offset) {
    int found = Arrays.binarySearch(lineStarts(), offset);
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** The offset at which a line, counted from 1, starts. */
  public int startOfLine(int line) {
    return lineStarts()[line - 1];
  }

  /** The text of a line, counted from 1, without its line feed. */
  public String line(int line) {
    int start = startOfLine(line);
    int end = text.indexOf('\n', start);
    return text.substring(start, end < 0 ? text.length() : end);
  }

  /** The number of lines; the empty rest after a final line feed counts as one. */
  public int lineCount() {
    return lineStarts().length;
  }

  // Built on demand: a source without findings never needs it.
  private int[] lineStarts() {
    int[] starts = lineStarts;
    if (starts == null) {
      starts = new int[64];
      int count = 1;
      for (int at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
        if (count == starts.length) {
          starts = Arrays.copyOf(starts, count * 2);
        }
        starts[count++] = at + 1;
      }
      starts = Arrays.copyOf(starts, count);
      lineStarts = starts;
    }
    return starts;
  }

  @Override
  public String toString() {
    return name;
  }
}
