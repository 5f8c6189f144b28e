package dev.opwright.c.preprocess;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a token is. To the preprocessor, a keyword is a name like any other. */
public enum Kind {
  END,
  NUMBER,
  CHARACTER,
  STRING,
  /** A character that starts no other token. */
  STRAY,
  /** A whole #pragma line, which only preprocessed text keeps. */
  PRAGMA,
  LEFT_PAREN("("),
  RIGHT_PAREN(")"),
  LEFT_BRACKET("[", "<:"),
  RIGHT_BRACKET("]", ":>"),
  LEFT_BRACE("{", "<%"),
  RIGHT_BRACE("}", "%>"),
  DOT("."),
  ARROW("->"),
  INCREMENT("++"),
  DECREMENT("--"),
  AMPERSAND("&"),
  STAR("*"),
  PLUS("+"),
  MINUS("-"),
  TILDE("~"),
  NOT("!"),
  SLASH("/"),
  PERCENT("%"),
  SHIFT_LEFT("<<"),
  SHIFT_RIGHT(">>"),
  LESS("<"),
  GREATER(">"),
  LESS_EQUAL("<="),
  GREATER_EQUAL(">="),
  EQUAL("=="),
  NOT_EQUAL("!="),
  CARET("^"),
  BAR("|"),
  AND("&&"),
  OR("||"),
  QUESTION("?"),
  COLON(":"),
  SEMICOLON(";"),
  ELLIPSIS("..."),
  ASSIGN("="),
  STAR_ASSIGN("*="),
  SLASH_ASSIGN("/="),
  PERCENT_ASSIGN("%="),
  PLUS_ASSIGN("+="),
  MINUS_ASSIGN("-="),
  SHIFT_LEFT_ASSIGN("<<="),
  SHIFT_RIGHT_ASSIGN(">>="),
  AMPERSAND_ASSIGN("&="),
  CARET_ASSIGN("^="),
  BAR_ASSIGN("|="),
  COMMA(","),
  HASH("#", "%:"),
  PASTE("##", "%:%:"),
  NAME,
  ALIGNAS("_Alignas", "alignas"),
  ALIGNOF("_Alignof", "alignof", "__alignof", "__alignof__"),
  ASM("asm", "__asm", "__asm__"),
  ATOMIC("_Atomic"),
  ATTRIBUTE("__attribute__", "__attribute"),
  AUTO("auto"),
  AUTO_TYPE("__auto_type"),
  BOOL("_Bool"),
  BREAK("break"),
  CASE("case"),
  CHAR("char"),
  CONST("const", "__const", "__const__"),
  CONSTEXPR("constexpr"),
  CONTINUE("continue"),
  DEFAULT("default"),
  DO("do"),
  DOUBLE("double"),
  ELSE("else"),
  ENUM("enum"),
  EXTENSION("__extension__"),
  EXTERN("extern"),
  FLOAT("float"),
  FOR("for"),
  GENERIC("_Generic"),
  GOTO("goto"),
  IF("if"),
  INLINE("inline", "__inline", "__inline__"),
  INT("int"),
  LOCAL_LABEL("__label__"),
  LONG("long"),
  NORETURN("_Noreturn"),
  OFFSETOF("__builtin_offsetof"),
  REGISTER("register"),
  RESTRICT("restrict", "__restrict", "__restrict__"),
  RETURN("return"),
  SHORT("short"),
  SIGNED("signed", "__signed", "__signed__"),
  SIZEOF("sizeof"),
  STATIC("static"),
  STATIC_ASSERT("_Static_assert", "static_assert"),
  STRUCT("struct"),
  SWITCH("switch"),
  THREAD_LOCAL("_Thread_local", "thread_local", "__thread"),
  TYPEDEF("typedef"),
  TYPEOF("typeof", "__typeof", "__typeof__"),
  TYPEOF_UNQUAL("typeof_unqual", "__typeof_unqual__"),
  TYPES_COMPATIBLE("__builtin_types_compatible_p"),
  UNION("union"),
  UNSIGNED("unsigned"),
  VA_ARG("__builtin_va_arg"),
  VOID("void"),
  VOLATILE("volatile", "__volatile", "__volatile__"),
  WHILE("while"),
  /** A keyword of something that the compiler lacks. */
  UNSUPPORTED(
      "_Complex",
      "__complex__",
      "__complex",
      "_Imaginary",
      "__real__",
      "__imag__",
      "__real",
      "__imag",
      "__int128",
      "__int128_t",
      "__uint128_t",
      "_BitInt",
      "_Decimal32",
      "_Decimal64",
      "_Decimal128",
      "_Float16",
      "__float128");

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> spellings;

  Kind(String... spellings) {
    this.spellings = List.of(spellings);
  }

  /** The usual one comes first. */
  public List<String> spellings() {
    return spellings;
  }

  /** Whether it is a name or a keyword. */
  public boolean isWord() {
    return compareTo(NAME) >= 0;
  }

  /** How tightly a binary operator binds, from 1 for {@code ||}; 0 for any other token. */
  public int precedence() {
    return switch (this) {
      case OR -> 1;
      case AND -> 2;
      case BAR -> 3;
      case CARET -> 4;
      case AMPERSAND -> 5;
      case EQUAL, NOT_EQUAL -> 6;
      case LESS, GREATER, LESS_EQUAL, GREATER_EQUAL -> 7;
      case SHIFT_LEFT, SHIFT_RIGHT -> 8;
      case PLUS, MINUS -> 9;
      case STAR, SLASH, PERCENT -> 10;
      default -> 0;
    };
  }

  public boolean isComparison() {
    return precedence() == 6 || precedence() == 7;
  }

  /** The operator that an assignment such as {@code +=} applies; null for any other token. */
  public @Nullable Kind compounded() {
    return switch (this) {
      case STAR_ASSIGN -> STAR;
      case SLASH_ASSIGN -> SLASH;
      case PERCENT_ASSIGN -> PERCENT;
      case PLUS_ASSIGN -> PLUS;
      case MINUS_ASSIGN -> MINUS;
      case SHIFT_LEFT_ASSIGN -> SHIFT_LEFT;
      case SHIFT_RIGHT_ASSIGN -> SHIFT_RIGHT;
      case AMPERSAND_ASSIGN -> AMPERSAND;
      case CARET_ASSIGN -> CARET;
      case BAR_ASSIGN -> BAR;
      default -> null;
    };
  }
}
