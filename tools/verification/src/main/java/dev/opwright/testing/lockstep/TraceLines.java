package dev.opwright.testing.lockstep;

import dev.opwright.diagnostics.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Reads a trace as it arrives, in constant memory, and splits each line into words. */
final class TraceLines {
  private static final int MAX_LINE = 1 << 16;

  private final InputStream in;
  private final String name;
  private final byte[] buffer = new byte[MAX_LINE];
  private final List<String> words = new ArrayList<>();
  private int start;
  private int limit;
  private long number;

  TraceLines(InputStream in, String name) {
    this.in = in;
    this.name = name;
  }

  /** The words of the next line that has any, until the next call; none at the end. */
  List<String> next() throws IOException {
    words.clear();
    while (words.isEmpty()) {
      int end = endOfLine();
      if (start >= limit) {
        break;
      }
      number++;
      if (number == 1 && end >= 3 && buffer[0] == (byte) 0xef && buffer[1] == (byte) 0xbb) {
        start = 3;
      }
      for (int at = start; at < end && buffer[at] != '#'; ) {
        int from = at;
        while (at < end && !isSpace(buffer[at]) && buffer[at] != '#') {
          at++;
        }
        if (at == from) {
          at++;
        } else {
          words.add(new String(buffer, from, at - from, StandardCharsets.ISO_8859_1));
        }
      }
      start = Math.min(limit, end + 1);
    }
    return words;
  }

  private static boolean isSpace(byte character) {
    return character == ' ' || character == '\t' || character == '\r';
  }

  private int endOfLine() throws IOException {
    for (int at = start; ; at++) {
      if (at == limit) {
        System.arraycopy(buffer, start, buffer, 0, limit - start);
        limit -= start;
        start = 0;
        at = limit;
        if (limit == MAX_LINE) {
          number++;
          throw malformed("the line is over " + MAX_LINE + " characters long");
        }
        int count = in.read(buffer, limit, MAX_LINE - limit);
        if (count < 0) {
          return limit;
        }
        limit += count;
      }
      if (buffer[at] == '\n') {
        return at;
      } else if (buffer[at] == 0) {
        number++;
        throw malformed("this is UTF-16 or binary, not a plain trace");
      }
    }
  }

  /** The file and the line. */
  String place() {
    return name + ":" + Math.max(1, number);
  }

  long hex(String word, int from, int to) {
    try {
      int first = word.regionMatches(true, from, "0x", 0, 2) ? from + 2 : from;
      return Long.parseUnsignedLong(word, first, to, 16);
    } catch (NumberFormatException _) {
      throw malformed(
          "`%s` is not a hexadecimal number of up to 64 bits".formatted(word.substring(from, to)));
    }
  }

  Refusal malformed(String message) {
    return TraceCode.MALFORMED.refusal(
        place() + ": " + message, "docs/lockstep.md describes the format");
  }
}
