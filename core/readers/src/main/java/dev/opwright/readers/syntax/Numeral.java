package dev.opwright.readers.syntax;

import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.scan.Token;
import java.math.BigInteger;

/**
 * A number in decimal, or after {@code 0x}, {@code 0o} or {@code 0b}.
 *
 * @param digitBits the bits that its digits spell; 0 if it is decimal
 */
public record Numeral(BigInteger value, int digitBits) {
  /** The bits of one digit, by the number's prefix; 0 if it has none. */
  public static int bitsEach(String spelling) {
    return switch (spelling.length() < 2 ? "" : spelling.substring(0, 2)) {
      case "0x" -> 4;
      case "0o" -> 3;
      case "0b" -> 1;
      default -> 0;
    };
  }

  /** {@code spelling} is the token's text without its separators. */
  public static Numeral of(Token token, String spelling, int maxDigits, String help) {
    int bitsEach = bitsEach(spelling);
    String digits = bitsEach == 0 ? spelling : spelling.substring(2);
    int radix = bitsEach == 0 ? 10 : 1 << bitsEach;
    boolean valid = !digits.isEmpty() && digits.length() <= maxDigits;
    for (int at = 0; valid && at < digits.length(); at++) {
      valid = Character.digit(digits.charAt(at), radix) >= 0;
    }
    if (!valid) {
      throw FileCode.SYNTAX.refusal(token.span(), token.describe() + " is not a number", help);
    }
    return new Numeral(new BigInteger(digits, radix), digits.length() * bitsEach);
  }
}
