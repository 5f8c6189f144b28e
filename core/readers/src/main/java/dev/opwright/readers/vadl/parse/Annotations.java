package dev.opwright.readers.vadl.parse;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.model.IsaCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every annotation that is accepted, and the definitions that it may stand on. */
public final class Annotations {
  private enum Use {
    /** It takes no value, and those of its row exclude each other. */
    FLAG,
    /** A later stage reads its value, and checks it. */
    VALUE,
    /** It cannot change what one core computes, or what text and bytes an instruction has. */
    PASSED_OVER
  }

  private record Row(Use use, String place, Predicate<Def> fits, List<String> names) {}

  private static final List<Row> ROWS =
      List.of(
          row(Use.VALUE, "a register", Annotations::isRegister, "zero, const"),
          row(Use.VALUE, "an alias", Def.Alias.class::isInstance, "overwrite source"),
          row(
              Use.VALUE,
              "a float type",
              Def.FloatType.class::isInstance,
              "IEEE, exponent, fraction, canonical qNaN"),
          row(Use.PASSED_OVER, "a float type", Def.FloatType.class::isInstance, "canonical sNaN"),
          row(
              Use.VALUE,
              "a register",
              Annotations::isRegister,
              Stream.of("invalid", "div_by_zero", "overflow", "underflow", "inexact")
                  .map(it -> "fe flag " + it + ", sticky fe flag " + it)
                  .collect(Collectors.joining(", "))),
          row(Use.FLAG, "an alias", Def.Alias.class::isInstance, "preferred alias"),
          row(Use.FLAG, "a counter", Def.Counter.class::isInstance, "current, next, next next"),
          row(Use.FLAG, "a memory", Def.Memory.class::isInstance, "instruction, data"),
          row(
              Use.FLAG,
              "a memory",
              Def.Memory.class::isInstance,
              "bigEndian, littleEndian, big endian, little endian"),
          row(
              Use.VALUE,
              "an instruction or its encoding",
              def -> def instanceof Def.Instruction || def instanceof Def.Encoding,
              "require, assert, undefined when, select when"),
          row(
              Use.FLAG,
              "a relocation",
              def -> def instanceof Def.Formula it && it.relocation(),
              "absolute, relative, global offset"),
          row(
              Use.VALUE,
              "the stack pointer",
              def -> def instanceof Def.Role it && it.name().equals("stack pointer"),
              "alignment"),
          row(Use.VALUE, "a section", Def.Part.class::isInstance, "commentString, comment string"),
          row(Use.PASSED_OVER, "a section", Def.Part.class::isInstance, "case sensitive, htif"),
          row(
              Use.PASSED_OVER,
              "a register",
              def -> isRegister(def) || def instanceof Def.Counter,
              "full read, full write, partial read, partial write, read full, write full,"
                  + " read partial, write partial"),
          row(
              Use.PASSED_OVER,
              "a memory or a section",
              def -> def instanceof Def.Memory || def instanceof Def.Part,
              "ordering, rvWeakMemoryOrdering"),
          row(
              Use.PASSED_OVER,
              "an instruction",
              def -> def instanceof Def.Instruction || def instanceof Def.Pseudo,
              "operation"));

  private Annotations() {}

  private static Row row(Use use, String place, Predicate<Def> fits, String names) {
    return new Row(use, place, fits, List.of(names.split(", ")));
  }

  private static boolean isRegister(Def def) {
    return def instanceof Def.Register || def instanceof Def.Alias;
  }

  private static @Nullable Row rowOf(String name) {
    String key = name.startsWith("operation ") ? "operation" : name;
    return ROWS.stream().filter(row -> row.names.contains(key)).findFirst().orElse(null);
  }

  /** Whether what follows its colon is an expression. Otherwise it is not parsed. */
  static boolean hasExpression(String name) {
    return rowOf(name) instanceof Row row && row.use != Use.PASSED_OVER;
  }

  public static boolean isPassedOver(Def.Annotation note) {
    return rowOf(note.name()) instanceof Row row && row.use == Use.PASSED_OVER;
  }

  public static void check(Def.Item item, Consumer<Diagnostic> findings) {
    var flags = new HashMap<Row, String>();
    for (Def.Annotation note : item.annotations()) {
      Row row = rowOf(note.name());
      String name = "`[" + note.name() + "]`";
      IsaCode code = IsaCode.MISUSE;
      String problem = null;
      String help = "remove it";
      if (row == null) {
        var known = new ArrayList<String>();
        ROWS.forEach(it -> known.addAll(it.names));
        code = IsaCode.UNSUPPORTED;
        problem = "the annotation " + name + " is not supported";
        help =
            Suggestions.didYouMean(
                note.name(), known, "remove it, or write its effect into the instructions");
      } else if (!row.fits.test(item.def())) {
        problem = name + " stands only on " + row.place;
      } else if (row.use == Use.VALUE && note.value() == null) {
        problem = name + " needs a value";
        help = "give it one after a colon";
      } else if (row.use == Use.FLAG && note.value() != null) {
        code = IsaCode.UNSUPPORTED;
        problem = "a condition on " + name + " is not supported";
        help = "remove it, or write its effect into the instructions";
      } else if (row.use == Use.FLAG
          && flags.put(row, note.name()) instanceof String other
          && !other.equals(note.name())) {
        problem = name + " contradicts `[" + other + "]`";
      }
      if (problem != null) {
        findings.accept(code.at(note.span(), problem, help));
      }
    }
  }
}
