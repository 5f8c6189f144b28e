package dev.opwright.backend.select;

import dev.opwright.backend.tree.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A function's instructions, as the passes from selection to layout work on them. */
public final class MachineFunction {
  public final String name;
  public final FrameNeeds frame;

  /** The entry comes first. */
  public List<MachineBlock> blocks = new ArrayList<>();

  /** The virtual registers that hold a literal, which is cheaper to build again than to reload. */
  public final Map<Integer, Node> literals = new HashMap<>();

  private int registers;

  MachineFunction(String name, FrameNeeds frame, int registers) {
    this.name = name;
    this.frame = frame;
    this.registers = registers;
  }

  public int newRegister() {
    return registers++;
  }

  public int registerCount() {
    return registers;
  }

  public boolean resumes() {
    return blocks.stream()
        .flatMap(it -> it.code.stream())
        .anyMatch(it -> it instanceof Code.Call call && call.resumes());
  }
}
