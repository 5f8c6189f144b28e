package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Expression.Prefix;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Lexicon.Feature;
import dev.opwright.assembler.text.Numerals;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.encode.ExpressionScanner;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Parses expressions by precedence climbing, and folds their constant parts. For the matcher it
 * also only scans them, which binds no names.
 */
public final class ExpressionParser implements ExpressionScanner {
  private static final int MAX_NESTING = 256;
  private static final int MAX_OPERATORS = 1000;
  private static final int MAX_CHARACTERS = 8;

  /** Stands for any operand while scanning. */
  private static final Expression SCANNED = Expression.ZERO;

  private final Context context;
  private final Syntax syntax;
  private final Operators grammar;
  private final Arithmetic arithmetic;
  private final Numerals numerals;
  private final List<Description.Modifier> modifiers;

  /** The characters that modifiers start with. */
  private final String modifierMarks;

  /** What may follow a name, and changes nothing in a static program. */
  private final List<String> nameSuffixes = new ArrayList<>();

  /** What is being parsed; null while scanning. */
  private @Nullable Text text;

  private String chars = "";
  private int at;
  private int limit;
  private int nesting;
  private int operators;

  /** The nesting at the term whose argument is being parsed. */
  private int outerNesting;

  /** Set while a statement of a test is parsed. */
  private @Nullable StateTerms machine;

  final PlainNumbers plainNumbers;

  ExpressionParser(Context context) {
    this.context = context;
    this.syntax = context.syntax;
    this.grammar = context.dialect.operators;
    this.arithmetic = context.dialect.arithmetic;
    this.numerals = syntax.lexicon().numerals();
    this.plainNumbers = new PlainNumbers(syntax, arithmetic);
    this.modifiers = context.processor.description().assembly().modifiers();
    var marks = new StringBuilder();
    for (Description.Modifier modifier : modifiers) {
      char mark = modifier.name().charAt(0);
      marks.append(Character.toLowerCase(mark)).append(Character.toUpperCase(mark));
    }
    this.modifierMarks = marks.toString();
    if (!grammar.nameSuffix().isEmpty()) {
      nameSuffixes.add(grammar.nameSuffix());
    }
    nameSuffixes.addAll(context.processor.description().section("assembly").texts("name_suffixes"));
  }

  /** The words that are not read as any other name is. */
  Set<String> reservedWords() {
    var reserved = new HashSet<>(grammar.words());
    nameSuffixes.forEach(it -> reserved.addAll(List.of(it.split("\\W"))));
    for (var modifier : modifiers) {
      reserved.addAll(List.of(modifier.name().toLowerCase(Locale.ROOT).split("[^\\w.]+")));
    }
    return reserved;
  }

  @Override
  public int endOfExpression(String source, int start, int end) {
    start(null, source, start, end);
    return choice() == null ? -1 : at;
  }

  /** Parses text that must be one expression. */
  public Expression parse(Text whole) {
    // Most operands are one number, one name, or the sign for the address.
    long number = plainNumbers.read(whole.chars(), whole.start(), whole.end());
    if (number != PlainNumbers.NONE) {
      return new Literal(number);
    }
    start(whole, whole.chars(), whole.start(), whole.end());
    char first = charAt(at);
    if (Syntax.isDigit(first) && numerals.end(chars, at, limit) == limit) {
      return Objects.requireNonNull(number());
    } else if (startsPlainName(first)
        && syntax.endOfWord(chars, at, limit) == limit
        && grammar.word(chars, at, limit) == null) {
      return name(whole);
    } else if (at + 1 == limit
        && !syntax.startsName(first)
        && grammar.sign(chars, at, limit, false) instanceof Operators.Spelling sign
        && sign.prefix == null
        && sign.term instanceof Operators.Term term
        && term.extent() == Operators.Extent.NOTHING) {
      return term.meaning().of(whole, whole.part(limit, limit), context);
    }
    Expression expression = Objects.requireNonNull(choice());

    if (skipSpace(at) < limit) {
      Text rest = whole.after(at);
      throw rest.mistake(AsmCode.SYNTAX, "unexpected " + rest.quoted() + " after the expression");
    }
    return expression;
  }

  private boolean startsPlainName(char first) {
    return syntax.startsName(first)
        && syntax.isWord(first)
        && (at + 1 < limit || Character.isLetter(first));
  }

