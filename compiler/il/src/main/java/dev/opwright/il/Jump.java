package dev.opwright.il;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How a block ends. A target is an index into its function's blocks. */
public sealed interface Jump {
  /** Goes on at one block. */
  record Goto(int target) implements Jump {}

  /** Chooses by whether a word is other than zero. */
  record Branch(Value condition, int ifTrue, int ifFalse) implements Jump {}

  /** Goes to the entry that a word picks, which must be below their number. */
  record Table(Value index, List<Integer> entries) implements Jump {
    public Table {
      entries = List.copyOf(entries);
    }
  }

  /** Leaves the function. */
  record Return(@Nullable Value value) implements Jump {}

  /** Marks a place that is never reached. */
  record Halt() implements Jump {}

  /** The blocks that may come next, each once. */
  default List<Integer> targets() {
    if (this instanceof Branch(_, int ifTrue, int ifFalse)) {
      return ifTrue == ifFalse ? List.of(ifTrue) : List.of(ifTrue, ifFalse);
    }
    if (this instanceof Table table) {
      return List.copyOf(new LinkedHashSet<>(table.entries));
    }
    return this instanceof Goto(int target) ? List.of(target) : List.of();
  }

  /** The condition, the index or the returned value, if there is one. */
  default @Nullable Value operand() {
    if (this instanceof Branch branch) {
      return branch.condition();
    }
    if (this instanceof Table table) {
      return table.index;
    }
    return this instanceof Return exit ? exit.value() : null;
  }

  default Jump mapOperand(UnaryOperator<Value> use) {
    if (this instanceof Branch(Value condition, int ifTrue, int ifFalse)) {
      return new Branch(use.apply(condition), ifTrue, ifFalse);
    }
    if (this instanceof Table(Value index, List<Integer> entries)) {
      return new Table(use.apply(index), entries);
    }
    Value returned = operand();
    return returned == null ? this : new Return(use.apply(returned));
  }

  default Jump mapTargets(IntUnaryOperator move) {
    if (this instanceof Branch(Value condition, int ifTrue, int ifFalse)) {
      return new Branch(condition, move.applyAsInt(ifTrue), move.applyAsInt(ifFalse));
    }
    if (this instanceof Table(Value index, List<Integer> entries)) {
      return new Table(index, entries.stream().map(move::applyAsInt).toList());
    }
    return this instanceof Goto(int target) ? new Goto(move.applyAsInt(target)) : this;
  }
}
