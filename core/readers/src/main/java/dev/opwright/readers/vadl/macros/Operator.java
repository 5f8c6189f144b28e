package dev.opwright.readers.vadl.macros;

import dev.opwright.diagnostics.scan.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** VADL's operators, which both macros and the parser must recognise. */
public final class Operator {
  /** The binary operators, from the loosest to the tightest. */
  private static final List<String> LEVELS =
      List.of(
          "||",
          "&&",
          "∈ ∉",
          "|",
          "^",
          "&",
          "= !=",
          "< <= > >=",
          "<< >> <<> <>>",
          "+ - +| -|",
          "* / % *#");

  private static final Map<String, Integer> PRECEDENCE = new HashMap<>();

  static {
    for (int level = 0; level < LEVELS.size(); level++) {
      for (String symbol : LEVELS.get(level).split(" ", -1)) {
        PRECEDENCE.put(symbol, level + 1);
      }
    }
  }

  private Operator() {}

  /** From 1 up, higher for one that binds tighter; 0 if it is no binary operator. */
  public static int precedence(Token token) {
    return token.kind() == Token.Kind.SYMBOL ? PRECEDENCE.getOrDefault(token.text(), 0) : 0;
  }

  public static int precedence(String symbol) {
    return PRECEDENCE.getOrDefault(symbol, 0);
  }

  public static boolean isUnary(Token token) {
    return token.is("-") || token.is("~") || token.is("!");
  }
}
