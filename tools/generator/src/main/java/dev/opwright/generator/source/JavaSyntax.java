package dev.opwright.generator.source;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.generator.text.GeneratorCode;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Renders functions as the private methods of a Java class. */
public final class JavaSyntax {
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

  private JavaSyntax() {}

  /**
   * The methods that {@code caller} needs.
   *
   * @throws Refusal if no class file could hold them
   */
  public static String methods(Unit unit, String caller) {
    var out = new StringJoiner("\n\n");
    List<Routine> routines = unit.reachedFrom(caller);
    for (Routine routine : routines) {
      Signature signature = routine.signature();
      out.add(
          "%sprivate %s%s %s(%s) {\n%s\n}"
              .formatted(
                  routine.comment(),
                  signature.state() == Signature.State.STATIC ? "static " : "",
                  signature.result(),
                  routine.name(),
                  signature.parameters(),
                  routine.body()));
    }
    String text = out.toString();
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
      throw new Refusal(
          Diagnostic.ofBuild(
                  GeneratorCode.TOO_LARGE,
                  "the description has more texts and names than a Java class can hold")
              .withHelp("describe common parts as subrules or operands, or generate C"));
    }
  }

  /** Refuses a name that is not identifiers with dots between them. */
  public static void checkName(String name, String what) {
    for (String part : name.split("\\.", -1)) {
      if (!part.matches("\\p{javaJavaIdentifierStart}[\\p{L}\\p{N}_$]*")
          || RESERVED.contains(part)) {
        throw new Refusal(
            Diagnostic.ofBuild(GeneratorCode.BAD_NAME, "`" + name + "` cannot name a Java " + what)
                .withHelp(
                    "use letters, digits and `_`; no part may be a keyword or start with a digit"));
      }
    }
  }
}
