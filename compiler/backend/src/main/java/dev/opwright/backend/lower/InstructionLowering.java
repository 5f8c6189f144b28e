package dev.opwright.backend.lower;

import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.AbiType;
import dev.opwright.il.Binary;
import dev.opwright.il.Builtin;
import dev.opwright.il.Instruction;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lowers the instructions of one function, one by one. */
final class InstructionLowering {
  private final Selector selector;
  private final ProgramContext linking;
  private final TreeBuilder trees;
  private final ValueWords values;
  private final CallLowering calls;
  private final MemoryLowering accesses;
  private final FrameSlots locals;
  private final ArgumentLowering passing;
  private final IntegerLowering integers;
  private final SoftFloats floats;
  private final HardFloats hardFloats;
  private final BitIdioms idioms;
  private final Branches branches;
  private final AssemblyLowering assembly;

  InstructionLowering(
      Selector selector,
      ProgramContext linking,
      SoftFloats floats,
      IntegerLowering integers,
      Branches branches,
      ArgumentLowering passing,
      BitIdioms idioms) {
    this.selector = selector;
    this.linking = linking;
    this.trees = floats.trees();
    this.values = floats.values();
    this.calls = floats.calls();
    this.accesses = calls.accesses();
    this.locals = calls.locals();
    this.passing = passing;
    this.integers = integers;
    this.floats = floats;
    this.hardFloats = new HardFloats(trees, values);
    this.idioms = idioms;
    this.branches = branches;
    this.assembly = new AssemblyLowering(selector.target(), linking, values);
  }

  /** Whether space has its place in the frame, rather than being taken as the function runs. */
  static boolean isFixed(Instruction.Alloc alloc, boolean inEntry) {
    return inEntry && alloc.size() instanceof Value.Const;
  }

  /** {@code rest} is the instruction and those that follow it in its block. */
  void lower(List<Instruction> rest, boolean inEntry) {
    switch (rest.getFirst()) {
      case Instruction.BinaryOp sum
          when values.needed(sum.result()) > 0 && asAddress(sum) instanceof Node address ->
          values.defineAddress(sum.result(), address);
      case Instruction.Pure pure -> {
        if (values.needed(pure.result()) > 0
            && !(SoftFloats.isFloating(pure) ? hardFloats.lower(pure) : idioms.lower(pure))) {
          values.define(pure.result(), compute(pure));
        }
      }
      case Instruction.Load load when passing.fields.valueOf(load) instanceof Node word ->
          values.define(
              load.result(),
              values.extended(new Node[] {word}, values.needed(load.result()), load.signed()));
      case Instruction.Load load when values.floats.hold(load.scalar().carrier()) -> {
        Node value = values.floats.load(values.address(load.address()), load.result().type());
        values.defineFloat(
            load.result(), load.result().type(), load.isVolatile() ? trees.read(value) : value);
      }
      case Instruction.Store(Scalar scalar, Value value, Value address, boolean isVolatile)
          when values.isInFloatRegister(value) -> {
        Type type = scalar.carrier();
        values.floats.store(
            values.address(address), type, values.floating(value, type), isVolatile);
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
      case Instruction.Store(Scalar scalar, Value value, Value address, boolean isVolatile) -> {
        int size = (int) scalar.size();
        Node[] words = values.low(value, scalar.carrier(), Math.ceilDiv(size * 8, trees.bits));
        if (isVolatile) {
          accesses.storeVolatile(values.address(address), size, words);
        } else {
          accesses.store(values.address(address), size, words);
        }
      }
      case Instruction.Alloc alloc ->
          values.defineAddress(
              alloc.result(),
              isFixed(alloc, inEntry)
                  ? locals.slot(((Value.Const) alloc.size()).bits(), alloc.alignment())
                  : locals.grow(values.pointer(alloc.size()), alloc.alignment()));
      case Instruction.Blit(Value source, Value target, int size) ->
          accesses.copy(values.address(source), values.address(target), size, 1);
      case Instruction.Call call -> call(call, rest);
      case Instruction.VaStart(Value list) -> passing.startVariadic(values.address(list));
      case Instruction.VaArg(Temp result, AbiType type, Value list) ->
          passing.nextVariadic(result, type, values.address(list));
      case Instruction.SourceLine line -> trees.locate(line);
    }
  }

  /** Where pointers have two words, a sum that an addressing mode can do; null for any other. */
  private @Nullable Node asAddress(Instruction.BinaryOp sum) {
    if (trees.bits > 8
        || sum.op() != Binary.ADD
        || sum.result().type() != Type.W
        || values.needed(sum.result()) > 2) {
      return null;
    }
    boolean isAddress = values.isOnlyAddress(sum.result());
    if (sum.right() instanceof Value.Const(long offset)) {
      Node base =
          isAddress || values.isFixedAddress(sum.left()) ? values.address(sum.left()) : null;
      return base == null || base.op() == Op.ADD_WIDE && !base.right().isLiteral()
          ? null
          : trees.plus(base, offset);
    }
    for (List<Value> order :
        isAddress ? List.of(sum.operands(), sum.operands().reversed()) : List.<List<Value>>of()) {
      if (values.fits(order.getLast(), Type.W, 8, false)
          && selector.indexes(values.address(order.getFirst()).isLiteral())) {
        Node base = values.address(order.getFirst());
        Node index = Node.of(Op.PAIR, values.low(order.getLast(), Type.W, 1)[0], TreeBuilder.ZERO);
        return Node.of(
            Op.ADD_WIDE,
            index,
            base.op() == Op.ADD_WIDE ? trees.address(calls.wide().words(base)) : base);
      }
    }
    return null;
  }

  private Node[] compute(Instruction.Pure pure) {
    if (SoftFloats.isFloating(pure)) {
      return floats.lower(pure);
    }
    return switch (pure) {
      case Instruction.UnaryOp unary -> integers.unary(unary);
      case Instruction.BinaryOp binary -> integers.binary(binary);
      case Instruction.Compare compare -> new Node[] {branches.truth(integers.comparison(compare))};
    };
  }

  private void call(Instruction.Call call, List<Instruction> rest) {
    String name = call.callee() instanceof Value.Global callee ? callee.name() : "";
    Node[] words;
    if (assembly.lower(name, rest) || idioms.lower(name, call)) {
      return;
    } else if (linking.intrinsic(name) instanceof ProgramContext.Intrinsic intrinsic) {
      words =
          new Node[] {
            calls.intrinsic(
                intrinsic, call.arguments().stream().map(it -> values.pointer(it.value())).toList())
          };
    } else if (Builtin.named(name) instanceof Builtin builtin) {
      words =
          locals.builtin(
              builtin,
              call.arguments().stream()
                  .map(it -> values.of(it.value(), it.type().carrier(Type.W)))
                  .map(
                      it ->
                          Arrays.copyOf(
                              it,
                              Math.min(
                                  it.length,
                                  Math.max(trees.pointerBits, selector.target().abi().intBits())
                                      / trees.bits)))
                  .toList());
    } else {
      if (linking.function(name) != null
          || !hardFloats.squareRoot(name, call, () -> passing.call(call))) {
        passing.call(call);
      }
      return;
    }
    if (call.result() instanceof Temp result) {
      values.define(
          result,
          values.extended(words, values.needed(result), trees.bits > 8 || words.length > 1));
    }
  }
}
