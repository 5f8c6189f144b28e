package dev.opwright.assembler.script;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses a script's expressions, which have the operators of C. */
final class TermParser {
  private static final int MAX_DEPTH = 200;
  private static final int MAX_OPERATORS = 1000;

  /** From the loosest to the tightest. */
  private static final List<List<String>> LEVELS =
      List.of(
          List.of("||"),
          List.of("&&"),
          List.of("|"),
          List.of("^"),
          List.of("&"),
          List.of("==", "!="),
          List.of("<=", ">=", "<", ">"),
          List.of("<<", ">>"),
          List.of("+", "-"),
          List.of("*", "/", "%"));

  private static final Set<String> QUERIES =
      Set.of("ADDR", "LOADADDR", "SIZEOF", "ALIGNOF", "ORIGIN", "LENGTH", "DEFINED");
  private static final Map<String, List<Integer>> FUNCTIONS =
      Map.of(
          "ALIGN",
          List.of(1, 2),
          "BLOCK",
          List.of(1),
          "ABSOLUTE",
          List.of(1),
          "LOG2CEIL",
          List.of(1),
          "MAX",
          List.of(2),
          "MIN",
          List.of(2));
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?i)(?:(?:0x|\\$)(\\p{XDigit}+)|0([0-7]*)|([1-9]\\d*))([km]?)|(\\p{XDigit}+)h");

  private final Scanner in;
  private int depth;
  private int operators;

  TermParser(Scanner in) {
    this.in = in;
  }

  Script.Term term() {
    int start = in.position();
    operators = depth == 0 ? 0 : operators;
    enter();
    Script.Term term = level(0);
    if (in.take("?")) {
      Script.Term then = term();
      in.expect(":");
      Script.Term otherwise = term();
      term = new Script.Term.Applied(in.since(start), "?", List.of(term, then, otherwise));
    }
    depth--;
    return term;
  }

  Script.Term inParentheses() {
    in.expect("(");
    Script.Term term = term();
    in.expect(")");
    return term;
  }

  private void enter() {
    if (++depth > MAX_DEPTH || operators > MAX_OPERATORS) {
      throw in.since(in.position())
          .mistake(
              AsmCode.ENDLESS,
              "an expression has at most %d levels and %d operators"
                  .formatted(MAX_DEPTH, MAX_OPERATORS));
    }
  }

  private Script.Term level(int level) {
    if (level == LEVELS.size()) {
      return unary();
    }
    int start = in.position();
    Script.Term left = level(level + 1);
    while (operator(level) instanceof String operator) {
      operators++;
      Script.Term right = level(level + 1);
      left = new Script.Term.Applied(in.since(start), operator, List.of(left, right));
    }
    return left;
  }

  private @Nullable String operator(int level) {
    for (String it : LEVELS.get(level)) {
      if (!(it.length() == 1 && "|&<>".contains(it) && in.sees(it + it))
          && !in.sees("/DISCARD/")
          && in.take(it)) {
        return it;
      }
    }
    return null;
  }

  private Script.Term unary() {
    int start = in.position();
    enter();
    String sign = Stream.of("-", "+", "!", "~").filter(in::take).findFirst().orElse(null);
    Script.Term term = sign != null ? unary() : in.sees("(") ? inParentheses() : word();
    depth--;
    return sign == null ? term : new Script.Term.Applied(in.since(start), sign, List.of(term));
  }

  private Script.Term word() {
    int start = in.position();
    boolean quoted = in.sees("\"");
    Text word = in.required(in.symbol(), "a value");
    String name = word.toString();
    if (!quoted
        && (Character.isDigit(word.first())
            || word.first() == '$' && NUMBER.matcher(name).matches())) {
      return new Script.Term.Number(number(word));
    } else if (QUERIES.contains(name) && in.take("(")) {
      Text of = in.required(in.section(), "a name");
      in.expect(")");
      return new Script.Term.Query(of, name, of.toString());
    } else if (FUNCTIONS.get(name) instanceof List<Integer> counts && in.take("(")) {
      var operands = new ArrayList<>(List.of(term()));
      while (in.take(",")) {
        operands.add(term());
      }
      in.expect(")");
      if (!counts.contains(operands.size())) {
        throw word.mistake(
            AsmCode.ARGUMENTS, word.quoted() + " cannot take " + operands.size() + " values");
      }
      return new Script.Term.Applied(in.since(start), name, operands);
    } else if (name.equals("SIZEOF_HEADERS")
        || name.matches("[A-Z_]+") && in.sees("(") && !ScriptParser.seesType(in)) {
      throw ScriptParser.unsupported(word);
    }
    return new Script.Term.Named(word, name);
  }

  private static long number(Text word) {
    java.util.regex.Matcher parts = NUMBER.matcher(word.toString());
    try {
      if (parts.matches()) {
        long value =
            parts.group(1) != null
                ? Long.parseUnsignedLong(parts.group(1), 16)
                : parts.group(5) != null
                    ? Long.parseUnsignedLong(parts.group(5), 16)
                    : parts.group(2) != null
                        ? Long.parseUnsignedLong("0" + parts.group(2), 8)
                        : Long.parseUnsignedLong(parts.group(3));
        return "k".equalsIgnoreCase(parts.group(4))
            ? value << 10
            : "m".equalsIgnoreCase(parts.group(4)) ? value << 20 : value;
      }
    } catch (NumberFormatException _) {
      throw word.mistake(AsmCode.OUT_OF_RANGE, "this number does not fit in 64 bits");
    }
    throw word.mistake(AsmCode.SYNTAX, word.quoted() + " is no number");
  }
}
