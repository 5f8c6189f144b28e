package dev.opwright.modula2.syntax;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Span;
import dev.opwright.modula2.codes.Modula2Code;
import java.util.regex.Pattern;

/** Refuses each pragma that could change what a program does. */
final class Pragmas {
  /** The pragmas that are passed over: hints of gm2, and switches of XDS that only allow more. */
  private static final Pattern HINT =
      Pattern.compile(
          "(?:\\s*+[+-]?(?i:unused|noreturn|main|m2extensions|m2addtypes|storage|procinline|woff\\d*)\\s*+[+,;-]?)*+\\s*");

  private Pragmas() {}

  static void check(Span pragma, Diagnostics findings) {
    String text = pragma.text();
    if (text.length() >= 4
        && text.endsWith("*>")
        && !HINT.matcher(text).region(2, text.length() - 2).matches()) {
      findings.add(
          Modula2Code.UNSUPPORTED.at(
              pragma,
              "this pragma is not supported",
              "if the program is right without it, make it a comment: (* ... *)"));
    }
  }
}
