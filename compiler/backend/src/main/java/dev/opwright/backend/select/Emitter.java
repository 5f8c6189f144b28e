package dev.opwright.backend.select;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Port;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.reload.Routes;
import dev.opwright.backend.select.Cover.Applied;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns covers into code. Subclasses say where registers come from and where code goes. */
abstract class Emitter {
  private final Target target;
  private final @Nullable Routes routes;
  private final Map<Cover, Integer> emitted = new IdentityHashMap<>();

  Emitter(Target target, @Nullable Routes routes) {
    this.target = target;
    this.routes = routes;
  }

  /** A new virtual register, which must be among some real ones. */
  abstract int newRegister(long among);

  abstract void add(Code code);

  /** Sets a register to the 0 or 1 of a comparison. */
  abstract void choose(Cover.Chosen chosen, int result);

  /** A register with a literal in it. */
  int literal(Cover.Literal literal) {
    return computed(literal.how());
  }

  /** Forgets which covers have been emitted: their registers may not be read from here on. */
  final void forget() {
    emitted.clear();
  }

  /** A register with the value, which must not be overwritten. */
  final int value(Cover cover) {
    if (cover instanceof Cover.Held(int register)) {
      return register;
    }
    Integer known = emitted.get(cover);
    if (known == null) {
      known = cover instanceof Cover.Literal literal ? literal(literal) : computed(cover);
      emitted.put(cover, known);
    }
    return known;
  }

  final int computed(Cover cover) {
    int result = newRegister(-1);
    into(result, cover);
    return result;
  }

  final void into(int result, Cover cover) {
    switch (cover) {
      case Cover.Literal literal when routes != null && isDirect(literal) ->
          add(new Code.Operation(new int[] {result}, literal.node(), false));
      case Cover.Literal literal -> into(result, literal.how());
      case Cover.Chosen chosen when result >= Abi.LIMIT -> choose(chosen, result);
      case Applied applied when routes != null ->
          add(operation(applied, new int[] {result}, false));
      case Applied applied -> {
        Code.Apply code =
            finish(applied, inputs(applied), canTake(result, applied) ? result : Abi.NONE);
        add(code);
        if (code.results()[0] != result) {
          add(new Code.Move(result, code.results()[0]));
        }
      }
      default -> add(new Code.Move(result, value(cover)));
    }
  }

  /** Whether a result can go straight to a register, though the inputs may name that one too. */
  private boolean canTake(int result, Applied applied) {
    Pattern pattern = applied.pattern();
    Port port = pattern.results().getFirst();
    boolean fits = result >= Abi.LIMIT ? takesAll(port) : Abi.holds(port.registers(), result);
    int tied = pattern.tied(0);
    return fits
        && (tied >= 0
            ? applied.inputs()[tied].equals(new Cover.Held(result))
            : !pattern.writesEarly());
  }

  private boolean takesAll(Port port) {
    return (~port.registers() & target.bankOf(port)) == 0;
  }

  /** The last code of a cover, still to be added; all that it needs is emitted. */
  final Code last(Applied applied, boolean isVolatile) {
    return routes != null
        ? operation(applied, Code.NONE, isVolatile)
        : finish(applied, inputs(applied), Abi.NONE);
  }

  private static boolean isDirect(Cover.Literal literal) {
    return literal.how() instanceof Applied applied && applied.pattern().tree().arity() == 0;
  }

  /** A cover as an operand of an operation: a literal that one instruction loads, or a register. */
  final Node leaf(Cover cover) {
    return cover instanceof Cover.Literal literal && isDirect(literal)
        ? literal.node()
        : Node.register(value(cover));
  }

  final Code.Operation operation(Applied applied, int[] results, boolean isVolatile) {
    Node shape = applied.pattern().tree();
    var leaves = new Node[applied.inputs().length];
    // One load may stay in the tree, for a pattern that takes that operand from memory.
    int folded = -1;
    for (Node child :
        Objects.requireNonNull(routes).takesLoads(shape.op())
            ? shape.children()
            : List.<Node>of()) {
      if (child.op() == Op.INPUT
          && applied.inputs()[child.number()] instanceof Applied load
          && load.pattern().tree().op() == Op.LOAD
          && !load.pattern().tree().left().isLiteral()
          && Collections.frequency(Arrays.asList(applied.inputs()), load) == 1
          && !emitted.containsKey(load)) {
        folded = child.number();
      }
    }
    for (int index : order(applied.inputs())) {
      leaves[index] =
          index == folded
              ? operation((Applied) applied.inputs()[index], Code.NONE, false).tree()
              : leaf(applied.inputs()[index]);
    }
    Node tree =
        shape.mapLeaves(
            it ->
                it.op() == Op.INPUT
                    ? leaves[it.number()]
                    : it.op() == Op.IMMEDIATE ? applied.immediates()[it.number()] : it);
    return new Code.Operation(results, tree, isVolatile);
  }

  /** The dearer operand goes first, so that the other's register is not held meanwhile. */
  private static int[] order(Cover[] covers) {
    boolean backwards = covers.length > 1 && covers[1].cost() > covers[0].cost();
    int[] order = new int[covers.length];
    Arrays.setAll(order, step -> backwards ? covers.length - 1 - step : step);
    return order;
  }

  final int[] inputs(Applied applied) {
    int[] inputs = new int[applied.inputs().length];
    for (int index : order(applied.inputs())) {
      inputs[index] = value(applied.inputs()[index]);
    }
    return inputs;
  }

  /**
   * Gives a pattern its results, and adds the moves into the operands that it overwrites or that
   * take only some registers.
   *
   * @param result where the first result goes, or {@link Abi#NONE} for a new register
   */
  final Code.Apply finish(Applied applied, int[] inputs, int result) {
    Pattern pattern = applied.pattern();
    int[] results = new int[pattern.results().size()];
    int done = 0;
    for (int index = 0; index < results.length; index++) {
      results[index] =
          index == 0 && result != Abi.NONE ? result : registerFor(pattern.results().get(index));
      int tied = pattern.tied(index);
      int copied = tied < 0 ? Abi.NONE : inputs[tied];
      if (tied >= 0 && copied != results[index]) {
        add(new Code.Move(results[index], copied));
      }
      for (int input = 0; input < inputs.length && tied >= 0; input++) {
        if (input == tied
            || inputs[input] == copied
                && results.length == 1
                && !pattern.writesEarly()
                && takesAll(pattern.inputs().get(input))) {
          inputs[input] = results[index];
          done |= 1 << input;
        }
      }
    }
    for (int index = 0; index < inputs.length; index++) {
      Port port = pattern.inputs().get(index);
      boolean fits =
          inputs[index] >= Abi.LIMIT ? takesAll(port) : Abi.holds(port.registers(), inputs[index]);
      if (!fits && (done >> index & 1) == 0) {
        int source = inputs[index];
        inputs[index] = registerFor(port);
        add(new Code.Move(inputs[index], source));
      }
    }
    return new Code.Apply(pattern, results, inputs, applied.immediates());
  }

  private int registerFor(Port port) {
    long bank = target.bankOf(port);
    return (port.registers() & bank) == 0
        ? port.choices()[0]
        : newRegister(takesAll(port) && bank != target.floats() ? -1 : port.registers());
  }
}
