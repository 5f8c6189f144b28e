package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.IsaCode;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;
import java.util.List;

/** A string that may depend on an instruction's fields. */
public sealed interface Phrase {
  /** Its parts and characters, a shared one counted at each use. */
  long size();

  record Literal(String text) implements Phrase {
    @Override
    public long size() {
      return 1L + text.length();
    }
  }

  /** A number, in radix 2, 8, 10 or 16. */
  record Digits(Span span, Expr value, boolean signed, int radix) implements Phrase {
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

  record RegisterName(Span span, Expr index) implements Phrase {
    @Override
    public long size() {
      return 1;
    }
  }

  /** The first case whose condition holds. The last one always does. */
  record Choice(Span span, List<Case> cases, long size) implements Phrase {}

  record Case(Expr condition, Phrase phrase) {}

  record Sequence(List<Phrase> parts, long size) implements Phrase {}

  static Phrase sequence(List<Phrase> parts, Span span) {
    return new Sequence(parts, checked(parts.stream().mapToLong(Phrase::size).sum(), span));
  }

  static Phrase choice(List<Case> cases, Span span) {
    return new Choice(
        span, cases, checked(cases.stream().mapToLong(it -> it.phrase.size()).sum(), span));
  }

  private static long checked(long size, Span span) {
    if (size > 100_000) {
      throw Findings.at(
          span,
          IsaCode.TOO_COMPLEX,
          "this string has over 100000 characters in all its cases",
          "shorten it");
    }
    return size + 1;
  }
}
