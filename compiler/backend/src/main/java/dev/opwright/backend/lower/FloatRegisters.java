package dev.opwright.backend.lower;

import dev.opwright.backend.select.Selector;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.FloatOp;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.AbiType;
import dev.opwright.il.Data;
import dev.opwright.il.Linkage;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Brings floats into the registers that hold only them, and out again. */
final class FloatRegisters {
  private final ProgramContext linking;

  private final Selector selector;
  private final TreeBuilder trees;
  private final CallLowering calls;
  private final List<Integer> sizes;

  /** Where a value passes through memory, if no instruction moves it. */
  private @Nullable Node passage;

  FloatRegisters(Selector selector, ProgramContext linking, TreeBuilder trees, CallLowering calls) {
    this.linking = linking;
    this.selector = selector;
    this.trees = trees;
    this.calls = calls;
    this.sizes = selector.target().abi().floats().sizes();
  }

  /** Whether values of a type live in them. */
  boolean hold(AbiType type) {
    return type instanceof Type plain && plain.isFloat() && sizes.contains(plain.bits());
  }

  /** Whether an instruction does an operation. */
  boolean have(FloatOp op, Type type) {
    long number = op.of(type.bits(), TreeBuilder.ZERO).value();
    return selector.target().computing(Op.FLOAT).stream()
        .anyMatch(it -> it.tree().value() == number);
  }

  Node load(Node address, Type type) {
    return Node.sized(Op.LOAD, Node.inFloats(type.bits()), address);
  }

  void store(Node address, Type type, Node value, boolean isVolatile) {
    trees.add(
        new Statement.Store(Node.store(Node.inFloats(type.bits()), address, value), isVolatile));
  }

  Node constant(long bits, Type type) {
    long value = type.normalize(bits);
    if (have(FloatOp.FROM_BITS, type)
        && selector.cost(Node.constant(value), false, _ -> false)
            < 3 * selector.target().unitCost()) {
      return FloatOp.FROM_BITS.of(type.bits(), Node.constant(value));
    } else if (value == 0) {
      return have(FloatOp.FROM_S32, type)
          ? FloatOp.FROM_S32.of(type.bits(), TreeBuilder.ZERO)
          : of(
              WideArithmetic.filled(Math.ceilDiv(type.bits(), trees.bits), TreeBuilder.ZERO), type);
    }
    String name =
        ProgramContext.RUNTIME
            + "float"
            + type.bits()
            + "."
            + Long.toHexString(type.unsigned(value));
    linking.define(
        new Data(
            name,
            Linkage.LOCAL.with(Linkage.Attribute.CONSTANT),
            type.bits() / 8,
            List.of(new Data.Constant(Scalar.of(type), value))));
    return load(trees.symbol(name), type);
  }

  /** The float whose bits some words are. */
  Node of(Node[] words, Type type) {
    if (have(FloatOp.FROM_BITS, type)) {
      return FloatOp.FROM_BITS.of(type.bits(), words[0]);
    }
    calls.accesses().store(passage(), type.bits() / 8, words);
    return trees.snapshot(load(passage(), type));
  }

  Node[] words(Node value, Type type) {
    if (have(FloatOp.TO_BITS, type)) {
      return new Node[] {trees.define(FloatOp.TO_BITS.of(type.bits(), value))};
    }
    store(passage(), type, value, false);
    return calls.accesses().load(passage(), type.bits() / 8, true, Integer.MAX_VALUE);
  }

  private Node passage() {
    if (passage == null) {
      passage = calls.locals().slot(8, 8);
    }
    return passage;
  }
}
