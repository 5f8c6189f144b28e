package dev.opwright.readers.eds;

import dev.opwright.diagnostics.scan.Lexer;
import java.util.HexFormat;
import java.util.List;

/** The tokens of an {@code .eds} file. */
final class EdsLexer extends Lexer {
  static final EdsLexer INSTANCE = new EdsLexer();

  private EdsLexer() {
    super(
        List.of("=", ",", ";", ":", "|", "[", "]", "(", ")", "%%"),
        List.of("#", "//"),
        List.of(new BlockComment("/*", "*/", false)));
  }

  @Override
  protected boolean hasEscapes() {
    return false;
  }

  /** Edigen needs no space after a constant: {@code 01r(3)} is two bits and a subrule. */
  @Override
  protected int endOfNumber(String text, int start) {
    boolean hex = text.startsWith("0x", start) && isDigitAt(text, start + 2, true);
    int at = hex ? start + 2 : start;
    while (isDigitAt(text, at, hex)) {
      at++;
    }
    return at;
  }

  private static boolean isDigitAt(String text, int at, boolean hex) {
    return at < text.length()
        && (hex ? HexFormat.isHexDigit(text.charAt(at)) : isDigit(text.charAt(at)));
  }
}
