package dev.opwright.isa;

import dev.opwright.isa.encode.SyntaxTrie;
import dev.opwright.isa.inverse.Inverses;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import dev.opwright.isa.tree.Dispatch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is worked out ahead when a processor is stored.
 *
 * @param trie null if it does not assemble
 * @param tables for each rule of the decision tree
 */
record Derived(@Nullable SyntaxTrie trie, Inverses inverses, List<Dispatch> tables) {
  static Derived of(Processor processor) {
    for (Operand operand : processor.description().instructions().operands()) {
      if (operand.number() instanceof Written.Number number) {
        processor.inverses().ofText(operand, number);
      }
    }
    var tables = new ArrayList<Dispatch>();
    for (int rule = 0; rule < processor.tree().rules().size(); rule++) {
      tables.add(processor.tables(rule));
    }
    // The first table has the most variants to sort out. Those below it are quick to make.
    if (tables.get(processor.tree().roots().getFirst().rule()) instanceof Dispatch.Table first) {
      first.fill();
    }
    return new Derived(
        processor.assembles() ? processor.trie() : null, processor.inverses(), tables);
  }
}
