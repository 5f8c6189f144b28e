package dev.opwright.assembler.gather;

import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How each dialect spells its operators, and how tightly they bind. */
final class Grammar {
  /** Binds tighter than any infix operator. */
  static final int TIGHTEST = 20;

  private static final Map<String, Operator> INFIX_WORDS =
      Map.ofEntries(
          Map.entry("mod", Operator.MODULO),
          Map.entry("shl", Operator.SHIFT_LEFT),
          Map.entry("shr", Operator.SHIFT_RIGHT),
          Map.entry("and", Operator.AND),
          Map.entry("xor", Operator.XOR),
          Map.entry("or", Operator.OR),
          Map.entry("eq", Operator.EQUAL),
          Map.entry("ne", Operator.NOT_EQUAL),
          Map.entry("lt", Operator.LESS),
          Map.entry("le", Operator.LESS_OR_EQUAL),
          Map.entry("gt", Operator.GREATER),
          Map.entry("ge", Operator.GREATER_OR_EQUAL),
          Map.entry(".mod", Operator.MODULO),
          Map.entry(".shl", Operator.SHIFT_LEFT),
          Map.entry(".shr", Operator.SHIFT_RIGHT),
          Map.entry(".bitand", Operator.AND),
          Map.entry(".bitxor", Operator.XOR),
          Map.entry(".bitor", Operator.OR),
          Map.entry(".and", Operator.BOTH),
          Map.entry(".or", Operator.EITHER));

  private final Dialect dialect;
  private final int[] precedences = new int[Operator.values().length];

  /** The length of what {@link #infixAt} last found. */
  int length;

  Grammar(Dialect dialect) {
    this.dialect = dialect;
    for (Operator operator : Operator.values()) {
      precedences[operator.ordinal()] =
          switch (dialect) {
            case OPWRIGHT, SJASMPLUS -> asInC(operator);
            case PASMO -> ofPasmo(operator);
            case GNU -> ofGnu(operator);
            case CA65 -> ofCa65(operator);
          };
    }
  }

  /** The words that may be operators. */
  static List<String> words() {
    var words = new ArrayList<>(INFIX_WORDS.keySet());
    words.addAll(List.of("low .lobyte high .hibyte .bankbyte not .not .bitnot abs plt".split(" ")));
    return words;
  }

  /** From 1 up. A prefix operator takes all that follows it and binds tighter than itself. */
  int precedence(Operator operator) {
    return precedences[operator.ordinal()];
  }

  private static int asInC(Operator operator) {
    return switch (operator) {
      case MULTIPLY, DIVIDE, MODULO -> 11;
      case ADD, SUBTRACT -> 10;
      case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> 9;
      case MINIMUM, MAXIMUM -> 8;
      case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> 7;
      case EQUAL, NOT_EQUAL -> 6;
      case AND -> 5;
      case XOR -> 4;
      case OR -> 3;
      case BOTH -> 2;
      case EITHER -> 1;
      default -> TIGHTEST;
    };
  }

  private static int ofPasmo(Operator operator) {
    return switch (operator) {
      case MULTIPLY, DIVIDE, MODULO, SHIFT_LEFT, SHIFT_RIGHT -> 9;
      case ADD, SUBTRACT -> 8;
      case PLUS, NEGATE, COMPLEMENT, NOT -> 6;
      case AND -> 5;
      case OR, XOR -> 4;
      case BOTH -> 3;
      case EITHER -> 2;
      case HIGH, LOW -> 1;
      default -> 7;
    };
  }

  private static int ofGnu(Operator operator) {
    return switch (operator) {
      case MULTIPLY, DIVIDE, MODULO, SHIFT_LEFT, SHIFT_RIGHT_UNSIGNED -> 6;
      case AND, XOR, OR -> 5;
      case ADD, SUBTRACT -> 4;
      case BOTH, EITHER -> asInC(operator);
      default -> operator.compares() ? 3 : TIGHTEST;
    };
  }

  private static int ofCa65(Operator operator) {
    return switch (operator) {
      case MULTIPLY, DIVIDE, MODULO, SHIFT_LEFT, SHIFT_RIGHT, AND, XOR -> 6;
      case ADD, SUBTRACT, OR -> 5;
      case BOTH, EITHER -> asInC(operator);
      default -> operator.compares() ? 3 : TIGHTEST;
    };
  }

  /** The operator that starts with these three characters, if it is one of signs. */
  @Nullable Operator infixAt(char first, char second, char third) {
    length = 1;
    return switch (first) {
      case '+' -> Operator.ADD;
      case '-' -> Operator.SUBTRACT;
      case '*' -> Operator.MULTIPLY;
      case '/' -> Operator.DIVIDE;
      case '%' -> Operator.MODULO;
      case '^' -> Operator.XOR;
      case '&' -> second == '&' ? longer(Operator.BOTH) : Operator.AND;
      case '|' -> second == '|' ? longer(Operator.EITHER) : Operator.OR;
      case '=' -> second == '=' ? longer(Operator.EQUAL) : Operator.EQUAL;
      case '!' -> second == '=' ? longer(Operator.NOT_EQUAL) : null;
      case '<' ->
          switch (second) {
            case '<' -> longer(Operator.SHIFT_LEFT);
            case '=' -> longer(Operator.LESS_OR_EQUAL);
            case '>' -> longer(Operator.NOT_EQUAL);
            case '?' -> longer(Operator.MINIMUM);
            default -> Operator.LESS;
          };
      case '>' ->
          switch (second) {
            case '>' -> {
              length += third == '>' ? 1 : 0;
              boolean unsigned = third == '>' || dialect == Dialect.GNU;
              yield longer(unsigned ? Operator.SHIFT_RIGHT_UNSIGNED : Operator.SHIFT_RIGHT);
            }
            case '=' -> longer(Operator.GREATER_OR_EQUAL);
            case '?' -> longer(Operator.MAXIMUM);
            default -> Operator.GREATER;
          };
      default -> null;
    };
  }

  private Operator longer(Operator operator) {
    length++;
    return operator;
  }

  @Nullable Operator infixWord(String word) {
    length = word.length();
    return dialect == Dialect.GNU ? null : INFIX_WORDS.get(word.toLowerCase(Locale.ROOT));
  }

  @Nullable Operator prefix(char sign) {
    boolean ofBytes = dialect == Dialect.OPWRIGHT || dialect == Dialect.CA65;
    return switch (sign) {
      case '+' -> Operator.PLUS;
      case '-' -> Operator.NEGATE;
      case '~' -> Operator.COMPLEMENT;
      case '!' -> Operator.NOT;
      case '<' -> ofBytes ? Operator.LOW : null;
      case '>' -> ofBytes ? Operator.HIGH : null;
      case '^' -> ofBytes ? Operator.BANK : null;
      default -> null;
    };
  }

  @Nullable Operator prefixWord(String word) {
    if (dialect == Dialect.GNU) {
      return null;
    }
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "low", ".lobyte" -> Operator.LOW;
      case "high", ".hibyte" -> Operator.HIGH;
      case ".bankbyte" -> Operator.BANK;
      case "not" -> dialect == Dialect.SJASMPLUS ? Operator.NOT : Operator.COMPLEMENT;
      case ".not" -> Operator.NOT;
      case ".bitnot" -> Operator.COMPLEMENT;
      case "abs" -> dialect == Dialect.PASMO ? null : Operator.ABSOLUTE;
      default -> null;
    };
  }
}
