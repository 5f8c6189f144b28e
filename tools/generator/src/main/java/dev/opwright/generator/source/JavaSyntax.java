package dev.opwright.generator.source;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.generator.text.GeneratorCode;
import dev.opwright.generator.text.Template;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Java 11. Functions are private methods of the decoder. */
public record JavaSyntax() implements Language {
  /** Of a class file's 65,535 constants, what is left beside the fixed part of a decoder. */
  private static final int MAX_CONSTANTS = 62_000;

  private static final Pattern CONSTANT =
      Pattern.compile(Routine.SKIPPED + "|\\b(?:0x\\p{XDigit}{4,}|\\w+L|[0-9]{5,})\\b");

  private static final Set<String> RESERVED =
      Set.of(
          """
          _ abstract assert boolean break byte case catch char class const continue default do \
          double else enum extends false final finally float for goto if implements import \
          instanceof int interface long native new null package private protected public return \
          short static strictfp super switch synchronized this throw throws transient true try \
          void volatile while\
          """
              .split(" "));

  @Override
  public String library(String name) {
    return Template.bundled("runtime/java/" + name + ".txt").text();
  }

  @Override
  public String type(Type type) {
    return switch (type) {
      case LONGS -> "long[] ";
      case TEXT -> "String ";
      case PRINTER -> "StringBuilder ";
      case VOID, BOOLEAN, INT, LONG -> type.name().toLowerCase(Locale.ROOT) + " ";
    };
  }

  @Override
  public String head(String name, Signature signature) {
    String modifiers = signature.state() == Signature.State.STATIC ? "private static " : "private ";
    return modifiers
        + type(signature.result())
        + Language.call(name, parameters(signature).toArray());
  }

  @Override
  public Block unused(Signature signature, String body) {
    return new Block();
  }

  @Override
  public String field(String name) {
    return "this." + name;
  }

  @Override
  public String method(String name, Object... arguments) {
    return Language.call(name, arguments);
  }

  @Override
  public String constant(String group, String name) {
    return group + "." + name;
  }

  @Override
  public String number(long value) {
    return (value >= 0 && value < 10 ? value : "0x" + Long.toHexString(value)) + "L";
  }

  /** In ASCII. */
  @Override
  public String string(String text) {
    var out = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      if (c == '"' || c == '\\') {
        out.append('\\').append(c);
      } else if (c < ' ' || c == 0x7f) {
        out.append("\\%03o".formatted((int) c));
      } else {
        out.append(c > 0x7f ? "\\u%04x".formatted((int) c) : c);
      }
    }
    return out.append('"').toString();
  }

  @Override
  public String nullText() {
    return "null";
  }

  @Override
  public String shiftRight(String value, int count) {
    return "(" + value + " >>> " + count + ")";
  }

  /**
   * The methods that {@code caller} needs.
   *
   * @throws Refusal if no class file could hold them
   */
  public static String methods(Unit unit, String caller) {
    List<Routine> routines = unit.reachedFrom(caller);
    String text = Routine.definitions(routines);
    long literals =
        CONSTANT
            .matcher(text)
            .results()
            .map(it -> it.group())
            .filter(it -> !it.startsWith("//"))
            .distinct()
            .count();
    checkConstants(2 * literals + 3L * routines.size());
    return text;
  }

  /** Refuses a class that needs about this many entries in its constant pool, if it is too many. */
  public static void checkConstants(long entries) {
    if (entries > MAX_CONSTANTS) {
      throw GeneratorCode.TOO_LARGE.refusal(
          "the description has more texts and names than a Java class can hold",
          "describe common parts as subrules or operands, or generate C");
    }
  }

  /** Refuses a name that is not identifiers with dots between them. */
  public static void checkName(String name, String what) {
    for (String part : name.split("\\.", -1)) {
      if (!part.matches("\\p{javaJavaIdentifierStart}[\\p{L}\\p{N}_$]*")
          || RESERVED.contains(part)) {
        throw GeneratorCode.BAD_NAME.refusal(
            "`" + name + "` cannot name a Java " + what,
            "use letters, digits and `_`; no part may be a keyword or start with a digit");
      }
    }
  }
}
