package dev.opwright.generator.export;

import dev.opwright.generator.text.Identifiers;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;

/** A C macro that runs one instruction through gcc's inline assembly. */
final class Intrinsic {
  private final GasMacro macro;
  private final BitSet read = new BitSet();
  private final BitSet written = new BitSet();

  private Intrinsic(GasMacro macro) {
    this.macro = macro;
  }

  /** Its definition, or a comment on why there is none. */
  static String of(Processor processor, GasMacro macro, String name) {
    Meaning meaning = macro.form().meaning();
    Behaviour behaviour = macro.form().behaviour();
    Register general =
        processor.description().state().registers().stream()
            .filter(Register::isFile)
            .findFirst()
            .orElse(null);
    String heading = "// " + Identifiers.comment(macro.form().toString());
    if (meaning == null || behaviour == null || general == null) {
      return heading + ": only as assembly, since its effect on registers is not described.\n";
    }
    var intrinsic = new Intrinsic(macro);
    List<Stmt> statements = Stmt.all(meaning.prepare());
    for (Stmt statement : statements) {
      if (statement instanceof Stmt.Use(int slot, var phase, _, _)
          && phase != Stmt.Use.Phase.PREPARE) {
        (phase == Stmt.Use.Phase.READ ? intrinsic.read : intrinsic.written).set(slot);
      }
    }
    // A write that may not happen leaves the old value, so that is an input too.
    for (Stmt statement : statements) {
      if (statement instanceof Stmt.If) {
        intrinsic.read.or(intrinsic.written);
      }
    }
    boolean fits =
        statements.stream()
            .noneMatch(
                it ->
                    it instanceof Stmt.Jump
                        || it == Stmt.Control.SKIP
                        || it == Stmt.Control.PREFIX
                        || uses(it, general));
    boolean pure = statements.stream().allMatch(Intrinsic::isPure);
    for (int slot : macro.slots()) {
      Operand operand = macro.form().operand(slot);
      if (isRegister(operand, general)) {
        // Its number is gcc's choice, so nothing may depend on that.
        fits &=
            statements.stream()
                .flatMap(it -> it.inputs().stream())
                .noneMatch(
                    it -> Formulas.contains(it, new Expr.Field(slot, operand.width())::equals));
      } else {
        List<Stmt> own = Stmt.all(operand.meaning().reading().body());
        fits &=
            operand.number() != null
                && !GasMacro.isNamed(operand)
                && own.stream().noneMatch(it -> uses(it, general));
        pure &= operand.value() != null;
        intrinsic.written.clear(slot);
      }
    }
    if (!fits) {
      return heading
          + ": only as assembly, since it jumps or needs particular registers or names.\n";
    }
    return heading
        + "\n"
        + intrinsic.definition(name, general, pure && !intrinsic.written.isEmpty());
  }

  /** Whether gcc may choose any register of the file for an operand. */
  private static boolean isRegister(Operand operand, Register general) {
    Expr.Read element = operand.element();
    return element != null
        && element.register().equals(general)
        && element.index() instanceof Expr.Field
        && 1L << operand.width() >= general.count()
        && GasMacro.isNamed(operand);
  }

  private static boolean uses(Stmt statement, Register general) {
    return (statement instanceof Stmt.Write write && write.register().equals(general))
        || statement.inputs().stream()
            .anyMatch(
                input ->
                    Formulas.contains(
                        input,
                        it -> it instanceof Expr.Read one && one.register().equals(general)));
  }

  private static boolean isPure(Stmt statement) {
    return (statement instanceof Stmt.Set
            || statement instanceof Stmt.Use
            || statement instanceof Stmt.If
            || statement instanceof Stmt.Cycles)
        && statement.inputs().stream()
            .noneMatch(
                input ->
                    Formulas.contains(
                        input, it -> it instanceof Expr.Read || it instanceof Expr.Address));
  }

  /** The first register that it writes is the result; further ones are assigned in place. */
  private String definition(String name, Register general, boolean pure) {
    String type =
        "__UINT" + Math.max(8, Integer.highestOneBit(2 * general.width() - 1)) + "_TYPE__";
    var parameters = new ArrayList<String>();
    var operands = new StringJoiner(", ", macro.slots().isEmpty() ? "" : " ", "");
    var outputs = new StringJoiner(", ");
    var inputs = new StringJoiner(", ");
    var before = new StringBuilder();
    String result = "";
    for (int at = 0; at < macro.slots().size(); at++) {
      int slot = macro.slots().get(at);
      String label = "op" + at;
      String parameter = macro.parameters().get(at) + "_";
      operands.add("%[" + label + "]");
      if (!written.get(slot)) {
        boolean register = isRegister(macro.form().operand(slot), general);
        inputs.add(
            (register ? "[%s] \"r\"((" + type + ") (%s))" : "[%s] \"i\"(%s)")
                .formatted(label, parameter));
        parameters.add(parameter);
        continue;
      }
      String place = parameter;
      if (result.isEmpty()) {
        // A name of its own, since an argument may hold another use of the macro.
        place = name + "_result";
        before.append(
            "  %s %s%s; \\\n"
                .formatted(type, place, read.get(slot) ? " = (" + parameter + ")" : ""));
        result = "  " + place + "; \\\n";
      }
      if (read.get(slot) || place.equals(parameter)) {
        parameters.add(parameter);
      }
      outputs.add("[%s] \"%sr\"(%s)".formatted(label, read.get(slot) ? "+&" : "=&", place));
    }
    return "#define %s(%s) __extension__({ \\\n%s  __asm__%s(\"%s%s\" \\\n      : %s \\\n      : %s%s); \\\n%s})\n"
        .formatted(
            name,
            String.join(", ", parameters),
            before,
            pure ? "" : " __volatile__",
            macro.name(),
            operands,
            outputs,
            inputs,
            pure ? "" : " \\\n      : \"memory\"",
            result);
  }
}
