package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Statement;
import dev.opwright.c.tree.Action;
import dev.opwright.c.tree.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Checks one statement of inline assembly, and numbers its operands as the IL does. */
final class AsmOperands {
  private static final Pattern REFERENCE =
      Pattern.compile("%(?:%|([a-zA-Z]?)(?:([0-9]{1,4})|\\[(\\w+)]))");

  private final Context context;
  private final List<Action.Operand> outputs = new ArrayList<>();
  private final List<Action.Operand> inputs = new ArrayList<>();

  /** The operands as they are written, the outputs first; and their names. */
  private final List<Action.Operand> written = new ArrayList<>();

  private final List<String> names = new ArrayList<>();

  private AsmOperands(Context context) {
    this.context = context;
  }

  static Action.Assembly check(Statement.Asm code, Context context) {
    var operands = new AsmOperands(context);
    code.outputs().forEach(operands::output);
    code.inputs().forEach(operands::input);
    String text = context.literals.text(code.template());
    String template =
        !code.extended()
            ? text.replace("%", "%%")
            : REFERENCE
                .matcher(text)
                .replaceAll(
                    it ->
                        it.group(1) == null
                            ? "%%"
                            : "%"
                                + it.group(1)
                                + operands.number(
                                    code.template().getFirst(),
                                    it.group(2) == null ? it.group(3) : it.group(2)));
    return new Action.Assembly(
        code.at(),
        template,
        operands.outputs,
        operands.inputs,
        code.clobbers().stream().map(context.literals::text).toList());
  }

  /** The IL's number for the operand that a number or a name means. */
  private int number(Token at, String reference) {
    int index =
        reference.matches("[0-9]{1,4}") ? Integer.parseInt(reference) : names.indexOf(reference);
    if (index < 0 || index >= written.size()) {
      context.reporter.error(CCode.BAD_ASSEMBLY, at, "there is no operand `" + reference + "`");
      return 0;
    }
    int number = 0;
    for (List<Action.Operand> operands : List.of(outputs, inputs)) {
      for (Action.Operand operand : operands) {
        if (operand == written.get(index)) {
          return number;
        }
        number++;
      }
    }
    throw new IllegalStateException("an operand is lost");
  }

  private void add(
      Statement.Operand operand, List<Action.Operand> list, String constraint, Term term) {
    list.add(new Action.Operand(constraint, term));
    written.add(list.getLast());
    names.add(operand.name() == null ? "" : operand.name().text());
  }

  private static boolean allows(String constraint, String letters) {
    return constraint.chars().anyMatch(letter -> letters.indexOf(letter) >= 0);
  }

  /** Of the places that a constraint allows, a register is taken first. */
  private static boolean wantsMemory(String constraint, Term term) {
    return allows(constraint, "moVAQ") && (!allows(constraint, "rg") || !term.type().isScalar());
  }

  private static String register(String letters, Term term) {
    if (term instanceof Term.Name name
        && name.symbol().register
        && name.symbol().assemblyName != null) {
      return "{" + name.symbol().assemblyName + "}";
    }
    return allows(letters, "rgXp") ? "r" : letters;
  }

  private void output(Statement.Operand operand) {
    Token at = operand.constraint().getFirst();
    String constraint = context.literals.text(operand.constraint());
    Term target = context.expressions.check(operand.value());
    if (!allows(constraint, "=+")) {
      context.reporter.error(
          CCode.BAD_ASSEMBLY, at, "the constraint of an output starts with `=` or `+`");
    }
    if (wantsMemory(constraint, target)) {
      add(operand, inputs, "m", context.expressions.address(at, target));
      return;
    }
    if (context.operators.isAssignable(at, target)) {
      checkFits(target);
    }
    if (target instanceof Term.Name name) {
      context.usage.written(name.symbol());
    }
    add(
        operand,
        outputs,
        (allows(constraint, "+") ? "+" : "=")
            + (allows(constraint, "&") ? "&" : "")
            + register(constraint.replaceAll("[=+&%]", ""), target),
        target);
  }

  private void checkFits(Term term) {
    if (!term.type().isError() && (!term.type().isScalar() || term.type().size() > 8)) {
      context.reporter.error(
          CCode.BAD_ASSEMBLY, term.at(), term.type().quoted() + " does not go into a register");
    }
  }

  private void input(Statement.Operand operand) {
    Token at = operand.constraint().getFirst();
    String constraint = context.literals.text(operand.constraint()).replace("%", "");
    Term term = context.expressions.check(operand.value());
    if (constraint.isEmpty() || allows(constraint, "=+&")) {
      context.reporter.error(CCode.BAD_ASSEMBLY, at, "this is no constraint for an input");
    }
    boolean tied = constraint.matches("[0-9]+|\\[\\w+]");
    if (!tied && wantsMemory(constraint, term)) {
      add(operand, inputs, "m", context.expressions.address(at, term));
      return;
    }
    Term value = context.conversions.value(term);
    checkFits(value);
    Term constant = StaticValues.of(value);
    if (tied) {
      int number = number(at, constraint.replaceAll("[\\[\\]]", ""));
      if (number >= outputs.size()) {
        context.reporter.error(
            CCode.BAD_ASSEMBLY,
            at,
            "an input can share its place only with an output in a register");
      }
      add(operand, inputs, Integer.toString(number), value);
    } else if (constant != null && (allows(constraint, "ins") || !allows(constraint, "rgXpf"))) {
      add(operand, inputs, allows(constraint, "ins") ? "i" : constraint, constant);
    } else {
      add(operand, inputs, register(constraint, term), value);
    }
  }
}
