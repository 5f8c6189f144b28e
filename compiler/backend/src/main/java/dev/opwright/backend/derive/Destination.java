package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.BitSet;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * An operand that says where to jump.
 *
 * @param least the lowest address that it reaches; a distance from the instruction if relative
 * @param spelling how its number follows from the target
 */
public record Destination(
    int slot, Written.Number number, boolean relative, long least, long most, Spelling spelling) {

  /** The target is the number times {@code 2^shift}, plus {@code bias}, plus perhaps the place. */
  public record Spelling(boolean fromHere, long bias, int shift) {
    Expr targetOf(Expr number, boolean signed, Expr here) {
      Expr target =
          Proofs.plus(Proofs.shifted(Exprs.resize(number, here.width(), signed), shift), bias);
      return fromHere ? Exprs.binary(BinaryOp.ADD, target, here) : target;
    }
  }

  /** Null unless the target is a formula of one operand and the instruction's address. */
  static @Nullable Destination of(Reading reading, Expr target, Readings readings, Proofs proofs) {
    BitSet fields = Fields.in(target);
    int slot = fields.nextSetBit(0);
    if (fields.cardinality() != 1
        || !Fields.isBits(slot)
        || !Exprs.is(reading.conditions().get(slot), 1)
        || !(reading.variant().slots().get(slot).type() instanceof Operand operand)
        || !(operand.number() instanceof Written.Number number)) {
      return null;
    }
    int bits = target.width();
    Expr formula = Formulas.withField(target, new Expr.Field(0, operand.width()));
    LongBinaryOperator goal =
        (field, at) -> Formulas.evaluate(formula, field, at, at + reading.cells());
    LongBinaryOperator text =
        (field, at) ->
            number
                .type()
                .number(Formulas.evaluate(number.shown(), field, at, at + reading.cells()));
    boolean relative = (goal.applyAsLong(0, 16) - goal.applyAsLong(0, 0) & Bits.mask(bits)) == 16;
    var spelling =
        new Spelling(
            relative && text.applyAsLong(0, 16) == text.applyAsLong(0, 0),
            Bits.extend(goal.applyAsLong(0, 0) - text.applyAsLong(0, 0), bits),
            Long.numberOfTrailingZeros(goal.applyAsLong(1, 0) - goal.applyAsLong(0, 0))
                - Long.numberOfTrailingZeros(text.applyAsLong(1, 0) - text.applyAsLong(0, 0)));
    // Probes filter, and give a range. That only guides the choice: what does not reach is refused.
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    long changing = 0;
    for (long field : probes(operand.width()).toArray()) {
      long address = goal.applyAsLong(field, 0);

      long spelled = (text.applyAsLong(field, 0) << spelling.shift) + spelling.bias;
      if (spelling.shift < 0 || ((spelled ^ address) & Bits.mask(bits)) != 0) {
        return null;
      }
      long reached = relative || bits == 64 ? Bits.extend(address, bits) : address;
      least = Math.min(least, reached);
      most = Math.max(most, reached);
      changing |= address - goal.applyAsLong(0, 0);
    }
    // More addresses in its range than it has values: there are gaps, as in a rotated immediate.
    if (Bits.length((most - least) >>> Long.numberOfTrailingZeros(changing)) > operand.width()
        || Long.lowestOneBit(changing) > readings.alignment()
        || (spelling.bias & Bits.mask(spelling.shift)) != 0) {
      return null;
    }
    if (!proofs.equal(
        reading.placed(formula),
        spelling.targetOf(
            reading.placed(number.shown()), number.type().isSigned(), readings.here()),
        readings.isPlaced())) {
      return null;
    }
    boolean wraps = relative && !spelling.fromHere && bits < 64 && most - least + 8 >= 1L << bits;
    return wraps
        ? new Destination(slot, number, false, 0, Bits.mask(bits), spelling)
        : new Destination(slot, number, relative, least, most, spelling);
  }

  /** Some values of a field: each single bit, and runs of ones. */
  private static LongStream probes(int width) {
    return LongStream.range(0, width)
        .flatMap(bit -> LongStream.of(1L << bit, Bits.mask((int) bit + 1), 1L << bit >> 1));
  }

  /** How far it reaches both ways, anywhere below an address. */
  public long radius(long codeLimit) {
    return relative ? Math.min(-least, most) : least <= 0 && codeLimit <= most ? Long.MAX_VALUE : 0;
  }
}
