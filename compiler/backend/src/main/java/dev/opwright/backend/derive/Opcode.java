package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Expr;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Reading} in the compiler's terms: its formulas are over ports and flags, and it has no
 * side effect that the convention forbids.
 *
 * @param names by port, how each of its choices is written; none for a fixed one or one in memory
 * @param addresses by slot, the address that it gives to its ports in memory
 * @param preset what runs first, to give a flag the value that the formulas count on
 */
record Opcode(
    Reading reading,
    Effects effects,
    List<Port> ports,
    List<List<String>> names,
    Map<Integer, Expr> addresses,
    @Nullable Pattern preset) {
  Port port(int field) {
    return ports.get(field - Fields.PORT);
  }

  Opcode with(Effects others) {
    return new Opcode(reading, others, ports, names, addresses, preset);
  }

  /** The same after a pattern that gives a flag a constant value. */
  Opcode after(Pattern first, int flag, Expr value) {
    Effects settled =
        effects.map(
            leaf -> leaf instanceof Expr.Field(int field, _) && field == flag ? value : leaf);
    return new Opcode(reading, settled, ports, names, addresses, first);
  }

  /** The units of the flags that it writes. */
  long clobbers() {
    long mask = preset == null ? 0 : preset.clobbers();
    for (int field : effects.writes().keySet()) {
      mask |= Fields.isFlag(field) ? 1L << (field - Fields.FLAG) : 0;
    }
    return mask;
  }

  /** How a port's slot is written for a register; null if it has no slot. */
  @Nullable String nameOf(int field, int register) {
    int[] choices = port(field).choices();
    List<String> texts = names.get(field - Fields.PORT);
    for (int at = 0; at < texts.size(); at++) {
      if (choices[at] == register) {
        return texts.get(at);
      }
    }
    return null;
  }

  /** Makes a result go to one register, if it can. */
  boolean direct(int field, int register, Map<Integer, Step.Filler> given) {
    if (!Fields.isPort(field) || !Abi.holds(port(field).registers(), register)) {
      return false;
    }
    if (nameOf(field, register) instanceof String name) {
      given.put(port(field).group(), new Step.Text(name));
    }
    return true;
  }
}
