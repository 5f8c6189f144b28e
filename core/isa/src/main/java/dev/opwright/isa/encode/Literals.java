package dev.opwright.isa.encode;

import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The simplest expressions: a sign and a number. Text that we print ourselves needs no more. */
public final class Literals implements ExpressionScanner {
  public static final Literals SCANNER = new Literals();

  private static final Pattern LITERAL =
      Pattern.compile(
          "([-+]?) *(?:(?:0x|\\$)([0-9a-f]+)|(?:0b|%)([01]+)|0o([0-7]+)"
              + "|([0-9]+(?:\\.[0-9]+(?:e-?[0-9]+)?)?))(?!\\w)",
          Pattern.CASE_INSENSITIVE);

  private Literals() {}

  @Override
  public int endOfExpression(String text, int start, int limit) {
    Matcher found = LITERAL.matcher(text).region(start, limit);
    return found.lookingAt() ? found.end() : -1;
  }

  /** The value of each argument of a match that this scanner led to. */
  public static long[] values(String text, Match match) {
    long[] values = new long[match.arguments().size()];
    for (int at = 0; at < values.length; at++) {
      values[at] = value(text, match.arguments().get(at));
    }
    return values;
  }

  static long value(String text, Match.Argument argument) {
    Matcher found = LITERAL.matcher(text).region(argument.start(), argument.end());
    if (!found.matches()) {
      return 0;
    }
    if (found.group(5) != null && (argument.isFloat() || found.group(5).contains("."))) {
      return Double.doubleToLongBits(Double.parseDouble(found.group(1) + found.group(5)));
    }
    int group = 2;
    while (found.group(group) == null) {
      group++;
    }
    int[] radixes = {16, 2, 8, 10};
    long magnitude = new BigInteger(found.group(group), radixes[group - 2]).longValue();
    return found.group(1).equals("-") ? -magnitude : magnitude;
  }
}
