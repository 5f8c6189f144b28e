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
import dev.opwright.il.opt.Draft.Merge;
import dev.opwright.il.opt.Draft.Node;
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

  private static final class Variable {
    final Temp temp;
    final List<Integer> writers = new ArrayList<>(1);

    /** The blocks that read it before they write it. */
    final List<Integer> readers = new ArrayList<>();

    @Nullable Binding binding;

    Variable(Temp temp) {
      this.temp = temp;
    }
  }

  /**
   * Past this many variables times blocks, liveness costs more than the dead phis that it saves.
   */
  private static final long MAX_LIVENESS = 10_000_000;

  private boolean prunes;
  private final Function function;
  private final Type pointer;
  private final Draft draft;
  private final ControlFlow flow;
  private final Dominators dominators;
  private final @Nullable Variable[] variables;

  // For each block, the last variable (its id plus one) that is so there.
  private final int[] written;
  private final int[] live;
  private final int[] merged;

  private Ssa(Function function, Type pointer) {
    this.function = function;
    this.pointer = pointer;
    draft = new Draft(function);
    flow = new ControlFlow(function);
    dominators = new Dominators(flow);
    variables = new Variable[function.tempCount()];
    written = new int[flow.size()];
    live = new int[flow.size()];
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
    var merging = new ArrayList<Variable>();
    for (Variable variable : variables) {
      if (variable != null && needsPhis(variable)) {
        merging.add(variable);
      }
    }
    prunes = (long) merging.size() * flow.size() <= MAX_LIVENESS;
    for (Variable variable : merging) {
      if (prunes) {
        markLive(variable);
      }
      placePhis(variable, frontiers);
    }
    for (int block : dominators.preorder()) {
      rename(block);
    }
    return draft.finish();
  }

  private Variable variable(Temp temp) {
    Variable variable = variables[temp.id()];
    if (variable == null) {
      variable = new Variable(temp);
      variables[temp.id()] = variable;
    }
    return variable;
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
    List<Integer> writers = variable(temp).writers;
    if (!endsWith(writers, block)) {
      writers.add(block);
    }
  }

  private void noteRead(@Nullable Value value, int block) {
    if (value instanceof Temp temp) {
      Variable variable = variable(temp);
      if (!endsWith(variable.writers, block) && !endsWith(variable.readers, block)) {
        variable.readers.add(block);
      }
    }
  }

  private static boolean endsWith(List<Integer> blocks, int block) {
    return !blocks.isEmpty() && blocks.getLast() == block;
  }

  private boolean needsPhis(Variable variable) {
    for (int reader : variable.readers) {
      int writer = variable.writers.size() == 1 ? variable.writers.getFirst() : reader;
      if (writer == reader || !dominators.dominates(writer, reader)) {
        return true;
      }
    }
    return false;
  }

  private void markLive(Variable variable) {
    int mark = variable.temp.id() + 1;
    variable.writers.forEach(block -> written[block] = mark);
    variable.readers.forEach(block -> live[block] = mark);
    var pending = new ArrayDeque<>(variable.readers);
    while (!pending.isEmpty()) {
      for (Integer before : flow.predecessors(pending.pop())) {
        if (live[before] != mark && written[before] != mark) {
          live[before] = mark;
          pending.push(before);
        }
      }
    }
  }

  private void placePhis(Variable variable, List<List<Integer>> frontiers) {
    int mark = variable.temp.id() + 1;
    var pending = new ArrayDeque<>(variable.writers);
    while (!pending.isEmpty()) {
      for (int join : frontiers.get(pending.pop())) {
        if ((!prunes || live[join] == mark) && merged[join] != mark) {
          merged[join] = mark;
          var inputs = new HashMap<Integer, Value>();
          flow.predecessors(join).forEach(before -> inputs.put(before, variable.temp));
          draft.node(join).phis.add(new Merge(variable.temp, inputs));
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
    Variable variable = variable(temp);
    variable.binding = new Binding(block, value, variable.binding);
  }

  private Value read(Value operand, Type type, int block, List<Instruction> code) {
    Value value = operand;
    if (operand instanceof Temp temp) {
      // In preorder, a binding that is out of scope never comes back into it.
      Variable variable = variable(temp);
      Binding binding = variable.binding;
      while (binding != null && !dominators.dominates(binding.block, block)) {
        binding = binding.hidden;
      }
      variable.binding = binding;
      value = binding == null ? Value.of(0) : binding.value;
    }
    if (value instanceof Value.Const(long bits)) {
      return Value.of(type.normalize(bits));
    }
    boolean narrows = value instanceof Temp temp && temp.type() != type;
    return narrows ? draft.unary(code, Unary.COPY, type, value) : value;
  }
}
