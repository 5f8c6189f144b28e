package dev.opwright.backend.code;

import static dev.opwright.backend.tree.Node.constant;
import static dev.opwright.backend.tree.Node.of;
import static dev.opwright.backend.tree.Op.ADD;
import static dev.opwright.backend.tree.Op.AND;
import static dev.opwright.backend.tree.Op.EQ;
import static dev.opwright.backend.tree.Op.LE;
import static dev.opwright.backend.tree.Op.LT;
import static dev.opwright.backend.tree.Op.NE;
import static dev.opwright.backend.tree.Op.OR;
import static dev.opwright.backend.tree.Op.SAR;
import static dev.opwright.backend.tree.Op.SHL;
import static dev.opwright.backend.tree.Op.SHR;
import static dev.opwright.backend.tree.Op.SUB;
import static dev.opwright.backend.tree.Op.ULE;
import static dev.opwright.backend.tree.Op.ULT;
import static dev.opwright.backend.tree.Op.XOR;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.List;

/** Other trees with the same value: the algebra that makes up for what a processor lacks. */
public final class Rewrites {
  private static final int[] SHIFT_STEPS = {1, 2, 4, 8, 16};

  private final int bits;
  private final long signBit;

  public Rewrites(int bits) {
    this.bits = bits;
    this.signBit = -1L << (bits - 1);
  }

  /** Trees that may be cheaper even where the processor has the operation. */
  public List<Node> rivals(Node node) {
    return switch (node.op()) {
      case AND -> node.right().isConstant() ? masks(node.left(), node.right().value()) : List.of();
      case SUB ->
          node.right().isConstant()
              ? List.of(of(ADD, node.left(), negative(node.right())))
              : List.of();
      case ADD ->
          node.right().isConstant() && (node.right().value() < 0 || bits == 8)
              ? List.of(of(SUB, node.left(), negative(node.right())))
              : List.of();
      case EXTEND -> List.of(node.with(of(ADD, node.left(), 0), null));
      case SHL -> scaledMask(node);
      case SELECT -> selections(node.left(), node.right().left(), node.right().right());
      case LT, LE, ULT, ULE -> byNeighbour(node);
      default -> List.of();
    };
  }

  /** A choice by another test: that of a magnitude or a maximum, or one against zero. */
  private List<Node> selections(Node test, Node then, Node otherwise) {
    var found = new ArrayList<Node>();
    Node x = test.left().is(0) ? test.right() : test.left();
    Node minus = test.left().is(0) ? otherwise : then;
    if (test.op() == LT
        && (test.left().is(0) || test.right().is(0))
        && (minus == then ? otherwise : then) == x) {
      if (minus.op() == SUB && minus.left().is(0) && minus.right() == x) {
        found.add(Node.select(of(LT, x, 0), minus, x));
        found.add(Node.select(of(LT, x, minus), minus, x));
      }
    }
    if (test.op() != EQ) {
      found.add(Node.select(of(EQ, test, 0), otherwise, then));
    } else if (!test.right().is(0)) {
      found.add(Node.select(of(EQ, of(XOR, test.left(), test.right()), 0), then, otherwise));
    }
    return found;
  }

  private Node negative(Node constant) {
    return constant(Bits.extend(-constant.value(), bits));
  }

  private List<Node> masks(Node x, long mask) {
    int dropped = bits - Bits.length(mask);
    if (mask > 0 && (mask & (mask + 1)) == 0) {
      return List.of(of(SHR, of(SHL, x, dropped), dropped));
    }
    int zeros = Long.numberOfTrailingZeros(mask);
    return mask < -1 && mask >> zeros == -1
        ? List.of(of(SHL, of(SHR, x, zeros), zeros))
        : List.of();
  }

  /** An unsigned index: the shift that scales it can also clear its upper bits. */
  private List<Node> scaledMask(Node node) {
    if (node.right().isConstant() && node.left().hasConstant(AND)) {
      long mask = node.left().right().value();
      long dropped = (long) bits - Bits.length(mask);
      if (mask > 0 && (mask & (mask + 1)) == 0 && dropped > node.right().value()) {
        return List.of(
            of(SHR, of(SHL, node.left().left(), dropped), dropped - node.right().value()));
      }
    }
    return List.of();
  }

