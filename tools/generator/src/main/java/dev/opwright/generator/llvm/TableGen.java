package dev.opwright.generator.llvm;

import dev.opwright.generator.text.Identifiers;
import dev.opwright.isa.model.Spelling;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/** TableGen's spelling. */
final class TableGen {
  /** What an operand cannot be called. */
  static final String[] KEYWORDS =
      ("assert bit bits class code dag def defm defset deftype defvar dump else false field foreach"
              + " if in include int let list multiclass string then true outs ins opcode asm")
          .split(" ");

  /** LLVM's own records and enumerators, and the macros of the headers that it includes. */
  private static final Pattern TAKEN =
      Pattern.compile(
          "PHI|INLINEASM|KILL|COPY|BUNDLE|STACKMAP|PATCHPOINT|STATEPOINT|MEMBARRIER|SDTUNDEF|NAME"
              + "|SET(U?O|[OU]?(EQ|NE|[LG][TE]))|NULL|DOMAIN|(OVER|UNDER)FLOW|S?NAN.*|INFINITY"
              + "|BUFSIZ|CSIGNAL|MAXFLOAT|NFDBITS|NZERO|PRIX.*|W(EOF|EXITED|NO.*|STOPPED)"
              + "|E(OF|IO|ADV|DOM|(?!BREAK|CALL|NTER|I|OR|XT|LPM)[A-Z0-9]{4,})|EI(DRM|LSEQ|N.*|S.*)"
              + "|(ADJ|ANNOTATION|ARITH|ATOMIC|BC|BIG|BOOL|BYTE|CFI|CHAR|CLOCK|CLONE|COPY|CPU|DBG|DW"
              + "|EH|EXIT|EXTRACT|FAULTING|FD|FENTRY|FP|G|GC|HAVE|HUGE|ICALL|IIT|IMPLICIT|INLINEASM"
              + "|INSERT|INSTRUCTION|U?INT[A-Z0-9]*|LC|LIFETIME|LITTLE|LLVM|LOCAL|M|MATH|MAX|MOD|NL"
              + "|NUM|PATCHABLE|PDP|PREALLOCATED|PSEUDO|PTHREAD|R|RE|REG|RENAME|SCHED|SEEK|SIG|STA"
              + "|SUBREG|TIMER?)_[A-Z].*|.*_(MAX|MIN|WIDTH|BIT|GUARD|INFO)");

  /** The classes and namespaces of LLVM that a processor might be named like. */
  private static final Set<String> CLASSES =
      Set.of(
          ("Align Any Argument Attribute Callable Constant Constants Error Expected Function"
                  + " Instruction Module Operand Pass Pattern Printable Processor Register Registry"
                  + " Regex Target Timer Triple Twine Type Use User Value")
              .split(" "));

  private static final int NAMES_PER_LINE = 12;

  private TableGen() {}

  /** A name for a register or an instruction that is new, to the scope and to LLVM. */
  static String unique(Identifiers scope, String name) {
    return scope.unique(TAKEN.matcher(name).matches() ? name + "_" : name);
  }

  /** The name of a target's namespace. */
  static String namespace(String name) {
    return CLASSES.contains(name) ? name + "Isa" : name;
  }

  /** What ends a record that sets some fields. */
  static String body(List<String> settings) {
    return settings.isEmpty()
        ? ";"
        : settings.stream().collect(Collectors.joining(";\n  let ", " {\n  let ", ";\n}"));
  }

  /** Sets a list, unless it is empty. */
  static void addList(List<String> settings, String key, Collection<String> names) {
    if (!names.isEmpty()) {
      settings.add(key + " = " + names);
    }
  }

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