  /** Parses an expression of a test, which may name registers and memory. */
  public Expression parseWithState(Text whole) {
    machine = new StateTerms(context.processor, context.names);
    try {
      return parse(whole);
    } finally {
      machine = null;
    }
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
    nesting = outerNesting;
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
    if (condition == null || !grammar.hasChoice() || !take('?')) {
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
      char first = charAt(position);
      Operators.Spelling spelling =
          first >= 'A' && Character.isLetter(first) || first == '.'
              ? grammar.word(chars, position, syntax.endOfWord(chars, position + 1, limit))
              : grammar.sign(chars, position, limit, true);
      if (spelling == null
          || !(spelling.infix instanceof Operators.Level level)
          || level.precedence() <= floor) {
        break;
      }
      at = position + spelling.text.length();
      Expression right = ++operators > MAX_OPERATORS ? tooDeep() : infix(level.precedence());
      if (right == null) {
        at = end;
        break;
      }
      left = text == null ? SCANNED : join(level.operator(), left, right);
    }
    nesting--;
    return left;
  }

  private Expression join(Operator operator, Expression left, Expression right) {
    if (operator == Operator.SUBTRACT
        && left instanceof Use end
        && (right instanceof Use || right instanceof Position)) {
      context.evaluator.binding(end.name()).addressUses--;
    }
    // An assertion reports both sides of a comparison, so that is not folded.
    return left instanceof Literal(long a)
            && right instanceof Literal(long b)
            && b != 0
            && !operator.compares()
        ? new Literal(arithmetic.apply(operator, a, b))
        : new Infix(operator, left, right);
  }

  private @Nullable Expression prefixed(Operators.Level level, int end) {
    at = end;
    Expression of = infix(level.precedence());
    if (of == null || text == null) {
      return of;
    }
    return of instanceof Literal(long value)
        ? new Literal(arithmetic.apply(level.operator(), value, 0))
        : new Prefix(level.operator(), of);
  }

  private @Nullable Expression operand() {
    at = skipSpace(at);
    char first = charAt(at);
    if (Syntax.isDigit(first)) {
      return number();
    }
    for (int index = 0; modifierMarks.indexOf(first) >= 0 && index < modifiers.size(); index++) {
      String name = modifiers.get(index).name();
      if (charAt(skipSpace(at + name.length())) == '('
          && chars.regionMatches(true, at, name, 0, name.length())) {
        at += name.length();
        Expression of =
            grammar.modifiersTakeAll() && nesting == 1 && operators == 0 ? choice() : enclosed();
        return of == null || text == null
            ? of
            : new Expression.Modified(modifiers.get(index), of, context.statementAddress());
      }
    }
    char second = charAt(at + 1);
    if (nesting == 1
        && operators == 0
        && syntax.endOfSigns(chars, at, limit) == limit
        && at < limit) {
      int from = at;
      at = limit;
      return text == null
          ? SCANNED
          : context.names.useNumbered(
              chars.substring(from, at), first == '+' ? 1 : -1, text.part(from, at));
    } else if (syntax.startsName(first)
        && (first != '.' && first != '$' || syntax.isWord(second))) {
      return word();
    } else if (first == '(') {
      return enclosed();
    } else if (first == '"' || first == '\'') {
      return quoted();
    } else if (first == '%') {
      return marked(1, 2);
    } else if (syntax.marksHex(first) && (first != '$' || Numerals.digit(second) < 16)) {
      int kind = first == '&' ? "hox".indexOf(second | 0x20) : -1;
      return kind < 0 ? marked(1, 16) : marked(2, kind == 0 ? 16 : kind == 1 ? 8 : 2);
    } else if (first == ':' && (second == '+' || second == '-')) {
      return unnamed(second);
    } else if (first == '[' && machine != null) {
      return contents(Regions.dataMemory(context.processor.description()));
    }
    return signed(first);
  }

