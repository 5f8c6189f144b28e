package dev.opwright.il.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.diagnostics.Code;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.diagnostics.scan.Token;
import dev.opwright.diagnostics.scan.Token.Kind;
import dev.opwright.diagnostics.scan.Tokens;
import dev.opwright.il.AbiType;
import dev.opwright.il.Aggregate;
import dev.opwright.il.IlCode;
import dev.opwright.il.SourceMap;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the smallest parts of the grammar (numbers, strings, symbols, types) and notes places. */
final class TermParser {
  /** Past this many known names, looking for a similar one costs more than it helps. */
  private static final int MAX_CANDIDATES = 1000;

  private final Tokens tokens;
  private final Map<String, Aggregate> aggregates = new HashMap<>();
  private final Map<Object, Span> parts = new IdentityHashMap<>();
  private final Map<String, Span> firstUses = new HashMap<>();

  TermParser(Tokens tokens) {
    this.tokens = tokens;
  }

  static Refusal refuse(Code code, Token token, String message) {
    return new Refusal(Diagnostic.at(code, token.span(), message));
  }

  static Refusal unknown(String what, Token name, Map<String, ?> known) {
    return IlCode.UNKNOWN_NAME.refusal(
        name.span(),
        "unknown " + what + " " + name.describe(),
        known.size() > MAX_CANDIDATES ? null : Suggestions.didYouMean(name.text(), known.keySet()));
  }

  static boolean hasSigil(Token token, char sigil) {
    return token.kind() == Kind.WORD && token.text().charAt(0) == sigil;
  }

  /** Notes that a part runs from {@code first} to the last token taken. */
  <T> T placed(T part, Token first) {
    return placed(part, tokens.since(first));
  }

  <T> T placed(T part, Span span) {
    parts.put(part, span);
    return part;
  }

  SourceMap places() {
    return new SourceMap(parts, firstUses);
  }

  Token name(char sigil, String what) {
    if (!hasSigil(tokens.peek(), sigil) || tokens.peek().text().length() == 1) {
      throw tokens.expected(what + " such as `" + sigil + "name`");
    }
    return tokens.next();
  }

  String symbol() {
    return tokens.accept("$") ? string() : name('$', "a symbol").text().substring(1);
  }

  String symbolUse() {
    Token first = tokens.peek();
    String symbol = symbol();
    firstUses.putIfAbsent(symbol, tokens.since(first));
    return symbol;
  }

  void declare(Token name, Aggregate type) {
    aggregates.put(name.text(), type);
  }

  Aggregate aggregate() {
    Token name = name(':', "a type");
    Aggregate type = aggregates.get(name.text());
    if (type == null) {
      throw unknown("type", name, aggregates);
    }
    return type;
  }

  AbiType abiType() {
    if (hasSigil(tokens.peek(), ':')) {
      return aggregate();
    }
    AbiType type = builtIn(tokens.peek());
    if (type == null) {
      throw tokens.expected("a type such as `w`");
    }
    tokens.next();
    return type;
  }

  static @Nullable AbiType builtIn(Token token) {
    return switch (token.kind() == Kind.WORD ? token.text() : "") {
      case "w" -> Type.W;
      case "l" -> Type.L;
      case "s" -> Type.S;
      case "d" -> Type.D;
      case "sb" -> AbiType.SubWord.SB;
      case "ub" -> AbiType.SubWord.UB;
      case "sh" -> AbiType.SubWord.SH;
      case "uh" -> AbiType.SubWord.UH;
      case "env" -> AbiType.Env.ENV;
      default -> null;
    };
  }

  /** The bits of an integer or of a float. */
  long number() {
    Token token = tokens.expect(Kind.NUMBER, "a number");
    String text = token.text();
    try {
      return switch (text.charAt(0)) {
        case 's' -> Value.ofSingle(Float.parseFloat(javaFloat(text))).bits();
        case 'd' -> Value.ofDouble(Double.parseDouble(javaFloat(text))).bits();
        case '-' -> -Long.parseUnsignedLong(text.substring(1));
        default -> Long.parseUnsignedLong(text);
      };
    } catch (NumberFormatException _) {
      throw IlCode.BAD_NUMBER.refusal(
          token.span(),
          token.describe() + " is not a number",
          "write a decimal integer of at most 64 bits, or a float such as `d_1.5`");
    }
  }

  private static String javaFloat(String text) {
    String bare = text.substring(2).toLowerCase(Locale.ROOT);
    return bare.replace("infinity", "inf").replace("inf", "Infinity").replace("nan", "NaN");
  }

  /** A size or a count. */
  int count() {
    Token token = tokens.peek();
    long count = number();
    if (count < 0 || count > Integer.MAX_VALUE || token.text().contains("_")) {
      throw refuse(IlCode.BAD_NUMBER, token, "expected a count from 0 to " + Integer.MAX_VALUE);
    }
    return (int) count;
  }

  int alignment() {
    int alignment = count();
    if (Integer.bitCount(alignment) != 1) {
      throw refuse(IlCode.BAD_NUMBER, tokens.previous(), "an alignment must be a power of two");
    }
    return alignment;
  }

  String string() {
    return new String(bytes(), UTF_8);
  }

  /** A string's bytes. QBE hands strings to the assembler, so the escapes are those of GNU as. */
  byte[] bytes() {
    byte[] text = Source.bytes(tokens.expect(Kind.STRING, "a string").text());
    var bytes = new ByteArrayOutputStream();
    int at = 0;
    while (at < text.length) {
      int c = text[at++];
      if (c == '\\' && at < text.length) {
        boolean hex = text[at] == 'x' || text[at] == 'X';
        int radix = hex ? 16 : 8;
        int start = hex ? at + 1 : at;
        int limit = hex ? text.length : Math.min(text.length, at + 3);
        c = 0;
        for (at = start; at < limit && Character.digit(text[at], radix) >= 0; at++) {
          c = c * radix + Character.digit(text[at], radix);
        }
        if (!hex && at == start) {
          int known = "bfnrtv".indexOf(text[at]);
          c = known < 0 ? text[at] : "\b\f\n\r\t\013".charAt(known);
          at++;
        }
      }
      bytes.write(c);
    }
    return bytes.toByteArray();
  }
}
