package dev.opwright.backend.lower;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.FloatOp;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.Binary;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.UnaryOp;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Const;
import dev.opwright.il.Value.Temp;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds rotations, byte swaps, bit counts and magnitudes that one instruction may do. */
final class BitIdioms {
  /** The routines that C's built-ins call, without the ending that gives their width. */
  private static final Map<String, Op> ROUTINES =
      Map.of(
          "__popcount",
          Op.COUNT_ONES,
          "__clz",
          Op.LEADING_ZEROS,
          "__ctz",
          Op.TRAILING_ZEROS,
          "__bswap",
          Op.SWAP_BYTES);

  private static final Node ANY = Node.register(Abi.LIMIT);

  /** How many operations deep the bytes of a value are followed. */
  private static final int DEPTH = 10;

  /** For each byte of a value, which byte of the source it is; -1 for zero. */
  private record Shuffle(Value source, int[] bytes) {}

  private final Selector selector;
  private final TreeBuilder trees;
  private final ValueWords values;
  private final @Nullable Instruction[] definitions;

  BitIdioms(Function function, Selector selector, ValueWords values) {
    this.selector = selector;
    this.trees = values.trees();
    this.values = values;
    definitions = new Instruction[function.tempCount()];
    function
        .instructions()
        .filter(Instruction.Pure.class::isInstance)
        .forEach(it -> definitions[((Instruction.Pure) it).result().id()] = it);
  }

  static boolean countsOnes(Selector selector, Type type) {
    return !selector.target().computing(Op.COUNT_ONES).isEmpty()
        && selector.routes() == null
        && selector.covers(Node.sized(Op.COUNT_ONES, type.bits(), ANY));
  }

  private @Nullable Instruction definitionOf(Value value) {
    return value instanceof Temp temp ? definitions[temp.id()] : null;
  }

  private boolean suits(Type type) {
    return selector.routes() == null && type.bits() <= trees.bits;
  }

  /** Whether it has given the result its value. */
  boolean lower(Instruction.Pure pure) {
    Type type = pure.result().type();
    if (!suits(type)) {
      return false;
    } else if (type.isFloat()) {
      return magnitude(pure);
    }
    Node found = null;
    if (pure instanceof BinaryOp join
        && (join.op() == Binary.OR || join.op() == Binary.XOR || join.op() == Binary.ADD)) {
      found = rotation(join, join.left(), join.right());
      found = found != null ? found : rotation(join, join.right(), join.left());
      if (found == null
          && join.op() == Binary.OR
          && !selector.target().computing(Op.SWAP_BYTES).isEmpty()) {
        Shuffle shuffle = shuffle(join.result(), type.bits() / 8, DEPTH);
        boolean swaps =
            IntStream.range(0, shuffle.bytes.length)
                .allMatch(it -> shuffle.bytes[it] == shuffle.bytes.length - 1 - it);
        found = swaps ? unary(Op.SWAP_BYTES, type, values.of(shuffle.source, type)[0]) : null;
      }
    }
    if (found != null) {
      values.define(pure.result(), found);
    }
    return found != null;
  }

  /** The same for a call. */
  boolean lower(String name, Instruction.Call call) {
    Type type = name.endsWith("si2") ? Type.W : name.endsWith("di2") ? Type.L : null;
    if (type != null
        && suits(type)
        && ROUTINES.get(name.substring(0, name.length() - 3)) instanceof Op op
        && call.arguments().size() == 1
        && call.result() instanceof Temp result
        && selector.covers(unary(op, type, ANY))) {
      values.define(
          result, unary(op, type, values.of(call.arguments().getFirst().value(), type)[0]));
      return true;
    }
    return false;
  }

  private Node unary(Op op, Type type, Node operand) {
    return op == Op.SWAP_BYTES
        ? trees.of(Op.SAR, Node.sized(op, trees.bits, operand), trees.bits - type.bits())
        : Node.sized(op, type.bits(), operand);
  }

  /** A float whose sign is cleared among its bits. */
  private boolean magnitude(Instruction.Pure pure) {
    Type type = pure.result().type();
    if (pure instanceof UnaryOp(_, Unary op, Value bits)
        && op == Unary.CAST
        && definitionOf(bits) instanceof BinaryOp(_, Binary and, Value masked, Const(long mask))
        && and == Binary.AND
        && type.normalize(mask) == Bits.mask(type.bits() - 1)
        && definitionOf(masked) instanceof UnaryOp(_, Unary first, Value source)
        && first == Unary.CAST
        && new HardFloats(trees, values).apply(FloatOp.ABS, type, source) instanceof Node value) {
      values.defineFloat(pure.result(), type, value);
      return true;
    }
    return false;
  }

