package dev.opwright.backend.derive;

import java.util.Map;
import java.util.Objects;

/** The registers that an operand can name, with the text of each. */
public record RegisterSlot(Map<Integer, String> names) {
  public long members() {
    return Abi.maskOf(names.keySet());
  }

  public String nameOf(int register) {
    return Objects.requireNonNull(names.get(register));
  }
}
