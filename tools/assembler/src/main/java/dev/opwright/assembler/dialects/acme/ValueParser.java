package dev.opwright.assembler.dialects.acme;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.opwright.assembler.dialects.acme.Value.Whole;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Numerals;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Parses and works out ACME's expressions, whose values may be fractions, strings and lists. For
 * the matcher it also only scans them.
 */
final class ValueParser {
  private static final int MAX_NESTING = 200;
  private static final int MAX_OPERATORS = 1000;
  private static final Value SCANNED = Whole.of(0);

  // The levels of the prefix operators, among those of the table.
  private static final int BYTE_OF = 7;
  private static final int NEGATION = 11;
  private static final int POWER = 12;
  private static final int COMPLEMENT = 13;

  /** The operator is null for the power. */
  private record Sign(String text, int level, @Nullable Operator operator) {}

  /** A longer spelling stands before its beginning. */
  private static final List<Sign> SIGNS =
      List.of(
          new Sign("+", 9, Operator.ADD),
          new Sign("-", 9, Operator.SUBTRACT),
          new Sign("*", 10, Operator.MULTIPLY),
          new Sign("/", 10, Operator.DIVIDE),
          new Sign("%", 10, Operator.MODULO),
          new Sign("^", POWER, null),
          new Sign("&", 3, Operator.AND),
          new Sign("|", 1, Operator.OR),
          new Sign("<<", 8, Operator.SHIFT_LEFT),
          new Sign(">>>", 8, Operator.SHIFT_RIGHT_UNSIGNED),
          new Sign(">>", 8, Operator.SHIFT_RIGHT),
          new Sign("<=", 6, Operator.LESS_OR_EQUAL),
          new Sign(">=", 6, Operator.GREATER_OR_EQUAL),
          new Sign("<>", 5, Operator.NOT_EQUAL),
          new Sign("><", 5, Operator.NOT_EQUAL),
          new Sign("!=", 5, Operator.NOT_EQUAL),
          new Sign("<", 6, Operator.LESS),
          new Sign(">", 6, Operator.GREATER),
          new Sign("==", 4, Operator.EQUAL),
          new Sign("=", 4, Operator.EQUAL),
          new Sign("div", 10, Operator.DIVIDE),
          new Sign("mod", 10, Operator.MODULO),
          new Sign("asl", 8, Operator.SHIFT_LEFT),
          new Sign("lsl", 8, Operator.SHIFT_LEFT),
          new Sign("asr", 8, Operator.SHIFT_RIGHT),
          new Sign("lsr", 8, Operator.SHIFT_RIGHT_UNSIGNED),
          new Sign("and", 3, Operator.AND),
          new Sign("xor", 2, Operator.XOR),
          new Sign("eor", 2, Operator.XOR),
          new Sign("or", 1, Operator.OR));

  private final Text text;
  private final Context context;
  private final Calculation calculation;
  private final boolean scans;
  private int at;
  private int nesting;
  private int operators;

  private ValueParser(Text text, Context context, boolean scans) {
    this.text = text;
    this.context = context;
    this.scans = scans;
    calculation = new Calculation(text, context);
    at = text.start();
  }

  /** The value of text that must be one expression. */
  static Value parse(Text text, Context context) {
    var parser = new ValueParser(text, context, false);
    Value value = parser.infix(0);
    parser.requireEnd();
    return value;
  }

  /** The same for a number that is needed now. */
  static long decide(Text text, Context context) {
    return parse(text, context).now(text, context);
  }

  /** Cuts expressions apart at their commas. Any of them may be empty. */
  static List<Text> split(Text list, Context context) {
    var items = new ArrayList<Text>();
    var parser = new ValueParser(list, context, true);
    for (boolean more = !list.isEmpty(); more; more = parser.take(',')) {
      parser.operators = 0;
      int from = list.skipSpace(parser.at);
      parser.at = from;
      if (parser.take('~') || from < list.end() && list.at(from) != ',') {
        parser.infix(0);
      }
      items.add(list.part(from, parser.at));
    }
    parser.requireEnd();
    return items;
  }

