package dev.opwright.backend.code;

import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.DoubleWords;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The parts of a tree that a pattern's operands stand for. */
public final class Binding {
  public final Node[] inputs;
  public final Node[] immediates;
  private final Pattern pattern;
  private final Predicate<Node> isComputed;

  private Binding(Pattern pattern, Predicate<Node> isComputed) {
    this.pattern = pattern;
    this.isComputed = isComputed;
    this.inputs = new Node[pattern.inputs().size()];
    this.immediates = new Node[pattern.immediates().size()];
  }

  /** Null if the pattern does not fit. It cannot reach into a part that is computed already. */
  public static @Nullable Binding of(Pattern pattern, Node tree, Predicate<Node> isComputed) {
    var binding = new Binding(pattern, isComputed);
    return binding.match(pattern.tree(), tree, 64) ? binding : null;
  }

  /** Only the low {@code wanted} bits of the subject matter. */
  private boolean match(Node shape, Node subject, int wanted) {
    if (shape.op() != subject.op() && keepsLowBits(subject, wanted) && !isComputed.test(subject)) {
      return match(shape, subject.left(), wanted);
    } else if (shape.op() == Op.ADD_WIDE && subject.op() != Op.ADD_WIDE) {
      return match(shape.left(), subject, 64) && match(shape.right(), Node.constant(0), 64);
    } else if (shape.op() == Op.PAIR && (subject.isLiteral() || subject.op() == Op.PAIR)) {
      return matchWord(shape.left(), DoubleWords.word(subject, 0))
          && matchWord(shape.right(), DoubleWords.word(subject, 1));
    }
    return switch (shape.op()) {
      case INPUT ->
          subject.op() != Op.PAIR
              && subject.op() != Op.ADD_WIDE
              && bind(inputs, shape.number(), subject);
      case IMMEDIATE ->
          subject.isLiteral()
              && pattern.immediates().get(shape.number()).holds(subject)
              && bind(immediates, shape.number(), subject);
      case CONSTANT -> subject.is(shape.value());
      default ->
          shape.op() == subject.op()
              && shape.value() == subject.value()
              && !isComputed.test(subject)
              && matchOperands(shape, subject, wanted);
    };
  }

  /** An offset that wraps within a page is of use only as zero. */
  private boolean matchWord(Node shape, Node subject) {
    return match(
        shape,
        shape.op() == Op.ADD && subject.arity() == 0 ? Node.of(Op.ADD, subject, 0) : subject,
        64);
  }

  private boolean matchOperands(Node shape, Node subject, int wanted) {
    int left =
        switch (shape.op()) {
          case ADD, SUB, MUL, AND, OR, XOR, SHL -> wanted;
          case EXTEND -> Math.min(wanted, shape.number());
          default -> 64;
        };
    int right = shape.op() == Op.STORE ? shape.number() % 128 : shape.op() == Op.SHL ? 64 : left;
    return match(shape.left(), subject.left(), left)
        && (shape.arity() == 1 || match(shape.right(), subject.right(), right));
  }

  private static boolean keepsLowBits(Node node, int count) {
    return count < 64
        && (node.op() == Op.EXTEND && node.number() >= count
            || node.hasConstant(Op.AND) && (~node.right().value() & Bits.mask(count)) == 0);
  }

  private static boolean bind(Node[] bound, int index, Node subject) {
    Node earlier = bound[index];
    bound[index] = subject;
    return earlier == null || earlier == subject || subject.arity() == 0 && earlier.isSame(subject);
  }
}
