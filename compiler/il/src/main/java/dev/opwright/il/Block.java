package dev.opwright.il;

import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Straight-line code.
 *
 * @param label a hint for the printer; a block is known by its index
 */
public record Block(String label, List<Phi> phis, List<Instruction> body, Jump jump) {
  public Block {
    phis = List.copyOf(phis);
    body = List.copyOf(body);
  }

  /** The same block with every operand and every result replaced. */
  public Block map(UnaryOperator<Value> use, UnaryOperator<Temp> define) {
    var newPhis = new ArrayList<Phi>(phis.size());
    for (Phi phi : phis) {
      newPhis.add(phi.map(use, define));
    }
    var newBody = new ArrayList<Instruction>(body.size());
    for (Instruction instruction : body) {
      newBody.add(instruction.map(use, define));
    }
    return new Block(label, newPhis, newBody, jump.mapOperand(use));
  }

  /** The same block, where control that came from one block now comes through another. */
  public Block enteredThrough(int from, int edge) {
    List<Phi> renamed =
        phis.stream()
            .map(
                phi ->
                    new Phi(
                        phi.result(),
                        phi.inputs().stream()
                            .map(it -> it.block() == from ? new Phi.Input(edge, it.value()) : it)
                            .toList()))
            .toList();
    return new Block(label, renamed, body, jump);
  }
}
