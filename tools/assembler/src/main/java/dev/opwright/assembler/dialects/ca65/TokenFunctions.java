package dev.opwright.assembler.dialects.ca65;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The functions on tokens and strings. Each call is replaced by its result before the line is read.
 */
final class TokenFunctions {
  private static final List<String> NAMES =
      List.of(
          ".concat",
          ".ident",
          ".left",
          ".match",
          ".mid",
          ".right",
          ".sprintf",
          ".string",
          ".tcount",
          ".xmatch");

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?i)\"[^\"]*\"|'.'|[azf]:(?!:)|[.@]?[a-z_]\\w*|(?:\\$|%(?=[01])|(?=\\d))\\w+|:[-+]+|<<|>>|<=|>=|<>|&&|\\|\\||::|:=|\\S");
  private static final Pattern CONVERSION =
      Pattern.compile("%([-+ #0]*)(\\d{0,3})(?:\\.(\\d{0,3}))?(.?)");

  private final Text line;
  private final Context context;

  /** The tokens after the call's name. Those of calls further right are their results. */
  private final Deque<Text> rest = new ArrayDeque<>();

  private TokenFunctions(Text line, Context context) {
    this.line = line;
    this.context = context;
  }

  /** A quick test, which spares most lines the cutting into tokens. */
  static boolean mayBeIn(Text line) {
    for (int at = line.chars().indexOf('.', line.start(), line.end());
        at >= 0;
        at = line.chars().indexOf('.', at + 1, line.end())) {
      for (String name : NAMES) {
        if (line.hasAt(at, name)) {
          return true;
        }
      }
    }
    return false;
  }

  static Text apply(Text line, Context context) {
    Text text = line;
    // The call that starts furthest right has no other within it.
    for (Text before = null; text != before && mayBeIn(text); ) {
      before = text;
      text = new TokenFunctions(text, context).replaceLast();
    }
    return text;
  }

  private Text replaceLast() {
    Text call = null;
    for (Matcher match = TOKEN.matcher(line.chars()).region(line.start(), line.end());
        match.find() && !context.syntax.startsComment(line, match.start()); ) {
      Text token = line.part(match.start(), match.end());
      rest.add(token);
      if (token.first() == '.' && NAMES.stream().anyMatch(token::is)) {
        call = token;
        rest.clear();
      }
    }
    if (call == null) {
      return line;
    }
    expect("(");
    String result = result(call);
    var rewriting = new Rewriting(line);
    rewriting.replace(call.start(), expect(")").end(), result);
    return rewriting.result();
  }

  private String result(Text call) {
    return switch (call.toString().toLowerCase(Locale.ROOT)) {
      case ".tcount" -> Integer.toString(list(")").size());
      case ".match", ".xmatch" -> {
        List<String> first = kinds(list(","), call.is(".xmatch"));
        expect(",");
        yield first.equals(kinds(list(")"), call.is(".xmatch"))) ? "1" : "0";
      }
      case ".left", ".right", ".mid" -> {
        long from = call.is(".mid") ? number(call) : 0;
        long count = number(call);
        List<Text> tokens = list(")");
        int first = Math.clamp(call.is(".right") ? tokens.size() - count : from, 0, tokens.size());
        yield tokens.subList(first, Math.clamp(first + count, first, tokens.size())).stream()
            .map(Text::toString)
            .collect(Collectors.joining(" "));
      }
      case ".ident" -> {
        Text written = argument();
        String name = string(written);
        if (!name.matches("[@A-Za-z_][\\w@$]*")) {
          throw written.mistake(AsmCode.SYNTAX, "`" + name + "` cannot be a name");
        }
        yield name;
      }
      case ".string" -> {
        Text written = argument();
        yield quoted(
            written.toString().matches("(::)?[@A-Za-z_][\\w:]*")
                ? written.toString()
                : Long.toString(context.decide(written, call)));
      }
      case ".concat" -> {
        var joined = new StringBuilder(string(argument()));
        while (take(",")) {
          joined.append(string(argument()));
        }
        yield quoted(joined.toString());
      }
      default -> quoted(formatted(argument(), call));
    };
  }

  private static String quoted(String text) {
    return "\"" + text + "\"";
  }

  private boolean take(String sign) {
    return !rest.isEmpty() && rest.element().is(sign) && rest.poll() != null;
  }

  private Text expect(String sign) {
    Text next = rest.isEmpty() ? line.part(line.end(), line.end()) : rest.element();
    if (!take(sign)) {
      throw next.mistake(AsmCode.SYNTAX, "expected `" + sign + "`");
    }
    return next;
  }

  /** Tokens in braces, or else up to a sign. */
  private List<Text> list(String end) {
    boolean braced = take("{");
    var tokens = new ArrayList<Text>();
    while (!rest.isEmpty() && !rest.element().is(braced ? "}" : end)) {
      tokens.add(rest.pop());
    }
    if (braced) {
      expect("}");
    }
    return tokens;
  }

  /** All up to the next comma or closing parenthesis of the call. */
  private Text argument() {
    int from = rest.isEmpty() ? line.end() : rest.element().start();
    int to = from;
    for (int depth = 0;
        !rest.isEmpty() && (depth > 0 || !rest.element().is(",") && !rest.element().is(")"));
        to = rest.pop().end()) {
      depth += rest.element().is("(") ? 1 : rest.element().is(")") ? -1 : 0;
    }
    return line.part(from, to);
  }

  private long number(Text call) {
    long value = context.decide(argument(), call);
    expect(",");
    return value;
  }

  private String string(Text written) {
    if (written.first() != '"' || !context.strings.isString(written)) {
      throw written.mistake(AsmCode.SYNTAX, "expected a string");
    }
    return context.strings.plain(written);
  }

  /** What tokens are compared by: their types, or also their values. */
  private List<String> kinds(List<Text> tokens, boolean exactly) {
    return tokens.stream()
        .map(
            token -> {
              String text = token.toString();
              char first = token.first();
              if (text.length() > 1 && (first == '$' || first == '%') || Syntax.isDigit(first)) {
                return "number " + (exactly ? context.decide(token, token) : "");
              } else if (text.length() > 1 && "\"'@".indexOf(first) >= 0) {
                return first + " " + (exactly ? text : "");
              }
              // A register is a type of its own.
              boolean isName =
                  text.matches("[A-Za-z_]\\w*")
                      && !(text.length() == 1
                          && context.processor.stateNames().find(text) != null
                          && context.processor.matcher().spells(text)
                          && "zZ".indexOf(first) < 0);
              return isName
                  ? "name " + (exactly ? context.substitution.key(text) : "")
                  : text.toLowerCase(Locale.ROOT);
            })
        .toList();
  }

  /** As C's {@code sprintf}. */
  private String formatted(Text format, Text call) {
    return CONVERSION
        .matcher(string(format))
        .replaceAll(
            match -> {
              String kind = match.group(4);
              if (kind.equals("%")) {
                return "%";
              } else if (!kind.matches("[diouxXsc]")) {
                throw format.mistake(
                    AsmCode.SYNTAX, "the conversions are %d, %i, %u, %o, %x, %X, %c and %s");
              }
              expect(",");
              String flags = match.group(1);
              int width = Integer.parseInt("0" + match.group(2));
              int precision = match.group(3) == null ? -1 : Integer.parseInt("0" + match.group(3));
              String text =
                  kind.equals("s")
                      ? string(argument())
                      : kind.equals("c")
                          ? character(argument(), call)
                          : digits(
                              context.decide(argument(), call),
                              kind.charAt(0),
                              flags,
                              width,
                              precision);
              text =
                  kind.equals("s") && precision >= 0
                      ? text.substring(0, Math.min(precision, text.length()))
                      : text;
              String padding = " ".repeat(Math.max(0, width - text.length()));
              // Unlike C, ca65 puts text on the left unless there is a minus.
              return Matcher.quoteReplacement(
                  flags.contains("-") != kind.matches("[sc]") ? text + padding : padding + text);
            });
  }

  private String character(Text written, Text call) {
    long code = context.decide(written, call);
    if (code < ' ' || code > '~' || code == '"') {
      throw written.mistake(
          AsmCode.UNSUPPORTED,
          "`%c` takes a printable character other than `\"`",
          "list the code itself, as in `.byte \"a\", 13`");
    }
    return Character.toString((int) code);
  }

  private static String digits(long value, char kind, String flags, int width, int precision) {
    boolean signed = kind == 'd' || kind == 'i';
    String digits =
        Long.toUnsignedString(
            signed ? Math.abs(value) : value, kind == 'o' ? 8 : signed || kind == 'u' ? 10 : 16);
    String prefix =
        signed
            ? (value < 0 ? "-" : flags.contains("+") ? "+" : flags.contains(" ") ? " " : "")
            : !flags.contains("#") || value == 0 || kind == 'u' ? "" : kind == 'o' ? "0" : "0x";
    int least =
        precision >= 0
            ? precision
            : flags.contains("0") && !flags.contains("-") ? width - prefix.length() : 0;
    String text = prefix + "0".repeat(Math.max(0, least - digits.length())) + digits;
    return kind == 'X' ? text.toUpperCase(Locale.ROOT) : text;
  }
}
