package dev.opwright.assembler.program;

import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.MachineState;
import dev.opwright.assembler.program.Expression.Choice;
import dev.opwright.assembler.program.Expression.Contents;
import dev.opwright.assembler.program.Expression.Cycles;
import dev.opwright.assembler.program.Expression.Infix;
import dev.opwright.assembler.program.Expression.Late;
import dev.opwright.assembler.program.Expression.Literal;
import dev.opwright.assembler.program.Expression.Modified;
import dev.opwright.assembler.program.Expression.Position;
import dev.opwright.assembler.program.Expression.Prefix;
import dev.opwright.assembler.program.Expression.SizeOf;
import dev.opwright.assembler.program.Expression.State;
import dev.opwright.assembler.program.Expression.Use;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Works out expressions as far as they are known. What is not known counts as zero and leaves a
 * mark, which the caller asks for afterwards. Chains of constants of any length use no recursion.
 */
public final class Evaluator {
  /** What was last found out about a constant. */
  static final class Memo {
    long value;
    long round = -1;
    boolean open;
    boolean unsettled;
    boolean tentative;
    @Nullable Name missing;
    @Nullable String fault;
  }

  private final Dialect dialect;
  private final Deque<Name> wanted = new ArrayDeque<>();
  private boolean placed;
  private long round;
  private long relocation;
  private boolean deciding;
  private boolean resolving;
  private boolean blocked;
  private @Nullable MachineState machine;

  private @Nullable Name missing;
  private boolean unsettled;
  private boolean tentative;
  private @Nullable String fault;

  public Evaluator(Dialect dialect) {
    this.dialect = dialect;
  }

  /** Says that every fragment has an address, perhaps another than before. */
  public void addressesChanged() {
    placed = true;
    round++;
  }

  /** Moves the labels of relocatable code by a distance, until it is set back to 0. */
  public void relocate(long distance) {
    relocation = distance;
    round++;
  }

  public void observe(MachineState state) {
    machine = state;
  }

  /** Clears the marks. The next values add to them. */
  public void begin() {
    missing = null;
    fault = null;
    unsettled = false;
    tentative = false;
    deciding = false;
    round += placed ? 0 : 1;
  }

  /** The value of one expression, with the marks cleared first. */
  public long evaluate(Expression expression) {
    begin();
    return value(expression);
  }

  /** As {@link #evaluate}, for a line that acts now: a name means what it means so far. */
  public long decide(Expression expression) {
    begin();
    deciding = true;
    return value(expression);
  }

  /** Whether there are no marks, but for a value that the rest of the source might still change. */
  public boolean hasValue() {
    return missing == null && !unsettled && fault == null;
  }

  /** Whether there are no marks at all. */
  public boolean isFinal() {
    return hasValue() && !tentative;
  }

  /** A name that is not defined, or a constant whose own definition is at fault. */
  public @Nullable Name missing() {
    return missing;
  }

  public @Nullable String fault() {
    return fault;
  }

  /** What is wrong with a constant's own definition. */
  public @Nullable String faultOf(Name constant) {
    evaluate(new Use(constant, null));
    return constant.definition instanceof Literal ? null : constant.memo().fault;
  }

  public long value(Expression expression) {
    if (expression instanceof Literal literal) {
      return literal.value();
    } else if (expression instanceof Use use) {
      return valueOf(use.name());
    }
    return switch (expression) {
      case Position position -> addressOf(position);
      case Infix infix -> infix(infix);
      case Prefix(var operator, var of) -> operator.apply(value(of), 0, dialect);
      case Choice(var condition, var then, var otherwise) ->
          value(value(condition) != 0 ? then : otherwise);
      case SizeOf(Use of) -> sizeOf(of.name());
      case Modified modified -> modified(modified);
      case Late late -> {
        unsettled |= !placed;
        yield placed ? late.value().getAsLong() : 0;
      }
      case State(var place) -> machine == null ? notRunning() : machine.read(place);
      case Contents(var memory, var address, int cells) ->
          machine == null ? notRunning() : machine.load(memory, value(address), cells);
      case Cycles _ -> machine == null ? notRunning() : machine.cycles();
      case Literal _, Use _ -> throw new IllegalStateException();
    };
  }

  private long notRunning() {
    unsettled = true;
    return 0;
  }

  private long addressOf(Position position) {
    Fragment fragment = position.fragment();
    unsettled |= !placed && !fragment.settled;
    tentative |= !placed && fragment.relocatable;
    return fragment.address + position.offset() + (fragment.relocatable ? relocation : 0);
  }

