package dev.opwright.isa.tree;

import dev.opwright.isa.model.BitField;
import dev.opwright.isa.tree.Grammar.Element;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Afterwards each variant holds one mask with one pattern. Subrules have offsets, and the mask is
 * zero over them; one that is only returned is no longer a call.
 */
final class MergePatterns {
  private MergePatterns() {}

  static DecisionTree run(Grammar grammar) {
    var rules = new ArrayList<Branch.Rule>();
    for (Grammar.Rule rule : grammar.rules()) {
      var alternatives = new ArrayList<Alternative>();
      var children = new ArrayList<Branch>();
      for (Grammar.Variant variant : rule.variants()) {
        Alternative merged = merge(alternatives.size(), variant);
        alternatives.add(merged);
        Branch pattern = new Branch.Pattern(merged.pattern(), List.of());
        Branch mask = new Branch.Mask(0, merged.mask(), List.of(pattern));
        children.add(new Branch.Variant(merged, List.of(mask)));
      }
      rules.add(new Branch.Rule(rule, alternatives, children, Map.of()));
    }
    return new DecisionTree(grammar.roots(), rules, grammar.formats());
  }

  private static Alternative merge(int index, Grammar.Variant variant) {
    BitString mask = BitString.EMPTY;
    BitString pattern = BitString.EMPTY;
    BitField returned = null;
    int read = 0;
    var calls = new ArrayList<Alternative.Call>();
    for (Element element : variant.elements()) {
      switch (element) {
        case Element.Pattern fixed -> {
          mask = mask.append(fixed.mask());
          pattern = pattern.append(fixed.bits());
          read = mask.length();
        }
        case Element.Gathered(var call, var bits) ->
            calls.add(new Alternative.Call(call.name().text(), call.rule(), 0, bits));
        case Element.Subrule(var call, var prefix, int length) -> {
          String name = call.name().text();
          if (call.rule() != Grammar.UNBOUND) {
            calls.add(new Alternative.Call(name, call.rule(), mask.length(), null));
          } else if (variant.returns() instanceof Grammar.Returns.Bits(var wanted)
              && wanted.text().equals(name)) {
            returned = BitField.contiguous(mask.length(), length);
            read = mask.length() + length;
          }
          int room = Math.max(length, prefix.length());
          mask = mask.append(BitString.ones(prefix.length()).resize(room));
          pattern = pattern.append(prefix.resize(room));
        }
      }
    }
    // As in Edigen, room that no test reaches counts only as far as its subrules read it.
    int tested = mask.isZero() ? 0 : mask.length() - mask.value().getLowestSetBit();
    int pieces = Math.ceilDiv(tested, Reshaping.PIECE) * Reshaping.PIECE;
    int length = Math.min(mask.length(), Math.max(read, pieces));
    return new Alternative(
        index, variant, mask.resize(length), pattern.resize(length), calls, returned);
  }
}
