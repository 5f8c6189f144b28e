package dev.opwright.generator.llvm;

import dev.opwright.isa.model.Spelling;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/** TableGen's spelling. */
final class TableGen {
  /** What an operand cannot be called. */
  static final String[] KEYWORDS =
      ("assert bit bits class code dag def defm defset deftype defvar dump else false field foreach"
              + " if in include int let list multiclass string then true outs ins opcode asm")
          .split(" ");

  /** What LLVM's own records and the macros of C's headers are called. */
  static final String[] TAKEN =
      ("PHI INLINEASM INLINEASM_BR KILL COPY BUNDLE STACKMAP PATCHPOINT STATEPOINT MEMBARRIER"
           + " IMPLICIT_DEF REG_SEQUENCE SETEQ SETNE SETLT SETLE SETGT SETGE SETULT SETULE SETUGT"
           + " SETUGE SETO SETUO NULL EOF DOMAIN OVERFLOW UNDERFLOW NAN INFINITY NAME")
          .split(" ");

  private static final int NAMES_PER_LINE = 12;

  private TableGen() {}

  static String string(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  /** A template as an {@code AsmString}, with each hole as {@code holes} gives it. */
  static String asmString(Spelling spelling, IntFunction<String> holes) {
    var text = new StringBuilder();
    for (Spelling.Piece piece : spelling.pieces()) {
      text.append(
          switch (piece) {
            case Spelling.Text(String literal) -> literal.replaceAll("[\\\\${|}]", "\\\\$0");
            case Spelling.Hole(int slot) -> "${" + holes.apply(slot) + "}";
          });
    }
    return string(text.toString().stripTrailing());
  }

  /** The width of the narrowest integer type that holds so many bits. */
  static int rounded(int width) {
    return Math.max(Byte.SIZE, Integer.highestOneBit(2 * width - 1));
  }

  static String dag(String operator, List<String> arguments) {
    return "(" + operator + (arguments.isEmpty() ? "" : " ") + String.join(", ", arguments) + ")";
  }

  /** A list with commas, on indented lines. */
  static String wrapped(List<String> items) {
    return items.stream()
        .gather(Gatherers.windowFixed(NAMES_PER_LINE))
        .map(line -> "  " + String.join(", ", line))
        .collect(Collectors.joining(",\n"));
  }
}