  private long infix(Infix infix) {
    Operator operator = infix.operator();
    if (!placed
        && operator == Operator.SUBTRACT
        && positionOf(infix.left()) instanceof Position to
        && positionOf(infix.right()) instanceof Position from
        && to.fragment() == from.fragment()) {
      // The distance within a fragment is known even while the fragment may move.
      return operator.apply(to.offset(), from.offset(), dialect);
    }
    long left = value(infix.left());
    if (operator == (left == 0 ? Operator.BOTH : Operator.EITHER) && hasValue() && !blocked) {
      return operator.apply(left, left, dialect);
    }
    long right = value(infix.right());
    if (machine != null && operator.compares() && right < 0 && infix.left().bits() < 64) {
      // A register that is compared with a negative number is read as signed.
      left = Type.signExtend(left, infix.left().bits());
    }
    if (right == 0 && (operator == Operator.DIVIDE || operator == Operator.MODULO)) {
      fault = hasValue() ? "this divides by zero" : fault;
      return 0;
    }
    return operator.apply(left, right, dialect);
  }

  private static @Nullable Expression positionOf(Expression expression) {
    return expression instanceof Use use ? use.name().definition : expression;
  }

  private long sizeOf(Name written) {
    Name name = meaningOf(written);
    if (name.size == null && name.isDefined() && placed) {
      fault = "`" + name.text + "` has no size: it is no structure and labels no data";
    } else if (name.size == null) {
      missing = name;
    }
    return name.size instanceof Literal(long size) ? size : 0;
  }

  private long modified(Modified use) {
    long[] inputs = {value(use.of()), 0};
    if (use.modifier().looksAtLabel()) {
      Expression there =
          use.of() instanceof Use label ? label.name().resolved().modifierArgument : null;
      unsettled |= !placed;
      if (there != null) {
        inputs[1] = value(there);
      } else if (hasValue()) {
        fault = use.modifier().name() + " needs the label of an instruction that uses a modifier";
      }
    }
    var formula = use.modifier().formula();
    long address = placed || Formulas.usesAddress(formula) ? addressOf(use.site()) : 0;
    return Formulas.evaluate(formula, inputs, address, address);
  }

  private Name meaningOf(Name written) {
    Name name = written.resolved();
    if (name != written && !placed && name.isDefined()) {
      tentative |= !deciding;
      written.assumedOuter |= deciding;
    }
    return name;
  }

  private long valueOf(Name written) {
    Name name = written.definition != null ? written : meaningOf(written);
    Expression definition = name.definition;
    tentative |= name.weak && !placed;
    if (definition instanceof Literal literal) {
      return literal.value();
    } else if (definition instanceof Position position) {
      return addressOf(position);
    } else if (definition == null) {
      missing = name;
      return 0;
    }
    Memo memo = name.memo();
    if (!isCurrent(memo)) {
      if (resolving) {
        await(name);
        return 0;
      }
      resolve(name);
    }
    missing = memo.fault != null ? name : memo.missing != null ? memo.missing : missing;
    unsettled |= memo.unsettled;
    tentative |= memo.tentative;
    return memo.value;
  }

  /** While the source is read, what held a constant up is checked before the whole chain is. */
  private boolean isCurrent(Memo memo) {
    return memo.round == round
        || !placed
            && !memo.open
            && (memo.missing == null ? memo.unsettled : !memo.missing.resolved().isDefined());
  }

  private void await(Name name) {
    if (!name.memo().open) {
      wanted.push(name);
      blocked = true;
      return;
    }
    var cycle = new ArrayList<String>();
    for (Name step : wanted) {
      if (step.memo().open && (cycle.size() < 8 || step == name)) {
        cycle.add("`" + step.text + "`");
      }
      if (step == name) {
        break;
      }
    }
    fault =
        "this depends on itself: "
            + String.join(" -> ", cycle.reversed())
            + " -> `"
            + name.text
            + "`";
  }

  /** Works out a constant, after all those that it turns out to need. */
  private void resolve(Name constant) {
    Name wasMissing = missing;
    String wasFault = fault;
    boolean wasUnsettled = unsettled;
    boolean wasTentative = tentative;
    resolving = true;
    wanted.push(constant);
    while (!wanted.isEmpty()) {
      Name name = wanted.peek();
      if (name.memo().round == round || attempt(name)) {
        wanted.pop();
      }
    }
    resolving = false;
    missing = wasMissing;
    fault = wasFault;
    unsettled = wasUnsettled;
    tentative = wasTentative;
  }

  private boolean attempt(Name name) {
    Memo memo = name.memo();
    missing = null;
    fault = null;
    unsettled = false;
    tentative = false;
    memo.open = true;
    memo.value = value(Objects.requireNonNull(name.definition));
    if (blocked) {
      blocked = false;
      return false;
    }
    memo.open = false;
    memo.round = round;
    name.addresses = name.definition.addresses();
    memo.missing = missing;
    memo.fault = fault;
    memo.unsettled = unsettled;
    memo.tentative = tentative;
    if (!placed && isFinal()) {
      name.definition = new Literal(memo.value);
    }
    return true;
  }
}