  /** Where the expression that a text starts with ends; -1 if it starts with none. */
  static int endOf(Text text, Context context) {
    var parser = new ValueParser(text, context, true);
    try {
      parser.infix(0);
      return parser.at;
    } catch (Refusal _) {
      return -1;
    }
  }

  private void requireEnd() {
    Text rest = text.after(at);
    if (!rest.isEmpty()) {
      throw rest.mistake(AsmCode.SYNTAX, "unexpected " + rest.quoted() + " after the expression");
    }
  }

  private Refusal expected(String what) {
    int from = text.skipSpace(at);
    return text.part(from, Math.min(from + 1, text.end()))
        .mistake(AsmCode.SYNTAX, "expected " + what);
  }

  private boolean take(char sign) {
    boolean found = text.at(text.skipSpace(at)) == sign;
    at = found ? text.skipSpace(at) + 1 : at;
    return found;
  }

  private Value closed(Value inner, char sign) {
    if (!take(sign)) {
      throw expected("`" + sign + "`");
    }
    return inner;
  }

  /** Operands, joined by the operators above a level. */
  private Value infix(int floor) {
    if (++nesting > MAX_NESTING || ++operators > MAX_OPERATORS) {
      throw text.mistake(
          AsmCode.SYNTAX,
          "this expression is too deep: the limits are %d levels and %d operators"
              .formatted(MAX_NESTING, MAX_OPERATORS));
    }
    Value left = operand();
    while (take('[')) {
      Value index = closed(infix(0), ']');
      left = scans ? left : calculation.item(left, index);
    }
    while (sign() instanceof Sign sign && sign.level > floor) {
      at = text.skipSpace(at) + sign.text.length();
      Value right = infix(sign.level == POWER ? POWER - 1 : sign.level);
      left =
          scans
              ? left
              : sign.operator == null
                  ? calculation.power(left, right)
                  : sign.text.equals("div")
                      ? calculation.wholeQuotient(left, right)
                      : calculation.infix(sign.operator, left, right);
    }
    nesting--;
    return left;
  }

  private @Nullable Sign sign() {
    int from = text.skipSpace(at);
    for (Sign sign : from == text.end() || text.at(from) == ',' ? List.<Sign>of() : SIGNS) {
      if (text.hasAt(from, sign.text)
          && !(Character.isLetter(sign.text.charAt(0))
              && context.syntax.isWord(text.at(from + sign.text.length())))) {
        return sign;
      }
    }
    return null;
  }

  private Value prefixed(Operator operator, int level) {
    Value of = infix(level);
    return scans ? of : calculation.prefix(operator, of);
  }

  private Value operand() {
    at = text.skipSpace(at);
    int from = at;
    char first = text.at(at);
    if (Syntax.isDigit(first) || first == '.' && Syntax.isDigit(text.at(at + 1))) {
      return text.hasAt(at, "0x") ? digits(2, 4) : text.hasAt(at, "0b") ? digits(2, 1) : decimal();
    } else if (context.syntax.startsName(first)) {
      return word();
    }
    at += at < text.end() ? 1 : 0;
    return switch (first) {
      case '(' -> closed(infix(0), ')');
      case '[' -> list();
      case '"', '\'' -> quoted(first);
      case '*' -> scans ? SCANNED : Counter.here(context);
      case '!' -> prefixed(Operator.COMPLEMENT, COMPLEMENT);
      case '<' -> prefixed(Operator.LOW, BYTE_OF);
      case '>' -> prefixed(Operator.HIGH, BYTE_OF);
      case '^' -> prefixed(Operator.BANK, BYTE_OF);
      case '+', '-' -> signs(from);
      case '$', '%', '&' -> {
        at = from;
        yield first == '&' && !Syntax.isDigit(text.at(at + 1))
            ? outsidePhases()
            : digits(1, first == '$' ? 4 : first == '&' ? 3 : 1);
      }
      default -> {
        at = from;
        throw expected("a value");
      }
    };
  }

