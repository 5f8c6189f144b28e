package dev.opwright.readers.isa;

import dev.opwright.diagnostics.scan.Lexer;
import java.util.List;

/** The tokens of the description language. */
final class IsaLexer extends Lexer {
  static final IsaLexer INSTANCE = new IsaLexer();

  private IsaLexer() {
    super(
        List.of(
            ("( ) [ ] { } , ; : . .. ? @ = => + - * / % & | ^ ~ ! ++ << >> < > <= >= == != && || "
                    + "+= -= *= &= |= ^= <<= >>=")
                .split(" ")),
        List.of("//"),
        List.of(new BlockComment("/*", "*/", false)));
  }
}
