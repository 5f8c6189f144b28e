package dev.opwright.backend.lower;

import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.Selector;
import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Jump;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/** Turns jumps through tables into searches by halving, where tables cannot be had. */
public final class JumpTables {
  private final List<Block> blocks;
  private int temps;

  private JumpTables(Function function) {
    blocks = new ArrayList<>(function.blocks());
    temps = function.tempCount();
  }

  /** Whether code can load a label from among the constants, and jump there. */
  public static boolean areAvailable(Selector selector) {
    Target target = selector.target();
    return selector.routes() == null
        && target.sharesMemory()
        && target.cellShift() == 0
        && selector.jumpsThroughRegister();
  }

  /** Takes and gives SSA form. With {@code keeps}, the tables with over two targets stay. */
  public static Function expand(Function function, boolean keeps) {
    var tables = new JumpTables(function);
    for (int index = 0; index < function.blocks().size(); index++) {
      if (function.blocks().get(index).jump() instanceof Jump.Table table
          && !(keeps && table.targets().size() > 2)) {
        tables.expand(index, table);
      }
    }
    return function.withBody(tables.blocks, tables.temps);
  }

  private void expand(int from, Jump.Table table) {
    // Each target is reached through one block of its own, which its phis then name.
    var edges = new HashMap<Integer, Integer>();
    for (int target : table.targets()) {
      int edge = add(List.of(), new Jump.Goto(target));
      edges.put(target, edge);
      blocks.set(target, blocks.get(target).enteredThrough(from, edge));
    }
    int root = search(table.index(), table.entries().stream().map(edges::get).toList(), 0);
    Block old = blocks.get(from);
    blocks.set(from, new Block(old.label(), old.phis(), old.body(), new Jump.Goto(root)));
  }

  private int search(Value index, List<Integer> entries, int first) {
    if (entries.stream().allMatch(entries.getFirst()::equals)) {
      return entries.getFirst();
    }
    int half = entries.size() / 2;
    var below = new Temp(temps++, Type.W, "");
    return add(
        List.of(
            new Instruction.Compare(below, Relation.ULT, Type.W, index, Value.of(first + half))),
        new Jump.Branch(
            below,
            search(index, entries.subList(0, half), first),
            search(index, entries.subList(half, entries.size()), first + half)));
  }

  private int add(List<Instruction> body, Jump jump) {
    blocks.add(new Block("case", List.of(), body, jump));
    return blocks.size() - 1;
  }
}
