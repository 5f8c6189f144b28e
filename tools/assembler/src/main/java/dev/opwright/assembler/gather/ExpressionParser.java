package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Expression.Literal;
import dev.opwright.assembler.program.Operator;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.encode.ExpressionScanner;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Memory;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Parses expressions by precedence climbing, and folds their constant parts. For the matcher it
 * also only scans them, which binds no names.
 */
final class ExpressionParser implements ExpressionScanner {
  private static final int MAX_NESTING = 256;
  private static final int MAX_OPERATORS = 1000;
  private static final int MAX_CHARACTERS = 8;

  /** Stands for any operand while scanning. */
  private static final Expression SCANNED = Expression.ZERO;

  private final Gather gather;
  private final Syntax syntax;
  private final Grammar grammar;
  private final Numerals numerals;
  private final Terms terms;
  private final List<Description.Modifier> modifiers;
  private final boolean hashIsHex;
  private final boolean ampersandIsHex;

  /** What is being parsed; null while scanning. */
  private @Nullable Text text;

  private String chars = "";
  private int at;
  private int limit;
  private int nesting;
  private int operators;

  /** What a modifier was last given, until someone takes it. */
  @Nullable Expression modified;

  /** Set by each operand that is, or might have been, more than a literal. */
  boolean lookedAround;

  ExpressionParser(Gather gather, Program program, Syntax syntax) {
    this.gather = gather;
    this.syntax = syntax;
    this.grammar = new Grammar(syntax.dialect());
    this.numerals = new Numerals(syntax.dialect());
    this.terms = new Terms(gather);
    this.modifiers = program.description.assembly().modifiers();
    var matcher = program.processor.matcher();
    this.hashIsHex = !matcher.uses('#') && !syntax.is(Dialect.GNU);
    this.ampersandIsHex = !matcher.uses('&') && !syntax.is(Dialect.GNU);
  }

  @Override
  public int endOfExpression(String source, int start, int end) {
    start(null, source, start, end);
    return choice() == null ? -1 : at;
  }

  /** Parses text that must be one expression. */
  Expression parse(Text whole) {
    start(whole, whole.chars(), whole.start(), whole.end());
    // Most operands are one number or one name.
    char first = charAt(at);
    if (Syntax.isDigit(first) && numerals.end(chars, at, limit) == limit) {
      return Objects.requireNonNull(number());
    } else if (Character.isLetter(first) && syntax.endOfWord(chars, at, limit) == limit) {
      lookedAround = true;
      return terms.word(whole, whole.toString());
    }
    Expression expression = Objects.requireNonNull(choice());
    lookedAround |= !(expression instanceof Literal);
    if (skipSpace(at) < limit) {
      Text rest = whole.after(at);
      throw rest.mistake(AsmCode.SYNTAX, "unexpected " + rest.quoted() + " after the expression");
    }
    return expression;
  }

  /** Says what is wrong with the expression at the start of a text, if anything is. */
  void check(Text start) {
    start(start, start.chars(), start.start(), start.end());
    choice();
  }

  private void start(@Nullable Text parsed, String source, int start, int end) {
    text = parsed;
    chars = source;
    at = start;
    limit = end;
    nesting = 0;
    operators = 0;
  }

  private char charAt(int position) {
    return position < limit ? chars.charAt(position) : '\0';
  }

  private int skipSpace(int from) {
    int position = from;
    while (position < limit && chars.charAt(position) <= ' ') {
      position++;
    }
    return position;
  }

  private boolean take(char sign) {
    int position = skipSpace(at);
    at = charAt(position) == sign ? position + 1 : at;
    return at == position + 1;
  }

  /** Fails: quietly while scanning. */
  private @Nullable Expression fail(int from, int to, String message) {
    if (text != null) {
      throw text.part(from, Math.min(to, limit)).mistake(AsmCode.SYNTAX, message);
    }
    return null;
  }

  private @Nullable Expression expected(String what) {
    int position = skipSpace(at);
    return text == null ? null : fail(position, position + 1, "expected " + what);
  }

