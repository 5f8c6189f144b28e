package dev.opwright.generator.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Renders functions as the static functions of a C file, token by token. The decoder's fields are
 * reached through a first parameter, {@code d}.
 */
public final class CSyntax {
  private static final Pattern TOKEN =
      Pattern.compile(Routine.SKIPPED + "|>>>|\\bString |\\bStringBuilder |[\\w.]+(?:\\(\\)?)?");

  private static final Map<String, String> WORDS =
      Map.of(
          ">>>", ">>",
          "long", "uint64_t",
          "boolean", "bool",
          "null", "NULL",
          "String ", "const char *",
          "StringBuilder ", "struct printer *");

  private final String prefix;
  private final Map<String, Routine> routines = new LinkedHashMap<>();

  /** Takes the functions that {@code caller} needs; {@code prefix} starts every public name. */
  public CSyntax(Unit unit, String caller, String prefix) {
    this.prefix = prefix;
    unit.reachedFrom(caller).forEach(routine -> routines.put(routine.name(), routine));
  }

  public String prototypes() {
    return routines.values().stream().map(it -> head(it) + ";\n").collect(Collectors.joining());
  }

  public String definitions() {
    var out = new StringJoiner("\n\n");
    for (Routine routine : routines.values()) {
      String body = translate(routine.body());
      String code = body.replaceAll(Routine.SKIPPED, "");
      var parameters = new ArrayList<>(routine.signature().parameterNames());
      if (routine.signature().state() != Signature.State.STATIC) {
        parameters.addFirst("d");
      }
      String unused =
          parameters.stream()
              .filter(name -> !Pattern.compile("(?<!->)\\b" + name + "\\b").matcher(code).find())
              .map(name -> "  (void) " + name + ";\n")
              .collect(Collectors.joining());
      out.add(routine.comment() + head(routine) + " {\n" + unused + body + "\n}");
    }
    return out.toString();
  }

  private String head(Routine routine) {
    Signature signature = routine.signature();
    String self =
        switch (signature.state()) {
          case STATIC -> signature.parameters().isEmpty() ? "void" : "";
          case READS -> "const " + prefix + "_instruction *d";
          case WRITES -> prefix + "_instruction *d";
        };
    String between = self.isEmpty() || signature.parameters().isEmpty() ? "" : ", ";
    return "static %s%s(%s%s%s)"
        .formatted(
            translate(signature.result() + " "),
            snake(routine.name()),
            self,
            between,
            translate(signature.parameters()));
  }

  /** Turns code in the shared syntax into C. Code that is C already stays as it is. */
  public String translate(String code) {
    return TOKEN
        .matcher(code)
        .replaceAll(token -> java.util.regex.Matcher.quoteReplacement(token(token.group())));
  }

  private String token(String token) {
    if (token.startsWith("\"")) {
      return string(token);
    } else if (token.startsWith("this.")) {
      return "d->" + snake(token.substring("this.".length()));
    } else if (token.startsWith("Kind.") || token.startsWith("Key.")) {
      return (prefix + "_" + token.replace('.', '_')).toUpperCase(Locale.ROOT);
    } else if (Character.isDigit(token.charAt(0)) && token.endsWith("L")) {
      return token.substring(0, token.length() - 1) + "ULL";
    }
    int open = token.indexOf('(');
    Routine called = open < 0 ? null : routines.get(token.substring(0, open));
    if (called == null) {
      return WORDS.getOrDefault(token, token);
    } else if (called.signature().state() == Signature.State.STATIC) {
      return snake(called.name()) + token.substring(open);
    }
    return snake(called.name()) + (token.endsWith(")") ? "(d)" : "(d, ");
  }

  /** In UTF-8, and with no trigraph. */
  private static String string(String literal) {
    return Pattern.compile("(?:\\\\u\\p{XDigit}{4})+|\\\\.|\\?(?=\\?)")
        .matcher(literal)
        .replaceAll(
            found -> {
              String text = found.group();
              if (!text.startsWith("\\u")) {
                return java.util.regex.Matcher.quoteReplacement(text.equals("?") ? "\\077" : text);
              }
              var characters = new StringBuilder();
              for (int at = 0; at < text.length(); at += 6) {
                characters.append((char) HexFormat.fromHexDigits(text, at + 2, at + 6));
              }
              var octal = new StringBuilder();
              for (byte one : characters.toString().getBytes(UTF_8)) {
                octal.append("\\\\%03o".formatted(one & 0xff));
              }
              return octal.toString();
            });
  }

  /** A name in camel case, as C spells it. */
  public static String snake(String name) {
    return name.replaceAll("(?<=.)[A-Z]", "_$0").toLowerCase(Locale.ROOT);
  }
}
