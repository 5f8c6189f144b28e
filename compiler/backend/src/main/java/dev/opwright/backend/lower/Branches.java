package dev.opwright.backend.lower;

import dev.opwright.backend.select.Selector;
import dev.opwright.backend.select.WordFunction;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ends blocks with comparisons of one or more words. */
record Branches(Selector selector, TreeBuilder trees, WideArithmetic wide) {
  /** {@code taken} is how likely the comparison is to hold. */
  void decide(
      IntegerLowering.Comparison test,
      WordFunction.Block yes,
      WordFunction.Block no,
      double taken) {
    Op op = test.op();
    Node[] a = test.left();
    Node[] b = test.right();
    boolean isOrder = op != Op.EQ && op != Op.NE;
    if (op == Op.LE || op == Op.ULE) {
      // A constant is best on the right, of "less than".
      Node[] next = a.length > 1 ? successor(b, op == Op.LE) : null;
      if (next != null || a.length > 1) {
        Op strict = op == Op.LE ? Op.LT : Op.ULT;
        decide(
            next != null
                ? new IntegerLowering.Comparison(strict, a, next)
                : new IntegerLowering.Comparison(strict, b, a),
            next != null ? yes : no,
            next != null ? no : yes,
            next != null ? taken : 1 - taken);
        return;
      }
    } else if (isOrder
        && a.length > 1
        && successor(a, op == Op.LT) instanceof Node[] next
        && !isConstant(b)) {
      decide(new IntegerLowering.Comparison(op, b, next), no, yes, 1 - taken);
      return;
    }
    if (isOrder && a.length > 1 && b[0].is(0)) {
      // The lowest word cannot borrow.
      decide(
          new IntegerLowering.Comparison(
              op, Arrays.copyOfRange(a, 1, a.length), Arrays.copyOfRange(b, 1, b.length)),
          yes,
          no,
          taken);
    } else if (!isOrder && a.length > 1 && Stream.of(b).allMatch(it -> it.is(0))) {
      end(
          trees.of(op, Stream.of(a).reduce((x, y) -> trees.of(Op.OR, x, y)).orElseThrow(), 0),
          yes,
          no,
          taken);
    } else if (isOrder && a.length > 1 && wide.borrows(a, b, op == Op.LT) instanceof Node carry) {
      end(carry, yes, no, taken);
    } else {
      byWords(test, yes, no, taken);
    }
  }

  private static boolean isConstant(Node[] words) {
    return Stream.of(words).allMatch(Node::isConstant);
  }

  /** One more than a constant; null if the words are no constant, or the largest. */
  private Node @Nullable [] successor(Node[] words, boolean signed) {
    if (!isConstant(words)) {
      return null;
    }
    Node[] next = words.clone();
    for (int index = 0; index < next.length; index++) {
      if (signed && index == next.length - 1 && next[index].is(Bits.mask(trees.bits - 1))) {
        return null;
      }
      next[index] = trees.constant(next[index].value() + 1);
      if (!next[index].is(0) || signed && index == next.length - 1) {
        return next;
      }
    }
    return null;
  }

  /** An order goes from the top; equality from the bottom, where words most often differ. */
  private void byWords(
      IntegerLowering.Comparison test,
      WordFunction.Block yes,
      WordFunction.Block no,
      double taken) {
    int count = test.left().length;
    boolean isOrder = test.op() != Op.EQ && test.op() != Op.NE;
    for (int step = 0; step < count - 1; step++) {
      int word = isOrder ? count - 1 - step : step;
      Node a = test.left()[word];
      Node b = test.right()[word];
      if (isOrder) {
        leaveIf(trees.of(WideArithmetic.orderOfWord(test.op(), word, count), a, b), yes, taken / 2);
      }
      leaveIf(
          trees.of(Op.NE, a, b),
          test.op() == Op.NE ? yes : no,
          test.op() == Op.NE ? taken : isOrder ? (1 - taken) / 2 : 1 - taken);
    }
    int last = isOrder ? 0 : count - 1;
    end(
        trees.of(
            isOrder ? WideArithmetic.orderOfWord(test.op(), 0, count) : test.op(),
            test.left()[last],
            test.right()[last]),
        yes,
        no,
        taken);
  }

  private void leaveIf(Node condition, WordFunction.Block to, double taken) {
    var rest = new WordFunction.Block(trees.current().weight() * Math.max(0.25, 1 - taken));
    end(condition, to, rest, taken);
    trees.enter(rest);
  }

  private void end(Node condition, WordFunction.Block yes, WordFunction.Block no, double taken) {
    trees.current().setTaken(taken);
    if (condition.isConstant()) {
      trees.current().end(null, List.of(condition.is(0) ? no : yes));
    } else {
      trees.current().end(condition, List.of(yes, no));
    }
  }

  /** A comparison as a word that is 0 or 1. Where logic is dear, that is found by branching. */
  Node truth(IntegerLowering.Comparison test) {
    if (selector.routes() == null || test.left().length == 1) {
      return wide.compare(test.op(), test.left(), test.right());
    }
    int truth = trees.newRegister();
    double weight = trees.current().weight();
    var other = new WordFunction.Block(weight / 2);
    var join = new WordFunction.Block(weight);
    trees.add(new Statement.Assign(truth, TreeBuilder.ZERO));
    decide(test, other, join, 0.5);
    trees.enter(other);
    trees.add(new Statement.Assign(truth, Node.constant(1)));
    other.end(null, List.of(join));
    trees.enter(join);
    return Node.register(truth);
  }
}
