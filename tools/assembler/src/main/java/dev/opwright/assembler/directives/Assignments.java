package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Names;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.Symbol;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The directives that define constants and variables. */
public final class Assignments {
  public static final Directive CONSTANT =
      of((statement, context) -> assign(statement, context, Kind.CONSTANT));
  public static final Directive VARIABLE =
      of((statement, context) -> assign(statement, context, Kind.VARIABLE));

  /** A constant, until it counts on from its own value or is assigned in a macro or a repeat. */
  public static final Directive CONSTANT_OR_COUNTER =
      of((statement, context) -> assign(statement, context, Kind.EITHER));

  private enum Kind {
    CONSTANT,
    VARIABLE,
    EITHER
  }

  /** The constants that may still turn out to be variables. */
  private static final class Undecided implements Context.State {
    final Set<Binding> names = new HashSet<>();
  }

  private Assignments() {}

  private static Directive of(Directive.Action action) {
    return Directive.of(action, Trait.TAKES_LABEL, Trait.NEUTRAL);
  }

  /** {@code NAME equ VALUE} or {@code .equ NAME, VALUE}. Assigning to the address is an origin. */
  private static void assign(Statement statement, Context context, Kind kind) {
    Text label = statement.label();
    Text written = statement.operands();
    if (label == null) {
      List<Text> operands = context.operands(statement, 2, 2);
      label = operands.getFirst();
      written = operands.getLast();
    }
    if (label.is("*") || label.is(".")) {
      var origin = new Statement(null, false, statement.whole(), written.start(), null, -1);
      Objects.requireNonNull(context.dialect.directives.find(".org")).run(origin, context);
    } else {
      assign(label, written, context, kind);
    }
  }

  private static void assign(Text label, Text written, Context context, Kind kind) {
    Names names = context.names;
    String word = context.name(label);
    Binding old = names.peek(word);
    boolean wasUsed = old.used;
    old.used = false;
    Expression value;
    try {
      value = context.parse(written);
    } catch (Refusal refusal) {
      // A name whose value is malformed still counts as defined, so that its uses are not blamed.
      if (!names.toDefine(word).isDefined()) {
        names.define(names.toDefine(word), label, Expression.ZERO, Symbol.Kind.CONSTANT);
      }
      throw refusal;
    }
    boolean mentionsItself = old.used && old.isDefined();
    old.used |= wasUsed;
    boolean variable =
        kind == Kind.VARIABLE
            || kind == Kind.EITHER && (old.variable || mentionsItself || context.inputs.isInBody());
    Set<Binding> undecided = context.state(Undecided.class, Undecided::new).names;
    boolean readEarly =
        wasUsed
            && !old.isDefined()
            && old.outer == null
            && context.dialect.scoping.earlyReadsSeeLastValue();
    boolean replaces = old.variable || readEarly || kind == Kind.EITHER && undecided.contains(old);
    Binding name = variable && replaces ? names.replace(word, old) : names.toDefine(word);
    if (variable) {
      long known = context.evaluator.decide(value);
      name.addresses = context.evaluator.addresses(value);
      value = context.evaluator.isFinal() ? new Literal(known) : value;
    } else if (isRepeated(name, value)) {
      return;
    }
    names.define(name, label, value, Symbol.Kind.CONSTANT);
    name.variable = variable;
    if (kind == Kind.EITHER && !variable) {
      undecided.add(name);
    }
    if (context.dialect.scoping.constantsHoldLocals()) {
      names.holdLocals(word, name);
    }
  }

  /** A header that is included twice defines its constants twice, which does no harm. */
  private static boolean isRepeated(Binding name, Expression value) {
    return name.place() instanceof Text place
        && value instanceof Literal
        && value.equals(name.value)
        && place.origin().trail() != null;
  }

  public static Binding constant(String word, Text place, long value, Context context) {
    Binding name = context.names.toDefine(word);
    context.names.define(name, place, new Literal(value), Symbol.Kind.CONSTANT);
    return name;
  }
}
