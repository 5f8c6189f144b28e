package dev.opwright.backend.reload;

import dev.opwright.backend.code.Rewrites;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Flags;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.List;

/** Lists the patterns that can do a step, each with its values filled in. */
final class Alternatives {
  private final Routes routes;
  private final Target target;
  private final Values values;
  private final Rewrites rewrites;

  Alternatives(Routes routes, Values values) {
    this.routes = routes;
    this.target = routes.target;
    this.values = values;
    this.rewrites = new Rewrites(target.bits());
  }

  private void bind(List<Pattern> patterns, Node tree, List<Use> found) {
    for (Pattern pattern : patterns) {
      if (routes.isUsable(pattern) && Use.of(pattern, tree, values) instanceof Use use) {
        found.add(use);
      }
    }
  }

  /** A tree, and the same with a plain address of one word as a sum with zero. */
  private static List<Node> forms(Node tree) {
    Node summed =
        Node.BOTTOM_UP.rewrite(
            tree,
            it ->
                (it.op().loads() || it.op() == Op.STORE || it.op() == Op.JUMP || it.op() == Op.CALL)
                        && it.left().op() == Op.REGISTER
                    ? it.with(Node.of(Op.ADD, it.left(), 0), it.arity() == 2 ? it.right() : null)
                    : it);
    return summed.isSame(tree) ? List.of(tree) : List.of(tree, summed);
  }

  /** The uses for a value, a store or a computed jump. */
  List<Use> of(Node tree, int[] outputs, int[] homes) {
    var found = new ArrayList<Use>();
    for (Node form : forms(tree)) {
      bind(target.computing(form.op()), form, found);
      if (form.op().commutes() && form.left().isLiteral()) {
        bind(target.computing(form.op()), Node.of(form.op(), form.right(), form.left()), found);
      }
      for (Node rival :
          form.op() == Op.ADD || form.op() == Op.SUB ? rewrites.rivals(form) : List.<Node>of()) {
        bind(target.computing(rival.op()), rival, found);
      }
    }
    found.removeIf(it -> it.pattern().words() != outputs.length);
    for (Use use : found) {
      for (int index = 0; index < outputs.length; index++) {
        use.giving(index, outputs[index], homes[index]);
      }
    }
    return found;
  }

  /** The uses that branch when a comparison holds. */
  List<Use> tests(Node comparison) {
    var found = new ArrayList<Use>();
    for (Node form : forms(comparison)) {
      bind(target.branching(form.op()), form, found);
      rewrites.byNeighbour(form).forEach(it -> bind(target.branching(it.op()), it, found));
    }
    return found;
  }

  /** The copies of a value that set a flag if it is zero, or negative. */
  List<Use> flagging(int value, boolean isSign) {
    var found = new ArrayList<Use>();
    for (Pattern copy : target.rules().copies()) {
      if (copy.words() == 1
          && (isSign ? copy.flags().negative() : copy.flags().zero()) != Flags.NONE) {
        found.add(
            Use.of(copy, new int[] {value}, new Node[copy.immediates().size()])
                .giving(0, value, Abi.NONE));
      }
    }
    return found;
  }

  /**
   * The uses for one or two words of a chain.
   *
   * @param outputs none if only the carry is wanted
   * @param isSigned whether {@code carryOut} is the truth of a signed less-than
   */
  List<Use> links(
      Node tree,
      boolean isDouble,
      int[] outputs,
      int[] homes,
      int carryIn,
      int carryOut,
      boolean isSigned) {
    var bound = new ArrayList<Use>();
    var trees = new ArrayList<>(List.of(tree));
    if (tree.right().isConstant()
        && carryIn == Values.NONE
        && carryOut == Values.NONE
        && !tree.op().shifts()) {
      trees.add(
          Node.of(
              tree.op() == Op.ADD ? Op.SUB : Op.ADD,
              tree.left(),
              Bits.extend(-tree.right().value(), target.pointerBits())));
    }
    for (Node each : trees) {
      bind(
          target.links(each.op()).stream()
              .filter(it -> it.tree().left().op() == Op.PAIR == isDouble)
              .toList(),
          each,
          bound);
    }
    var found = new ArrayList<Use>();
    for (Use use : bound) {
      Flags flags = use.pattern().flags();
      if (flags.carryIn() == Flags.NONE == (carryIn == Values.NONE)
          && (carryOut == Values.NONE || (isSigned ? flags.less() : flags.carryOut()) != Flags.NONE)
          && use.pattern().words() >= outputs.length) {
        for (int index = 0; index < outputs.length; index++) {
          use.giving(index, outputs[index], homes[index]);
        }
        found.add(use.carrying(carryIn, carryOut, isSigned));
      }
    }
    return found;
  }
}
