package dev.opwright.generator.llvm;

import dev.opwright.generator.source.Block;
import dev.opwright.generator.source.CSyntax;
import dev.opwright.generator.source.FormulaCode;
import dev.opwright.generator.source.Language;
import dev.opwright.generator.source.Routine;
import dev.opwright.generator.source.Signature;
import dev.opwright.generator.source.Unit;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Collects the functions and arrays that the rows of the generated C++ tables point to. */
final class CppTables {
  private static final Signature FORMULA =
      new Signature(
          Signature.State.STATIC,
          Language.Type.LONG,
          new Signature.Parameter(Language.Type.LONGS, "In"),
          new Signature.Parameter(Language.Type.LONG, "PC"),
          new Signature.Parameter(Language.Type.LONG, "Next"));

  private final Unit unit = new Unit(new CSyntax(""), "primitives", "formulas");
  private final FormulaCode code = new FormulaCode(unit, FORMULA, this::leaf);
  private final StringBuilder calls = new StringBuilder();
  private final StringBuilder arrays = new StringBuilder();

  private String leaf(Expr leaf) {
    String whole =
        leaf instanceof Expr.Field field
            ? "In[" + field.slot() + "]"
            : ((Expr.Address) leaf).next() ? "Next" : "PC";
    return unit.language.slice(whole, 0, leaf.width());
  }

  /** The name of a function that computes a formula. Equal formulas share one. */
  String function(String wanted, Expr formula) {
    return unit.once(
        formula,
        wanted,
        name -> {
          unit.define(name, FORMULA, Block.of("return " + code.value(formula) + ";"));
          calls.append(name).append("() ");
        });
  }

  /** The same for a condition; a null pointer if it always holds. */
  String condition(String wanted, Expr formula) {
    return Exprs.is(formula, 1) ? "nullptr" : function(wanted, formula);
  }

  /** What initialises an {@code ArrayRef} with some rows. Equal arrays share their storage. */
  String array(String type, String wanted, List<String> rows) {
    if (rows.isEmpty()) {
      return "{}";
    }
    return unit.once(
        List.of(type, rows),
        wanted,
        name -> {
          String body =
              rows.getFirst().startsWith("{")
                  ? "  " + String.join(",\n  ", rows)
                  : TableGen.wrapped(rows);
          arrays.append("static const %s %s[] = {\n%s\n};\n".formatted(type, name, body));
        });
  }

  /** Defines one of the tables that the header declares. */
  void export(String type, String name, List<String> rows) {
    String storage = array(type, "All" + name, rows);
    arrays.append("const ArrayRef<%s> %s = %s;\n\n".formatted(type, name, storage));
  }

  String string(String text) {
    return unit.language.string(text);
  }

  String number(long value) {
    return unit.language.number(value);
  }

  static String row(Object... values) {
    return Arrays.stream(values).map(String::valueOf).collect(Collectors.joining(", ", "{", "}"));
  }

  String functions() {
    List<Routine> routines = unit.reachedFrom(calls.toString());
    return routines.stream().map(it -> it.head() + ";\n").collect(Collectors.joining())
        + "\n"
        + Routine.definitions(routines);
  }

  String arrays() {
    return arrays.toString();
  }
}
