package dev.opwright.il.opt;

import dev.opwright.il.Binary;
import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Jump;
import dev.opwright.il.Phi;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import dev.opwright.il.flow.ControlFlow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One pass's private, editable copy of a function. A pass may leave blocks unreachable and phi
 * inputs stale: {@link #finish} clears them away.
 */
final class MutableFunction {
  /** A phi, with its inputs by predecessor. */
  record Merge(Temp result, Map<Integer, Value> inputs) {
    Value from(int block) {
      return Objects.requireNonNull(inputs.get(block));
    }
  }

  /** A block. */
  static final class Node {
    final String label;
    final List<Merge> phis = new ArrayList<>();
    List<Instruction> body = new ArrayList<>();
    Jump jump;

    private Node(String label, Jump jump) {
      this.label = label;
      this.jump = jump;
    }
  }

  private final Function original;
  private final List<Node> nodes = new ArrayList<>();
  private final List<@Nullable Value> replacements;
  private boolean hasReplacements;

  MutableFunction(Function function) {
    original = function;
    replacements =
        new ArrayList<@Nullable Value>(
            Collections.<@Nullable Value>nCopies(function.tempCount(), null));
    for (Block block : function.blocks()) {
      Node node = node(add(block.label(), block.jump()));
      node.body.addAll(block.body());
      for (Phi phi : block.phis()) {
        var inputs = new HashMap<Integer, Value>();
        phi.inputs().forEach(input -> inputs.put(input.block(), input.value()));
        node.phis.add(new Merge(phi.result(), inputs));
      }
    }
  }

  Node node(int index) {
    return nodes.get(index);
  }

  int size() {
    return nodes.size();
  }

  int add(String label, Jump jump) {
    nodes.add(new Node(label, jump));
    return nodes.size() - 1;
  }

  Temp temp(Type type, String name) {
    replacements.add(null);
    return new Temp(replacements.size() - 1, type, name);
  }

  /** Appends an operation to a list, and gives its new result. */
  Temp binary(List<Instruction> code, Binary op, Type type, Value left, Value right) {
    Temp result = temp(type, "");
    code.add(new Instruction.BinaryOp(result, op, left, right));
    return result;
  }

  Temp unary(List<Instruction> code, Unary op, Type type, Value operand) {
    Temp result = temp(type, "");
    code.add(new Instruction.UnaryOp(result, op, operand));
    return result;
  }

  static Instruction copy(Temp target, Value value) {
    return new Instruction.UnaryOp(target, Unary.COPY, value);
  }

  /** Makes every use of a temporary a use of another value. */
  void replace(Temp temp, Value value) {
    replacements.set(temp.id(), resolve(value));
    hasReplacements = true;
  }

  Value resolve(Value value) {
    Value current = value;
    while (current instanceof Temp temp && replacements.get(temp.id()) instanceof Value next) {
      current = next;
    }
    return current;
  }

  void redirect(int block, int from, int to) {
    node(block).jump = node(block).jump.mapTargets(target -> target == from ? to : target);
  }

  /** Gives the phis after {@code block} the inputs that they take from {@code model}. */
  void inheritEdges(int block, int model) {
    for (int target : node(block).jump.targets()) {
      for (Merge phi : node(target).phis) {
        phi.inputs.put(block, phi.from(model));
      }
    }
  }

  /**
   * Appends what running {@code block} does on arrival from {@code predecessor}. The same
   * temporaries are assigned again, so SSA must be rebuilt afterwards.
   */
  void duplicate(int block, int predecessor, List<Instruction> code) {
    var assignments = new ArrayList<Instruction>();
    for (Merge phi : node(block).phis) {
      Temp held = unary(code, Unary.COPY, phi.result.type(), phi.from(predecessor));
      assignments.add(copy(phi.result, held));
    }
    code.addAll(assignments);
    code.addAll(node(block).body);
  }

  /** The graph as it stands now. */
  ControlFlow flow() {
    return new ControlFlow(nodes.stream().map(node -> node.jump).toList());
  }

  /** The same object if none of its operands has been replaced. */
  Instruction resolved(Instruction instruction) {
    return hasReplacements ? instruction.mapOperands(this::resolve) : instruction;
  }

  /** As {@link #finish}, but gives the original itself if the pass has found nothing to do. */
  Function finishIfChanged() {
    List<Block> blocks = original.blocks();
    boolean isSame = !hasReplacements && nodes.size() == blocks.size();
    for (int index = 0; isSame && index < blocks.size(); index++) {
      Node node = node(index);
      Block block = blocks.get(index);
      isSame =
          node.phis.size() == block.phis().size()
              && node.body.size() == block.body().size()
              && (node.jump == block.jump() || node.jump.equals(block.jump()));
      for (int at = 0; isSame && at < node.body.size(); at++) {
        isSame = node.body.get(at) == block.body().get(at);
      }
    }
    return isSame ? original : finish();
  }

  /** The function, with its reachable blocks in reverse postorder and dense temporaries. */
  Function finish() {
    ControlFlow flow = flow();
    // Blocks that halt are cold and lead nowhere, so they can all go last.
    var order = new ArrayList<Integer>();
    var cold = new ArrayList<Integer>();
    for (int block : flow.nodes()) {
      (node(block).jump instanceof Jump.Halt ? cold : order).add(block);
    }
    order.addAll(cold);
    int[] position = new int[nodes.size()];
    for (int i = 0; i < order.size(); i++) {
      position[order.get(i)] = i;
    }
    var dense = new Renumbering(replacements.size());
    UnaryOperator<Value> use =
        value -> {
          Value current = hasReplacements ? resolve(value) : value;
          return current instanceof Temp temp ? dense.apply(temp) : current;
        };
    var parameters = new ArrayList<Function.Parameter>();
    for (Function.Parameter parameter : original.parameters()) {
      parameters.add(new Function.Parameter(parameter.type(), dense.apply(parameter.temp())));
    }
    var blocks = new ArrayList<Block>(order.size());
    for (int index : order) {
      Node node = node(index);
      var phis = new ArrayList<Phi>(node.phis.size());
      for (Merge phi : node.phis) {
        var inputs = new ArrayList<Phi.Input>();
        for (int before : flow.predecessors(index)) {
          inputs.add(new Phi.Input(position[before], use.apply(phi.from(before))));
        }
        phis.add(new Phi(dense.apply(phi.result), inputs));
      }
      node.body.replaceAll(instruction -> instruction.map(use, dense));
      Jump jump = node.jump.mapOperand(use).mapTargets(target -> position[target]);
      blocks.add(new Block(node.label, phis, node.body, jump));
    }
    return new Function(
        original.name(),
        original.linkage(),
        original.returns(),
        parameters,
        original.variadic(),
        blocks,
        dense.count);
  }

  private static final class Renumbering implements UnaryOperator<Temp> {
    private final @Nullable Temp[] renamed;
    private int count;

    Renumbering(int size) {
      renamed = new Temp[size];
    }

    @Override
    public Temp apply(Temp temp) {
      Temp known = renamed[temp.id()];
      if (known == null) {
        known = temp.id() == count ? temp : new Temp(count, temp.type(), temp.name());
        renamed[temp.id()] = known;
        count++;
      }
      return known;
    }
  }
}
