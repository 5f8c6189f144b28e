package dev.opwright.cli;

import dev.opwright.isa.Processor;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Numbers in options, as assembly programmers write them. */
final class Numbers {
  private Numbers() {}

  /** Makes every {@code int} and {@code long} option take these forms. */
  static void register(CommandLine parser) {
    ITypeConverter<Long> longs = Numbers::parse;
    ITypeConverter<Integer> ints = Numbers::parseInt;
    parser.registerConverter(long.class, longs).registerConverter(Long.class, longs);
    parser.registerConverter(int.class, ints).registerConverter(Integer.class, ints);
  }

  /** Reads 256, 0x100, $100, 100h, 0b101 or %101, of up to 64 bits, with an optional minus. */
  static long parse(String text) {
    boolean negative = text.startsWith("-");
    String digits = text.substring(negative ? 1 : 0).replace("_", "").toLowerCase(Locale.ROOT);
    try {
      long magnitude = magnitude(digits);
      if (negative && Long.compareUnsigned(magnitude, Long.MIN_VALUE) > 0) {
        throw new NumberFormatException();
      }
      return negative ? -magnitude : magnitude;
    } catch (NumberFormatException _) {
      throw new TypeConversionException(
          "`" + text + "` is not a number of up to 64 bits, such as 256, 0x100, $100 or 100h");
    }
  }

  static void requireAddress(String option, long value, Processor processor) {
    int bits = processor.description().code().addressBits();
    if (bits < Long.SIZE && value >>> bits != 0) {
      throw new Subcommand.Misuse(
          "%s %#x is no address: this processor's have %s bits".formatted(option, value, bits),
          null);
    }
  }

  private static long magnitude(String digits) {
    if (digits.endsWith("h")) {
      return Long.parseUnsignedLong(digits.substring(0, digits.length() - 1), 16);
    } else if (digits.startsWith("0x") || digits.startsWith("0b")) {
      return Long.parseUnsignedLong(digits.substring(2), digits.charAt(1) == 'x' ? 16 : 2);
    } else if (digits.startsWith("$") || digits.startsWith("%")) {
      return Long.parseUnsignedLong(digits.substring(1), digits.charAt(0) == '$' ? 16 : 2);
    }
    return Long.parseUnsignedLong(digits);
  }

  private static int parseInt(String text) {
    long value = parse(text);
    if (value != (int) value || (value < 0 && !text.startsWith("-"))) {
      throw new TypeConversionException("`" + text + "` is too large");
    }
    return (int) value;
  }
}
