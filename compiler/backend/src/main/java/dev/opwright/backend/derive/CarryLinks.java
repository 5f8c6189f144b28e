package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Derives the links of carry chains: what adds, subtracts or shifts one or two words of a longer
 * number, and takes or leaves the bit that passes between words.
 */
final class CarryLinks {
  private static final List<Op> SHIFTS = List.of(Op.SHL, Op.SHR, Op.SAR);

  /** An operand of one or two words: some ports, lowest first, or a formula of an immediate. */
  private record Term(List<Integer> ports, Expr value) {}

  private final int bits;
  private final Proofs proofs;
  private final Computations computations;
  private final List<Pattern> found = new ArrayList<>();

  private CarryLinks(int bits, Proofs proofs, Computations computations) {
    this.bits = bits;
    this.proofs = proofs;
    this.computations = computations;
  }

  static List<Pattern> of(Survey survey, Computations computations, Proofs proofs) {
    var links = new CarryLinks(survey.bits, proofs, computations);
    for (Opcode opcode : computations.straight) {
      Effects effects = opcode.effects();
      int words = Math.max(1, effects.results().size());
      if (!effects.touchesMemory()
          && !effects.mayTrap()
          && words * survey.bits <= (words == 1 ? 64 : 16)
          && (words == 2 || opcode.clobbers() != 0)
          && effects.results().stream()
              .allMatch(it -> effects.written(it).width() == survey.bits)) {
        links.read(opcode, effects.results());
        if (words == 2) {
          links.read(opcode, effects.results().reversed());
        }
      }
    }
    return links.found;
  }

  private void read(Opcode opcode, List<Integer> results) {
    Effects effects = opcode.effects();
    Expr value =
        results.stream().map(effects::written).reduce((a, b) -> Exprs.concat(b, a)).orElse(null);
    BitSet reads = value == null ? effects.used() : Fields.in(value);
    List<Integer> ports = reads.stream().filter(Fields::isPort).boxed().toList();
    int words = Math.max(1, results.size());
    if (ports.isEmpty() || ports.size() > 2 * words) {
      return;
    }
    var carries =
        new ArrayList<>(
            reads.stream()
                .filter(Fields::isFlag)
                .boxed()
                .flatMap(it -> Stream.of(Flags.of(it, false), Flags.of(it, true)))
                .toList());
    if (carries.isEmpty() || value == null) {
      carries.add(Flags.NONE);
    }
    for (Term x : terms(ports, words)) {
      List<Integer> rest = ports.stream().filter(it -> !x.ports.contains(it)).toList();
      List<Term> others =
          rest.isEmpty() ? literals(opcode, reads.nextSetBit(0), words * bits) : terms(rest, words);
      for (int carry : carries) {
        for (Term y : others) {
          attempt(opcode, results, value, Op.ADD, x, y, carry);
          attempt(opcode, results, value, Op.SUB, x, y, carry);
        }
        for (Op shift : rest.isEmpty() && value != null ? SHIFTS : List.<Op>of()) {
          attempt(
              opcode,
              results,
              value,
              shift,
              x,
              new Term(List.of(), Exprs.constant(words * bits, 1)),
              carry);
        }
      }
    }
  }

  private List<Term> terms(List<Integer> ports, int words) {
    var terms = new ArrayList<Term>();
    for (int low : ports) {
      Expr first = new Expr.Field(low, bits);
      for (int high : words == 1 ? List.of(low) : ports) {
        if (words == 1) {
          terms.add(new Term(List.of(low), first));
        } else if (high != low) {
          terms.add(new Term(List.of(low, high), Exprs.concat(new Expr.Field(high, bits), first)));
        }
      }
    }
    return terms;
  }

  private static List<Term> literals(Opcode opcode, int field, int width) {
    Stream<Expr> values =
        Fields.isBits(field)
            ? Recognizer.readings(opcode, field, width).stream()
            : LongStream.of(0, 1, -1).mapToObj(it -> Exprs.constant(width, it));
    return values.map(it -> new Term(List.of(), it)).toList();
  }

  private void attempt(
      Opcode opcode,
      List<Integer> results,
      @Nullable Expr value,
      Op op,
      Term left,
      Term right,
      int carryIn) {
    Expr x = left.value;
    Expr y = right.value;
    int width = x.width();
    Expr flag = new Expr.Field(Fields.FLAG + Flags.unit(carryIn), 1);
    Expr carry = carryIn == Flags.NONE ? Exprs.FALSE : carryIn % 2 == 0 ? flag : Exprs.not(flag);
    Expr wideCarry = Exprs.resize(carry, width, false);
    Expr expected =
        switch (op) {
          case ADD, SUB -> op.apply(op.apply(x, y), wideCarry);
          case SHL -> Exprs.concat(Exprs.slice(x, 0, width - 1), carry);
          case SHR -> Exprs.concat(carry, Exprs.slice(x, 1, width - 1));
          default -> op.apply(x, y);
        };
    if (value == null ? op != Op.SUB : !proofs.same(value, expected)) {
      return;
    }
    Expr out =
        switch (op) {
          case ADD -> below(BinaryOp.LESS_UNSIGNED, expected, x, carry);
          case SUB -> below(BinaryOp.LESS_UNSIGNED, x, y, carry);
          default -> Exprs.slice(x, op == Op.SHL ? width - 1 : 0, 1);
        };
    int carryOut = computations.flagFor(opcode, out);
    int less =
        op == Op.SUB
            ? computations.flagFor(opcode, below(BinaryOp.LESS_SIGNED, x, y, carry))
            : Flags.NONE;
    if (carryOut == Flags.NONE
        && less == Flags.NONE
        && (value == null || carryIn == Flags.NONE && width == bits)) {
      return;
    }
    var leaves = new PatternBuilder(opcode, proofs);
    Node a = Objects.requireNonNull(tree(left, leaves));
    if (tree(right, leaves) instanceof Node b
        && leaves.pattern(Node.of(op, a, b), results) instanceof Pattern link) {
      var flags = new Flags(carryIn, carryOut, less, Flags.NONE, Flags.NONE);
      found.add(link.with(computations.flags(opcode, results, flags), null));
    }
  }

  /** Whether one value is less than another, or equal to it where there is a carry. */
  private static Expr below(BinaryOp less, Expr a, Expr b, Expr carry) {
    return Proofs.or(Exprs.binary(less, a, b), Exprs.and(Exprs.equal(a, b), carry));
  }

  private static @Nullable Node tree(Term term, PatternBuilder leaves) {
    if (term.value instanceof Expr.Const(int width, long value)) {
      return Node.constant(Bits.extend(value, width));
    }
    return switch (term.ports.size()) {
      case 0 -> leaves.immediate(term.value);
      case 1 -> leaves.input(term.ports.getFirst());
      default ->
          Node.of(Op.PAIR, leaves.input(term.ports.getFirst()), leaves.input(term.ports.getLast()));
    };
  }
}
