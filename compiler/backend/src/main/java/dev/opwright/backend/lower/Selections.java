package dev.opwright.backend.lower;

import dev.opwright.backend.select.Selector;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.Binary;
import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.UnaryOp;
import dev.opwright.il.Jump;
import dev.opwright.il.Phi;
import dev.opwright.il.SourceLines;
import dev.opwright.il.Unary;
import dev.opwright.il.Value.Temp;
import dev.opwright.il.flow.ControlFlow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Does a branch round a few operations without branching, where instructions can choose. */
record Selections(
    Function function,
    ControlFlow flow,
    Selector selector,
    ValueWords values,
    InstructionLowering instructions) {
  private static final int MAX_ARM = 2;

  /**
   * @param arms the blocks that are no longer reached
   * @param words what each of the phis of {@code join} is given
   */
  record Choice(int join, List<Integer> arms, Map<Temp, Node> words) {}

  /** Whether a block only computes a little that cannot fail, and goes on. */
  private boolean isArm(int index) {
    Block block = function.blocks().get(index);
    return flow.predecessors(index).size() == 1
        && block.phis().isEmpty()
        && block.jump() instanceof Jump.Goto
        && SourceLines.sizeWithout(block.body()) <= MAX_ARM
        && block.body().stream().allMatch(this::isQuick);
  }

  private boolean isQuick(Instruction instruction) {
    return instruction instanceof Instruction.SourceLine
        || instruction instanceof Instruction.Pure pure
            && isWord(pure.result())
            && !SoftFloats.isFloating(pure)
            && (pure instanceof UnaryOp(_, Unary unary, _) && unary != Unary.CAST
                || pure instanceof BinaryOp(_, Binary op, _, _)
                    && op != Binary.MUL
                    && !op.isDivision()
                    && !op.isShift());
  }

  private boolean isWord(Temp temp) {
    return !temp.type().isFloat() && values.count(temp.type()) == 1;
  }

  private int past(int block) {
    return isArm(block) ? function.blocks().get(block).jump().targets().getFirst() : block;
  }

  /** Null if branching is better. The arms' values may have been defined, but are then not used. */
  @Nullable Choice of(int from, Jump.Branch branch, IntegerLowering.Comparison test) {
    if (selector.routes() != null
        || selector.target().computing(Op.SELECT).isEmpty()
        || test.left().length != 1
        || past(branch.ifTrue()) != past(branch.ifFalse())) {
      return null;
    }
    int join = past(branch.ifTrue());
    List<Phi> phis = function.blocks().get(join).phis();
    TreeBuilder trees = values.trees();
    Node condition =
        trees.of(test.op(), trees.define(test.left()[0]), trees.define(test.right()[0]));
    if (!condition.op().compares() || !phis.stream().allMatch(it -> isWord(it.result()))) {
      return null;
    }
    List<Integer> arms = branch.targets().stream().filter(it -> it != join).toList();
    List<Statement> body = trees.current().body();
    int start = body.size();
    arms.stream()
        .flatMap(it -> function.blocks().get(it).body().stream())
        .filter(Instruction.Pure.class::isInstance)
        .forEach(it -> instructions.lower(List.of(it), false));
    List<Node> ofArms =
        body.subList(start, body.size()).stream()
            .filter(Statement.Define.class::isInstance)
            .map(it -> ((Statement.Define) it).value())
            .toList();
    Predicate<Node> isReady = it -> trees.isDefined(it) && !ofArms.contains(it);
    // A branch runs one arm, and about one move or jump.
    int room = selector.cost(condition, true, isReady) + selector.target().unitCost() * 5 / 4;
    var words = new HashMap<Temp, Node>();
    for (Phi phi : phis) {
      Node[] sides =
          branch.targets().stream()
              .map(it -> values.of(phi.from(it == join ? from : it), phi.result().type())[0])
              .toArray(Node[]::new);
      if (sides[0] == sides[1]) {
        words.put(phi.result(), sides[0]);
        continue;
      }
      Node word = Node.select(condition, sides[0], sides[1]);
      int cost = selector.cost(word, false, isReady);
      if (cost < 0) {
        return null;
      }
      room += Stream.of(sides).mapToInt(it -> selector.cost(it, false, isReady)).sum() / 2 - cost;
      words.put(phi.result(), word);
    }
    return room < 0 ? null : new Choice(join, arms, words);
  }
}
