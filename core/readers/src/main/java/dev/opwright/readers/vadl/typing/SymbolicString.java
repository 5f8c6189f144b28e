package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.IsaCode;
import java.util.List;

/** A string that may depend on an instruction's fields. */
public sealed interface SymbolicString {
  /** Its parts and characters, a shared one counted at each use. */
  long size();

  record Literal(String text) implements SymbolicString {
    @Override
    public long size() {
      return 1L + text.length();
    }
  }

  /** A number, in radix 2, 8, 10 or 16. */
  record Digits(Span span, Expr value, boolean signed, int radix) implements SymbolicString {
    @Override
    public long size() {
      return 1;
    }

    public String format(long bits) {
      String mark = radix == 16 ? "0x" : radix == 8 ? "0o" : radix == 2 ? "0b" : "";
      return format(signed ? Type.signExtend(bits, value.width()) : bits, signed, radix, mark);
    }

    public static String format(long number, boolean signed, int radix, String mark) {
      boolean negative = signed && number < 0;
      return (negative ? "-" : "")
          + mark
          + Long.toUnsignedString(negative ? -number : number, radix);
    }
  }

  record RegisterName(Span span, Expr index) implements SymbolicString {
    @Override
    public long size() {
      return 1;
    }
  }

  /** The first case whose condition holds. The last one always does. */
  record Choice(Span span, List<Case> cases, long size) implements SymbolicString {}

  record Case(Expr condition, SymbolicString phrase) {}

  record Sequence(List<SymbolicString> parts, long size) implements SymbolicString {}

  static SymbolicString sequence(List<SymbolicString> parts, Span span) {
    return new Sequence(parts, checked(parts.stream().mapToLong(SymbolicString::size).sum(), span));
  }

  static SymbolicString choice(List<Case> cases, Span span) {
    return new Choice(
        span, cases, checked(cases.stream().mapToLong(it -> it.phrase.size()).sum(), span));
  }

  private static long checked(long size, Span span) {
    if (size > 100_000) {
      throw IsaCode.TOO_COMPLEX.refusal(
          span, "this string has over 100000 characters in all its cases", "shorten it");
    }
    return size + 1;
  }
}