  private @Nullable Node rotation(BinaryOp join, Value upper, Value lower) {
    Type type = join.result().type();
    int width = type.bits();
    if (!(definitionOf(upper) instanceof BinaryOp(_, Binary up, Value value, Value left))
        || up != Binary.SHL
        || !(definitionOf(lower) instanceof BinaryOp(_, Binary down, Value same, Value right))
        || down != Binary.SHR
        || !value.equals(same)) {
      return null;
    }
    // With a count of zero both halves are the value, which only OR leaves as it is.
    boolean completes =
        left instanceof Const(long a) && right instanceof Const(long b)
            ? (a + b) % width == 0 && a % width != 0
            : join.op() == Binary.OR
                && (negates(left, right, width) || negates(right, left, width));
    Node best = null;
    int least = 3 * selector.target().unitCost();
    for (Op op : completes ? List.of(Op.ROTATE_LEFT, Op.ROTATE_RIGHT) : List.<Op>of()) {
      Value by = unmasked(op == Op.ROTATE_LEFT ? left : right, width);
      Node count = values.low(by, Type.W, 1)[0];
      int cost =
          selector.cost(
              rotated(op, width, ANY, count.isConstant() ? count : ANY), false, _ -> false);
      cost += cost >= 0 && negates(by, op == Op.ROTATE_LEFT ? right : left, width) ? 1 : 0;
      if (cost >= 0 && cost < least) {
        least = cost;
        best = rotated(op, width, values.of(value, type)[0], count);
      }
    }
    return best;
  }

  private Node rotated(Op op, int width, Node value, Node count) {
    return trees.extend(Node.leaf(op, width).with(value, count), width, true);
  }

  /** A shift's count, without what leaves its low bits alone. */
  private Value unmasked(Value count, int width) {
    return switch (definitionOf(count)) {
      case BinaryOp(_, Binary op, Value inner, Const(long mask))
          when op == Binary.AND && (~mask & width - 1) == 0 ->
          unmasked(inner, width);
      case UnaryOp(_, Unary op, Value inner) when op == Unary.COPY || op.keptBits() > 0 ->
          unmasked(inner, width);
      case null, default -> count;
    };
  }

  /** Whether one count is worked out as what the other lacks to a whole turn. */
  private boolean negates(Value count, Value other, int width) {
    Value negated =
        switch (definitionOf(unmasked(count, width))) {
          case UnaryOp(_, Unary op, Value inner) when op == Unary.NEG -> inner;
          case BinaryOp(_, Binary op, Const(long whole), Value inner)
              when op == Binary.SUB && whole % width == 0 ->
              inner;
          case null, default -> null;
        };
    return negated != null && unmasked(negated, width).equals(unmasked(other, width));
  }

  private Shuffle shuffle(Value value, int size, int depth) {
    Shuffle found =
        depth > 0 && definitionOf(value) instanceof BinaryOp binary
            ? shuffle(binary, size, depth - 1)
            : null;
    return found != null ? found : new Shuffle(value, IntStream.range(0, size).toArray());
  }

  private @Nullable Shuffle shuffle(BinaryOp binary, int size, int depth) {
    Binary op = binary.op();
    if (op != Binary.OR
        && !(binary.right() instanceof Const
            && (op == Binary.AND || op == Binary.SHL || op == Binary.SHR))) {
      return null;
    }
    Shuffle first = shuffle(binary.left(), size, depth);
    int[] bytes = new int[size];
    if (op == Binary.OR) {
      Shuffle second = shuffle(binary.right(), size, depth);
      Arrays.setAll(bytes, it -> Math.max(first.bytes[it], second.bytes[it]));
      return first.source.equals(second.source)
              && IntStream.range(0, size)
                  .allMatch(it -> first.bytes[it] < 0 || second.bytes[it] < 0)
          ? new Shuffle(first.source, bytes)
          : null;
    }
    long constant = ((Const) binary.right()).bits();
    int count = (int) constant & 8 * size - 1;
    for (int at = 0; at < size; at++) {
      byte mask = (byte) (constant >> 8 * at);
      if (op == Binary.AND ? mask != 0 && mask != -1 : count % 8 != 0) {
        return null;
      }
      int from =
          op == Binary.AND
              ? (mask == 0 ? -1 : at)
              : op == Binary.SHL ? at - count / 8 : at + count / 8;
      bytes[at] = from < 0 || from >= size ? -1 : first.bytes[from];
    }
    return new Shuffle(first.source, bytes);
  }
}
