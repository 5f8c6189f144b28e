package dev.opwright.il.opt;

import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where each temporary of an SSA function is assigned, and by which instruction. */
final class Definitions {
  private record Site(int block, @Nullable Instruction instruction) {}

  private static final Site ENTRY = new Site(0, null);

  private final List<Site> sites = new ArrayList<>();

  /** Knows nothing yet. */
  Definitions() {}

  Definitions(Function function) {
    for (int index = 0; index < function.blocks().size(); index++) {
      Block block = function.blocks().get(index);
      var top = new Site(index, null);
      block.phis().forEach(phi -> put(phi.result(), top));
      for (Instruction instruction : block.body()) {
        note(instruction, index);
      }
    }
  }

  void note(Instruction instruction, int block) {
    if (instruction.result() instanceof Temp result) {
      put(result, new Site(block, instruction));
    }
  }

  private void put(Temp temp, Site site) {
    while (sites.size() <= temp.id()) {
      sites.add(ENTRY);
    }
    sites.set(temp.id(), site);
  }

  /** Null for a constant, a symbol, a parameter or a phi. */
  @Nullable Instruction of(Value value) {
    return site(value).instruction;
  }

  int blockOf(Value value) {
    return site(value).block;
  }

  private Site site(Value value) {
    return value instanceof Temp temp && temp.id() < sites.size() ? sites.get(temp.id()) : ENTRY;
  }
}
