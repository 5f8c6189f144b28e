package dev.opwright.backend.lower;

import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.Function;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import dev.opwright.il.opt.ValueRanges;
import java.util.Arrays;

/**
 * The words of each IL value, lowest first. Only those are computed that matter and that do not
 * follow from the lower ones. In a 64-bit register, a 32-bit value is extended by its sign.
 */
final class ValueWords {
  private final TreeBuilder trees;
  private final int bits;
  private final ValueRanges extents;
  private final DemandedBits demands;
  private final Node[][] words;

  ValueWords(Function function, TreeBuilder trees) {
    this.trees = trees;
    this.bits = trees.bits;
    this.extents = new ValueRanges(function);
    this.demands = new DemandedBits(function, bits);
    this.words = new Node[function.tempCount()][];
  }

  /** The registers that a type fills. */
  int count(Type type) {
    return Math.max(1, type.bits() / bits);
  }

  /** Whether a value is the extension of its low bits. */
  boolean fits(Value value, Type type, int width, boolean signed) {
    return value instanceof Value.Global && !signed && width >= bits
        || extents.fits(value, type, width, signed);
  }

  /** The fewest words whose extension a value is. */
  int span(Value value, Type type, boolean signed) {
    int span = 1;
    while (span < count(type) && !fits(value, type, span * bits, signed)) {
      span++;
    }
    return span;
  }

  /** How many of a temporary's words are to be computed; none if it is not used. */
  int needed(Temp temp) {
    int span = Math.min(span(temp, temp.type(), true), span(temp, temp.type(), false));
    return Math.min(span, Math.ceilDiv(demands.of(temp), bits));
  }

  /** Gives a temporary the first of some words, as many as it needs. */
  void define(Temp temp, Node... low) {
    Node[] kept = Arrays.copyOf(low, Math.min(low.length, needed(temp)));
    for (Node word : kept) {
      trees.define(word);
    }
    words[temp.id()] = kept;
  }

  /** All the words of a value, read at a type. Those that do not matter may be anything. */
  Node[] of(Value value, Type type) {
    return low(value, type, count(type));
  }

  Node[] low(Value value, Type type, int count) {
    return switch (value) {
      case Value.Const(long constant) -> {
        var parts = new Node[count];
        Arrays.setAll(parts, index -> trees.constant(type.normalize(constant) >> (index * bits)));
        yield parts;
      }
      case Value.Global global -> extended(new Node[] {trees.symbol(global.name())}, count, false);
      case Temp temp -> {
        Node[] own = words[temp.id()];
        if (own == null || own.length == 0) {
          yield extended(new Node[] {TreeBuilder.ZERO}, count, false);
        }
        if (temp.type().bits() > type.bits()
            && type.bits() < bits
            && !fits(temp, temp.type(), 32, true)) {
          yield new Node[] {trees.define(trees.extend(own[0], 32, true))};
        }
        int width = own.length * bits;
        boolean signed =
            fits(temp, temp.type(), width, true) && !fits(temp, temp.type(), width, false);
        yield extended(own, count, signed);
      }
    };
  }

  /** The low word of a value that is read as a pointer. */
  Node address(Value value) {
    return low(value, Type.pointer(bits), 1)[0];
  }

  /** Some words cut or extended to a count. */
  Node[] extended(Node[] low, int count, boolean signed) {
    Node[] all = Arrays.copyOf(low, count);
    if (count > low.length) {
      Node top = trees.define(low[low.length - 1]);
      Arrays.fill(
          all,
          low.length,
          count,
          signed ? trees.define(trees.of(Op.SAR, top, bits - 1)) : TreeBuilder.ZERO);
    }
    return all;
  }
}
