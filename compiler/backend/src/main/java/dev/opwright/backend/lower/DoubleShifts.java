package dev.opwright.backend.lower;

import dev.opwright.backend.select.Selector;
import dev.opwright.backend.select.WordFunction;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Shifts a value of two words by a variable count, with the processor's shifts of one word. */
record DoubleShifts(TreeBuilder trees) {
  static boolean arePossible(Selector selector) {
    return selector.routes() == null
        && Stream.of(Op.SHL, Op.SHR, Op.SAR).allMatch(it -> selector.supports(it, 0));
  }

  /** Only as many bits of the count matter as can tell one of the value's. */
  Node[] shift(Op op, Node[] words, Node count) {
    int bits = trees.bits;
    // Bits leave one word, and the other takes them in.
    int giver = op == Op.SHL ? 0 : 1;
    Node from = trees.define(words[giver]);
    Node to = trees.define(words[1 - giver]);
    Supplier<Node> by = () -> trees.of(Op.AND, count, bits - 1);
    int[] results = {trees.newRegister(), trees.newRegister()};
    double weight = trees.current().weight();
    var near = new WordFunction.Block(weight / 2);
    var far = new WordFunction.Block(weight / 2);
    var join = new WordFunction.Block(weight);
    trees.define(count);
    trees.current().end(trees.of(Op.EQ, trees.of(Op.AND, count, bits), 0), List.of(near, far));
    trees.enter(near);
    Op back = op == Op.SHL ? Op.SHR : Op.SHL;
    Node passed =
        trees.of(
            back, trees.of(back, from, 1), trees.of(Op.AND, trees.of(Op.XOR, count, -1), bits - 1));
    trees.add(
        new Statement.Assign(
            results[1 - giver],
            trees.of(Op.OR, trees.of(op == Op.SHL ? op : Op.SHR, to, by.get()), passed)));
    trees.add(new Statement.Assign(results[giver], trees.of(op, from, by.get())));
    near.end(null, List.of(join));
    trees.enter(far);
    trees.add(new Statement.Assign(results[1 - giver], trees.of(op, from, by.get())));
    trees.add(
        new Statement.Assign(
            results[giver], op == Op.SAR ? trees.of(op, from, bits - 1) : TreeBuilder.ZERO));
    far.end(null, List.of(join));
    trees.enter(join);
    return new Node[] {Node.register(results[0]), Node.register(results[1])};
  }
}
