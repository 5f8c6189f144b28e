package dev.opwright.backend.lower;

import dev.opwright.backend.select.WordFunction;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.FloatOp;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.Binary;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Compare;
import dev.opwright.il.Instruction.UnaryOp;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lowers the floating point that the processor has instructions for. */
record HardFloats(TreeBuilder trees, ValueWords values) {
  /** Whether it has given the result its value. */
  boolean lower(Instruction.Pure pure) {
    Node value =
        switch (pure) {
          case BinaryOp(Temp result, Binary op, Value left, Value right) ->
              apply(FloatOp.valueOf(op.name()), result.type(), left, right);
          case Compare compare -> compare(compare);
          case UnaryOp unary -> unary(unary);
        };
    if (value == null) {
      return false;
    }
    Temp result = pure.result();
    if (result.type().isFloat()) {
      values.defineFloat(result, result.type(), value);
    } else {
      values.define(
          result, values.extended(new Node[] {value}, values.count(result.type()), false));
    }
    return true;
  }

  /**
   * Whether it has done a call of C's {@code sqrt}. The library is left only the operands for which
   * it may set {@code errno}.
   */
  boolean squareRoot(String name, Instruction.Call call, Runnable library) {
    Type type = name.equals("sqrt") ? Type.D : name.equals("sqrtf") ? Type.S : null;
    if (type == null
        || !has(FloatOp.SQRT, type)
        || !has(FloatOp.LE, type)
        || call.returns() != type
        || call.arguments().size() != 1
        || call.arguments().getFirst().type() != type
        || !(call.result() instanceof Temp result)
        || values.needed(result) == 0) {
      return false;
    }
    Node operand = values.floating(call.arguments().getFirst().value(), type);
    Node isInDomain = FloatOp.LE.of(type.bits(), values.floating(Value.of(0), type), operand);
    double weight = trees.current().weight();
    var quick = new WordFunction.Block(weight);
    var slow = new WordFunction.Block(weight / 1000);
    var join = new WordFunction.Block(weight);
    int root = trees.newRegister();
    trees.current().setTaken(0.999);
    trees.current().end(trees.of(Op.NE, isInDomain, 0), List.of(quick, slow));
    trees.enter(quick);
    trees.add(new Statement.Assign(root, FloatOp.SQRT.of(type.bits(), operand)));
    quick.end(null, List.of(join));
    trees.enter(slow);
    library.run();
    trees.add(new Statement.Assign(root, values.floating(result, type)));
    trees.current().end(null, List.of(join));
    trees.enter(join);
    values.defineFloat(result, type, Node.register(root));
    return true;
  }

  private boolean has(FloatOp op, Type type) {
    return values.floats.have(op, type);
  }

  @Nullable Node apply(FloatOp op, Type type, Value... operands) {
    return has(op, type)
        ? op.of(
            type.bits(),
            Stream.of(operands).map(it -> values.floating(it, type)).toArray(Node[]::new))
        : null;
  }

  private @Nullable Node compare(Compare compare) {
    Type type = compare.type();
    Value a = compare.left();
    Value b = compare.right();
    return switch (compare.relation()) {
      case EQ -> apply(FloatOp.EQ, type, a, b);
      case NE ->
          apply(FloatOp.EQ, type, a, b) instanceof Node equal ? trees.of(Op.EQ, equal, 0) : null;
      case LT -> apply(FloatOp.LT, type, a, b);
      case LE -> apply(FloatOp.LE, type, a, b);
      case GT -> apply(FloatOp.LT, type, b, a);
      case GE -> apply(FloatOp.LE, type, b, a);
      default ->
          apply(FloatOp.EQ, type, a, a) instanceof Node first
                  && apply(FloatOp.EQ, type, b, b) instanceof Node second
              ? trees.of(
                  compare.relation() == Relation.O ? Op.NE : Op.EQ,
                  trees.of(Op.AND, first, second),
                  0)
              : null;
    };
  }

  private @Nullable Node unary(UnaryOp unary) {
    Type type = unary.result().type();
    Type from = unary.operandType(0, type);
    Unary op = unary.op();
    return switch (op) {
      case NEG -> apply(FloatOp.NEG, type, unary.operand());
      case EXTS, TRUNCD ->
          has(FloatOp.RESIZE, type)
              ? FloatOp.RESIZE.of(type.bits(), values.floating(unary.operand(), from))
              : null;
      case STOSI, STOUI, DTOSI, DTOUI ->
          apply(
              FloatOp.to(type.bits(), op == Unary.STOSI || op == Unary.DTOSI),
              from,
              unary.operand());
      default -> {
        FloatOp conversion = FloatOp.from(from.bits(), op == Unary.SWTOF || op == Unary.SLTOF);
        yield has(conversion, type)
            ? conversion.of(type.bits(), values.of(unary.operand(), from)[0])
            : null;
      }
    };
  }
}
