package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Literals;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Real;
import dev.opwright.c.tree.Term;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Types the literals. */
final class Constants {
  private static final Pattern DECIMAL =
      Pattern.compile("([0-9]*+)\\.?+([0-9]*+)(?:[eE]([-+]?[0-9]++))?(.*)");
  private static final Pattern HEX =
      Pattern.compile("0[xX](\\p{XDigit}*+)\\.?+(\\p{XDigit}*+)[pP]([-+]?[0-9]++)(.*)");

  private Constants() {}

  static Term literal(Token at, Context context) {
    if (at.is(Kind.CHARACTER)) {
      String prefix = Literals.prefix(at);
      CType type =
          prefix.isEmpty()
              ? context.types.integer
              : prefix.equals("u8")
                  ? context.types.ofRank(1, false)
                  : context.types.ofPrefix(prefix);
      return Folding.whole(type, at, context.literals.character(at));
    }
    if (Literals.isFloating(at.text())) {
      return fraction(at, context);
    }
    Literals.Whole whole = context.literals.whole(at);
    if (whole == null) {
      return new Term.Mistake(at);
    }
    for (int rank = 3 + whole.longs(); rank <= 5; rank++) {
      int needed = 64 - Long.numberOfLeadingZeros(whole.value());
      int bits = context.types.ofRank(rank, true).bits();
      if (needed < bits || needed == bits && (whole.unsigned() || !whole.decimal())) {
        return new Term.Whole(
            context.types.ofRank(rank, needed < bits && !whole.unsigned()), at, whole.value());
      }
    }
    context.reporter.warn(
        Warning.OVERFLOW,
        at,
        at.quoted() + " is so large that it is unsigned",
        "add the suffix `u`");
    return new Term.Whole(context.types.ofRank(5, false), at, whole.value());
  }

  private static Term fraction(Token at, Context context) {
    String text = at.text().replace("'", "");
    boolean hex = text.startsWith("0x") || text.startsWith("0X");
    Matcher parts = (hex ? HEX : DECIMAL).matcher(text);
    String suffix = parts.matches() ? parts.group(4).toLowerCase(Locale.ROOT) : "?";
    if (suffix.matches("[fl]?[ij][fl]?")) {
      return context.error(CCode.UNSUPPORTED, at, "complex numbers are not supported");
    }
    if (!List.of("", "f", "l").contains(suffix)
        || parts.group(1).isEmpty() && parts.group(2).isEmpty()) {
      return context.error(CCode.BAD_LITERAL, at, at.quoted() + " is not a number");
    }
    CType type =
        suffix.isEmpty()
            ? context.types.real
            : suffix.equals("f") ? context.types.single : context.types.longReal;
    long power =
        parts.group(3) == null
            ? 0
            : (long) Math.clamp(Double.parseDouble(parts.group(3)), -1e12, 1e12);
    Real value =
        Real.parse(
            parts.group(1) + parts.group(2),
            hex,
            power - (hex ? 4L : 1L) * parts.group(2).length(),
            type.bits());
    if (value.isInfinite()) {
      context.reporter.warn(
          Warning.OVERFLOW, at, at.quoted() + " is too large for " + type.quoted());
    }
    return new Term.Fraction(type, at, value);
  }

  static Term string(List<Token> parts, Context context) {
    String prefix = "";
    for (Token part : parts) {
      String own = Literals.prefix(part);
      if (!own.isEmpty() && !prefix.isEmpty() && !own.equals(prefix)) {
        return context.error(
            CCode.BAD_LITERAL,
            part,
            "strings with the prefixes " + prefix + " and " + own + " cannot be joined");
      }
      prefix = own.isEmpty() ? prefix : own;
    }
    var units = new int[0];
    int count = 0;
    for (Token part : parts) {
      int[] more = context.literals.units(part, context.literals.unitBits(prefix));
      if (count + more.length > units.length) {
        units = Arrays.copyOf(units, 2 * count + more.length);
      }
      System.arraycopy(more, 0, units, count, more.length);
      count += more.length;
    }
    CType type = CType.array(context.types.ofPrefix(prefix), count + 1L, null);
    if (type.size() > context.types.maxSize()) {
      return context.error(
          CCode.TOO_LARGE, parts.getFirst(), "this string is too large for the target");
    }
    return new Term.Text(type, parts.getFirst(), Arrays.copyOf(units, count));
  }
}
