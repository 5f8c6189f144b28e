package dev.opwright.backend.lower;

import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.Binary;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Compare;
import dev.opwright.il.Instruction.UnaryOp;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Lowers integer operations, at the fewest words that will do, or to calls of the runtime. */
final class IntegerLowering {
  /** Without a multiplier, a factor whose sums take more words than this is left to the runtime. */
  private static final int MAX_SHIFTED_TERMS = 6;

  /** So is a product that takes more of the processor's multiplications than this. */
  private static final int MAX_PARTIAL_PRODUCTS = 4;

  /** And a shift that takes more steps of one word by one bit. */
  private static final int MAX_SHIFT_STEPS = 16;

  /** A comparison whose operands are cut to the words that decide it. */
  record Comparison(Op op, Node[] left, Node[] right) {}

  private final Selector selector;
  private final TreeBuilder trees;
  private final ValueWords values;
  private final CallLowering calls;
  private final WideArithmetic wide;
  private final int bits;

  IntegerLowering(Selector selector, TreeBuilder trees, ValueWords values, CallLowering calls) {
    this.selector = selector;
    this.trees = trees;
    this.values = values;
    this.calls = calls;
    this.wide = calls.wide();
    this.bits = trees.bits;
  }

  Node[] unary(UnaryOp unary) {
    Type type = unary.result().type();
    Type from = unary.operandType(0, type);
    int count = values.needed(unary.result());
    Unary op = unary.op();
    if (op == Unary.NEG) {
      Node[] operand = values.low(unary.operand(), from, count);
      return wrapped(
          wide.subtract(WideArithmetic.filled(count, TreeBuilder.ZERO), operand), unary.result());
    }
    int kept = op.keptBits();
    if (kept == 0) {
      return values.low(unary.operand(), from, count);
    }
    Node[] low = values.low(unary.operand(), from, Math.min(count, Math.ceilDiv(kept, bits)));
    boolean isDone =
        kept == 32
            ? op.extendsSign() || values.fits(unary.operand(), from, 31, false)
            : values.fits(unary.operand(), from, kept, op.extendsSign());
    low[0] = isDone ? low[0] : trees.extend(low[0], kept, op.extendsSign());
    return values.extended(low, count, op.extendsSign());
  }

  Node[] binary(BinaryOp binary) {
    Temp result = binary.result();
    if (binary.op().isShift()) {
      return shift(binary);
    }
    if (binary.op().isDivision()) {
      return divide(binary);
    }
    int count = values.needed(result);
    Node[] a = values.low(binary.left(), result.type(), count);
    Node[] b = values.low(binary.right(), result.type(), count);
    return switch (binary.op()) {
      case ADD -> wrapped(wide.add(a, b), result);
      case SUB -> wrapped(wide.subtract(a, b), result);
      case MUL ->
          count == 2
                  && span(binary.left(), binary.right(), result.type(), true) == 1
                  && selector.routes() == null
                  && selector.supports(Op.MUL_HIGH, 0)
              ? new Node[] {trees.of(Op.MUL, a[0], b[0]), trees.of(Op.MUL_HIGH, a[0], b[0])}
              : wrapped(multiply(a, b, binary.right()), result);
      default -> wide.bitwise(Op.valueOf(binary.op().name()), a, b);
    };
  }

  /** Restores the sign extension of a 32-bit result in a wider register. */
  private Node[] wrapped(Node[] words, Temp result) {
    int width = result.type().bits();
    return width >= bits || values.fits(result, result.type(), width - 1, true)
        ? words
        : new Node[] {trees.extend(words[0], width, true)};
  }

