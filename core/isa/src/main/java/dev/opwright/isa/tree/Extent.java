package dev.opwright.isa.tree;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.isa.model.IsaCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The most that one match of a rule can take.
 *
 * @param bits up to the end of the last bit that it reads
 * @param variants the variants that are chosen, its own included
 * @param endless whether it reaches a recursive rule, so that only the limits bound it
 */
public record Extent(int bits, int variants, boolean endless) {
  /** The longest instruction of a grammar with formats. Recursion stops matching here. */
  public static final int MAX_BITS = 1024;

  /** The most variants in one instruction. Recursion stops matching here too. */
  public static final int MAX_VARIANTS = 256;

  private static final Extent NONE = new Extent(0, 0, false);
  private static final Extent ENDLESS = new Extent(MAX_BITS, MAX_VARIANTS, true);

  /** The most of all roots. */
  public static Extent of(DecisionTree tree) {
    List<Extent> all = ofRules(tree.rules().stream().map(Branch.Rule::source).toList());
    return tree.roots().stream().map(root -> all.get(root.rule())).reduce(NONE, Extent::or);
  }

  /**
   * The extent of each rule, once names are resolved.
   *
   * @throws Refusal if one is past the limits without being recursive
   */
  public static List<Extent> ofRules(List<Grammar.Rule> rules) {
    var known = new HashMap<Integer, Extent>();
    var all = new ArrayList<Extent>();
    for (int rule = 0; rule < rules.size(); rule++) {
      all.add(ofRule(rules, rule, known, 0));
    }
    return all;
  }

  private static Extent ofRule(
      List<Grammar.Rule> rules, int index, Map<Integer, Extent> known, int depth) {
    // To meet a rule that is still under way is to have found recursion.
    Extent earlier = index == Grammar.UNBOUND ? NONE : known.putIfAbsent(index, ENDLESS);
    if (earlier != null) {
      return earlier;
    }
    Grammar.Rule rule = rules.get(index);
    if (depth == MAX_VARIANTS) {
      throw tooLarge(rule, "lies over " + MAX_VARIANTS + " rules deep");
    }
    Extent most = NONE;
    for (Grammar.Variant variant : rule.variants()) {
      var own = new Extent(0, 1, false);
      int offset = 0;
      for (Grammar.Element element : variant.elements()) {
        if (element instanceof Grammar.Element.Subrule(var call, var prefix, int length)) {
          own = own.and(offset, ofRule(rules, call.rule(), known, depth + 1));
          offset += Math.max(length, prefix.length());
        } else if (element instanceof Grammar.Element.Pattern(var mask, _)) {
          offset += mask.length();
        }
      }
      most = most.or(own.and(offset, NONE));
    }
    if (most.endless) {
      return ENDLESS;
    } else if (most.bits > MAX_BITS) {
      throw tooLarge(rule, "can be over " + MAX_BITS + " bits long");
    } else if (most.variants > MAX_VARIANTS) {
      throw tooLarge(rule, "can be made of over " + MAX_VARIANTS + " variants");
    }
    known.put(index, most);
    return most;
  }

  private Extent or(Extent other) {
    return new Extent(
        Math.max(bits, other.bits), Math.max(variants, other.variants), endless || other.endless);
  }

  private Extent and(int offset, Extent part) {
    return new Extent(
        Math.max(bits, offset + part.bits), variants + part.variants, endless || part.endless);
  }

  private static Refusal tooLarge(Grammar.Rule rule, String problem) {
    Grammar.Name name = rule.names().getFirst();
    return IsaCode.TOO_COMPLEX.refusal(
        name.span(),
        "rule `" + name.text() + "` " + problem,
        "describe it as several instructions, or with fewer subrules");
  }
}
