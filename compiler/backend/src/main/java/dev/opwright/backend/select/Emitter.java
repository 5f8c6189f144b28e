package dev.opwright.backend.select;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.Cover.Applied;
import java.util.IdentityHashMap;
import java.util.Map;

/** Turns covers into code. Subclasses say where registers come from and where code goes. */
abstract class Emitter {
  private final Target target;
  private final Map<Cover, Integer> emitted = new IdentityHashMap<>();

  Emitter(Target target) {
    this.target = target;
  }

  final Target target() {
    return target;
  }

  abstract int newRegister();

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
    if (cover instanceof Applied applied) {
      Code.Apply code = last(applied);
      add(code);
      return code.result();
    }
    int result = newRegister();
    into(result, cover);
    return result;
  }

  final void into(int result, Cover cover) {
    switch (cover) {
      case Cover.Literal literal -> into(result, literal.how());
      case Cover.Chosen chosen when result >= Abi.LIMIT -> choose(chosen, result);
      case Applied applied when canTake(result, applied) ->
          add(finish(applied, inputs(applied), result));
      default -> add(new Code.Move(result, value(cover)));
    }
  }

  /** Whether a result can go straight to a register, though the inputs may name that one too. */
  private boolean canTake(int result, Applied applied) {
    Pattern pattern = applied.pattern();
    if (pattern.tied() >= 0 || pattern.writesEarly()) {
      return pattern.tied() >= 0
          && applied.inputs()[pattern.tied()].equals(new Cover.Held(result))
          && (result >= Abi.LIMIT || Abi.holds(pattern.result(), result));
    }
    return result >= Abi.LIMIT || Abi.holds(pattern.result(), result);
  }

  /** The last code of a cover, still to be added; all that it needs is emitted. */
  final Code.Apply last(Applied applied) {
    int[] inputs = inputs(applied);
    return finish(applied, inputs, applied.pattern().result() == 0 ? Abi.NONE : newRegister());
  }

  private int[] inputs(Applied applied) {
    Cover[] covers = applied.inputs();
    int[] inputs = new int[covers.length];
    // The dearer operand goes first, so that the other's register is not held meanwhile.
    boolean backwards = covers.length > 1 && covers[1].cost() > covers[0].cost();
    for (int step = 0; step < covers.length; step++) {
      int index = backwards ? covers.length - 1 - step : step;
      inputs[index] = value(covers[index]);
      if (inputs[index] < Abi.LIMIT
          && !Abi.holds(target.allocatable(), inputs[index])
          && !Abi.holds(applied.pattern().inputs()[index], inputs[index])) {
        int general = newRegister();
        add(new Code.Move(general, inputs[index]));
        inputs[index] = general;
      }
    }
    return inputs;
  }

  private Code.Apply finish(Applied applied, int[] inputs, int result) {
    int tied = applied.pattern().tied();
    if (tied >= 0 && inputs[tied] != result) {
      int copied = inputs[tied];
      add(new Code.Move(result, copied));
      for (int index = 0; index < inputs.length; index++) {
        boolean readsCopy =
            index == tied || inputs[index] == copied && !applied.pattern().writesEarly();
        inputs[index] = readsCopy ? result : inputs[index];
      }
    }
    return new Code.Apply(applied.pattern(), result, inputs, applied.immediates());
  }
}
