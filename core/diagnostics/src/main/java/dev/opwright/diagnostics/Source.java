package dev.opwright.diagnostics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.diagnostics.inputs.Inputs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A named text, without a byte-order mark and with every line ending in a plain line feed. */
public final class Source {
  /** The largest text file that is read, in bytes. */
  public static final int MAX_BYTES = Inputs.MAX_TEXT_BYTES;

  private static final int RAW_BYTES = 0xDC00;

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
    return ofClean(
        name, bare.indexOf('\r') < 0 ? bare : bare.replace("\r\n", "\n").replace('\r', '\n'));
  }

  /** As {@link #of}, for the {@link #text} of another source, which need not be searched again. */
  public static Source ofClean(String name, String text) {
    return new Source(name, text, null);
  }

  /**
   * Reads a file as UTF-8, without loss: any other byte becomes a lone surrogate, U+DC80 to U+DCFF,
   * which {@link #bytes} turns back.
   *
   * @throws Refusal if the file cannot be read, is too large, or is UTF-16
   */
  public static Source read(Path file) {
    byte[] bytes;
    try (InputStream in = Inputs.open(file)) {
      bytes = readUpTo(MAX_BYTES + 1, in);
    } catch (IOException e) {
      throw Refusal.cannot("read", file, e);
    }
    if (bytes.length > MAX_BYTES) {
      throw FileCode.TOO_LARGE.refusal(
          file + " is over " + (MAX_BYTES >> 20) + " MiB", "split it into several files");
    }
    // Source text starts with ASCII, so UTF-16 shows a zero among its first four bytes.
    if (bytes.length >= 4 && (bytes[0] == 0 || bytes[1] == 0 || bytes[2] == 0 || bytes[3] == 0)) {
      throw FileCode.NOT_UTF8.refusal(
          file + " is UTF-16 or binary, not UTF-8 text", "save it as UTF-8");
    }
    return of(file.toString(), decode(bytes));
  }

  /** A stream that knows its size is read into one array, and not copied. */
  private static byte[] readUpTo(int limit, InputStream in) throws IOException {
    byte[] first = new byte[Math.min(in.available(), limit)];
    int count = 0;
    for (int more = 0; more >= 0 && count < first.length; count += Math.max(0, more)) {
      // The channel keeps a native buffer as large as the largest piece.
      more = in.read(first, count, Math.min(1 << 16, first.length - count));
    }
    byte[] rest = in.readNBytes(limit - count);
    if (count == first.length && rest.length == 0) {
      return first;
    }
    byte[] all = Arrays.copyOf(first, count + rest.length);
    System.arraycopy(rest, 0, all, count, rest.length);
    return all;
  }

  private static String decode(byte[] bytes) {
    String plain = new String(bytes, UTF_8);
    if (plain.indexOf('\uFFFD') < 0) {
      return plain;
    }
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(bytes.length);
    while (decoder.decode(in, out, true).isError()) {
      out.put((char) (RAW_BYTES | (in.get() & 0xFF)));
    }
    return out.flip().toString();
  }

  /** Whether a code point of source text stands for a byte that is not UTF-8: its low 8 bits. */
  public static boolean isRawByte(int codePoint) {
    return (codePoint & ~0x7F) == (RAW_BYTES | 0x80);
  }

  /** The bytes that a piece of source text had in its file. Any other text gives its UTF-8. */
  public static byte[] bytes(String text) {
    var out = new ByteArrayOutputStream(text.length());
    int from = 0;
    for (int at = 0; at < text.length(); ) {
      int point = text.codePointAt(at);
      if (isRawByte(point)) {
        out.writeBytes(text.substring(from, at).getBytes(UTF_8));
        out.write(point);
        from = at + 1;
      }
      at += Character.charCount(point);
    }
    out.writeBytes(text.substring(from).getBytes(UTF_8));
    return out.toByteArray();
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