  private @Nullable Expression choice() {
    Expression condition = infix(0);
    int end = at;
    if (condition == null || !take('?')) {
      return condition;
    } else if (++nesting > MAX_NESTING) {
      return tooDeep();
    }
    Expression then = choice();
    Expression otherwise = then == null ? null : take(':') ? choice() : expected("`:`");
    nesting--;
    if (then == null || otherwise == null) {
      at = end;
      return condition;
    }
    return new Expression.Choice(condition, then, otherwise);
  }

  private @Nullable Expression tooDeep() {
    return fail(
        at,
        at + 1,
        "this expression is too deep: the limits are %d levels and %d operators"
            .formatted(MAX_NESTING, MAX_OPERATORS));
  }

  /** Operands, joined by the operators that bind tighter than {@code floor}. */
  private @Nullable Expression infix(int floor) {
    if (++nesting > MAX_NESTING) {
      return tooDeep();
    }
    Expression left = operand();
    while (left != null && at < limit) {
      int end = at;
      int position = skipSpace(at);
      Operator operator = operatorAt(position);
      if (operator == null || grammar.precedence(operator) <= floor) {
        break;
      }
      at = position + grammar.length;
      Expression right =
          ++operators > MAX_OPERATORS ? tooDeep() : infix(grammar.precedence(operator));
      if (right == null) {
        at = end;
        break;
      }
      left = text == null ? SCANNED : join(operator, left, right);
    }
    nesting--;
    return left;
  }

  private @Nullable Operator operatorAt(int position) {
    char first = charAt(position);
    return first >= 'A' && Character.isLetter(first) || first == '.'
        ? grammar.infixWord(chars.substring(position, syntax.endOfWord(chars, position + 1, limit)))
        : grammar.infixAt(first, charAt(position + 1), charAt(position + 2));
  }

  private Expression join(Operator operator, Expression left, Expression right) {
    // An assertion reports both sides of a comparison, so that is not folded.
    return left instanceof Literal(long a)
            && right instanceof Literal(long b)
            && b != 0
            && !operator.compares()
        ? new Literal(operator.apply(a, b, syntax.dialect()))
        : new Expression.Infix(operator, left, right);
  }

  private @Nullable Expression prefixed(Operator operator, int end) {
    at = end;
    Expression of = infix(grammar.precedence(operator));
    if (of == null || text == null) {
      return of;
    }
    return of instanceof Literal(long value)
        ? new Literal(operator.apply(value, 0, syntax.dialect()))
        : new Expression.Prefix(operator, of);
  }

  private @Nullable Expression operand() {
    at = skipSpace(at);
    char first = charAt(at);
    if (Syntax.isDigit(first)) {
      return number();
    }
    for (int index = 0; index < modifiers.size(); index++) {
      String name = modifiers.get(index).name();
      if (charAt(skipSpace(at + name.length())) == '('
          && chars.regionMatches(true, at, name, 0, name.length())) {
        at += name.length();
        return modify(modifiers.get(index), enclosed());
      }
    }
    char second = charAt(at + 1);
    if (nesting == 1
        && operators == 0
        && syntax.endOfSigns(chars, at, limit) == limit
        && at < limit) {
      int from = at;
      at = limit;
      return text == null ? SCANNED : terms.signs(text.part(from, at));
    } else if (syntax.startsName(first)
        && (first != '.' && first != '$' || syntax.isWord(second))) {
      return word();
    }
    return switch (first) {
      case '(' -> enclosed();
      case '"', '\'' -> quoted();
      case '$' -> syntax.dollarIsHex() && Numerals.digit(second) < 16 ? marked(1, 16) : here();
      case '.', '*' -> here();
      case '#' -> hashIsHex ? marked(1, 16) : expected("a value");
      case '%' -> marked(1, 2);
      case '&' -> ampersandIsHex ? afterAmpersand(second) : expected("a value");
      case ':' -> second == '+' || second == '-' ? unnamed(second) : expected("a value");
      case '{' ->
          text != null && syntax.is(Dialect.SJASMPLUS)
              ? unsupported("reading memory with `{...}`")
              : expected("a value");
      case '[' ->
          gather.tests.isProbing() ? contents(gather.tests.dataMemory()) : expected("a value");
      default -> {
        Operator operator = grammar.prefix(first);
        yield operator == null ? expected("a value") : prefixed(operator, at + 1);
      }
    };
  }