  /** An order against a constant, told by the constant next to it. */
  public List<Node> byNeighbour(Node node) {
    boolean onRight = node.right().isConstant();
    if (node.op() == EQ || node.op() == NE || onRight == node.left().isConstant()) {
      return List.of();
    }
    boolean strict = node.op() == LT || node.op() == ULT;
    boolean signed = node.op() == LT || node.op() == LE;
    Node x = onRight ? node.left() : node.right();
    long old = (onRight ? node.right() : node.left()).value();
    long step = strict == onRight ? -1 : 1;
    long least = signed ? signBit : 0;
    if (old == (step < 0 ? least : ~least)) {
      return List.of();
    }
    Node moved = constant(Bits.extend(old + step, bits));
    Op op = signed ? (strict ? LE : LT) : (strict ? ULE : ULT);
    if (!signed && (old == 0 || moved.is(0)) && strict == (old != 0) == onRight) {
      return List.of(of(onRight ? EQ : NE, x, 0), onRight ? of(op, x, moved) : of(op, moved, x));
    }
    return List.of(onRight ? of(op, x, moved) : of(op, moved, x));
  }

  /** Trees for an operation that no pattern covers. Their number depends on constants alone. */
  public List<Node> substitutes(Node node) {
    Node a = node.left();
    return switch (node.op()) {
      case COPY ->
          List.of(
              of(ADD, a, 0),
              of(OR, a, 0),
              of(OR, a, a),
              of(AND, a, a),
              of(SUB, a, 0),
              of(XOR, a, 0));
      case EXTEND -> {
        long sign = 1L << (node.number() - 1);
        int dropped = bits - node.number();
        yield List.of(
            of(SAR, of(SHL, a, dropped), dropped),
            of(ADD, of(XOR, of(AND, a, 2 * sign - 1), sign), -sign));
      }
      case LOAD ->
          node.number() >= bits
              ? List.of()
              : List.of(
                  of(AND, Node.sized(Op.LOAD_SIGNED, node.number(), a), Bits.mask(node.number())));
      case LOAD_SIGNED ->
          List.of(Node.sized(Op.EXTEND, node.number(), Node.sized(Op.LOAD, node.number(), a)));
      case SHL, SHR, SAR -> shifts(node.op(), a, node.right());
      case EQ, NE, LT, LE, ULT, ULE -> truths(node);
      default -> node.op().isBinary() ? arithmetic(node.op(), a, node.right()) : List.of();
    };
  }

  private List<Node> arithmetic(Op op, Node a, Node b) {
    return switch (op) {
      case ADD -> List.of(of(SUB, a, of(SUB, constant(0), b)));
      case SUB ->
          a.is(0)
              ? List.of(of(ADD, not(b), 1))
              : List.of(of(ADD, a, of(SUB, constant(0), b)), not(of(ADD, not(a), b)));
      case AND ->
          List.of(
              not(not(of(AND, a, b))),
              not(of(OR, not(a), not(b))),
              of(SUB, of(OR, a, b), of(XOR, a, b)));
      case OR ->
          List.of(
              not(not(of(OR, a, b))),
              not(of(AND, not(a), not(b))),
              of(XOR, of(XOR, a, b), of(AND, a, b)),
              of(SUB, of(ADD, a, b), of(AND, a, b)));
      case XOR ->
          b.is(-1)
              ? List.of(of(SUB, b, a), not(of(AND, a, a)), not(of(OR, a, a)), not(of(OR, a, 0)))
              : List.of(
                  of(SUB, of(OR, a, b), of(AND, a, b)), of(AND, of(OR, a, b), not(of(AND, a, b))));
      case REM -> List.of(of(SUB, a, of(Op.MUL, of(Op.DIV, a, b), b)));
      case UREM -> List.of(of(SUB, a, of(Op.MUL, of(Op.UDIV, a, b), b)));
      default -> List.of();
    };
  }

