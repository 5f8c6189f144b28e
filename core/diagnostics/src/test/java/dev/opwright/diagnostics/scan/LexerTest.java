package dev.opwright.diagnostics.scan;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Source;
import java.util.List;
import org.junit.jupiter.api.Test;

class LexerTest {
  private final Diagnostics findings = new Diagnostics();

  private List<Token> scan(String text) {
    var comment = new Lexer.BlockComment("/*", "*/", true);
    var lexer = new Lexer(List.of("<", "<<", ";"), List.of("//"), List.of(comment)) {};
    return lexer.scan(Source.of("t", text), findings);
  }

  @Test
  void takesTheLongestSymbolAndSkipsComments() {
    assertEquals(
        List.of("a", "<<", "<", "0x1F", "x\\\"y", ""),
        scan("a<<< /* /* */ */ 0x1F // no\n\"x\\\"y\"").stream().map(Token::text).toList());
  }

  @Test
  void reportsEveryLexicalMistake() {
    scan("é \"open\n/* open");
    assertEquals(
        List.of(FileCode.STRAY_CHARACTER, FileCode.UNCLOSED, FileCode.UNCLOSED),
        findings.sorted().stream().map(Diagnostic::code).toList());
  }

  @Test
  void recoversAtTheNextSafeToken() {
    var tokens = new Tokens(scan("a b ; c"), findings);
    tokens.recovering(() -> tokens.expect("<"), token -> token.is(";"));
    assertEquals(";", tokens.next().text());
    assertEquals("expected `<`, found `a`", findings.sorted().getFirst().message());
  }
}
