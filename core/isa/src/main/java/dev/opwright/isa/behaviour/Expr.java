package dev.opwright.isa.behaviour;

import dev.opwright.isa.state.Register;
import dev.opwright.passes.Node;
import java.util.List;

/**
 * A value of 1 to 64 bits, held zero-extended. Signedness belongs to the operations. Evaluating one
 * has no effect and cannot fail, so it may be dropped or repeated. Build them with {@link Exprs}.
 *
 * <p>A reader may build wider operations on its way, but none is left in a description.
 */
public sealed interface Expr extends Node<Expr> {
  int width();

  record Const(int width, long value) implements Expr {}

  /** The raw bits of one of the instruction's operands; in a lone formula, one of its inputs. */
  record Field(int slot, int width) implements Expr {}

  record Local(int id, int width) implements Expr {}

  /** The address of this instruction or of the next one. A jump changes neither. */
  record Address(int width, boolean next) implements Expr {}

  /** A register's present value. The index of a single register is the constant 0. */
  record Read(Register register, Expr index) implements Expr {
    @Override
    public int width() {
      return register.width();
    }
  }

  record Unary(UnaryOp op, Expr of, int width) implements Expr {}

  record Binary(BinaryOp op, Expr left, Expr right, int width) implements Expr {}

  record Slice(Expr of, int low, int width) implements Expr {}

  record Extend(Expr of, int width, boolean signed) implements Expr {}

  record Concat(Expr high, Expr low, int width) implements Expr {}

  record Select(Expr condition, Expr then, Expr otherwise, int width) implements Expr {}

  /**
   * The bits from {@code low} up of a primitive's result. An operand of over 64 bits is given as
   * its {@link Limbs}.
   */
  record Call(Primitive primitive, List<Expr> operands, int low, int width) implements Expr {}

  @Override
  default List<Expr> children() {
    return switch (this) {
      case Const _, Field _, Local _, Address _ -> List.of();
      case Read read -> List.of(read.index);
      case Unary unary -> List.of(unary.of);
      case Binary binary -> List.of(binary.left, binary.right);
      case Slice slice -> List.of(slice.of);
      case Extend extend -> List.of(extend.of);
      case Concat concat -> List.of(concat.high, concat.low);
      case Select select -> List.of(select.condition, select.then, select.otherwise);
      case Call call -> call.operands;
    };
  }

  /** The same operation on other children, folded. */
  @Override
  default Expr withChildren(List<Expr> with) {
    return switch (this) {
      case Const _, Field _, Local _, Address _ -> this;
      case Read read -> Exprs.read(read.register, with.get(0));
      case Unary unary -> Exprs.unary(unary.op, with.get(0));
      case Binary binary -> Exprs.binary(binary.op, with.get(0), with.get(1));
      case Slice slice -> Exprs.slice(with.get(0), slice.low, slice.width);
      case Extend extend -> Exprs.resize(with.get(0), extend.width, extend.signed);
      case Concat _ -> Exprs.concat(with.get(0), with.get(1));
      case Select _ -> Exprs.select(with.get(0), with.get(1), with.get(2));
      case Call call -> Exprs.call(call.primitive, with, call.low, call.width);
    };
  }
}