  private static Node not(Node x) {
    return of(XOR, x, -1);
  }

  private List<Node> shifts(Op op, Node x, Node count) {
    var found = new ArrayList<Node>();
    if (op == SAR) {
      Node sign =
          count.isConstant()
              ? constant(Bits.extend(1L << (bits - 1 - count.value()), bits))
              : of(SHR, constant(signBit), count);
      found.add(of(SUB, of(XOR, of(SHR, x, count), sign), sign));
    }
    if (!count.isConstant()) {
      return found;
    }
    int total = count.number();
    if (op == SHL && total == 1) {
      found.add(of(ADD, x, x));
    } else if (op == SHR) {
      found.add(of(AND, of(SAR, x, count), Bits.mask(bits - total)));
    }
    if (op != SHL && total == bits - 1) {
      found.add(op == SHR ? of(LT, x, 0) : of(SUB, constant(0), of(LT, x, 0)));
    }
    for (int step : SHIFT_STEPS) {
      if (step < total) {
        Node stepped = total % step == 0 ? x : of(op, x, total % step);
        for (int done = 0; done < total / step; done++) {
          stepped = of(op, stepped, step);
        }
        found.add(stepped);
      }
    }
    return found;
  }

  /** A comparison's 0 or 1, without branching. */
  private List<Node> truths(Node node) {
    Node a = node.left();
    Node b = node.right();
    var found = new ArrayList<>(List.of(of(XOR, node.negated(), 1)));
    if (node.op() == EQ || node.op() == NE) {
      for (Node difference : differences(a, b)) {
        found.add(node.op() == EQ ? of(ULT, difference, 1) : of(ULT, constant(0), difference));
      }
    } else if (node.op() == LT && b.is(0)) {
      found.add(of(SHR, a, bits - 1));
    } else {
      found.add(withOtherSign(node));
    }
    return found;
  }

  private List<Node> differences(Node a, Node b) {
    return b.is(0) ? List.of(a) : List.of(of(XOR, a, b), of(SUB, a, b));
  }

  private Node withOtherSign(Node order) {
    Op op =
        switch (order.op()) {
          case LT -> ULT;
          case LE -> ULE;
          case ULT -> LT;
          default -> LE;
        };
    return of(op, flipSign(order.left()), flipSign(order.right()));
  }

  private Node flipSign(Node x) {
    return x.isConstant() ? constant(x.value() ^ signBit) : of(XOR, x, signBit);
  }

  /** Comparisons that hold when this one does, for where no branch makes it or its opposite. */
  public List<Node> tests(Node node) {
    Node a = node.left();
    Node b = node.right();
    var found = new ArrayList<Node>();
    if (b.is(0) && (node.op() == EQ || node.op() == NE || node.op() == LT)) {
      for (Node same : List.of(of(ADD, a, 0), of(AND, a, a), of(OR, a, a))) {
        found.add(of(node.op(), same, 0));
      }
    }
    if (node.op() == EQ || node.op() == NE) {
      for (Node difference : differences(a, b)) {
        found.add(of(node.op(), difference, 0));
        found.add(node.op() == EQ ? of(ULT, difference, 1) : of(ULT, constant(0), difference));
      }
      return found;
    }
    boolean strict = node.op() == LT || node.op() == ULT;
    Node less = strict ? node : node.negated();
    found.add(of(strict ? NE : EQ, less, 0));
    found.add(withOtherSign(node));
    Node sign = signOf(less);
    found.add(strict ? of(LT, sign, 0) : of(LE, constant(0), sign));
    found.add(of(strict ? NE : EQ, of(AND, sign, signBit), 0));
    return found;
  }

  /** A value whose top bit says whether one operand is less than the other. */
  private static Node signOf(Node less) {
    Node a = less.left();
    Node b = less.right();
    if (less.op() == LT && b.is(0)) {
      return a;
    }
    // Where the operands' signs differ, one of them tells; elsewhere the difference does.
    Node difference = of(SUB, a, b);
    return of(
        XOR, difference, of(AND, of(XOR, a, b), of(XOR, difference, less.op() == LT ? a : b)));
  }
}
