package dev.opwright.generator;

import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.FormatForms;
import dev.opwright.isa.decode.RuleForms;
import dev.opwright.isa.model.BitField;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.Branch;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Grammar;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Decodes by following the final decision tree node by node, with none of the faster tables. */
record TreeWalker(DecisionTree tree) {
  Form form(Processor processor, byte[] bytes) {
    IntPredicate bits = at -> at / 8 < bytes.length && (bytes[at / 8] << at % 8 & 0x80) != 0;
    for (int root = 0; root < tree.roots().size(); root++) {
      List<Integer> choices = walk(tree.rules().get(tree.roots().get(root).rule()), bits);
      if (choices != null) {
        choices.addFirst(root);
        return tree.formats().isEmpty()
            ? new RuleForms(processor.description().instructions().root(), processor.layout())
                .make(choices)
            : new FormatForms(tree).make(choices);
      }
    }
    return null;
  }

  private List<Integer> walk(Branch node, IntPredicate bits) {
    if (node instanceof Branch.Variant(var alternative, _)) {
      return choose(alternative, bits);
    }
    for (Branch child : node.children()) {
      boolean passes =
          !(node instanceof Branch.Mask mask) || agrees(mask, (Branch.Pattern) child, bits);
      List<Integer> choices = passes ? walk(child, bits) : null;
      if (choices != null) {
        return choices;
      }
    }
    return null;
  }

  private static boolean agrees(Branch.Mask mask, Branch.Pattern pattern, IntPredicate bits) {
    return IntStream.range(0, pattern.bits().length())
        .allMatch(
            at -> !mask.mask().get(at) || pattern.bits().get(at) == bits.test(mask.offset() + at));
  }

  private List<Integer> choose(Alternative alternative, IntPredicate bits) {
    Grammar.Guard guard = alternative.variant().guard();
    long[] fields = guard.fields().stream().mapToLong(field -> read(field, bits)).toArray();
    if (Formulas.evaluate(guard.formula(), fields, 0, 0) == 0) {
      return null;
    }
    var choices = new ArrayList<>(List.of(alternative.index()));
    for (Alternative.Call call : alternative.calls()) {
      IntPredicate own =
          at ->
              bits.test(
                  call.gathered() == null ? call.offset() + at : call.gathered().position(at));
      List<Integer> inner = walk(tree.rules().get(call.rule()), own);
      if (inner == null) {
        return null;
      }
      choices.addAll(inner);
    }
    return choices;
  }

  private static long read(BitField field, IntPredicate bits) {
    return IntStream.range(0, field.width())
        .reduce(0, (sum, at) -> 2 * sum + (bits.test(field.position(at)) ? 1 : 0));
  }
}
