package dev.opwright.isa.encode;

import java.math.BigInteger;
import java.util.Locale;
import java.util.function.IntToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The simplest expressions: a sign and a number. Text that we print ourselves needs no more. */
public final class Literals implements ExpressionScanner {
  public static final Literals SCANNER = new Literals();

  /** Characters from here on stand for numbers that are passed beside the text. */
  private static final char FIRST_PLACEHOLDER = '\ue000';

  private static final Pattern LITERAL =
      Pattern.compile(
          "([-+]?) *(?:([\\ue000-\\uefff])|(?:(?:0x|\\$)([0-9a-f]+)|(?:0b|%)([01]+)|0o([0-7]+)"
              + "|([0-9]+(?:\\.[0-9]+(?:e-?[0-9]+)?)?))(?!\\w))",
          Pattern.CASE_INSENSITIVE);

  private Literals() {}

  /** The character that stands for the number of this index. */
  public static char placeholder(int index) {
    return (char) (FIRST_PLACEHOLDER + index);
  }

  @Override
  public int endOfExpression(String text, int start, int limit) {
    Matcher found = LITERAL.matcher(text).region(start, limit);
    return found.lookingAt() ? found.end() : -1;
  }

  /** The value of each argument of a match that this scanner led to. */
  public static long[] values(String text, Match match, IntToLongFunction placeholders) {
    long[] values = new long[match.arguments().size()];
    for (int at = 0; at < values.length; at++) {
      values[at] = value(text, match.arguments().get(at), placeholders);
    }
    return values;
  }

  private static long value(String text, Match.Argument argument, IntToLongFunction placeholders) {
    int start = argument.start();
    // An alias is expanded for every line that uses it, so its usual case avoids the pattern.
    if (argument.end() == start + 1 && text.charAt(start) >= FIRST_PLACEHOLDER) {
      return placeholders.applyAsLong(text.charAt(start) - FIRST_PLACEHOLDER);
    }
    Matcher found = LITERAL.matcher(text).region(start, argument.end());
    if (!found.matches()) {
      return 0;
    }
    long magnitude;
    if (found.group(2) != null) {
      magnitude = placeholders.applyAsLong(found.group(2).charAt(0) - FIRST_PLACEHOLDER);
    } else if (found.group(6) != null && (argument.isFloat() || found.group(6).contains("."))) {
      String number = found.group(1) + found.group(6).toLowerCase(Locale.ROOT);
      return Double.doubleToLongBits(Double.parseDouble(number));
    } else {
      int group = 3;
      while (found.group(group) == null) {
        group++;
      }
      int[] radixes = {16, 2, 8, 10};
      magnitude = new BigInteger(found.group(group), radixes[group - 3]).longValue();
    }
    return found.group(1).equals("-") ? -magnitude : magnitude;
  }
}