  /** Minus signs are a label only where no operand follows them. */
  private Value signs(int from) {
    at = context.syntax.endOfSigns(text.chars(), from, text.end());
    if (text.at(from) == '-' && "\0),]".indexOf(text.at(text.skipSpace(at))) < 0) {
      return (at - from) % 2 == 0 ? infix(NEGATION) : prefixed(Operator.NEGATE, NEGATION);
    }
    return scans ? SCANNED : Symbols.of(context).anonymous(text.part(from, at), context);
  }

  /**
   * {@code &name}: a label's address outside as many {@code !pseudopc} blocks as there are signs.
   */
  private Value outsidePhases() {
    int levels = 0;
    while (take('&')) {
      levels++;
    }
    int from = text.skipSpace(at);
    at = text.at(from) == '*' ? from + 1 : context.syntax.endOfWord(text, from);
    if (at == from) {
      throw expected("a label");
    }
    return scans
        ? SCANNED
        : Symbols.of(context).outsidePhases(text.part(from, at), levels, context);
  }

  private Value word() {
    Text word = context.syntax.firstWord(text.part(at, text.end()));
    at = word.end();
    if (word.is("not")) {
      return prefixed(Operator.COMPLEMENT, COMPLEMENT);
    } else if (text.at(at) != '(') {
      return scans ? SCANNED : Symbols.of(context).use(word, context);
    }
    String name = word.toString().toLowerCase(Locale.ROOT);
    if (!Calculation.isFunction(name)) {
      throw word.mistake(AsmCode.UNKNOWN_NAME, "there is no function " + word.quoted());
    }
    Value of = operand();
    return scans ? of : calculation.call(name, of);
  }

  private Value list() {
    var items = new ArrayList<Value>();
    if (!take(']')) {
      do {
        operators = 0;
        items.add(infix(0));
      } while (take(','));
      closed(SCANNED, ']');
    }
    return calculation.list(items);
  }

  private Value decimal() {
    int from = at;
    while (Syntax.isDigit(text.at(at))
        || text.at(at) == '.' && text.chars().indexOf('.', from, at) < 0) {
      at++;
    }
    String digits = text.part(from, at).toString();
    if (digits.contains(".")) {
      return new Value.Fraction(Double.parseDouble(digits));
    } else if (digits.length() > 18) {
      throw text.part(from, at).mistake(AsmCode.SYNTAX, "this number has too many digits");
    }
    return Whole.of(Long.parseLong(digits));
  }

  /**
   * More digits than a byte has make a small number a longer address. In binary, {@code .#} are 0
   * and 1.
   */
  private Value digits(int markLength, int bits) {
    at += markLength;
    long value = 0;
    int count = 0;
    for (; ; at++, count++) {
      int digit =
          bits == 1 && ".#".indexOf(text.at(at)) >= 0
              ? ".#".indexOf(text.at(at))
              : Numerals.digit(text.at(at));
      if (digit >= 1 << bits) {
        break;
      } else if (value >>> -bits != 0) {
        throw text.mistake(AsmCode.SYNTAX, "a number has up to 64 bits");
      }
      value = value << bits | digit;
    }
    if (count == 0) {
      throw expected("a digit");
    }
    int forced =
        count > Math.ceilDiv(16, bits)
            ? (value >>> 16 == 0 ? 3 : 0)
            : count > Math.ceilDiv(8, bits) && value >>> 8 == 0 ? 2 : 0;
    return new Whole(new Literal(value), forced, false);
  }

  private Value quoted(char quote) {
    int from = at - 1;
    var characters = new StringBuilder();
    for (; text.at(at) != quote; at++) {
      int escape = text.at(at) == '\\' ? "\\'\"0tnr".indexOf(text.at(++at)) : -2;
      if (at >= text.end() || escape == -1) {
        throw text.part(from, Math.min(at + 1, text.end()))
            .mistake(
                AsmCode.SYNTAX,
                at >= text.end() ? "this string is never closed" : "ACME has no such escape",
                "a backslash is written `\\\\`");
      }
      characters.append(escape < 0 ? text.at(at) : "\\'\"\0\t\n\r".charAt(escape));
    }
    at++;
    var string = new Value.Characters(new String(Source.bytes(characters.toString()), ISO_8859_1));
    return quote == '"' || scans ? string : string.whole(text.part(from, at), context);
  }
}