  private Expression unsupported(String what) {
    throw Objects.requireNonNull(text)
        .part(at, limit)
        .mistake(AsmCode.UNSUPPORTED, what + " is not supported");
  }

  private @Nullable Expression enclosed() {
    take('(');
    Expression inner = choice();
    return inner == null || take(')') ? inner : expected("`)`");
  }

  private @Nullable Expression modify(Description.Modifier modifier, @Nullable Expression of) {
    if (of == null || text == null) {
      return of;
    }
    modified = modifier.looksAtLabel() ? modified : of;
    return new Expression.Modified(modifier, of, gather.sections.here());
  }

  private Expression here() {
    if (text != null && syntax.is(Dialect.SJASMPLUS) && chars.startsWith("$$", at)) {
      return unsupported("asking for a memory page with `$$`");
    }
    // Assemblers that write it as a star all let it advance through a list of data.
    boolean advances = charAt(at++) == '*';
    return text == null ? SCANNED : advances ? gather.sections.next() : gather.sections.here();
  }

  private @Nullable Expression afterAmpersand(char kind) {
    return switch (Character.toLowerCase(kind)) {
      case 'h' -> marked(2, 16);
      case 'o' -> marked(2, 8);
      case 'x' -> marked(2, 2);
      default -> marked(1, 16);
    };
  }

  private @Nullable Expression marked(int markLength, int radix) {
    int from = at;
    at = numerals.end(chars, Math.min(limit, from + markLength), limit);
    return numerals.digits(chars, from + markLength, at, radix) ? literal() : badNumber(from);
  }

  private Expression literal() {
    long value =
        syntax.is(Dialect.SJASMPLUS) && numerals.value >> 32 == 0
            ? (int) numerals.value
            : numerals.value;
    return text == null ? SCANNED : new Literal(value);
  }

  private @Nullable Expression badNumber(int from) {
    return text == null
        ? null
        : fail(from, at, text.part(from, at).quoted() + " is not a number of up to 64 bits");
  }

  private @Nullable Expression number() {
    int from = at;
    at = numerals.end(chars, from, limit);
    if (text == null) {
      // The exponent of a fraction may have a sign.
      boolean exponent = (charAt(at - 1) | 0x20) == 'e' && chars.indexOf('.', from, at) >= 0;
      at = exponent && Syntax.isDigit(charAt(at + 1)) ? numerals.end(chars, at + 1, limit) : at;
      return SCANNED;
    }
    int last = chars.charAt(at - 1) | 0x20;
    lookedAround |= (last == 'b' || last == 'f') && (charAt(from + 1) | 0x20) != 'x';
    boolean isNumber = numerals.read(chars, from, at);
    Expression label =
        last == 'b' || last == 'f' ? terms.temporary(text.part(from, at), isNumber) : null;
    return label != null ? label : isNumber ? literal() : badNumber(from);
  }

  private Expression unnamed(char direction) {
    int from = at++;
    while (charAt(at) == direction) {
      at++;
    }
    return text == null ? SCANNED : terms.unnamed(text.part(from, at));
  }

  private @Nullable Expression quoted() {
    int from = at;
    int end = syntax.endOfString(chars, from, limit);
    if (end < 0) {
      return fail(from, limit, "this string is never closed");
    }
    at = end;
    if (text == null) {
      return SCANNED;
    }
    Text literal = text.part(from, end);
    if (literal.first() == '"' && syntax.is(Dialect.GNU) && end - from > 2) {
      lookedAround = true;
      return terms.name(literal, gather.strings.plain(literal));
    }
    int[] codes = gather.strings.codes(literal);
    long value = 0;
    for (int code : codes) {
      value = value << 8 | code;
    }
    return codes.length <= MAX_CHARACTERS
        ? new Literal(value)
        : fail(from, end, "this string is too long to be a number");
  }

