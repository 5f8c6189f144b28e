package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.encode.WordTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A dialect's expressions: how operators are spelt, how tightly they bind, and its own terms. */
public final class Operators {
  /** Gives a term its value. */
  public interface Meaning {
    /** {@code argument} is what the term's {@link Extent} takes, without parentheses. */
    Expression of(Text term, Text argument, Context context);
  }

  /** What belongs to a term, after its own word or sign. */
  public enum Extent {
    NOTHING,
    NAME,
    PARENTHESES,
    PARENTHESES_OR_NAME,
    /** A name, if one follows with no space between. */
    ATTACHED_NAME,
    /** All up to the brace that closes the term's own. */
    BRACES,
    /** All that is left of the operand. */
    REST
  }

  record Term(Extent extent, Meaning meaning) {}

  /** A prefix operator takes all that follows it and has a higher precedence. */
  record Level(Operator operator, int precedence) {}

  /** What one spelling can be. */
  static final class Spelling {
    final String text;
    @Nullable Level infix;
    @Nullable Level prefix;
    @Nullable Term term;

    Spelling(String text) {
      this.text = text;
    }
  }

  /** The statement's address, which stays the same throughout a list of data. */
  public static final Meaning STATEMENT_ADDRESS = (_, _, context) -> context.statementAddress();

  /** The address of the next byte, which advances through a list of data. */
  public static final Meaning NEXT_ADDRESS = (_, _, context) -> context.sections.here();

  private static final Spelling[] NONE = {};

  private final Map<String, Spelling> spellings = new HashMap<>();
  private final WordTable<Spelling> words = new WordTable<>();

  /** By their first character, the longest first. */
  private final Spelling[][] signs = new Spelling[128][];

  private int precedence = 100;
  private boolean hasChoice;
  private boolean modifiersTakeAll;
  private boolean wordsTakeSigns;
  private String nameSuffix = "";

  /** Levels are added from the tightest to the loosest. */
  public Operators() {
    Arrays.fill(signs, NONE);
  }

  /** Adds a level of infix operators, with the meanings that these spellings usually have. */
  public Operators infix(String level) {
    precedence--;
    for (String text : level.split(" ")) {
      andInfix(text, usualInfix(text));
    }
    return this;
  }

  /** Adds an operator to the last level. */
  public Operators andInfix(String text, Operator operator) {
    spelling(text).infix = new Level(operator, precedence);
    return this;
  }

  /** Adds a level of prefix operators, with the meanings that these spellings usually have. */
  public Operators prefix(String level) {
    precedence--;
    for (String text : level.split(" ")) {
      andPrefix(text, usualPrefix(text));
    }
    return this;
  }

  public Operators andPrefix(String text, Operator operator) {
    spelling(text).prefix = new Level(operator, precedence);
    return this;
  }

  /** Adds {@code a ? b : c}, which binds loosest. */
  public Operators choice() {
    hasChoice = true;
    return this;
  }

  /** Lets a modifier that starts an operand take all of it: {@code %f(x)+4} is {@code %f(x+4)}. */
  public Operators looseModifiers() {
    modifiersTakeAll = true;
    return this;
  }

  /** Makes {@code low - 1} an operator and its operand, and no subtraction from a name. */
  public Operators withSignsAfterWords() {
    wordsTakeSigns = true;
    return this;
  }

  /** Adds words or signs that stand for a value: functions, and the likes of {@code $}. */
  public Operators term(String texts, Extent extent, Meaning meaning) {
    for (String text : texts.split(" ")) {
      spelling(text).term = new Term(extent, meaning);
    }
    return this;
  }

  /** Adds terms of the real tool that we lack, and what to write instead. */
  public Operators lacking(String texts, Extent extent, String instead) {
    return term(
        texts,
        extent,
        (term, _, _) -> {
          throw term.mistake(AsmCode.UNSUPPORTED, term.quoted() + " is not supported", instead);
        });
  }

  /** Lets a name end in a suffix that changes nothing in a static program. */
  public Operators nameSuffix(String suffix) {
    nameSuffix = suffix;
    return this;
  }

