package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/**
 * Finds the bits that branches test and that instructions set by their operands, and the other bits
 * that the comparisons among those instructions set afresh.
 *
 * @param isOperand whether a field is a register that computes, or anything else but state
 */
record ConditionFlags(Readings readings, IntPredicate isOperand) {
  /** A comparison's other flags lie in registers of which it changes at most so many bits. */
  private static final int MAX_FLAGS = 8;

  /** A bit of state that is written without regard to any state; {@code few} if few others are. */
  private record FreshBit(int field, long mask, Expr value, boolean few) {}

  static void noteTests(Effects effects, Map<Integer, Long> tested) {
    Fields.noteReads(effects.skipIf(), tested);
    if (effects.jump() instanceof Effects.Transfer jump) {
      Fields.noteReads(
          jump.target() instanceof Expr.Select choice ? choice.condition() : null, tested);
      Fields.noteReads(jump.condition(), tested);
    }
  }

  /** By field, their masks. With {@code carries}, a bit that sums take in counts as tested. */
  Map<Integer, Long> find(boolean carries) {
    var tested = new HashMap<Integer, Long>();
    for (Reading reading : readings.all()) {
      noteTests(reading.effects(), tested);
      for (Expr value : carries ? reading.effects().writes().values() : List.<Expr>of()) {
        var reads = new HashMap<Integer, Long>();
        Fields.noteReads(value.width() >= 8 ? value : null, reads);
        reads.forEach(
            (field, mask) -> Fields.note(tested, field, Long.bitCount(mask) == 1 ? mask : 0));
      }
    }
    var flags = new TreeMap<Integer, Long>();
    var cleared = new HashMap<Integer, Long>();
    var set = new HashMap<Integer, Long>();
    for (Reading reading : tested.isEmpty() ? List.<Reading>of() : readings.all()) {
      List<FreshBit> fresh = freshBits(reading.effects(), tested);
      boolean compares = false;
      for (FreshBit bit : fresh) {
        // What only copies bits into a status register tells nothing of which are flags.
        boolean isCopy = bit.value instanceof Expr.Slice(Expr.Field _, _, _);
        if ((tested.getOrDefault(bit.field, 0L) & bit.mask) != 0
            && !(bit.value instanceof Expr.Const)
            && !(isCopy && (carries && fresh.size() > 4 || reading.effects().touchesMemory()))) {
          Fields.note(flags, bit.field, bit.mask);
          compares |= !isCopy;
        }
      }
      for (FreshBit bit : compares ? fresh : List.<FreshBit>of()) {
        Fields.note(cleared, bit.field, bit.few && !Exprs.is(bit.value, 1) ? bit.mask : 0);
        Fields.note(set, bit.field, bit.few && !Exprs.is(bit.value, 0) ? bit.mask : 0);
      }
    }
    set.forEach((field, bits) -> Fields.note(flags, field, bits & cleared.getOrDefault(field, 0L)));
    return flags;
  }

  private List<FreshBit> freshBits(Effects effects, Map<Integer, Long> tested) {
    var fresh = new ArrayList<FreshBit>();
    effects
        .writes()
        .forEach(
            (field, value) -> {
              long changed =
                  isOperand.test(field) || readings.state.isAny(field)
                      ? 0
                      : Fields.changed(new Expr.Field(field, value.width()), value);
              boolean few =
                  Long.bitCount(changed) <= MAX_FLAGS
                      && (value.width() == 1 || tested.containsKey(field));
              for (long rest = few ? changed : changed & tested.getOrDefault(field, 0L);
                  rest != 0;
                  rest &= rest - 1) {
                Expr bit = Fields.part(value, Long.numberOfTrailingZeros(rest), 1);
                BitSet reads = Fields.in(bit);
                // A sum with a carry, or one that a mode changes, sets flags too.
                if (reads.stream().allMatch(isOperand)
                    || value.width() == 1 && reads.stream().filter(isOperand).count() > 1) {
                  fresh.add(new FreshBit(field, Long.lowestOneBit(rest), bit, few));
                }
              }
            });
    return fresh;
  }
}
