package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The opcodes that compiled code may use. One may change the flags and what {@code clobbers} lists.
 * It may trap on a bad address, or by state that {@code reserved} lists.
 */
final class Opcodes {
  /** An address fault holds for a whole block of so many cells, and the first block is null. */
  private static final int FAULT_BLOCK = 16;

  /** Moves the fields of a formula's second copy clear of all others. */
  private static final int COPY = 1 << 16;

  /** A trap that is left in one is for its patterns to rule out. */
  final List<Opcode> all = new ArrayList<>();

  /** By instruction, why a reading of it was turned down. */
  final Map<Integer, String> reasons = new TreeMap<>();

  private final Readings readings;
  private final Survey survey;
  private final Proofs proofs;
  private final PortMapping.Context context;
  private final Set<String> unlistedWrites = new TreeSet<>();
  private final Set<String> unlistedReads = new TreeSet<>();

  Opcodes(Readings readings, Survey survey, Proofs proofs) {
    this.readings = readings;
    this.survey = survey;
    this.proofs = proofs;
    context = PortMapping.Context.of(survey, readings.state, proofs);
    for (Reading reading : readings.all()) {
      try {
        var mapping = new PortMapping(context, reading);
        Opcode plain = withoutFaults(mapping.opcode(Set.of()));
        all.add(plain);
        if (survey.reloads && mapping.inMemory(plain) instanceof Opcode other) {
          all.add(other);
        }
      } catch (PortMapping.Unfit unfit) {
        reasons.putIfAbsent(reading.instruction(), String.valueOf(unfit.getMessage()));
        if (unfit.changed != null) {
          unlistedWrites.add("`" + unfit.changed + "`");
        }
      }
    }
  }

  /** The opcode of a reading that may also write some fields; null if it writes others. */
  @Nullable Opcode of(Reading reading, Set<Integer> ignored) {
    return of(reading, ignored, context);
  }

  /** The same where more registers have numbers. */
  @Nullable Opcode of(Reading reading, Set<Integer> ignored, PortMapping.Context known) {
    try {
      return withoutFaults(new PortMapping(known, reading).opcode(ignored));
    } catch (PortMapping.Unfit _) {
      return null;
    }
  }

  /** What the ABI could list to make more instructions count, each as a sentence. */
  List<String> advice() {
    var advice = new ArrayList<String>();
    if (!unlistedWrites.isEmpty()) {
      advice.add(
          "instructions that change "
              + String.join(", ", unlistedWrites)
              + " count only if `abi` lists that under `clobbers`");
    }
    if (!unlistedReads.isEmpty()) {
      advice.add(
          "instructions whose traps depend on "
              + String.join(", ", unlistedReads)
              + " count only if `abi` lists that as `reserved`");
    }
    return advice;
  }

  private Opcode withoutFaults(Opcode opcode) {
    if (!opcode.effects().mayTrap()) {
      return opcode;
    } else if (neverTraps(opcode)) {
      return opcode.with(opcode.effects().withoutTraps());
    }
    reasons.putIfAbsent(opcode.reading().instruction(), "it can trap");
    return opcode;
  }

  /** Compiled code aligns its instructions and its accesses, and avoids bad addresses. */
  private boolean neverTraps(Opcode opcode) {
    Effects effects = opcode.effects();
    Reading reading = opcode.reading();
    Expr trapIf = reading.placed(effects.trapIf());
    Expr given = Exprs.and(reading.guardOf(trapIf), readings.isPlaced());
    if (effects.jump() instanceof Effects.Transfer jump) {
      given = Exprs.and(given, Proofs.aligned(reading.placed(jump.target()), readings.alignment()));
    }
    if (effects.jump() instanceof Effects.Transfer jump && survey.codeTag != 0) {
      // A pointer to code has its tag, and is not one of the high numbers that mean something else.
      for (int field :
          Fields.in(jump.target()).stream()
              .filter(it -> !Fields.isBits(it) && it < Fields.FLAG)
              .toArray()) {
        Expr kept =
            Exprs.and(
                new Expr.Field(field, survey.bits),
                Exprs.constant(survey.bits, survey.codeTag | 1L << survey.bits - 1));
        given = Exprs.and(given, Exprs.equal(kept, Exprs.constant(survey.bits, survey.codeTag)));
      }
    }
    Expr block = Exprs.FALSE;
    for (Effects.Access access : effects.accesses()) {
      Expr address = reading.placed(access.address());
      int cells = Integer.highestOneBit(access.value().width() / access.memory().cellBits());
      block = Exprs.and(address, Exprs.constant(address.width(), -FAULT_BLOCK));
      given = Exprs.and(given, Proofs.aligned(address, cells));
      given = Exprs.and(given, Exprs.not(Exprs.equal(block, Exprs.constant(address.width(), 0))));
    }
    if (proofs.holds(Exprs.not(trapIf), given)) {
      return true;
    }
    var reads = new HashMap<Integer, Long>();
    Fields.noteReads(trapIf, reads);
    reads
        .entrySet()
        .removeIf(it -> (it.getValue() & ~survey.reserved.getOrDefault(it.getKey(), 0L)) == 0);
    reads.keySet().stream()
        .filter(it -> it >= Fields.STATE)
        .forEach(it -> unlistedReads.add("`" + readings.state.nameOf(it) + "`"));
    // It must not matter how the address came about, nor what the other operands are.
    return reads.isEmpty()
        && proofs.equal(
            trapIf,
            copy(trapIf),
            Exprs.and(Exprs.and(given, copy(given)), Exprs.equal(block, copy(block))));
  }

  private static Expr copy(Expr formula) {
    return Formulas.substitute(
        formula,
        leaf ->
            leaf instanceof Expr.Field(int field, int width) && field < Fields.FLAG
                ? new Expr.Field(field + COPY, width)
                : leaf);
  }
}
