package dev.opwright.backend.lower;

import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.Arrays;

/** Arithmetic on numbers of one or more words, lowest first. Operands must be defined. */
final class WideArithmetic {
  private final TreeBuilder trees;
  private final CallLowering calls;
  private final int bits;

  WideArithmetic(TreeBuilder trees, CallLowering calls) {
    this.calls = calls;
    this.trees = trees;
    this.bits = trees.bits;
  }

  Node[] bitwise(Op op, Node[] a, Node[] b) {
    var result = new Node[a.length];
    Arrays.setAll(result, index -> defined(op, a[index], b[index]));
    return result;
  }

  Node[] add(Node[] a, Node[] b) {
    var sum = new Node[a.length];
    Node carry = TreeBuilder.ZERO;
    for (int index = 0; index < a.length; index++) {
      Node partial = defined(Op.ADD, a[index], b[index]);
      sum[index] = defined(Op.ADD, partial, carry);
      Node addend = b[index].isConstant() ? b[index] : a[index];
      carry =
          index + 1 == a.length ? carry : either(below(partial, addend), below(sum[index], carry));
    }
    return sum;
  }

  Node[] subtract(Node[] a, Node[] b) {
    var difference = new Node[a.length];
    Node borrow = TreeBuilder.ZERO;
    for (int index = 0; index < a.length; index++) {
      Node partial = defined(Op.SUB, a[index], b[index]);
      difference[index] = defined(Op.SUB, partial, borrow);
      borrow =
          index + 1 == a.length
              ? borrow
              : either(below(a[index], b[index]), below(partial, borrow));
    }
    return difference;
  }

  private Node below(Node a, Node b) {
    return trees.of(Op.ULT, a, b);
  }

  private Node either(Node a, Node b) {
    return defined(Op.OR, a, b);
  }

  /** The product of two words each, from the processor's own multiplications. */
  Node[] multiplyTwo(Node[] a, Node[] b) {
    Node cross = trees.of(Op.ADD, trees.of(Op.MUL, a[0], b[1]), trees.of(Op.MUL, a[1], b[0]));
    return new Node[] {
      defined(Op.MUL, a[0], b[0]),
      defined(Op.ADD, trees.of(Op.MUL_HIGH_UNSIGNED, a[0], b[0]), cross)
    };
  }

  /** The product with a constant, as a sum of shifts. */
  Node[] scale(Node[] a, long factor) {
    Node[] sum = filled(a.length, TreeBuilder.ZERO);
    Node[] shifted = a;
    int done = 0;
    for (long rest = factor; rest != 0; rest &= rest - 1) {
      int bit = Long.numberOfTrailingZeros(rest);
      shifted = shiftLeft(shifted, bit - done);
      sum = add(sum, shifted);
      done = bit;
    }
    return sum;
  }

  Node[] shiftLeft(Node[] a, int count) {
    int rest = count % bits;
    Node[] result = filled(a.length, TreeBuilder.ZERO);
    for (int index = count / bits; index < a.length; index++) {
      int from = index - count / bits;
      Node carried =
          rest == 0 || from == 0
              ? TreeBuilder.ZERO
              : calls.shiftRight(Op.SHR, a[from - 1], bits - rest);
      result[index] = defined(Op.OR, trees.of(Op.SHL, a[from], rest), carried);
    }
    return result;
  }

  Node[] shiftRight(Node[] a, int count, boolean signed) {
    int rest = count % bits;
    int last = a.length - 1;
    Node[] result =
        filled(
            a.length,
            signed ? trees.define(trees.of(Op.SAR, a[last], bits - 1)) : TreeBuilder.ZERO);
    for (int from = count / bits; from <= last; from++) {
      Node carried =
          rest == 0 || from == last ? TreeBuilder.ZERO : trees.of(Op.SHL, a[from + 1], bits - rest);
      Op op = signed && from == last ? Op.SAR : Op.SHR;
      result[from - count / bits] = defined(Op.OR, calls.shiftRight(op, a[from], rest), carried);
    }
    return result;
  }

  /** A comparison, as a word that is 0 or 1. */
  Node compare(Op op, Node[] a, Node[] b) {
    if (a.length == 1) {
      return trees.of(op, a[0], b[0]);
    }
    if (op == Op.EQ || op == Op.NE) {
      Node differences = TreeBuilder.ZERO;
      for (int index = 0; index < a.length; index++) {
        differences = trees.of(Op.OR, differences, trees.of(Op.XOR, a[index], b[index]));
      }
      return trees.of(op, differences, 0);
    }
    Node holds = TreeBuilder.ZERO;
    for (int index = 0; index < a.length; index++) {
      Node here = trees.of(orderOfWord(op, index, a.length), a[index], b[index]);
      Node below = trees.of(Op.AND, trees.of(Op.EQ, a[index], b[index]), holds);
      holds = trees.define(trees.of(Op.OR, here, below));
    }
    return holds;
  }

  /** What one word of an order asks: only the top has a sign, and only the lowest settles a tie. */
  static Op orderOfWord(Op order, int index, int count) {
    boolean signed = (order == Op.LT || order == Op.LE) && index == count - 1;
    boolean strict = order == Op.LT || order == Op.ULT || index > 0;
    return signed ? (strict ? Op.LT : Op.LE) : (strict ? Op.ULT : Op.ULE);
  }

  static Node[] filled(int count, Node word) {
    var words = new Node[count];
    Arrays.fill(words, word);
    return words;
  }

  private Node defined(Op op, Node left, Node right) {
    return trees.define(trees.of(op, left, right));
  }
}
