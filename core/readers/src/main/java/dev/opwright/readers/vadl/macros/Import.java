package dev.opwright.readers.vadl.macros;

import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * An import.
 *
 * @param file a path, with or without its ending
 * @param paths what it takes from the file; none for everything
 * @param overrides for models of that file, the identifiers that they give in place of their own
 */
public record Import(
    Span span, String file, List<List<Token>> paths, Map<String, Token> overrides) {
  /** Reads from after the word {@code import}. */
  static Import parse(Tokens in) {
    if (in.peek().kind() != Token.Kind.WORD && in.peek().kind() != Token.Kind.STRING) {
      throw in.expected("a file's name");
    }
    Token file = in.next();
    var prefix = new ArrayList<Token>();
    var paths = new ArrayList<List<Token>>();
    while (paths.isEmpty() && in.accept("::")) {
      if (in.accept("{")) {
        do {
          var path = new ArrayList<>(prefix);
          do {
            path.add(in.expect(Token.Kind.WORD, "a name to import"));
          } while (in.accept("::"));
          paths.add(path);
        } while (in.accept(","));
        in.expect("}");
      } else {
        prefix.add(in.expect(Token.Kind.WORD, "a name to import"));
      }
    }
    if (paths.isEmpty() && !prefix.isEmpty()) {
      paths.add(prefix);
    }
    return new Import(file.span(), file.text(), paths, overrides(in));
  }

  /** Reads {@code with ("Model=Identifier", ...)}, if that is next. */
  static Map<String, Token> overrides(Tokens in) {
    var overrides = new TreeMap<String, Token>();
    if (!in.accept("with", "(")) {
      return overrides;
    }
    do {
      String[] sides = in.peek().text().split("=", -1);
      if (in.peek().kind() != Token.Kind.STRING
          || sides.length != 2
          || !sides[1].strip().matches("\\w+")) {
        throw in.expected("a string such as \"Model=Identifier\"");
      }
      String value = sides[1].strip();
      Token.Kind kind = Character.isDigit(value.charAt(0)) ? Token.Kind.NUMBER : Token.Kind.WORD;
      overrides.put(sides[0].strip(), new Token(kind, value, in.next().span(), false, true));
    } while (in.accept(","));
    in.expect(")");
    return overrides;
  }
}
