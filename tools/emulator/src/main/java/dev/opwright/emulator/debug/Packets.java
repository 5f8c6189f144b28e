package dev.opwright.emulator.debug;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The framing of GDB's remote protocol: {@code $body#checksum}, each answered by a plus or a minus.
 */
final class Packets {
  static final int MAX_SIZE = 0x4000;

  private static final int INTERRUPT = 3;

  private final InputStream in;
  private final OutputStream out;
  private byte[] last = {};

  Packets(InputStream in, OutputStream out) {
    this.in = in;
    this.out = out;
  }

  /** The next packet's body, or null once the debugger has gone. */
  @Nullable String receive() throws IOException {
    for (int next = in.read(); next >= 0; next = in.read()) {
      if (next == '-') {
        out.write(last);
      } else if (next == '$') {
        var body = new StringBuilder();
        for (next = in.read();
            next >= 0 && next != '#' && body.length() <= MAX_SIZE;
            next = in.read()) {
          body.append((char) next);
        }
        boolean sound =
            checksum(body)
                .equalsIgnoreCase(new String(in.readNBytes(2), StandardCharsets.ISO_8859_1));
        out.write(sound ? '+' : '-');
        if (sound) {
          return body.toString();
        }
      }
    }
    return null;
  }

  /** Whether the debugger has asked a running guest to stop; it does not wait. */
  boolean interrupted() throws IOException {
    while (in.available() > 0) {
      if (in.read() == INTERRUPT) {
        return true;
      }
    }
    return false;
  }

  void send(String body) throws IOException {
    var escaped = new StringBuilder();
    for (char character : body.toCharArray()) {
      if ("$#}*".indexOf(character) >= 0) {
        escaped.append('}').append((char) (character ^ 0x20));
      } else {
        escaped.append(character);
      }
    }
    last = ("$" + escaped + "#" + checksum(escaped)).getBytes(StandardCharsets.ISO_8859_1);
    out.write(last);
  }

  private static String checksum(CharSequence body) {
    return HexFormat.of().toHexDigits((byte) body.chars().sum());
  }
}
