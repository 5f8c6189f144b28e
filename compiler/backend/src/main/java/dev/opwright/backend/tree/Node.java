package dev.opwright.backend.tree;

import dev.opwright.passes.PostWalk;
import dev.opwright.passes.Tree;
import dev.opwright.passes.Walk;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An operation and its operands. Nodes are compared by identity, since a shared one is computed
 * once.
 */
public final class Node implements dev.opwright.passes.Node<Node> {
  /** Visits, rewrites or converts a tree from its leaves up. */
  public static final PostWalk<Node> BOTTOM_UP = Walk.post(Tree.<Node>ofNodes());

  private final Op op;
  private final long value;
  private final @Nullable Node left;
  private final @Nullable Node right;
  private final @Nullable Symbol symbol;

  private Node(
      Op op, long value, @Nullable Node left, @Nullable Node right, @Nullable Symbol symbol) {
    this.op = op;
    this.value = value;
    this.left = left;
    this.right = right;
    this.symbol = symbol;
  }

  /** A constant, which must be sign-extended from the width of a register. */
  public static Node constant(long value) {
    return leaf(Op.CONSTANT, value);
  }

  public static Node register(int number) {
    return leaf(Op.REGISTER, number);
  }

  public static Node leaf(Op op, long value) {
    return new Node(op, value, null, null, null);
  }

  public static Node of(Symbol symbol) {
    return new Node(Op.SYMBOL, 0, null, null, symbol);
  }

  public static Node of(Op op, Node operand) {
    return sized(op, 0, operand);
  }

  public static Node of(Op op, Node left, Node right) {
    return new Node(op, 0, left, right, null);
  }

  public static Node of(Op op, Node left, long right) {
    return of(op, left, constant(right));
  }

  /** An extension or a load of so many bits. */
  public static Node sized(Op op, int bits, Node operand) {
    return new Node(op, bits, operand, null, null);
  }

  public static Node store(int bits, Node address, Node stored) {
    return new Node(Op.STORE, bits, address, stored, null);
  }

  /** What stands for the size of an access to another space than that of data. */
  public static int inSpace(int bits, int space) {
    return bits + 128 * (space + 1);
  }

  /** What stands for the size of an access whose value is in a float register. */
  public static int inFloats(int bits) {
    return inSpace(bits, 1 << 12);
  }

  /** A choice in normal form: its test is for equality, or for "less than". */
  public static Node select(Node condition, Node then, Node otherwise) {
    return switch (condition.op) {
      case EQ, LT, ULT -> of(Op.SELECT, condition, of(Op.EITHER, then, otherwise));
      case NE, LE, ULE -> select(condition.negated(), otherwise, then);
      default -> select(of(Op.EQ, condition, 0), otherwise, then);
    };
  }

  public Op op() {
    return op;
  }

  /** A constant, or the number of a register, of an operand or of bits. */
  public long value() {
    return value;
  }

  public int number() {
    return (int) value;
  }

  public int arity() {
    return left == null ? 0 : right == null ? 1 : 2;
  }

  public Node left() {
    return Objects.requireNonNull(left);
  }

  public Node right() {
    return Objects.requireNonNull(right);
  }

  public Symbol symbol() {
    return Objects.requireNonNull(symbol);
  }

  public boolean isConstant() {
    return op == Op.CONSTANT;
  }

  public boolean is(long constant) {
    return op == Op.CONSTANT && value == constant;
  }

  /** Whether it is known before the program runs. */
  public boolean isLiteral() {
    return op == Op.CONSTANT || op == Op.SYMBOL;
  }

  /** Whether it is this operation, with a constant on the right. */
  public boolean hasConstant(Op operation) {
    return op == operation && right().isConstant();
  }

  /** Whether it has the same shape and leaves as another tree. */
  public boolean isSame(Node other) {
    return op == other.op
        && value == other.value
        && arity() == other.arity()
        && (symbol == null || symbol.isSame(other.symbol()))
        && (left == null || left.isSame(other.left()))
        && (right == null || right.isSame(other.right()));
  }

  public void forEachLeaf(Consumer<Node> visitor) {
    if (left == null) {
      visitor.accept(this);
    } else {
      left.forEachLeaf(visitor);
    }
    if (right != null) {
      right.forEachLeaf(visitor);
    }
  }

  /** The same with other leaves. A pair of literals becomes one, and so does their sum. */
  public Node mapLeaves(UnaryOperator<Node> change) {
    if (left == null) {
      return change.apply(this);
    }
    Node first = left.mapLeaves(change);
    Node second = right == null ? null : right.mapLeaves(change);
    if (op == Op.ADD_WIDE && second != null) {
      return DoubleWords.sum(first, second) instanceof Node sum ? sum : with(first, second);
    }
    return op == Op.PAIR && second != null ? DoubleWords.of(first, second) : with(first, second);
  }

  /** What tells one literal from another. */
  public Object literal() {
    return symbol != null ? symbol : Long.valueOf(value);
  }

  /** The comparison that holds exactly when this one does not. */
  public Node negated() {
    return switch (op) {
      case EQ -> of(Op.NE, left(), right());
      case NE -> of(Op.EQ, left(), right());
      case LT -> of(Op.LE, right(), left());
      case LE -> of(Op.LT, right(), left());
      case ULT -> of(Op.ULE, right(), left());
      case ULE -> of(Op.ULT, right(), left());
      default -> throw new IllegalStateException(op + " does not compare");
    };
  }

  public Node with(@Nullable Node newLeft, @Nullable Node newRight) {
    return new Node(op, value, newLeft, newRight, symbol);
  }

  @Override
  public List<Node> children() {
    return left == null ? List.of() : right == null ? List.of(left) : List.of(left, right);
  }

  @Override
  public Node withChildren(List<Node> children) {
    return with(children.getFirst(), children.size() > 1 ? children.getLast() : null);
  }

  @Override
  public String toString() {
    if (symbol != null) {
      return symbol.name() + "+" + symbol.offset() + (symbol.cuts().isEmpty() ? "" : symbol.cuts());
    }
    if (op == Op.FLOAT) {
      return "float."
          + FloatOp.nameOf(number())
          + "("
          + left
          + (right == null ? "" : ", " + right)
          + ")";
    }
    String name = op.name().toLowerCase(Locale.ROOT);
    return left == null
        ? (isConstant() ? "" : name) + value
        : name + (value == 0 ? "" : value) + "(" + left + (right == null ? "" : ", " + right) + ")";
  }
}
