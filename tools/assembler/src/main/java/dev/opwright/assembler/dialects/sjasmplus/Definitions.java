package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.directives.Assignments;
import dev.opwright.assembler.directives.Defines;
import dev.opwright.assembler.directives.Repeats;
import dev.opwright.assembler.gather.Bodies;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import java.util.List;
import java.util.Map;

/** The directives that define constants, variables and defines. */
final class Definitions {
  static final Directive EQU = assigning(Assignments.CONSTANT);
  static final Directive DEFL = assigning(Assignments.VARIABLE);

  /** {@code DUP COUNT[, VARIABLE]}. */
  static final Directive DUP = Repeats.REPEAT.doing(Definitions::repeat);

  static final Directive DEFINE = Directive.of(Definitions::define, Trait.TAKES_NAME);

  static final Directive DEFARRAY =
      Directive.of(
          (statement, context) -> {
            if (statement.operands().first() != '+') {
              requireNew(context.syntax.firstWord(statement.operands()), context);
            }
            Defines.ARRAY.run(statement, context);
          });

  static final Directive UNDEFINE =
      Directive.of(
          (statement, context) -> {
            if (statement.operands().is("*")) {
              context.substitution.undefineAll();
            } else {
              Defines.UNDEFINE.run(statement, context);
            }
          });

  private Definitions() {}

  private static Directive assigning(Directive assignment) {
    return assignment.doing(
        (statement, context) -> {
          if (!(statement.label() instanceof Text label) || label.isEmpty()) {
            assignment.run(statement, context);
            return;
          }
          List<Text> operands = context.operands(statement, 1, 2);
          LabelSizes.of(context).boundary(SjasmplusLabels.isLocal(label), context);
          shadow(label, operands.getFirst(), assignment == Assignments.VARIABLE, context);
          LabelPages pages = LabelPages.of(context);
          if (operands.size() > 1) {
            pages.listen(context);
            pages.givenPage = (int) context.decide(operands.getLast(), statement);
          }
          pages.isAssigning = true;
          try {
            assignment.run(statement.upTo(operands.getFirst().end()), context);
          } finally {
            pages.givenPage = -1;
            pages.isAssigning = false;
          }
        });
  }

  /** An assignment in a module or a macro never changes a variable outside it. */
  private static void shadow(Text label, Text value, boolean isVariable, Context context) {
    if (context.names.prefix().isEmpty() && label.first() != '.') {
      return;
    }
    String word = context.name(label);
    Binding own = context.names.toDefine(word);
    if (own.isDefined()) {
      return;
    }
    boolean readEarly = own.used;
    own.used = false;
    context.parse(value);
    requireUnread(own, label);
    if (isVariable && !own.used) {
      // The assignment then finds a variable of its own to replace.
      own.used = readEarly;
      Binding first = readEarly ? context.names.replace(word, own) : own;
      first.value = Expression.ZERO;
      first.variable = true;
    }
    own.used |= readEarly;
  }

  /** Sjasmplus would give the lines above this name's value of its previous pass. */
  static void requireUnread(Binding name, Text label) {
    if (name.outer != null && name.outer.variable) {
      throw label.mistake(
          AsmCode.DEFINED_LATER,
          label.quoted() + " is defined here after the outer variable of that name was read",
          "to change a global variable, write `@" + label + "`; otherwise choose another name");
    }
  }

  private static void repeat(Statement statement, Context context) {
    List<Text> lines = Bodies.capture(statement, "edup", context);
    List<Text> operands = context.operands(statement, 1, 2);
    long count = Repeats.count(operands.getFirst(), statement, lines.size(), context);
    Repeats.play(
        statement,
        lines,
        round -> {
          if (round < count && operands.size() > 1) {
            setIndex(operands.getLast(), lines.isEmpty() ? count - 1 : round, context);
          }
          return round < count ? Map.of() : null;
        },
        context);
  }

  private static void setIndex(Text written, long value, Context context) {
    String word = context.name(written);
    Binding old = context.names.toDefine(word);
    requireUnread(old, written);
    Binding index =
        old.variable || old.used && !old.isDefined() ? context.names.replace(word, old) : old;
    context.names.define(index, written, new Literal(value), Symbol.Kind.CONSTANT);
    index.variable = true;
  }

  /** A define has no parameters: parentheses after its name are its text. */
  private static void define(Statement statement, Context context) {
    Text operands = statement.operands();
    boolean replaces = operands.first() == '+';
    Text rest = replaces ? operands.after(operands.start() + 1) : operands;
    Text name = context.syntax.firstWord(rest);
    String text = rest.after(name.end()).toString();
    if (!replaces && !text.equals(context.substitution.text(name.toString()))) {
      requireNew(name, context);
    } else if (context.substitution.isDefined(name.toString())) {
      context.substitution.undefine(name.toString());
    }
    context.substitution.define(context.name(name), text);
  }

  private static void requireNew(Text name, Context context) {
    if (context.substitution.isDefined(name.toString())) {
      throw name.mistake(
          AsmCode.DUPLICATE,
          name.quoted() + " is defined twice",
          "use `DEFINE+`, or `UNDEFINE` it first");
    }
  }
}
