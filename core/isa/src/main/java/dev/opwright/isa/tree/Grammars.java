package dev.opwright.isa.tree;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.model.BitField;
import dev.opwright.isa.model.Chunk.Bits;
import dev.opwright.isa.model.Layout;
import dev.opwright.isa.model.Rule;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.tree.Grammar.Element;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The grammar of bits that a model's rules have. */
public final class Grammars {
  private Grammars() {}

  /**
   * @param subrules every rule that may stand as a slot
   */
  public static Grammar of(Rule root, List<Rule> subrules, Layout layout) {
    var rules = new ArrayList<Grammar.Rule>();
    rules.add(
        new Grammar.Rule(
            List.of(name(root)),
            root.variants().stream().map(it -> variant(it, layout.stored(it))).toList()));
    for (Rule rule : subrules) {
      rules.add(
          new Grammar.Rule(
              List.of(name(rule)),
              rule.variants().stream().map(it -> variant(it, rule.rawBits(it))).toList()));
    }
    return new Grammar(List.of(new Grammar.Call(name(root))), rules, List.of());
  }

  /** The constant bits, under their mask. */
  public static Element.Pattern pattern(Bits bits) {
    byte[] mask = new byte[Math.ceilDiv(bits.width(), 8)];
    byte[] ones = new byte[mask.length];
    for (int at = 0; at < bits.width(); at++) {
      int bit = 0x80 >> at % 8;
      mask[at / 8] |= (byte) (bits.at(at) == Bits.ONE || bits.at(at) == Bits.ZERO ? bit : 0);
      ones[at / 8] |= (byte) (bits.at(at) == Bits.ONE ? bit : 0);
    }
    return new Element.Pattern(
        new BitString(mask.length * 8, new BigInteger(1, mask)).resize(bits.width()),
        new BitString(mask.length * 8, new BigInteger(1, ones)).resize(bits.width()));
  }

  /** Where each of a variant's slots lies in {@code bits}. */
  public static List<BitField> fields(Variant variant, Bits bits) {
    var fields = new ArrayList<BitField>();
    for (int slot = 0; slot < variant.slots().size(); slot++) {
      fields.add(new BitField(bits.positionsOf(slot, variant.slots().get(slot).type().width())));
    }
    return fields;
  }

  /**
   * What bits must satisfy beside their constants. The slots' fields come first, and then the
   * computed bits.
   */
  public static Grammar.Guard guard(Variant variant, Bits bits) {
    List<BitField> fields = fields(variant, bits);
    Expr formula = variant.guard();
    for (Map.Entry<Integer, Expr> bit : bits.computed().entrySet()) {
      formula = Exprs.and(formula, Exprs.equal(new Expr.Field(fields.size(), 1), bit.getValue()));
      fields.add(BitField.contiguous(bit.getKey(), 1));
    }
    return new Grammar.Guard(formula, fields, variant.origin().modes());
  }

  private static Grammar.Name name(Rule rule) {
    return new Grammar.Name(rule.name(), rule.span());
  }

  private static Grammar.Variant variant(Variant variant, Bits bits) {
    List<BitField> fields = fields(variant, bits);
    var elements = new ArrayList<Element>(List.of(pattern(bits)));
    for (int slot = 0; slot < fields.size(); slot++) {
      if (variant.slots().get(slot).type() instanceof Rule rule) {
        elements.add(new Element.Gathered(new Grammar.Call(name(rule)), fields.get(slot)));
      }
    }
    return new Grammar.Variant(
        variant.origin().span(),
        '"' + variant.template() + '"',
        Grammar.Returns.NOTHING,
        elements,
        guard(variant, bits),
        variant.origin().fallback());
  }
}
