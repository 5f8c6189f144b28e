package dev.opwright.assembler.dis;

import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.SymbolicExecutor;
import dev.opwright.isa.behaviour.SymbolicState;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.logic.Gates;
import dev.opwright.isa.logic.Prover;
import dev.opwright.isa.model.Modes;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Follows the modes from one instruction to the next, as far as the instruction itself decides
 * them.
 */
public final class ModeTracker {
  private static final int MAX_NODES = 20_000;
  private static final int MAX_CACHED = 100_000;

  private record Step(Instruction instruction, int setting) {}

  private final Modes modes;
  private final Map<Step, Integer> known = new HashMap<>();

  /** The setting that code starts in. */
  final int first;

  public ModeTracker(Modes modes, Set<String> off) {
    this.modes = modes;
    this.first = modes.setting(off);
  }

  /** The setting after an instruction. A mode that it sets from unknown values is taken to stay. */
  int after(Form form, byte[] bytes, int offset, int setting) {
    if (modes.isEmpty()) {
      return 0;
    } else if (known.size() == MAX_CACHED) {
      known.clear();
    }
    return known.computeIfAbsent(
        new Step(new Instruction(form, form.readFields(bytes, offset), 0), setting), this::after);
  }

  private int after(Step step) {
    int setting = step.setting;
    try {
      if (step.instruction.form().behaviour() instanceof Behaviour code
          && new SymbolicExecutor(MAX_NODES)
                  .run(code.withFields(step.instruction.fields()).body())
                  .normal()
              instanceof SymbolicState end) {
        Expr given = Exprs.TRUE;
        for (int at = 0; at < modes.all().size(); at++) {
          given = Exprs.and(given, asItIs(step.setting, at, modes.all().get(at).condition()));
        }
        for (int at = 0; at < modes.all().size(); at++) {
          Expr before = modes.all().get(at).condition();
          Expr after = end.value(before);
          setting ^=
              !after.equals(before)
                      && Prover.equal(asItIs(step.setting, at, after), Exprs.FALSE, given)
                  ? 1 << at
                  : 0;
        }
      }
      return setting;
    } catch (SymbolicExecutor.TooLarge | Gates.TooHard _) {
      return step.setting;
    }
  }

  /** Whether a mode's condition agrees with a setting. */
  private static Expr asItIs(int setting, int mode, Expr condition) {
    return (setting >> mode & 1) == 0 ? condition : Exprs.not(condition);
  }
}
