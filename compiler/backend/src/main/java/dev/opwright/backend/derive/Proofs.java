package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.logic.Circuit;
import dev.opwright.isa.logic.Diagrams;
import dev.opwright.isa.logic.Gates;
import dev.opwright.isa.logic.Prover;
import dev.opwright.isa.model.Operand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides claims about formulas, quickly enough for every start of the compiler.
 *
 * <p>Each bit becomes a binary decision diagram, which is a normal form: equal functions are the
 * same diagram. Products, quotients and shifts by a variable have no small diagram. Each gets fresh
 * unknowns instead, the same ones for the same operands. What that leaves open about shifts goes to
 * the SAT solver, which cannot settle products or quotients either.
 */
public final class Proofs {
  /** The most unknowns in one claim. */
  private static final int STRIDE = 1 << 12;

  private static final int SAMPLES = 200;

  /** A product of operands with so few unknown bits between them has a small diagram. */
  private static final int EXACT_BITS = 16;

  private final Map<List<Expr>, Boolean> sames = new HashMap<>();
  private final Map<List<?>, Immediate> immediates = new HashMap<>();
  private Diagrams diagrams = new Diagrams();

  /** Whether two formulas over fields are proved equal. Many instructions ask the same. */
  boolean same(Expr a, Expr b) {
    return a.width() == b.width()
        && Samples.agree(a, b, Exprs.TRUE)
        && sames.computeIfAbsent(List.of(a, b), _ -> equal(a, b, Exprs.TRUE));
  }

  Immediate immediate(Operand operand, Expr value, Expr condition) {
    return immediates.computeIfAbsent(
        List.of(operand, value, condition), _ -> Immediate.of(operand, value, condition, this));
  }

  /** Whether a claim is proved for all values for which {@code given} holds. */
  public boolean holds(Expr claim, Expr given) {
    if (Exprs.is(claim, 1)) {
      return true;
    }
    var attempt = new Attempt();
    try {
      boolean proved = attempt.holds(claim, given);
      if (proved || !Formulas.contains(claim, Proofs::shiftsRegister)) {
        return proved;
      }
    } catch (Gates.TooHard _) {
      diagrams = new Diagrams();
    }

    Expr whole = or(Exprs.not(given), claim);
    try {
      return !Formulas.contains(
              whole,
              it -> it instanceof Expr.Binary binary && isOpaque(binary) && !binary.op().shifts())
          && holdsOnSamples(whole)
          && Prover.proves(whole);
    } catch (Gates.TooHard _) {
      return false;
    }
  }

  /** Spares the solver most false claims. Small numbers are among the values, for shifts. */
  private static boolean holdsOnSamples(Expr claim) {
    var random = new Random(1);
    for (int sample = 0; sample < SAMPLES; sample++) {
      var values = new HashMap<Expr, Expr>();
      Expr outcome =
          Formulas.substitute(
              claim,
              leaf ->
                  leaf instanceof Expr.Const
                      ? leaf
                      : values.computeIfAbsent(
                          leaf,
                          _ ->
                              Exprs.constant(
                                  leaf.width(),
                                  random.nextLong()
                                      >> (random.nextBoolean() ? 0 : random.nextInt(56, 64)))));
      if (Exprs.is(outcome, 0)) {
        return false;
      }
    }
    return true;
  }

  /** Whether two formulas are proved equal wherever {@code given} holds. */
  public boolean equal(Expr a, Expr b, Expr given) {
    return a.equals(b) || holds(Exprs.equal(a, b), given);
  }

  static Expr or(Expr a, Expr b) {
    return Exprs.binary(BinaryOp.OR, a, b);
  }

  static Expr plus(Expr value, long more) {
    return Exprs.binary(BinaryOp.ADD, value, Exprs.constant(value.width(), more));
  }

  static Expr shifted(Expr value, int count) {
    return Exprs.binary(BinaryOp.SHIFT_LEFT, value, Exprs.constant(8, count));
  }

  /** Whether a value is a multiple of a power of two. */
  static Expr aligned(Expr value, long alignment) {
    return Exprs.equal(
        Exprs.and(value, Exprs.constant(value.width(), alignment - 1)),
        Exprs.constant(value.width(), 0));
  }

  /** How an immediate is rotated or shifted does not matter: both sides of a claim share it. */
  private static boolean shiftsRegister(Expr part) {
    return part instanceof Expr.Binary binary
        && isOpaque(binary)
        && Fields.in(binary).length() > Fields.PORT;
  }

  private static boolean isOpaque(Expr.Binary binary) {
    return !(binary.right() instanceof Expr.Const)
        && !isSmall(binary)
        && switch (binary.op()) {
          case ADD, SUB, AND, OR, XOR -> false;
          default -> !binary.op().compares();
        };
  }