  private Node[] multiply(Node[] a, Node[] b, Value factor) {
    // The runtime's own product is the one that is spelled out.
    if (wide.multiplies(a.length)
        && (WideArithmetic.partialProducts(a, b) <= MAX_PARTIAL_PRODUCTS
            || trees.function.startsWith(ProgramContext.RUNTIME + "mul."))) {
      return wide.multiply(a, b);
    }
    if (factor instanceof Value.Const(long constant)) {
      int[] digits = WideArithmetic.digits(constant, Math.min(64, a.length * bits));
      int limit = selector.target().isForSize() ? MAX_SHIFTED_TERMS / 2 + 1 : MAX_SHIFTED_TERMS;
      if (IntStream.of(digits).filter(it -> it != 0).count() * a.length <= limit) {
        return wide.scale(a, digits);
      }
    }
    return routine("mul", a, b, false, TreeBuilder.ZERO);
  }

  private Node[] divide(BinaryOp binary) {
    Type type = binary.result().type();
    boolean signed = binary.op() == Binary.DIV || binary.op() == Binary.REM;
    boolean remainder = binary.op() == Binary.REM || binary.op() == Binary.UREM;
    int count = span(binary.left(), binary.right(), type, false);
    if (signed) {
      // The least number over -1 needs one more bit than its operands.
      int signedCount = span(binary.left(), binary.right(), type, true);
      signedCount = remainder ? signedCount : Math.max(signedCount, values.needed(binary.result()));
      signed = count == values.count(type) || signedCount <= count;
      count = signed ? signedCount : count;
    }
    Op op = signed ? (remainder ? Op.REM : Op.DIV) : (remainder ? Op.UREM : Op.UDIV);
    Node[] a = values.low(binary.left(), type, count);
    Node[] b = values.low(binary.right(), type, count);
    boolean inHalf = !signed && type.bits() < bits;
    if (inHalf) {
      a[0] = trees.extend(a[0], type.bits(), false);
      b[0] = trees.extend(b[0], type.bits(), false);
    }
    Node[] result =
        count == 1 && selector.supports(op, 0)
            ? new Node[] {trees.of(op, a[0], b[0])}
            : routine(
                signed ? "divide_signed" : "divide",
                a,
                b,
                signed,
                Node.constant(remainder ? 1 : 0));
    result[0] = inHalf ? trees.extend(result[0], type.bits(), true) : result[0];
    return values.extended(Arrays.copyOf(result, count), values.needed(binary.result()), signed);
  }

  private int span(Value left, Value right, Type type, boolean signed) {
    return Math.max(values.span(left, type, signed), values.span(right, type, signed));
  }

  private Node[] shift(BinaryOp binary) {
    Type type = binary.result().type();
    int needed = values.needed(binary.result());
    Op op = Op.valueOf(binary.op().name());
    Node[] a = values.low(binary.left(), type, op == Op.SHL ? needed : values.count(type));
    boolean inHalf = type.bits() < bits;
    if (inHalf && op == Op.SHR) {
      a[0] = trees.extend(a[0], type.bits(), false);
    }
    Node count = values.low(binary.right(), Type.W, 1)[0];
    Node[] result;
    if (count.isConstant() && !isLong(a, op, count.number() & (type.bits() - 1), binary)) {
      int by = count.number() & (type.bits() - 1);
      int span = values.span(binary.left(), type, op == Op.SAR);
      if (op == Op.SHL) {
        result = wide.shiftLeft(a, by);
      } else {
        // Words above the ones that matter only feed bits in.
        int used = Math.min(span, needed + Math.ceilDiv(by, bits));
        Node[] low = wide.shiftRight(Arrays.copyOf(a, used), by, op == Op.SAR && used == span);
        result = values.extended(low, needed, op == Op.SAR);
      }
    } else {
      result = shiftByVariable(op, a, count, binary);
    }
    return inHalf && op != Op.SAR
        ? new Node[] {trees.extend(result[0], type.bits(), true)}
        : result;
  }

