package dev.opwright.backend.machine;

import dev.opwright.backend.code.Binding;
import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.MachineBlock;
import dev.opwright.backend.code.MachineFunction;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Flags;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins neighbours that only allocation has made fit together, on a processor of general registers.
 */
final class Peephole {
  /** How far ahead of an access the step of its pointer is looked for. */
  private static final int REACH = 8;

  private Peephole() {}

  static void apply(MachineFunction function, Target target) {
    boolean strides =
        Stream.of(Op.LOAD, Op.LOAD_SIGNED, Op.STORE)
            .flatMap(it -> target.computing(it).stream())
            .anyMatch(it -> it.stride() != null);
    for (MachineBlock block : function.blocks) {
      for (int at = 0; strides && at < block.code.size(); at++) {
        stepInAccess(block.code, at, target);
      }
      if (block.successors.size() == 2) {
        reuseFlags(block.code, target);
      }
    }
  }

  /**
   * A comparison of a result with zero goes if the instruction that gave it has set a flag for
   * that.
   */
  private static void reuseFlags(List<Code> code, Target target) {
    if (!(code.getLast() instanceof Code.Apply test)
        || test.pattern().condition() < 0
        || test.inputs().length == 0) {
      return;
    }
    Node tree = treeOf(test);
    boolean isNegated = tree.op() == Op.NE || tree.op() == Op.LE;
    Node plain = isNegated ? tree.negated() : tree;
    if (plain.op() != Op.EQ && plain.op() != Op.LT
        || !plain.right().is(0)
        || plain.left().op() != Op.REGISTER) {
      return;
    }
    int register = plain.left().number();
    for (Code before : code.subList(0, code.size() - 1).reversed()) {
      if (before instanceof Code.Apply last
          && last.pattern().words() == 1
          && last.results()[0] == register) {
        int flag =
            plain.op() == Op.EQ ? last.pattern().flags().zero() : last.pattern().flags().negative();
        if (flag != Flags.NONE
            && target.onFlag(flag ^ (isNegated ? 1 : 0)) instanceof Pattern branch) {
          code.set(code.size() - 1, Code.Apply.of(branch));
        }
        return;
      } else if (!(before instanceof Code.Source)
          && (!(before instanceof Code.Apply other)
              || other.pattern().clobbers() != 0
              || IntStream.of(other.results()).anyMatch(it -> it == register))) {
        return;
      }
    }
  }

  private static Node treeOf(Code.Apply code) {
    return code.pattern()
        .tree()
        .mapLeaves(
            it ->
                it.op() == Op.INPUT
                    ? Node.register(code.inputs()[it.number()])
                    : it.op() == Op.IMMEDIATE ? code.immediates()[it.number()] : it);
  }

  /** An access through a register, and a later addition to that register, become one. */
  private static void stepInAccess(List<Code> code, int at, Target target) {
    if (!(code.get(at) instanceof Code.Apply access)
        || access.pattern().stride() != null
        || access.results().length > 1) {
      return;
    }
    Node tree = treeOf(access);
    if (!tree.op().loads() && tree.op() != Op.STORE) {
      return;
    }
    Node address =
        tree.left().hasConstant(Op.ADD) && tree.left().right().is(0)
            ? tree.left().left()
            : tree.left();
    int pointer = address.op() == Op.REGISTER ? address.number() : Abi.NONE;
    if (IntStream.of(access.inputs()).filter(it -> it == pointer).count() != 1
        || IntStream.of(access.results()).anyMatch(it -> it == pointer)) {
      return;
    }
    for (int next = at + 1;
        next < Math.min(code.size() - 1, at + REACH) && !(code.get(next) instanceof Code.Call);
        next++) {
      Code other = code.get(next);
      if (IntStream.concat(IntStream.of(other.inputs()), IntStream.of(other.results()))
          .noneMatch(it -> it == pointer)) {
        continue;
      } else if (other instanceof Code.Apply sum
          && treeOf(sum).hasConstant(Op.ADD)
          && sum.results().length == 1
          && sum.results()[0] == pointer
          && sum.inputs()[0] == pointer
          && !code.get(next + 1).takesCarry()
          && !sum.takesCarry()) {
        for (Pattern pattern : target.computing(tree.op())) {
          if (stepping(
                      pattern,
                      tree.with(address, tree.arity() == 2 ? tree.right() : null),
                      access,
                      pointer,
                      treeOf(sum).right().value())
                  instanceof Code.Apply joined
              && target.cost(pattern)
                  < target.cost(access.pattern()) + target.cost(sum.pattern())) {
            code.set(at, joined);
            code.remove(next);
            return;
          }
        }
      }
      return;
    }
  }

  private static Code.@Nullable Apply stepping(
      Pattern pattern, Node tree, Code.Apply access, int pointer, long by) {
    if (!(pattern.stride() instanceof Pattern.Stride stride)
        || stride.by() != by
        || pattern.results().size() != access.results().length + 1
        || (pattern.clobbers() & ~access.pattern().clobbers()) != 0
        || !(Binding.of(pattern, tree, _ -> false) instanceof Binding binding)
        || !Stream.of(binding.inputs).allMatch(it -> it != null && it.op() == Op.REGISTER)) {
      return null;
    }
    int[] inputs = Stream.of(binding.inputs).mapToInt(Node::number).toArray();
    int[] results =
        IntStream.concat(IntStream.of(access.results()), IntStream.of(pointer)).toArray();
    int[] all = IntStream.concat(IntStream.of(inputs), IntStream.of(results)).toArray();
    return inputs[stride.inputs().getFirst()] == pointer
            && IntStream.range(0, all.length)
                .allMatch(it -> Abi.holds(pattern.ports().get(it).registers(), all[it]))
        ? new Code.Apply(pattern, results, inputs, binding.immediates)
        : null;
  }
}
