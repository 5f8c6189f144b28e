package dev.opwright.backend.lower;

import dev.opwright.backend.tree.Node;
import dev.opwright.il.AbiType;
import dev.opwright.il.Builtin;
import dev.opwright.il.Instruction;
import dev.opwright.il.Scalar;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.List;

/** Lowers the instructions of one function, one by one. */
final class InstructionLowering {
  private final ProgramContext linking;
  private final ValueWords values;
  private final CallLowering calls;
  private final MemoryLowering accesses;
  private final FrameSlots locals;
  private final ArgumentLowering passing;
  private final IntegerLowering integers;
  private final SoftFloats floats;

  InstructionLowering(
      ProgramContext linking,
      SoftFloats floats,
      IntegerLowering integers,
      FrameSlots locals,
      ArgumentLowering passing) {
    this.linking = linking;
    this.values = floats.values();
    this.calls = floats.calls();
    this.accesses = calls.accesses();
    this.locals = locals;
    this.passing = passing;
    this.integers = integers;
    this.floats = floats;
  }

  /** Whether space has its place in the frame, rather than being taken as the function runs. */
  static boolean isFixed(Instruction.Alloc alloc, boolean inEntry) {
    return inEntry && alloc.size() instanceof Value.Const;
  }

  void lower(Instruction instruction, boolean inEntry) {
    switch (instruction) {
      case Instruction.Pure pure -> {
        if (values.needed(pure.result()) > 0) {
          values.define(pure.result(), compute(pure));
        }
      }
      case Instruction.Load(
              Temp result,
              Scalar scalar,
              boolean signed,
              Value address,
              boolean isVolatile) -> {
        int count = values.needed(result);
        if (count > 0 || isVolatile) {
          Node[] low =
              isVolatile
                  ? accesses.loadVolatile(values.address(address), (int) scalar.size(), signed)
                  : accesses.load(values.address(address), (int) scalar.size(), signed, count);
          values.define(result, values.extended(low, count, signed));
        }
      }
      case Instruction.Store(Scalar scalar, Value value, Value address, _) -> {
        int size = (int) scalar.size();
        int count = Math.ceilDiv(size * 8, floats.trees().bits);
        accesses.store(values.address(address), size, values.low(value, scalar.carrier(), count));
      }
      case Instruction.Alloc alloc -> {
        Node place =
            isFixed(alloc, inEntry)
                ? locals.slot(((Value.Const) alloc.size()).bits(), alloc.alignment())
                : locals.grow(values.address(alloc.size()), alloc.alignment(), calls);
        values.define(alloc.result(), place);
      }
      case Instruction.Blit(Value source, Value target, int size) ->
          accesses.copy(values.address(source), values.address(target), size);
      case Instruction.Call call -> call(call);
      case Instruction.VaStart(Value list) -> passing.startVariadic(values.address(list));
      case Instruction.VaArg(Temp result, AbiType type, Value list) ->
          values.define(result, passing.nextVariadic(values.address(list), type));
      case Instruction.SourceLine line -> floats.trees().locate(line);
    }
  }

  private Node[] compute(Instruction.Pure pure) {
    if (SoftFloats.isFloating(pure)) {
      return floats.lower(pure);
    }
    return switch (pure) {
      case Instruction.UnaryOp unary -> integers.unary(unary);
      case Instruction.BinaryOp binary -> integers.binary(binary);
      case Instruction.Compare compare -> new Node[] {integers.truth(integers.comparison(compare))};
    };
  }

  private void call(Instruction.Call call) {
    if (call.callee() instanceof Value.Global callee
        && linking.intrinsic(callee.name()) instanceof ProgramContext.Intrinsic intrinsic) {
      List<Node> arguments =
          call.arguments().stream().map(it -> values.address(it.value())).toList();
      Node word = calls.intrinsic(intrinsic, arguments);
      if (call.result() instanceof Temp result) {
        values.define(
            result, values.extended(new Node[] {word}, values.count(result.type()), true));
      }
    } else if (call.callee() instanceof Value.Global callee
        && Builtin.named(callee.name()) instanceof Builtin builtin) {
      Node[] words =
          call.arguments().stream().map(it -> values.address(it.value())).toArray(Node[]::new);
      Node word = locals.builtin(builtin, words, calls);
      if (call.result() instanceof Temp result) {
        values.define(
            result, values.extended(new Node[] {word}, values.count(result.type()), true));
      }
    } else {
      passing.call(call);
    }
  }
}