  private @Nullable Expression signed(char first) {
    Operators.Spelling sign = grammar.sign(chars, at, limit, false);
    if (sign != null && sign.prefix instanceof Operators.Level level) {
      return prefixed(level, at + sign.text.length());
    } else if (sign != null && sign.term instanceof Operators.Term term) {
      return term(term, at + sign.text.length());
    } else if (text != null
        && (first == '#' || first == '&')
        && Numerals.digit(charAt(at + 1)) < 16) {
      throw text.part(at, numerals.end(chars, at + 1, limit))
          .mistake(
              AsmCode.SYNTAX,
              "`" + first + "` starts no number here",
              "leave it out for a decimal number, or write `0x` for a hex one");
    }
    return expected("a value");
  }

  /** One of the dialect's terms, whose own word or sign ends at {@code end}. */
  private @Nullable Expression term(Operators.Term term, int end) {
    int from = at;
    int start = skipSpace(end);
    boolean enclosed =
        charAt(start) == '('
            && (term.extent() == Operators.Extent.PARENTHESES
                || term.extent() == Operators.Extent.PARENTHESES_OR_NAME);
    at = end;
    if (enclosed) {
      at = syntax.endOfParentheses(chars, start, limit);
      if (charAt(at - 1) != ')') {
        return expected("`)`");
      }
    } else if (term.extent() == Operators.Extent.BRACES) {
      for (int depth = 1; depth > 0; at = Math.max(at + 1, syntax.endOfString(chars, at, limit))) {
        if (at >= limit) {
          return expected("`}`");
        }
        depth += charAt(at) == '{' ? 1 : charAt(at) == '}' ? -1 : 0;
      }
      enclosed = true;
      start = from;
    } else if (term.extent() == Operators.Extent.ATTACHED_NAME) {
      at = syntax.startsName(charAt(end)) ? endOfName(end) : end;
    } else if (term.extent() == Operators.Extent.REST) {
      at = limit;
    } else if (term.extent() != Operators.Extent.NOTHING) {
      if (!syntax.startsName(charAt(start))) {
        return expected("a name");
      }
      at = endOfName(start);
    }
    Text whole = text;
    if (whole == null) {
      return SCANNED;
    }
    // The meaning may parse its argument with this parser.
    int termEnd = at;
    int oldLimit = limit;
    int oldNesting = nesting;
    int oldOperators = operators;
    int oldOuterNesting = outerNesting;
    outerNesting = nesting;
    try {
      return term.meaning()
          .of(
              whole.part(from, at),
              enclosed ? whole.trimmed(start + 1, at - 1) : whole.trimmed(Math.min(start, at), at),
              context);
    } finally {
      start(whole, whole.chars(), termEnd, oldLimit);
      nesting = oldNesting;
      operators = oldOperators;
      outerNesting = oldOuterNesting;
    }
  }

  private @Nullable Expression enclosed() {
    take('(');
    Expression inner = choice();
    return inner == null || take(')') ? inner : expected("`)`");
  }

  private @Nullable Expression marked(int markLength, int radix) {
    int from = at;
    at = numerals.end(chars, Math.min(limit, from + markLength), limit);
    return literal(numerals.digits(chars, from + markLength, at, radix), from);
  }

  private @Nullable Expression literal(OptionalLong number, int from) {
    if (text == null) {
      return number.isPresent() ? SCANNED : null;
    } else if (number.isEmpty()) {
      return fail(from, at, text.part(from, at).quoted() + " is not a number of up to 64 bits");
    }
    long value = number.getAsLong();
    if (arithmetic.bits() < 64 && value >>> arithmetic.bits() != 0) {
      return fail(
          from,
          at,
          text.part(from, at).quoted()
              + " has more than the "
              + arithmetic.bits()
              + " bits of this dialect's numbers");
    }
    return new Literal(arithmetic.wrap(value));
  }

  private @Nullable Expression number() {
    int from = at;
    at = numerals.end(chars, from, limit);
    if (charAt(at) == '$' && syntax.has(Feature.DOLLAR_LABELS)) {
      at++;
      return text == null ? SCANNED : name(text.part(from, at), chars.substring(from, at));
    } else if (text == null) {
      // The exponent of a fraction may have a sign.
      boolean exponent = (charAt(at - 1) | 0x20) == 'e' && chars.indexOf('.', from, at) >= 0;
      at = exponent && Syntax.isDigit(charAt(at + 1)) ? numerals.end(chars, at + 1, limit) : at;
      return SCANNED;
    }
    long plain = plainNumbers.read(chars, from, at);
    if (plain != PlainNumbers.NONE) {
      return new Literal(plain);
    }
    int last = chars.charAt(at - 1) | 0x20;
    OptionalLong number = numerals.read(chars, from, at);
    if ((last == 'b' || last == 'f') && (charAt(from + 1) | 0x20) != 'x') {

      Text written = text.part(from, at);
      String digits = chars.substring(from, at - (chars.charAt(at - 2) == '_' ? 2 : 1));
      if (digits.chars().allMatch(c -> Syntax.isDigit((char) c))
          && (number.isEmpty() || context.names.hasNumbered(digits))
          && context.dialect.scoping.meansNumberedLabel(written, number.isPresent(), context)) {
        return context.names.useNumbered(digits, last == 'f' ? 1 : -1, written);
      }
    }
    return literal(number, from);
  }