  private Spelling spelling(String text) {
    Spelling known = spellings.get(text);
    if (known != null) {
      return known;
    }
    var spelling = new Spelling(text);
    spellings.put(text, spelling);
    if (isWord(text)) {
      words.put(text, spelling);
    } else {
      var all = new ArrayList<>(Arrays.asList(signs[text.charAt(0)]));
      int at = 0;
      while (at < all.size() && all.get(at).text.length() > text.length()) {
        at++;
      }
      all.add(at, spelling);
      signs[text.charAt(0)] = all.toArray(NONE);
    }
    return spelling;
  }

  private static boolean isWord(String text) {
    char last = text.charAt(text.length() - 1);
    return Character.isLetterOrDigit(last) || last == '_' || last == '.' && text.length() > 1;
  }

  private static Operator usualInfix(String text) {
    return switch (text) {
      case "*" -> Operator.MULTIPLY;
      case "/" -> Operator.DIVIDE;
      case "%", "mod", ".mod" -> Operator.MODULO;
      case "+" -> Operator.ADD;
      case "-" -> Operator.SUBTRACT;
      case "<<", "shl", ".shl" -> Operator.SHIFT_LEFT;
      case ">>", "shr", ".shr" -> Operator.SHIFT_RIGHT;
      case ">>>" -> Operator.SHIFT_RIGHT_UNSIGNED;
      case "<?" -> Operator.MINIMUM;
      case ">?" -> Operator.MAXIMUM;
      case "<", "lt" -> Operator.LESS;
      case "<=", "le" -> Operator.LESS_OR_EQUAL;
      case ">", "gt" -> Operator.GREATER;
      case ">=", "ge" -> Operator.GREATER_OR_EQUAL;
      case "=", "==", "eq" -> Operator.EQUAL;
      case "!=", "<>", "ne" -> Operator.NOT_EQUAL;
      case "&", "and", ".bitand" -> Operator.AND;
      case "^", "xor", ".bitxor" -> Operator.XOR;
      case "|", "or", ".bitor" -> Operator.OR;
      case "&&", ".and" -> Operator.BOTH;
      case "||", ".or" -> Operator.EITHER;
      default -> throw new IllegalArgumentException(text + " has no usual meaning; use andInfix");
    };
  }

  private static Operator usualPrefix(String text) {
    return switch (text) {
      case "+" -> Operator.PLUS;
      case "-" -> Operator.NEGATE;
      case "~", "not", ".bitnot" -> Operator.COMPLEMENT;
      case "!", ".not" -> Operator.NOT;
      case "<", "low", ".lobyte" -> Operator.LOW;
      case ">", "high", ".hibyte" -> Operator.HIGH;
      case "^", ".bankbyte" -> Operator.BANK;
      case "abs" -> Operator.ABSOLUTE;
      default -> throw new IllegalArgumentException(text + " has no usual meaning; use andPrefix");
    };
  }

  @Nullable Spelling word(String chars, int from, int to) {
    return words.get(chars, from, to);
  }

  /**
   * The longest sign at a position that is an infix operator or, if not {@code infix}, starts an
   * operand.
   */
  @Nullable Spelling sign(String chars, int at, int limit, boolean infix) {
    for (Spelling sign : at < limit && chars.charAt(at) < 128 ? signs[chars.charAt(at)] : NONE) {
      if ((infix ? sign.infix != null : sign.prefix != null || sign.term != null)
          && at + sign.text.length() <= limit
          && chars.startsWith(sign.text, at)) {
        return sign;
      }
    }
    return null;
  }

  List<String> words() {
    return spellings.keySet().stream().filter(Operators::isWord).toList();
  }

  boolean modifiersTakeAll() {
    return modifiersTakeAll;
  }

  boolean wordsTakeSigns() {
    return wordsTakeSigns;
  }

  boolean hasChoice() {
    return hasChoice;
  }

  String nameSuffix() {
    return nameSuffix;
  }
}