  private @Nullable Expression word() {
    lookedAround |= text != null;
    int from = at;
    int end = syntax.endOfWord(chars, from + 1, limit);
    while (charAt(end) == ':' && charAt(end + 1) == ':' && syntax.isWord(charAt(end + 2))) {
      end = syntax.endOfWord(chars, end + 2, limit);
    }
    int next = skipSpace(end);
    char after = charAt(next);
    if (startsOperand(end, next)) {
      String word = chars.substring(from, end);
      Operator operator = grammar.prefixWord(word);
      if (operator != null) {
        return prefixed(operator, end);
      } else if (after == '(' && Terms.isStringFunction(word)) {
        at = end;
        return ofString(word.equalsIgnoreCase(".strat"));
      } else if (Terms.isQuestion(word, after == '(', syntax.dialect())) {
        at = end;
        return question(word);
      }
    }
    at = syntax.is(Dialect.GNU) && chars.startsWith("@plt", end) ? Math.min(limit, end + 4) : end;
    if (text == null) {
      return SCANNED;
    }
    String word = chars.substring(from, end);
    Memory memory = after == '[' ? gather.tests.memory(word) : null;
    return memory != null ? contents(memory) : terms.word(text.part(from, end), word);
  }

  /** Whether what follows a word is an operand: in `low -1` it is, and in `low - 1` it is not. */
  private boolean startsOperand(int wordEnd, int next) {
    char first = charAt(next);
    char second = charAt(next + 1);
    boolean isPrefix =
        next > wordEnd && "-~!%&".indexOf(first) >= 0 && second > ' ' && "=&".indexOf(second) < 0;
    return isPrefix
        || syntax.isWord(first)
        || first == '.' && syntax.isWord(second)
        || "($#'\"".indexOf(first) >= 0;
  }

  /** The length of a string, or the character at an index in it. */
  private @Nullable Expression ofString(boolean indexed) {
    take('(');
    int from = skipSpace(at);
    int end = syntax.endOfString(chars, from, limit);
    if (end < 0) {
      return expected("a string");
    }
    at = end;
    Expression index = !indexed ? Expression.ZERO : take(',') ? choice() : expected("`,`");
    if (index == null || !take(')')) {
      return expected("`)`");
    }
    if (text == null) {
      return SCANNED;
    }
    int[] codes = gather.strings.codes(text.part(from, end));
    if (!indexed) {
      return new Literal(codes.length);
    }
    return index instanceof Literal(long position) && position >= 0 && position < codes.length
        ? new Literal(codes[(int) position])
        : fail(end, at, "expected a constant index within the string");
  }

  /** A function of a name rather than of a value. */
  private @Nullable Expression question(String function) {
    boolean enclosed = take('(');
    int from = skipSpace(at);
    if (!syntax.startsName(charAt(from))) {
      return expected("a name");
    }
    int end = syntax.endOfWord(chars, from + 1, limit);
    at = end;
    if (enclosed && !take(')')) {
      return expected("`)`");
    }
    return text == null ? SCANNED : terms.answer(function, text.part(from, end));
  }

  /** In a test: {@code [address]} or {@code [address, cells]}. */
  private @Nullable Expression contents(Memory memory) {
    take('[');
    Expression address = choice();
    int from = at;
    Expression count = address != null && take(',') ? choice() : new Literal(1);
    if (!(count instanceof Literal(long cells)) || cells < 1 || cells > 64 / memory.cellBits()) {
      return fail(from, at, "expected a count of cells, from 1 to " + 64 / memory.cellBits());
    }
    return address != null && take(']')
        ? new Expression.Contents(memory, address, (int) cells)
        : expected("`]`");
  }
}