  /** {@code :+}, {@code :--} and the like. */
  private Expression unnamed(char direction) {
    int from = at++;
    while (charAt(at) == direction) {
      at++;
    }
    return text == null
        ? SCANNED
        : context.names.useNumbered(
            "", (at - from - 1) * (direction == '+' ? 1 : -1), text.part(from, at));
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
    if (literal.first() == '"' && syntax.has(Feature.QUOTED_NAMES) && end - from > 2) {

      return context.names.use(context.strings.plain(literal), literal);
    }
    int[] codes = context.strings.codes(literal);
    long value = 0;
    for (int code : codes) {
      value = value << 8 | code;
    }
    return codes.length <= Math.min(MAX_CHARACTERS, arithmetic.bits() / 8)
        ? new Literal(arithmetic.wrap(value))
        : fail(from, end, "this string is too long to be a number");
  }

  private int endOfName(int from) {
    int end = syntax.endOfWord(chars, from + 1, limit);
    while (charAt(end) == ':' && charAt(end + 1) == ':' && syntax.isWord(charAt(end + 2))) {
      end = syntax.endOfWord(chars, end + 2, limit);
    }
    return end;
  }

  private @Nullable Expression word() {
    int from = at;
    int end = endOfName(from);
    int next = skipSpace(end);
    if (grammar.word(chars, from, end) instanceof Operators.Spelling spelling) {
      if (spelling.prefix instanceof Operators.Level level && startsOperand(end, next)) {
        return prefixed(level, end);
      } else if (spelling.term instanceof Operators.Term term && takes(term.extent(), end, next)) {
        return term(term, end);
      }
    }
    at = end;
    for (int index = 0; index < nameSuffixes.size() && at == end; index++) {
      String suffix = nameSuffixes.get(index);
      at = chars.startsWith(suffix, end) ? Math.min(limit, end + suffix.length()) : end;
    }
    if (text == null) {
      return SCANNED;
    }
    Text word = text.part(from, end);
    Memory memory = machine != null && charAt(next) == '[' ? machine.memory(word.toString()) : null;
    if (memory != null) {
      return contents(memory);
    }
    return chars.indexOf(':', from, end) < 0
        ? name(word)
        : name(word, word.toString().replace("::", "."));
  }

  private Expression name(Text word) {
    return machine == null ? context.names.use(word) : name(word, word.toString());
  }

  private Expression name(Text place, String word) {

    return machine != null && machine.state(word) instanceof Expression state
        ? state
        : context.names.use(word, place);
  }

  /** Without what it takes, the word of a term is an ordinary name. */
  private boolean takes(Operators.Extent extent, int wordEnd, int next) {
    return switch (extent) {
      case NOTHING, REST, ATTACHED_NAME, BRACES -> true;
      case PARENTHESES -> charAt(next) == '(';
      case NAME, PARENTHESES_OR_NAME -> startsOperand(wordEnd, next);
    };
  }

  /** Whether what follows a word is an operand: in `low -1` it is, and in `low - 1` it is not. */
  private boolean startsOperand(int wordEnd, int next) {
    char first = charAt(next);
    char second = charAt(next + 1);
    boolean isPrefix =
        next > wordEnd && "-~!%&".indexOf(first) >= 0 && second > ' ' && "=&".indexOf(second) < 0;
    return isPrefix
        || next > wordEnd && (first == '+' || first == '-') && grammar.wordsTakeSigns()
        || syntax.isWord(first)
        || syntax.startsName(first) && syntax.isWord(second)
        || "($#'\"".indexOf(first) >= 0;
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
