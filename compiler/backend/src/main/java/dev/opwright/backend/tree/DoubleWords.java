package dev.opwright.backend.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers of two bytes, as the addresses of a processor with words of one. */
public final class DoubleWords {
  private static final int BITS = 8;

  private DoubleWords() {}

  /** One of the two words of a pair or of a literal. */
  public static Node word(Node whole, int index) {
    if (whole.op() == Op.PAIR) {
      return index == 0 ? whole.left() : whole.right();
    } else if (whole.isConstant()) {
      return Node.constant(Bits.extend(whole.value() >> BITS * index, BITS));
    }
    return Node.of(whole.symbol().down(BITS * index).low(BITS, false));
  }

  /** The sum of two addresses, if one literal can stand for it. */
  static @Nullable Node sum(Node left, Node right) {
    Node base = left.isConstant() ? right : left;
    Node offset = left.isConstant() ? left : right;
    if (!offset.isConstant()) {
      return null;
    } else if (base.isConstant()) {
      return Node.constant(Bits.extend(base.value() + offset.value(), 2 * BITS));
    }
    return base.op() == Op.SYMBOL && base.symbol().cuts().isEmpty()
        ? Node.of(base.symbol().plus(Bits.extend(offset.value(), 2 * BITS)))
        : null;
  }

  /** Two words as one: a literal if they are the halves of one, and else a pair. */
  public static Node of(Node low, Node high) {
    if (low.isConstant() && high.isConstant()) {
      return Node.constant(high.value() << BITS | low.value() & Bits.mask(BITS));
    } else if (low.op() == Op.SYMBOL && high.op() == Op.SYMBOL && !low.symbol().cuts().isEmpty()) {
      Symbol part = low.symbol();
      Node whole =
          Node.of(
              new Symbol(
                  part.name(),
                  part.offset(),
                  List.copyOf(part.cuts().subList(0, part.cuts().size() - 1)),
                  2 * BITS,
                  false,
                  0));
      if (word(whole, 0).symbol().cuts().equals(part.cuts()) && word(whole, 1).isSame(high)) {
        return whole;
      }
    }
    return Node.of(Op.PAIR, low, high);
  }
}
