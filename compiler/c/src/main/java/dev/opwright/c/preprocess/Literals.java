package dev.opwright.c.preprocess;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.DataModel;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads integer constants, character constants and strings. */
public final class Literals {
  /**
   * An integer constant.
   *
   * @param longs how many times its suffix says {@code l}
   */
  public record Whole(long value, boolean decimal, boolean unsigned, int longs) {}

  private final DataModel model;
  private final Reporter reporter;

  public Literals(DataModel model, Reporter reporter) {
    this.model = model;
    this.reporter = reporter;
  }

  public static boolean isFloating(String number) {
    boolean hex = number.startsWith("0x") || number.startsWith("0X");
    for (int i = 0; i < number.length(); i++) {
      char c = Character.toLowerCase(number.charAt(i));
      if (c == '.' || c == (hex ? 'p' : 'e')) {
        return true;
      }
    }
    return false;
  }

  /** Null after an error. */
  public @Nullable Whole whole(Token token) {
    String text = token.text().replace("'", "");
    char mark =
        text.length() > 2 && text.charAt(0) == '0' ? Character.toLowerCase(text.charAt(1)) : ' ';
    int radix = mark == 'x' ? 16 : mark == 'b' ? 2 : text.charAt(0) == '0' ? 8 : 10;
    int first = radix == 16 || radix == 2 ? 2 : 0;
    int end = first;
    while (end < text.length()
        && text.charAt(end) < 0x80
        && Character.digit(text.charAt(end), radix) >= 0) {
      end++;
    }
    String suffix = text.substring(end).replace('U', 'u');
    boolean unsigned = suffix.startsWith("u") || suffix.endsWith("u");
    String size =
        !unsigned
            ? suffix
            : suffix.startsWith("u")
                ? suffix.substring(1)
                : suffix.substring(0, suffix.length() - 1);
    if (end == first || !(size.isEmpty() || List.of("l", "L", "ll", "LL").contains(size))) {
      boolean octal = radix == 8 && Character.isDigit(suffix.charAt(0));
      reporter.error(
          CCode.BAD_LITERAL,
          token,
          token.quoted() + " is not an integer",
          octal ? "a number that starts with 0 is octal" : null);
      return null;
    }
    try {
      return new Whole(
          Long.parseUnsignedLong(text, first, end, radix), radix == 10, unsigned, size.length());
    } catch (NumberFormatException _) {
      reporter.error(CCode.BAD_LITERAL, token, token.quoted() + " does not fit in 64 bits");
      return null;
    }
  }

  /** What stands before the quote of a string or a character constant. */
  public static String prefix(Token token) {
    String text = token.text();
    return text.substring(0, text.indexOf(text.charAt(text.length() - 1)));
  }

  /** The width of the code units of a literal that has this prefix. */
  public int unitBits(String prefix) {
    return switch (prefix) {
      case "L" -> model.wideCharBits();
      case "u" -> 16;
      case "U" -> 32;
      default -> 8;
    };
  }

  /** The value of a character constant. */
  public long character(Token token) {
    String prefix = prefix(token);
    int[] units = units(token, unitBits(prefix));
    if (units.length == 0 || units.length > 1 && !prefix.isEmpty()) {
      reporter.error(CCode.BAD_LITERAL, token, "a character constant holds one character");
      return 0;
    }
    if (!prefix.isEmpty()) {
      int spare = 64 - unitBits(prefix);
      return prefix.equals("L")
          ? (long) units[0] << spare >> spare
          : Integer.toUnsignedLong(units[0]);
    }
    if (units.length == 1) {
      return model.signedChar() ? (byte) units[0] : units[0];
    }
    reporter.warn(
        Warning.MULTICHAR,
        token,
        token.quoted() + " has several bytes",
        "a string takes double quotes");
    long value = 0;
    for (int unit : units) {
      value = value << 8 | unit;
    }
    return value << (64 - model.intBits()) >> (64 - model.intBits());
  }

  /** The text of strings that stand side by side, for names and messages. */
  public String text(List<Token> strings) {
    var bytes = new ByteArrayOutputStream();
    for (Token string : strings) {
      for (int unit : units(string, 8)) {
        bytes.write(unit);
      }
    }
    return bytes.toString(StandardCharsets.UTF_8);
  }

  /** What stands between a literal's quotes, in UTF-8, UTF-16 or UTF-32. */
  public int[] units(Token token, int bits) {
    String text = token.text();
    int end = text.length() - 1;
    var units = new int[end * 3];
    int count = 0;
    for (int at = prefix(token).length() + 1; at < end; ) {
      int point = text.codePointAt(at);
      at += Character.charCount(point);
      boolean encode = point > 0x7f;
      if (point == '\\') {
        char letter = text.charAt(at);
        int length = escapeLength(text, at);
        point = escape(token, text.substring(at, at + length), bits);
        encode = letter == 'u' || letter == 'U' || letter > 0x7f;
        at += length;
      }
      if (!encode) {
        units[count++] = point;
      } else if (bits == 8) {
        for (byte unit : Source.bytes(Character.toString(point))) {
          units[count++] = unit & 0xff;
        }
      } else if (Source.isRawByte(point)) {
        reporter.error(
            CCode.BAD_LITERAL,
            token,
            "this wide literal is not valid UTF-8",
            "save the file as UTF-8");
      } else if (bits == 16 && point > 0xffff) {
        units[count++] = Character.highSurrogate(point);
        units[count++] = Character.lowSurrogate(point);
      } else {
        units[count++] = point;
      }
    }
    return Arrays.copyOf(units, count);
  }

  /** The length of what follows a backslash. */
  private static int escapeLength(String text, int at) {
    char letter = text.charAt(at);
    boolean octal = letter >= '0' && letter <= '7';
    int most =
        octal ? 3 : letter == 'x' ? text.length() : letter == 'u' ? 5 : letter == 'U' ? 9 : 1;
    int length = Character.charCount(text.codePointAt(at));
    while (length < most
        && text.charAt(at + length) < 0x80
        && Character.digit(text.charAt(at + length), octal ? 8 : 16) >= 0) {
      length++;
    }
    return length;
  }

  private int escape(Token token, String escape, int bits) {
    char letter = escape.charAt(0);
    int simple = "abefnrtvE\\'\"?".indexOf(letter);
    if (simple >= 0) {
      return "\007\b\033\f\n\r\t\013\033\\'\"?".charAt(simple);
    }
    boolean octal = letter >= '0' && letter <= '7';
    boolean universal = letter == 'u' || letter == 'U';
    if (!octal && !universal && letter != 'x') {
      reporter.warn(Warning.UNKNOWN_ESCAPE_SEQUENCE, token, "`\\" + escape + "` is no escape");
      return escape.codePointAt(0);
    }
    long value = 0;
    for (int i = octal ? 0 : 1; i < escape.length(); i++) {
      value = Math.min(1L << 32, value * (octal ? 8 : 16) + Character.digit(escape.charAt(i), 16));
    }
    if (universal ? escape.length() != (letter == 'u' ? 5 : 9) : !octal && escape.length() == 1) {
      reporter.error(CCode.BAD_LITERAL, token, "`\\" + escape + "` lacks hexadecimal digits");
    } else if (universal
        ? value > Character.MAX_CODE_POINT || value >> 11 == 0xd800 >> 11
        : value >> bits != 0) {
      reporter.error(
          CCode.BAD_LITERAL, token, "an escape in " + token.quoted() + " is out of range");
    } else {
      return (int) value;
    }
    return 0;
  }
}
