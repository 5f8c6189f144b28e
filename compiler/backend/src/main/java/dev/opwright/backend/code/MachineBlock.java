package dev.opwright.backend.code;

import java.util.ArrayList;
import java.util.List;

/** Straight-line code. With two successors, it ends in a branch that leads to the first. */
public final class MachineBlock {
  /** A guess at how often it runs, each time that its function does. */
  public final double weight;

  public List<Code> code = new ArrayList<>();
  public List<MachineBlock> successors = List.of();

  /** With more, it ends in a jump through a table, which has these labels for them. */
  public List<String> labels = List.of();

  /** How likely the first of two successors is. */
  public double taken = 0.5;

  public MachineBlock(double weight) {
    this.weight = weight;
  }

  /** The length of its code, without the marks of source lines. */
  public int size() {
    int size = 0;
    for (Code each : code) {
      size += each instanceof Code.Source ? 0 : 1;
    }
    return size;
  }

  public boolean returns() {
    return !code.isEmpty() && code.getLast() instanceof Code.Return;
  }
}