  private static boolean isSmall(Expr.Binary binary) {
    var leaves = new HashSet<Expr>();
    return binary.width() <= EXACT_BITS
        && !Formulas.contains(
            binary,
            it ->
                it.children().isEmpty()
                    && !(it instanceof Expr.Const)
                    && leaves.add(it)
                    && leaves.stream().mapToInt(Expr::width).sum() > EXACT_BITS);
  }

  /** One claim's unknowns. */
  private final class Attempt {
    private final List<Expr.Binary> opaque = new ArrayList<>();
    private final Map<Expr, Expr> abstracted = new IdentityHashMap<>();
    private final Map<Object, int[]> unknowns = new HashMap<>();
    private final Circuit circuit = new Circuit(diagrams, this::bitsOf);
    private int assumed = Diagrams.ALL;

    boolean holds(Expr claim, Expr given) {
      assumed = circuit.bits(abstraction(given))[0];
      return diagrams.and(assumed, circuit.bits(abstraction(claim))[0]) == assumed;
    }

    /** The formula with a local for each opaque operation. */
    private Expr abstraction(Expr formula) {
      Expr result = abstracted.get(formula);
      if (result == null) {
        result = Formulas.mapChildren(formula, this::abstraction);
        if (result instanceof Expr.Binary binary && isOpaque(binary)) {
          opaque.add(binary);
          result = new Expr.Local(-opaque.size(), binary.width());
        }
        abstracted.put(formula, result);
      }
      return result;
    }

    private int[] bitsOf(Expr leaf) {
      if (leaf instanceof Expr.Local(int id, _) && id < 0) {
        Expr.Binary binary = opaque.get(-id - 1);
        return operation(binary.op(), operand(binary.left()), operand(binary.right()));
      }
      return unknown(leaf, leaf.width());
    }

    /** Operands that differ only where the assumption fails come out the same. */
    private List<Integer> operand(Expr formula) {
      return IntStream.of(circuit.bits(formula))
          .mapToObj(bit -> diagrams.and(bit, assumed))
          .toList();
    }

    private int[] operation(BinaryOp op, List<Integer> a, List<Integer> b) {
      int width = a.size();
      List<Integer> right = op.shifts() ? b.subList(0, significant(b, false)) : b;
      int[] bits =
          unknown(
                  op.commutes() ? List.of(op, Set.copyOf(List.of(a, b))) : List.of(op, a, right),
                  width)
              .clone();
      // Behaviours often compute at a greater width. The low bits are then a narrower operation's.
      int half = Integer.highestOneBit(width - 1);
      if (half < 16) {
        return bits;
      }
      List<Integer> lowA = a.subList(0, half);
      List<Integer> lowB = op.shifts() ? b : b.subList(0, half);
      boolean unsigned =
          significant(a, false) <= half && (op.shifts() || significant(b, false) <= half);
      boolean signed =
          significant(a, true) <= half && (op.shifts() || significant(b, true) <= half);
      if (narrowed(op, unsigned, signed) instanceof BinaryOp narrow) {
        System.arraycopy(operation(narrow, lowA, lowB), 0, bits, 0, half);
      }
      if (op == BinaryOp.MUL && (unsigned || signed)) {
        BinaryOp high = unsigned ? BinaryOp.MUL_HIGH_UNSIGNED : BinaryOp.MUL_HIGH_SIGNED;
        System.arraycopy(operation(high, lowA, lowB), 0, bits, half, width - half);
      }
      return bits;
    }

    /** The operation that gives the low bits, if the operands are extensions as said. */
    private static @Nullable BinaryOp narrowed(BinaryOp op, boolean unsigned, boolean signed) {
      return switch (op) {
        case MUL, SHIFT_LEFT -> op;
        case DIV_UNSIGNED, REM_UNSIGNED, SHIFT_RIGHT_UNSIGNED -> unsigned ? op : null;
        case DIV_SIGNED -> signed ? op : unsigned ? BinaryOp.DIV_UNSIGNED : null;
        case REM_SIGNED -> signed ? op : unsigned ? BinaryOp.REM_UNSIGNED : null;
        case SHIFT_RIGHT_SIGNED -> signed ? op : unsigned ? BinaryOp.SHIFT_RIGHT_UNSIGNED : null;
        default -> null;
      };
    }

    /** The fewest low bits of which a value is the extension. */
    private static int significant(List<Integer> bits, boolean signed) {
      int count = bits.size();
      while (count > 1
          && bits.get(count - 1)
              .equals(signed ? bits.get(count - 2) : Integer.valueOf(Diagrams.NONE))) {
        count--;
      }
      return count;
    }

    /** Bits of one significance lie together, highest first, which keeps sums small. */
    private int[] unknown(Object name, int width) {
      int number = unknowns.size();
      if (number == STRIDE) {
        throw new Gates.TooHard();
      }
      return unknowns.computeIfAbsent(
          name,
          _ ->
              IntStream.range(0, width)
                  .map(bit -> diagrams.variable((63 - bit) * STRIDE + number))
                  .toArray());
    }
  }
}
