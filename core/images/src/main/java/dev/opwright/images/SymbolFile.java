package dev.opwright.images;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads names for addresses, as assemblers, linkers and {@code nm} write them. */
public final class SymbolFile {
  private static final Pattern COMMENT = Pattern.compile("(;|//|^\\s*#).*|\\x1A");

  /** {@code main = 0x100}, {@code main EQU 00100H} or {@code main: EQU 0x00000100}. */
  private static final Pattern EQUATE =
      Pattern.compile("(?i)([^\\s=]+?)(?::?\\s*:?=\\s*|(?::\\s*|\\s+)\\.?equ\\s+)(\\S+)");

  /** VICE and ld65: {@code al C:0801 .main}. */
  private static final Pattern VICE =
      Pattern.compile("al\\s+(?:\\w:)?(\\p{XDigit}+)\\s+\\.?(\\S+)");

  /** {@code nm}, with or without sizes; or only an address and a name. */
  private static final Pattern NM =
      Pattern.compile("(\\p{XDigit}+)\\s+(?:(?:(\\p{XDigit}{2,})\\s+)?([A-Za-z?])\\s+)?(\\S.*)");

  /** What {@code nm} prints for an undefined name. */
  private static final Pattern UNDEFINED = Pattern.compile("[Uwv]\\s+[^\\s=]+");

  private SymbolFile() {}

  /**
   * Its symbols, in order.
   *
   * @throws Refusal at the first line that is in none of the formats
   */
  public static List<Symbol> read(Source source) {
    var symbols = new ArrayList<Symbol>();
    for (int number = 1; number <= source.lineCount(); number++) {
      String line = COMMENT.matcher(source.line(number)).replaceFirst("").strip();
      if (line.isEmpty() || UNDEFINED.matcher(line).matches()) {
        continue;
      }
      Symbol symbol = symbol(line);
      if (symbol == null) {
        int start = source.startOfLine(number);
        throw new Refusal(
            Diagnostic.at(
                    ImageCode.BAD_SYMBOL,
                    source.span(start, start + source.line(number).length()),
                    "expected a name and its address")
                .withHelp("write it as `main = 0x100`"));
      }
      symbols.add(symbol);
    }
    return symbols;
  }

  private static @Nullable Symbol symbol(String line) {
    try {
      Matcher match = EQUATE.matcher(line);
      if (match.matches()) {
        return Symbol.label(match.group(1), number(match.group(2).toLowerCase(Locale.ROOT)));
      } else if (match.usePattern(VICE).matches()) {
        return Symbol.label(match.group(2), hex(match.group(1)));
      } else if (!match.usePattern(NM).matches()
          || (match.group(3) == null && !match.group(4).matches("[^\\s=]+"))) {
        return null;
      }
      String type = match.group(3) == null ? "?" : match.group(3);
      Symbol.Kind kind =
          switch (type.toLowerCase(Locale.ROOT)) {
            case "t" -> type.equals("T") ? Symbol.Kind.FUNCTION : Symbol.Kind.LABEL;
            case "b", "d", "g", "r", "s", "v" -> Symbol.Kind.OBJECT;
            case "a" -> Symbol.Kind.CONSTANT;
            default -> Symbol.Kind.LABEL;
          };
      long size = match.group(2) == null ? 0 : hex(match.group(2));
      return new Symbol(
          match.group(4), hex(match.group(1)), size, kind, Character.isUpperCase(type.charAt(0)));
    } catch (NumberFormatException _) {
      return null;
    }
  }

  private static long number(String text) {
    if (text.startsWith("0x")) {
      return hex(text.substring(2));
    } else if (text.matches("[$#&].*")) {
      return hex(text.substring(1));
    }
    return text.endsWith("h") ? hex(text.substring(0, text.length() - 1)) : Long.parseLong(text);
  }

  private static long hex(String digits) {
    return Long.parseUnsignedLong(digits, 16);
  }
}
