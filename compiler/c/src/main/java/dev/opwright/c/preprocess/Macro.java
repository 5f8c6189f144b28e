package dev.opwright.c.preprocess;

import dev.opwright.c.codes.CCode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A macro's definition. */
final class Macro {
  static final String VA_ARGS = "__VA_ARGS__";
  static final String VA_OPT = "__VA_OPT__";

  final Token name;

  /** Null for a macro like an object. */
  final @Nullable List<String> parameters;

  final boolean variadic;
  final List<Token> body;

  /** For each token of the body, the parameter that it names, or -1. */
  private final int[] parameterAt;

  /** Whether its expansion is being read, in which its name is not expanded again. */
  boolean active;

  private Macro(
      Token name, @Nullable Map<String, Integer> parameters, boolean variadic, List<Token> body) {
    this.name = name;
    this.parameters = parameters == null ? null : List.copyOf(parameters.keySet());
    this.variadic = variadic;
    this.body = body;
    this.parameterAt = new int[body.size()];
    for (int i = 0; i < body.size(); i++) {
      parameterAt[i] = parameters == null ? -1 : parameters.getOrDefault(body.get(i).text(), -1);
    }
  }

  /** Reads what follows #define, which starts with a name. Null after an error. */
  static @Nullable Macro parse(List<Token> line, Reporter reporter) {
    Token name = line.getFirst();
    if (line.size() == 1
        || !line.get(1).is(Kind.LEFT_PAREN)
        || line.get(1).has(Token.AFTER_SPACE)) {
      return new Macro(name, null, false, line.subList(1, line.size())).checked(reporter);
    }
    var parameters = new LinkedHashMap<String, Integer>();
    var cursor = new LineCursor(line, 2, name);
    boolean variadic = false;
    if (!cursor.peek().is(Kind.RIGHT_PAREN)) {
      do {
        Token parameter = cursor.next();
        boolean dots = parameter.is(Kind.ELLIPSIS);
        if (!dots && !parameter.kind().isWord()) {
          reporter.error(
              CCode.BAD_MACRO,
              parameter,
              "expected a parameter's name, found " + parameter.quoted());
          return null;
        }
        if (parameters.putIfAbsent(dots ? VA_ARGS : parameter.text(), parameters.size()) != null) {
          reporter.error(
              CCode.BAD_MACRO, parameter, "two parameters are called " + parameter.quoted());
          return null;
        }
        variadic = dots || cursor.accept(Kind.ELLIPSIS);
      } while (!variadic && cursor.accept(Kind.COMMA));
    }
    if (!cursor.accept(Kind.RIGHT_PAREN)) {
      reporter.error(
          CCode.BAD_MACRO,
          cursor.peek(),
          "expected `)` after the parameters, found " + cursor.peek().quoted());
      return null;
    }
    return new Macro(name, parameters, variadic, cursor.rest()).checked(reporter);
  }

  private @Nullable Macro checked(Reporter reporter) {
    for (int i = 0; i < body.size(); i++) {
      String mistake = null;
      if (body.get(i).is(Kind.PASTE) && (i == 0 || i == body.size() - 1)) {
        mistake = "`##` needs a token on each side";
      } else if (isOptional(i) && closing(i + 1) < 0) {
        mistake = "__VA_OPT__ needs its text in parentheses";
      }
      if (mistake != null) {
        reporter.error(CCode.BAD_MACRO, body.get(i), mistake);
        return null;
      }
    }
    return this;
  }

  /** A {@code #} that has no parameter to quote, which only assembly may have. */
  @Nullable Token loneHash() {
    for (int i = 0; parameters != null && i < body.size(); i++) {
      if (body.get(i).is(Kind.HASH) && !quotes(i)) {
        return body.get(i);
      }
    }
    return null;
  }

  /** Whether the body has the operator {@code #} at an index. */
  boolean quotes(int index) {
    return body.get(index).is(Kind.HASH)
        && index + 1 < body.size()
        && (parameterAt[index + 1] >= 0 || isOptional(index + 1));
  }

  int parameterAt(int index) {
    return parameterAt[index];
  }

  boolean isOptional(int index) {
    return variadic && body.get(index).is(VA_OPT);
  }

  /** The index of the parenthesis that closes the one at {@code open}, or -1. */
  int closing(int open) {
    int depth = 0;
    for (int i = open;
        i < body.size() && (i > open || body.get(i).is(Kind.LEFT_PAREN)) && !isOptional(i);
        i++) {
      depth += body.get(i).is(Kind.LEFT_PAREN) ? 1 : body.get(i).is(Kind.RIGHT_PAREN) ? -1 : 0;
      if (depth == 0) {
        return i;
      }
    }
    return -1;
  }

  /** The definition as it would follow #define. Two macros are the same if these are. */
  String spelling() {
    String list =
        parameters == null ? "" : "(" + String.join(",", parameters) + (variadic ? "...)" : ")");
    return name.text() + list.replace(VA_ARGS, "") + " " + LineCursor.spell(body);
  }
}
