package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.directives.Assignments;
import dev.opwright.assembler.directives.Reservations;
import dev.opwright.assembler.directives.Visibility;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Premises;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The directives that define symbols, or say who sees them. */
final class GnuSymbols implements Context.State {
  private static final int MAX_FORMULA_DEPTH = 32;
  private static final int MAX_FORMULA_USES = 1000;

  /** The names that {@code .local} has declared. */
  private final Set<Binding> locals = new HashSet<>();

  private final List<Binding> weaklyUsed = new ArrayList<>();
  private int formulaDepth;
  private int formulaUses;

  private static GnuSymbols of(Context context) {
    return context.state(GnuSymbols.class, GnuSymbols::new);
  }

  /** A directive for {@code NAME, VALUE}, before which a label is only a label. */
  static Directive assigning(Directive assignment) {
    return Directive.of(
        (statement, context) ->
            assignment.run(
                new Statement(null, false, statement.body(), statement.wordEnd(), assignment, -1),
                context),
        Trait.NEUTRAL);
  }

  /** {@code NAME = VALUE}, or {@code NAME == VALUE}, which is as {@code .eqv}. */
  static void assign(Statement statement, Context context) {
    if (statement.label() instanceof Text name
        && statement.body().hasAt(statement.wordEnd(), "=")) {
      formula(name, statement.body().after(statement.wordEnd() + 1), context);
    } else {
      Assignments.VARIABLE.run(statement, context);
    }
  }

  /**
   * {@code .eqv NAME, VALUE}: each use further down has the value that the expression has there.
   */
  static void formula(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 2, 2);
    formula(operands.getFirst(), operands.getLast(), context);
  }

  private static void formula(Text written, Text value, Context context) {
    Binding name = context.names.toDefine(context.name(written));
    boolean usedAbove = name.used;
    Expression first = context.parse(value);
    context.names.define(name, written, first, Symbol.Kind.CONSTANT);
    context.names.setFormula(
        name,
        use -> {
          Expression now = of(context).expand(use, value, context);
          if (usedAbove
              && !now.equals(first)
              && !Reservations.count(now, context).equals(Reservations.count(first, context))) {
            throw use.mistake(
                AsmCode.DEFINED_LATER,
                use.quoted() + " is used above its `.eqv`, so its value cannot change",
                "move the `.eqv` up");
          }
          return now;
        });
  }

  private Expression expand(Text use, Text value, Context context) {
    formulaUses = formulaDepth == 0 ? 0 : formulaUses + 1;
    if (formulaDepth == MAX_FORMULA_DEPTH || formulaUses > MAX_FORMULA_USES) {
      throw use.mistake(
          AsmCode.CIRCULAR,
          use.quoted() + " depends on itself, or on too many other `.eqv` names",
          "use `.equiv`");
    }
    formulaDepth++;
    try {
      return context.parseApart(value);
    } finally {
      formulaDepth--;
    }
  }

  /** Lines above may have taken a label's address as final. The source is then read again. */
  static void weak(Statement statement, Context context) {
    var late = new HashSet<>(context.premises().usedNames());
    for (Text written : context.list(statement)) {
      Binding name = context.names.peek(context.name(written));
      if (name.used
          && name.linkage != Linkage.WEAK
          && name.value instanceof Position at
          && name.place() instanceof Text label) {
        context.evaluator.evaluate(at);
        if (context.evaluator.isFinal()) {
          late.add(premise(name, label));
        }
      }
    }
    Visibility.WEAK.run(statement, context);
    context.revise(new Premises(context.premises().processor(), late));
  }

  /** Makes a label weak at once, if an earlier reading has found a {@code .weak} for it below. */
  static void weakenEarly(Binding name, Text label, Context context) {
    Set<String> premises = context.premises().usedNames();
    if (!premises.isEmpty() && premises.contains(premise(name, label))) {
      name.linkage = Linkage.WEAK;
    }
  }

  private static String premise(Binding name, Text label) {
    return ".weak " + name.text() + " in " + label.origin().source().name();
  }

  /** {@code .weakref ALIAS, TARGET}: the target is weak, unless it is also used by its own name. */
  static void weakReference(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 2, 2);
    Binding target = context.names.peek(context.name(operands.getLast()));
    context.names.define(
        context.names.toDefine(context.name(operands.getFirst())),
        operands.getFirst(),
        new Use(target.name, operands.getLast()),
        Symbol.Kind.CONSTANT);
    of(context).weaklyUsed.add(target);
  }

  @Override
  public void endOfObject(Context context) {
    for (Binding target : weaklyUsed) {
      target.linkage =
          target.isDefined() || target.used || target.isGlobal() ? target.linkage : Linkage.WEAK;
    }
    weaklyUsed.forEach(context.out::use);
  }

  static void local(Statement statement, Context context) {
    for (Text written : context.list(statement)) {
      Binding name = context.names.peek(context.name(written));
      name.linkage = name.linkage == Linkage.GLOBAL ? Linkage.LOCAL : name.linkage;
      of(context).locals.add(name);
    }
  }

  /** {@code .comm NAME, SIZE[, ALIGNMENT]} and {@code .lcomm}: a variable among the zeros. */
  static void common(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 2, 3);
    Text written = operands.getFirst();
    Binding name = context.names.toDefine(context.name(written));
    boolean declaredLocal = of(context).locals.contains(name);
    boolean isLocal = statement.says("lcomm");
    long size = context.decide(operands.get(1), statement);
    long natural =
        isLocal
            ? Math.min(8, Long.highestOneBit(size))
            : declaredLocal ? 1 : Math.min(16, Long.highestOneBit(2 * size - 1));
    long alignment =
        Math.max(1, operands.size() > 2 ? context.decide(operands.get(2), statement) : natural);
    if (size < 0 || Long.bitCount(alignment) != 1) {
      throw statement
          .operands()
          .mistake(
              AsmCode.OUT_OF_RANGE, "expected a size, and an alignment that is a power of two");
    } else if (name.isDefined()
        || name.linkage == Linkage.COMMON && !new Literal(size).equals(name.size)) {
      throw written.mistake(AsmCode.DUPLICATE, written.quoted() + " is defined twice");
    } else if (isLocal || declaredLocal) {
      // They lie behind what the source itself writes into the section.
      String back = context.sections.name();
      context.sections.enter(written, ".bss", null, null);
      GnuSections.enterSubsection(written, 1, context);
      context.out.align(new Tail.Align(written, alignment, alignment, new Tail.Padding.Usual()));
      context.out.define(name, written, context.sections.here(), Symbol.Kind.OBJECT);
      name.size = new Literal(size);
      context.out.fill(written, name.size, Expression.ZERO, 1);
      context.sections.enter(back);
    } else {
      name.linkage = Linkage.COMMON;
      name.setPlace(written);
      name.size = new Literal(size);
      name.alignment = Math.max(alignment, name.alignment);
    }
  }
}
