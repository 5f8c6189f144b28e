package dev.opwright.assembler.object;

import dev.opwright.assembler.object.Expression.Choice;
import dev.opwright.assembler.object.Expression.Contents;
import dev.opwright.assembler.object.Expression.Cycles;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Late;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Modified;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Expression.Prefix;
import dev.opwright.assembler.object.Expression.SizeOf;
import dev.opwright.assembler.object.Expression.State;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.images.Symbol;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.ToLongFunction;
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
    @Nullable Binding missing;
    @Nullable String fault;
  }

  /** Where the evaluator finds names and fragments. */
  public interface Tables {
    Binding binding(Name name);

    Location location(Position position);
  }

  /** An address whose distance to others of its run is known. */
  private record Anchor(int run, long address) {}

  private static final int MAX_ANCHOR_DEPTH = 8;

  private final Arithmetic arithmetic;
  private final Tables tables;
  private final Deque<Binding> wanted = new ArrayDeque<>();
  private boolean placed;
  private long round;
  private long relocation;
  private boolean deciding;
  private boolean resolving;
  private boolean blocked;
  private @Nullable ToLongFunction<Expression> machine;

  private @Nullable Binding missing;
  private boolean unsettled;
  private boolean tentative;
  private @Nullable String fault;

  public Evaluator(Arithmetic arithmetic, Tables tables) {
    this.arithmetic = arithmetic;
    this.tables = tables;
  }

  public Arithmetic arithmetic() {
    return arithmetic;
  }

  public Binding binding(Name name) {
    return tables.binding(name);
  }

  /** Says that every fragment has an address, perhaps another than before. */
  public void addressesChanged() {
    placed = true;
    round++;
  }

  /** Rises whenever addresses may have changed. */
  public long round() {
    return round;
  }

  /** Moves the labels of relocatable code by a distance, until it is set back to 0. */
  public void relocate(long distance) {
    relocation = distance;
    round++;
  }

  /** Says how to read the registers, memory and cycles that a test's expressions name. */
  public void observe(ToLongFunction<Expression> state) {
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

  /** Whether there are no marks at all. After placing, only a dropped address leaves one. */
  public boolean isFinal() {
    return hasValue() && !tentative;
  }

  /** A name that is not defined, or a constant whose own definition is at fault. */
  public @Nullable Binding missing() {
    return missing == null ? null : missing.resolved();
  }

  public @Nullable String fault() {
    return fault;
  }

  /** What is wrong with a constant's own definition. */
  public @Nullable String faultOf(Binding constant) {
    evaluate(new Use(constant.name, null));
    return constant.value instanceof Literal ? null : constant.memo().fault;
  }

  /** The value of a use of a name. */
  public long value(Name name) {
    return valueOf(binding(name));
  }

  public long value(Expression expression) {
    if (expression instanceof Literal literal) {
      return literal.value();
    } else if (expression instanceof Use use) {
      return valueOf(binding(use.name()));
    }
    return switch (expression) {
      case Position position -> addressOf(position);
      case Infix infix -> infix(infix);
      case Prefix(var operator, var of) -> arithmetic.apply(operator, value(of), 0);
      case Choice(var condition, var then, var otherwise) ->
          value(value(condition) != 0 ? then : otherwise);
      case SizeOf(Use of) -> sizeOf(binding(of.name()));
      case Expression.BankOf(var of) -> bankOf(of);
      case Modified modified -> modified(modified);
      case Late late -> {
        unsettled |= !placed;
        yield placed ? late.value().getAsLong() : 0;
      }
      case State _, Contents _, Cycles _ ->
          machine == null ? notRunning() : machine.applyAsLong(expression);
      case Literal _, Use _ -> throw new IllegalStateException();
    };
  }

  private long notRunning() {
    unsettled = true;
    return 0;
  }

  private long addressOf(Position position) {
    Location fragment = tables.location(position);
    unsettled |= !placed && !fragment.settled;
    tentative |= placed ? fragment.dropped : fragment.relocatable;
    return fragment.address + position.offset() + (fragment.relocatable ? relocation : 0);
  }

  private long infix(Infix infix) {
    Operator operator = infix.operator();
    if (!placed
        && operator == Operator.SUBTRACT
        && anchor(infix.left(), 0) instanceof Anchor to
        && anchor(infix.right(), 0) instanceof Anchor from
        && to.run == from.run) {
      return arithmetic.apply(operator, to.address, from.address);
    }
    long left = value(infix.left());
    if (operator == (left == 0 ? Operator.BOTH : Operator.EITHER) && hasValue() && !blocked) {
      return arithmetic.apply(operator, left, left);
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
    return arithmetic.apply(operator, left, right);
  }

  /** A position plus or minus numbers, perhaps through constants; null for any other expression. */
  private @Nullable Anchor anchor(@Nullable Expression expression, int depth) {
    if (expression instanceof Position position) {
      Location fragment = tables.location(position);
      return new Anchor(fragment.run, fragment.address + position.offset());
    } else if (depth == MAX_ANCHOR_DEPTH) {
      return null;
    } else if (expression instanceof Use use) {
      Binding name = binding(use.name());
      return name.linkage == Linkage.WEAK ? null : anchor(name.value, depth + 1);
    } else if (expression instanceof Infix(var operator, var left, Literal(long by))
        && (operator == Operator.ADD || operator == Operator.SUBTRACT)
        && anchor(left, depth + 1) instanceof Anchor base) {
      return new Anchor(base.run, arithmetic.apply(operator, base.address, by));
    }
    return null;
  }

  private long bankOf(Expression address) {
    long value = value(address);
    Position label = labelIn(address, 0);
    OptionalInt bank = label == null ? OptionalInt.empty() : tables.location(label).bankAt(value);
    if (bank.isEmpty() && !placed) {
      unsettled = true;
    } else if (bank.isEmpty() && hasValue() && !blocked) {
      fault =
          label == null
              ? "only a label has a bank"
              : "this label lies in a region that has no `bank`";
    }
    return bank.orElse(0);
  }

  /** The position that an address counts from; null if there is none. */
  private @Nullable Position labelIn(@Nullable Expression address, int depth) {
    return switch (depth == MAX_ANCHOR_DEPTH ? null : address) {
      case Position position -> position;
      case Use use -> labelIn(binding(use.name()).resolved().value, depth + 1);
      case Infix(var operator, var left, var right)
          when operator == Operator.ADD || operator == Operator.SUBTRACT && addresses(right) == 0 ->
          labelIn(addresses(right) == 0 ? left : right, depth + 1);
      case null, default -> null;
    };
  }

  private long sizeOf(Binding written) {
    Binding name = meaningOf(written);
    if (!(name.size instanceof Literal) && name.isDefined() && placed) {
      fault = "`" + name.text() + "` has no size: it is no structure and labels no data";
    } else if (!(name.size instanceof Literal)) {
      missing = name;
    }
    return name.size instanceof Literal(long size) ? size : 0;
  }

  private long modified(Modified use) {
    if (use.modifier().looksAtLabel()
        && use.of() instanceof Infix(var operator, var label, var right)
        && (operator == Operator.ADD || operator == Operator.SUBTRACT)) {
      // The addend goes to this instruction alone, so it must fit beside the value that is there.
      return arithmetic.apply(
          operator, modified(new Modified(use.modifier(), label, use.site())), value(right));
    }
    long[] inputs = {value(use.of()), 0, 0};
    if (use.modifier().looksAtLabel()) {
      Expression there =
          use.of() instanceof Use label ? binding(label.name()).resolved().modifierArgument : null;
      unsettled |= !placed;
      if (there != null) {
        inputs[1] = value(there);
      } else if (hasValue()) {
        fault = use.modifier().name() + " needs the label of an instruction that uses a modifier";
      }
    }
    var formula = use.modifier().formula();
    var condition = use.modifier().condition();
    boolean usesSite = placed || use.modifier().usesAddress();
    long address = usesSite ? addressOf(use.site()) : 0;
    if (hasValue() && !blocked) {
      inputs[2] = addresses(use.of()) != 0 ? 1 : 0;
      if (Formulas.evaluate(condition, inputs, address, address) == 0) {
        fault =
            "%#x is out of the range of %s; load it whole, or relative to the counter"
                .formatted(inputs[0], use.modifier().name());
      }
    }
    return Formulas.evaluate(formula, inputs, address, address);
  }

  private Binding meaningOf(Binding written) {
    Binding name = written.resolved();
    if (name != written && !placed && name.isDefined()) {
      tentative |= !deciding;
      written.assumedOuter |= deciding;
    }
    return name;
  }

  private long valueOf(Binding written) {
    Binding name = written.value != null ? written : meaningOf(written);
    Expression definition = name.value;
    tentative |= name.linkage == Linkage.WEAK && !placed;
    if (definition instanceof Literal literal) {
      return literal.value();
    } else if (definition instanceof Position position) {
      return addressOf(position);
    } else if (definition == null) {
      // The inner name may still be defined, and then the outer one never is.
      missing = written;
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

  private void await(Binding name) {
    if (!name.memo().open) {
      wanted.push(name);
      blocked = true;
      return;
    }
    var cycle = new ArrayList<String>();
    for (Binding step : wanted) {
      if (step.memo().open && (cycle.size() < 8 || step == name)) {
        cycle.add("`" + step.text() + "`");
      }
      if (step == name) {
        break;
      }
    }
    fault =
        "this depends on itself: "
            + String.join(" -> ", cycle.reversed())
            + " -> `"
            + name.text()
            + "`";
  }

  /** Works out a constant, after all those that it turns out to need. */
  private void resolve(Binding constant) {
    Binding wasMissing = missing;
    String wasFault = fault;
    boolean wasUnsettled = unsettled;
    boolean wasTentative = tentative;
    resolving = true;
    wanted.push(constant);
    while (!wanted.isEmpty()) {
      Binding name = wanted.peek();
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

  private boolean attempt(Binding name) {
    Memo memo = name.memo();
    missing = null;
    fault = null;
    unsettled = false;
    tentative = false;
    memo.open = true;
    memo.value = value(Objects.requireNonNull(name.value));
    if (blocked) {
      blocked = false;
      return false;
    }
    memo.open = false;
    memo.round = round;
    name.addresses = addresses(name.value);
    memo.missing = missing;
    memo.fault = fault;
    memo.unsettled = unsettled;
    memo.tentative = tentative;
    if (!placed
        && isFinal()
        && !(name.value instanceof Use && isFunction(name.value))
        && !(name.addresses == 1
            && labelIn(name.value, 0) instanceof Position label
            && tables.location(label).bank.isPresent())) {
      name.value = new Literal(memo.value);
    }
    return true;
  }

  /**
   * Whether it is a function's address, perhaps under another name, plus a number or less a place.
   */
  public boolean isFunction(Expression expression) {
    Expression rest = expression;
    for (int depth = 0; depth < MAX_ANCHOR_DEPTH; depth++) {
      if (rest instanceof Use use) {
        Binding name = binding(use.name()).resolved();
        if (name.kind == Symbol.Kind.FUNCTION || name.value == null) {
          return name.value != null;
        }
        rest = name.value;
      } else if (rest instanceof Infix(var operator, var left, var right)
          && (operator == Operator.ADD || operator == Operator.SUBTRACT)
          && (right instanceof Literal || right instanceof Position)) {
        rest = left;
      } else {
        return false;
      }
    }
    return false;
  }

  /**
   * How many more addresses an expression adds than it subtracts: 1 for an address, 0 for a
   * distance or a plain number. It must have been evaluated.
   */
  public int addresses(Expression expression) {
    return switch (expression) {
      case Position _ -> 1;
      case Use(Name name, _) -> {
        Binding binding = binding(name).resolved();
        yield binding.value instanceof Position ? 1 : binding.addresses;
      }
      case Prefix(var operator, var of) ->
          operator == Operator.PLUS
              ? addresses(of)
              : operator == Operator.NEGATE ? -addresses(of) : 0;
      case Infix(var operator, var left, var right) ->
          operator == Operator.ADD
              ? addresses(left) + addresses(right)
              : operator == Operator.SUBTRACT ? addresses(left) - addresses(right) : 0;
      case Choice choice -> addresses(choice.then());
      default -> 0;
    };
  }
}
