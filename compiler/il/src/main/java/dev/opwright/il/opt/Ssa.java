package dev.opwright.il.opt;

import dev.opwright.il.AbiType;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.UnaryOp;
import dev.opwright.il.Jump;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import dev.opwright.il.flow.ControlFlow;
import dev.opwright.il.flow.Dominators;
import dev.opwright.il.opt.MutableFunction.Merge;
import dev.opwright.il.opt.MutableFunction.Node;
import dev.opwright.passes.dataflow.Liveness;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds pruned SSA, with phis on the dominance frontiers where a variable is live. Afterwards
 * copies are gone, but for those that narrow a long, and what was never assigned reads as zero.
 */
final class Ssa {
  /** A variable's value from a block on, above the values that it hides. */
  private record Binding(int block, Value value, @Nullable Binding hidden) {}

  /**
   * Past this many variables times blocks, liveness costs more than the dead phis that it saves.
   */
  private static final long MAX_LIVENESS = 10_000_000;

  private final Function function;
  private final Type pointer;
  private final MutableFunction draft;
  private final ControlFlow flow;
  private final Dominators dominators;
  private final Liveness liveness;

  // By a temporary's id.
  private final @Nullable Temp[] assigned;
  private final @Nullable Binding[] bindings;

  /** For each block, the last variable (its id plus one) that got a phi there. */
  private final int[] merged;

  private Ssa(Function function, Type pointer) {
    this.function = function;
    this.pointer = pointer;
    draft = new MutableFunction(function);
    flow = new ControlFlow(function);
    dominators = new Dominators(flow);
    liveness = new Liveness(function.tempCount(), flow.size(), flow::predecessors);
    assigned = new Temp[function.tempCount()];
    bindings = new Binding[function.tempCount()];
    merged = new int[flow.size()];
  }

  static Function construct(Function function, Type pointer) {
    return new Ssa(function, pointer).construct();
  }

  private Function construct() {
    for (Function.Parameter parameter : function.parameters()) {
      noteWrite(parameter.temp(), 0);
      bind(parameter.temp(), parameter.temp(), 0);
    }
    flow.nodes().forEach(this::scan);
    List<List<Integer>> frontiers = dominators.frontiers();
    var merging = new ArrayList<Temp>();
    for (Temp variable : assigned) {
      if (variable != null && needsPhis(variable)) {
        merging.add(variable);
      }
    }
    boolean prunes = (long) merging.size() * flow.size() <= MAX_LIVENESS;
    merging.forEach(variable -> placePhis(variable, frontiers, prunes));
    for (int block : dominators.preorder()) {
      rename(block);
    }
    return draft.finish();
  }

  private void scan(int block) {
    Node node = draft.node(block);
    node.phis.forEach(phi -> noteWrite(phi.result(), block));
    for (Instruction instruction : node.body) {
      for (Value operand : instruction.operands()) {
        noteRead(operand, block);
      }
      if (instruction.result() instanceof Temp result) {
        noteWrite(result, block);
      }
    }
    noteRead(node.jump.operand(), block);
    for (int successor : flow.successors(block)) {
      draft.node(successor).phis.forEach(phi -> noteRead(phi.from(block), block));
    }
  }

  private void noteWrite(Temp temp, int block) {
    assigned[temp.id()] = temp;
    liveness.write(temp.id(), block);
  }

  private void noteRead(@Nullable Value value, int block) {
    if (value instanceof Temp temp) {
      liveness.read(temp.id(), block);
    }
  }

  private boolean needsPhis(Temp variable) {
    for (int reader : liveness.readers(variable.id())) {
      int[] writers = liveness.writers(variable.id());
      if (writers.length > 1 || writers[0] == reader || !dominators.dominates(writers[0], reader)) {
        return true;
      }
    }
    return false;
  }

  private void placePhis(Temp variable, List<List<Integer>> frontiers, boolean prunes) {
    if (prunes) {
      liveness.solve(variable.id(), _ -> {});
    }
    int mark = variable.id() + 1;
    var pending = new ArrayDeque<Integer>();
    for (int writer : liveness.writers(variable.id())) {
      pending.add(writer);
    }
    while (!pending.isEmpty()) {
      for (int join : frontiers.get(pending.pop())) {
        if ((!prunes || liveness.isLiveIn(join)) && merged[join] != mark) {
          merged[join] = mark;
          var inputs = new HashMap<Integer, Value>();
          flow.predecessors(join).forEach(before -> inputs.put(before, variable));
          draft.node(join).phis.add(new Merge(variable, inputs));
          pending.push(join);
        }
      }
    }
  }

  private void rename(int block) {
    Node node = draft.node(block);
    node.phis.replaceAll(phi -> new Merge(define(phi.result(), block), phi.inputs()));
    var code = new ArrayList<Instruction>();
    for (Instruction instruction : node.body) {
      if (instruction instanceof UnaryOp(Temp result, Unary op, Value source) && op == Unary.COPY) {
        bind(result, read(source, result.type(), block, code), block);
      } else {
        int[] position = {0};
        code.add(
            instruction.map(
                value -> read(value, instruction.operandType(position[0]++, pointer), block, code),
                temp -> define(temp, block)));
      }
    }
    Type last =
        node.jump instanceof Jump.Return && function.returns() instanceof AbiType returns
            ? returns.carrier(pointer)
            : Type.W;
    node.jump = node.jump.mapOperand(value -> read(value, last, block, code));
    for (int successor : flow.successors(block)) {
      for (Merge phi : draft.node(successor).phis) {
        phi.inputs().put(block, read(phi.from(block), phi.result().type(), block, code));
      }
    }
    node.body = code;
  }

  private Temp define(Temp temp, int block) {
    Temp version = draft.temp(temp.type(), temp.name());
    bind(temp, version, block);
    return version;
  }

  private void bind(Temp temp, Value value, int block) {
    bindings[temp.id()] = new Binding(block, value, bindings[temp.id()]);
  }

  private Value read(Value operand, Type type, int block, List<Instruction> code) {
    Value value = operand;
    if (operand instanceof Temp temp) {
      // In preorder, a binding that is out of scope never comes back into it.
      Binding binding = bindings[temp.id()];
      while (binding != null && !dominators.dominates(binding.block, block)) {
        binding = binding.hidden;
      }
      bindings[temp.id()] = binding;
      value = binding == null ? Value.of(0) : binding.value;
    }
    if (value instanceof Value.Const(long bits)) {
      return Value.of(type.normalize(bits));
    }
    boolean narrows = value instanceof Temp temp && temp.type() != type;
    return narrows ? draft.unary(code, Unary.COPY, type, value) : value;
  }
}
