package dev.opwright.readers.vadl.macros;

import dev.opwright.diagnostics.scan.Token;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The type of a macro's parameter or result. */
sealed interface SyntaxType {
  /** Whether syntax of this type may stand where the other is wanted. */
  default boolean fits(SyntaxType wanted) {
    return switch (this) {
      case Core own -> own == wanted || (own.parent != null && own.parent.fits(wanted));
      case Tuple own -> wanted instanceof Tuple other && allFit(own.types, other.types);
      case Signature own ->
          wanted instanceof Signature other
              && own.result.fits(other.result)
              && allFit(other.parameters, own.parameters);
    };
  }

  private static boolean allFit(List<SyntaxType> given, List<SyntaxType> wanted) {
    return given.equals(wanted)
        || (given.size() == wanted.size()
            && IntStream.range(0, given.size()).allMatch(at -> given.get(at).fits(wanted.get(at))));
  }

  /** The types in it, itself included, counted each time that they occur. */
  default int size() {
    return switch (this) {
      case Core _ -> 1;
      case Tuple it -> 1 + it.types.stream().mapToInt(SyntaxType::size).sum();
      case Signature it ->
          1 + it.result.size() + it.parameters.stream().mapToInt(SyntaxType::size).sum();
    };
  }

  /** A record. Only the types of its fields decide what fits it. */
  record Tuple(List<String> names, List<SyntaxType> types) implements SyntaxType {}

  /** The type of a model. */
  record Signature(List<SyntaxType> parameters, SyntaxType result) implements SyntaxType {}

  /** The types that stand for a stretch of tokens. */
  enum Core implements SyntaxType {
    ISA_DEFS("IsaDefs", "definitions", null),
    DEFS("Defs", "definitions", ISA_DEFS),
    STATS("Stats", "statements", null),
    STAT("Stat", "a statement", STATS),
    ENCS("Encs", "fields of an encoding", null),
    BIN_OP("BinOp", "a binary operator", null),
    UN_OP("UnOp", "a unary operator", null),
    EX("Ex", "an expression", null),
    LIT("Lit", "a literal", EX),
    STR("Str", "a string", LIT),
    VAL("Val", "a number or a truth value", LIT),
    BOOL("Bool", "`true` or `false`", VAL),
    INT("Int", "a decimal number", VAL),
    BIN("Bin", "a binary or hexadecimal number", VAL),
    CALL_EX("CallEx", "a name or a call", EX),
    SYM_EX("SymEx", "a name", CALL_EX),
    ID("Id", "an identifier", SYM_EX);

    final String spelling;
    final String meaning;
    private final @Nullable Core parent;

    Core(String spelling, String meaning, @Nullable Core parent) {
      this.spelling = spelling;
      this.meaning = meaning;
      this.parent = parent;
    }

    /** Whether tokens have this type's shape. The parser has the last word on the larger types. */
    boolean admits(List<Token> tokens) {
      if (tokens.isEmpty()) {
        return this == ISA_DEFS || this == DEFS || this == STATS;
      }
      Token first = tokens.getFirst();
      boolean single = tokens.size() == 1;
      boolean number = single && first.kind() == Token.Kind.NUMBER;
      boolean marked = first.text().startsWith("0x") || first.text().startsWith("0b");
      return switch (this) {
        case ISA_DEFS, DEFS -> first.kind() == Token.Kind.WORD || first.is("[");
        case STATS, STAT -> first.kind() == Token.Kind.WORD || first.is("{");
        case ENCS, CALL_EX, SYM_EX -> first.kind() == Token.Kind.WORD;
        case BIN_OP -> single && Operator.precedence(first) > 0;
        case UN_OP -> single && Operator.isUnary(first);
        case EX -> first.kind() != Token.Kind.SYMBOL || first.is("(") || Operator.isUnary(first);
        case LIT -> STR.admits(tokens) || VAL.admits(tokens);
        case STR -> single && first.kind() == Token.Kind.STRING;
        case VAL -> number || BOOL.admits(tokens);
        case BOOL -> single && (first.is("true") || first.is("false"));
        case INT -> number && !marked;
        case BIN -> number && marked;
        case ID -> single && first.kind() == Token.Kind.WORD;
      };
    }
  }
}