  /** Whether a shift by a constant is better left to the runtime's loop. */
  private boolean isLong(Node[] a, Op op, int count, BinaryOp binary) {
    int words =
        Math.min(
            values.needed(binary.result()) + 1,
            op == Op.SHL
                ? a.length - count / bits
                : values.span(binary.left(), binary.result().type(), op == Op.SAR) - count / bits);
    int steps = words * Math.min(count % bits, bits - count % bits + 1);
    return bits == 8
        && !trees.function.startsWith(ProgramContext.RUNTIME)
        && steps > (selector.target().isForSize() ? MAX_SHIFT_STEPS / 2 : MAX_SHIFT_STEPS);
  }

  private Node[] shiftByVariable(Op op, Node[] a, Node count, BinaryOp binary) {
    Type type = binary.result().type();
    int width = Math.min(bits, type.bits());
    boolean isSmall =
        values.fits(binary.right(), Type.W, Integer.numberOfTrailingZeros(width), false);
    // In half a register, the mask is part of what the processor's instruction does.
    Node masked =
        isSmall && width == bits
                || bits == 8
                    && values.fits(
                        binary.right(), Type.W, Integer.numberOfTrailingZeros(type.bits()), false)
            ? count
            : trees.of(Op.AND, count, type.bits() - 1);
    boolean inOneWord =
        values.count(type) == 1
            || isSmall
                && (op == Op.SHL ? a.length : values.span(binary.left(), type, op == Op.SAR)) == 1;
    if (inOneWord && selector.supports(op, 0)) {
      Node[] low = {trees.of(op, a[0], masked)};
      return values.extended(low, values.needed(binary.result()), op == Op.SAR);
    }
    if (values.count(type) == 2
        && !count.isConstant()
        && DoubleShifts.arePossible(selector)
        && (!selector.target().isForSize() || trees.function.startsWith(ProgramContext.RUNTIME))) {
      return new DoubleShifts(trees).shift(op, values.extended(a, 2, false), count);
    }
    int used = op == Op.SHL ? a.length : values.span(binary.left(), type, op == Op.SAR);
    int words = routineWords(used);
    String name = op.name().toLowerCase(Locale.ROOT) + "." + words * bits;
    Node[] result =
        calls.runtime(
            name,
            List.of(
                values.extended(Arrays.copyOf(a, used), words, op == Op.SAR), new Node[] {masked}));
    return values.extended(result, values.needed(binary.result()), op == Op.SAR);
  }

  private int routineWords(int words) {
    return Math.max(trees.pointerBits / bits, Integer.highestOneBit(2 * words - 1));
  }

  /** The runtime has each operation at 16, 32 and 64 bits. */
  private Node[] routine(String name, Node[] a, Node[] b, boolean signed, Node choice) {
    int count = routineWords(a.length);
    List<Node[]> operands =
        List.of(
            values.extended(a, count, signed),
            values.extended(b, count, signed),
            new Node[] {choice});
    return calls.runtime(name + "." + count * bits, operands);
  }

  Comparison comparison(Compare compare) {
    Relation relation = compare.relation();
    boolean swaps =
        EnumSet.of(Relation.SGT, Relation.SGE, Relation.UGT, Relation.UGE).contains(relation);
    Value left = swaps ? compare.right() : compare.left();
    Value right = swaps ? compare.left() : compare.right();
    int signedCount = span(left, right, compare.type(), true);
    int count = Math.min(signedCount, span(left, right, compare.type(), false));
    // Extending by the sign keeps both orders; extending by zeros makes both unsigned.
    boolean signed = count == signedCount;
    Op op =
        switch (swaps ? relation.swapped() : relation) {
          case EQ -> Op.EQ;
          case NE -> Op.NE;
          case SLT -> signed ? Op.LT : Op.ULT;
          case SLE -> signed ? Op.LE : Op.ULE;
          case ULT -> Op.ULT;
          default -> Op.ULE;
        };
    return new Comparison(
        op, values.low(left, compare.type(), count), values.low(right, compare.type(), count));
  }
}
