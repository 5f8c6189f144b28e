package dev.opwright.modula2.syntax;

import org.jspecify.annotations.Nullable;

/** The operators that stand between two operands. */
public enum Operator {
  ADD("+"),
  SUBTRACT("-"),
  OR("OR"),
  MULTIPLY("*"),
  DIVIDE("/"),
  DIV("DIV"),
  MOD("MOD"),
  REM("REM"),
  AND("AND"),
  EQUAL("="),
  UNEQUAL("#"),
  LESS("<"),
  AT_MOST("<="),
  GREATER(">"),
  AT_LEAST(">="),
  IN("IN");

  private final String spelling;

  Operator(String spelling) {
    this.spelling = spelling;
  }

  /** Relations bind loosest (0), then sums (1), then products (2). */
  int precedence() {
    return switch (this) {
      case EQUAL, UNEQUAL, LESS, AT_MOST, GREATER, AT_LEAST, IN -> 0;
      case ADD, SUBTRACT, OR -> 1;
      case MULTIPLY, DIVIDE, DIV, MOD, REM, AND -> 2;
    };
  }

  public boolean isRelation() {
    return precedence() == 0;
  }

  static @Nullable Operator spelled(String text) {
    return switch (text) {
      case "+" -> ADD;
      case "-" -> SUBTRACT;
      case "OR" -> OR;
      case "*" -> MULTIPLY;
      case "/" -> DIVIDE;
      case "DIV" -> DIV;
      case "MOD" -> MOD;
      case "REM" -> REM;
      case "AND", "&" -> AND;
      case "=" -> EQUAL;
      case "#", "<>" -> UNEQUAL;
      case "<" -> LESS;
      case "<=" -> AT_MOST;
      case ">" -> GREATER;
      case ">=" -> AT_LEAST;
      case "IN" -> IN;
      default -> null;
    };
  }

  @Override
  public String toString() {
    return spelling;
  }
}
