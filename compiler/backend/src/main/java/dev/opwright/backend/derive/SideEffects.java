package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.UnaryOp;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the opcodes whose side effects the ABI allows. One may change the condition flags and what
 * {@code clobbers} lists. It may trap on a bad address, or by state that {@code reserved} lists.
 */
final class SideEffects {
  /** A comparison's other flags lie in registers of which it changes at most so many bits. */
  private static final int MAX_FLAGS = 8;

  /** An address fault holds for a whole block of so many cells, and the first block is null. */
  private static final int FAULT_BLOCK = 16;

  /** Moves the fields of a formula's second copy clear of all others. */
  private static final int COPY = 1 << 16;

  private final OpcodeTable catalogue;
  private final Proofs proofs;

  /** By the field of some state, the bits that compiled code may change. */
  private final Map<Integer, Long> clobbered;

  private final Map<Integer, Long> reserved;
  private final Set<String> unlistedWrites = new TreeSet<>();
  private final Set<String> unlistedReads = new TreeSet<>();

  SideEffects(Description description, OpcodeTable catalogue, Proofs proofs) {
    this.catalogue = catalogue;
    this.proofs = proofs;
    reserved = bitsOf(description.section("abi").places("reserved"));
    clobbered = bitsOf(description.section("abi").places("clobbers"));
    var watched = new HashMap<Integer, Long>();
    description
        .events()
        .interrupts()
        .forEach(
            it -> noteReads(catalogue.reader().valueAfter(List.of(), it.condition()), watched));
    conditionFlags()
        .forEach((field, bits) -> note(clobbered, field, bits & ~watched.getOrDefault(field, 0L)));
  }

  /** The opcodes that may be used. A trap that is left in one is for its patterns to rule out. */
  List<Opcode> allowed() {
    return catalogue.opcodes().stream()
        .filter(this::writesAreAllowed)
        .map(it -> it.effects().mayTrap() && neverTraps(it) ? it.withoutTraps() : it)
        .toList();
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

  private boolean writesAreAllowed(Opcode opcode) {
    boolean allowed = true;
    for (var write : opcode.effects().writes().entrySet()) {
      int field = write.getKey();
      if (field >= Fields.STATE
          && (changed(field, write.getValue()) & ~clobbered.getOrDefault(field, 0L)) != 0) {
        unlistedWrites.add(catalogue.nameOf(field));
        allowed = false;
      }
    }
    return allowed;
  }

  /** Compiled code aligns its instructions and its accesses, and avoids bad addresses. */
  private boolean neverTraps(Opcode opcode) {
    Effects effects = opcode.effects();
    Expr trapIf = opcode.placed(effects.trapIf());
    Expr given = Exprs.and(opcode.guardOf(trapIf), catalogue.isPlaced());
    if (effects.jump() instanceof Effects.Transfer jump) {
      given = Exprs.and(given, Proofs.aligned(opcode.placed(jump.target()), catalogue.alignment()));
    }
    Expr block = Exprs.FALSE;
    if (effects.access() instanceof Effects.Access(var memory, var place, var value)) {
      Expr address = opcode.placed(place);
      block = Exprs.and(address, Exprs.constant(address.width(), -FAULT_BLOCK));
      given =
          Exprs.and(
              given,
              Proofs.aligned(address, Integer.highestOneBit(value.width() / memory.cellBits())));
      given = Exprs.and(given, Exprs.not(Exprs.equal(block, Exprs.constant(address.width(), 0))));
    }
    if (proofs.holds(Exprs.not(trapIf), given)) {
      return true;
    }
    var reads = new HashMap<Integer, Long>();
    noteReads(trapIf, reads);
    reads.entrySet().removeIf(it -> (it.getValue() & ~reserved.getOrDefault(it.getKey(), 0L)) == 0);
    reads.keySet().forEach(field -> unlistedReads.add(catalogue.nameOf(field)));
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
            leaf instanceof Expr.Field(int field, int width) && field < Fields.STATE
                ? new Expr.Field(field + COPY, width)
                : leaf);
  }

  /**
   * The bits that branches test and that instructions set by their operands, and the other bits
   * that the comparisons among those instructions set afresh.
   */
  private Map<Integer, Long> conditionFlags() {
    var tested = new HashMap<Integer, Long>();
    for (Opcode opcode : catalogue.opcodes()) {
      noteReads(opcode.effects().skipIf(), tested);
      if (opcode.effects().jump() instanceof Effects.Transfer jump) {
        noteReads(jump.target() instanceof Expr.Select choice ? choice.condition() : null, tested);
        noteReads(jump.condition(), tested);
      }
    }
    var flags = new HashMap<Integer, Long>();
    var cleared = new HashMap<Integer, Long>();
    var set = new HashMap<Integer, Long>();
    for (Opcode opcode : tested.isEmpty() ? List.<Opcode>of() : catalogue.opcodes()) {
      List<FreshBit> fresh = opcode.effects().touchesMemory() ? List.of() : freshBits(opcode);
      boolean compares = false;
      for (FreshBit bit : fresh) {
        if ((tested.getOrDefault(bit.field, 0L) & bit.mask) != 0
            && !(bit.value instanceof Expr.Const)) {
          note(flags, bit.field, bit.mask);
          // What only copies bits into a status register tells nothing of which are flags.
          compares |= !(bit.value instanceof Expr.Slice(Expr.Field _, _, _));
        }
      }
      for (FreshBit bit : compares ? fresh : List.<FreshBit>of()) {
        note(cleared, bit.field, bit.few && !Exprs.is(bit.value, 1) ? bit.mask : 0);
        note(set, bit.field, bit.few && !Exprs.is(bit.value, 0) ? bit.mask : 0);
      }
    }
    set.forEach((field, bits) -> note(flags, field, bits & cleared.getOrDefault(field, 0L)));
    return flags;
  }

  /** A bit of state that is written without regard to any state; {@code few} if few others are. */
  private record FreshBit(int field, long mask, Expr value, boolean few) {}

  private List<FreshBit> freshBits(Opcode opcode) {
    var fresh = new ArrayList<FreshBit>();
    opcode
        .effects()
        .writes()
        .forEach(
            (field, value) -> {
              long changed = field < Fields.STATE ? 0 : changed(field, value);
              for (long rest = changed; rest != 0; rest &= rest - 1) {
                Expr bit = bit(value, Long.numberOfTrailingZeros(rest));
                if (Fields.in(bit).length() <= Fields.STATE) {
                  fresh.add(
                      new FreshBit(
                          field,
                          Long.lowestOneBit(rest),
                          bit,
                          Long.bitCount(changed) <= MAX_FLAGS));
                }
              }
            });
    return fresh;
  }

  /** The bits in which a new value may differ from the old one. */
  private long changed(int field, Expr value) {
    if (!Fields.in(value).get(field)) {
      return Bits.mask(value.width());
    }
    long changed = 0;
    var old = new Expr.Field(field, value.width());
    for (int at = 0; at < value.width(); at++) {
      changed |= bit(value, at).equals(Exprs.slice(old, at, 1)) ? 0 : 1L << at;
    }
    return changed;
  }

  /** One bit of a formula, taken from as deep within it as bitwise operations allow. */
  private static Expr bit(Expr formula, int at) {
    return switch (formula) {
      case Expr.Slice(var of, int low, _) -> bit(of, low + at);
      case Expr.Concat(var high, var low, _) ->
          at < low.width() ? bit(low, at) : bit(high, at - low.width());
      case Expr.Extend(var of, _, boolean signed) ->
          at < of.width() || signed ? bit(of, Math.min(at, of.width() - 1)) : Exprs.FALSE;
      case Expr.Unary(var op, var of, _) when op == UnaryOp.NOT -> Exprs.not(bit(of, at));
      case Expr.Binary(var op, var left, var right, _)
          when op == BinaryOp.AND || op == BinaryOp.OR || op == BinaryOp.XOR ->
          Exprs.binary(op, bit(left, at), bit(right, at));
      case Expr.Binary(var op, var left, Expr.Const by, _) when op == BinaryOp.SHIFT_LEFT ->
          at < by.value() ? Exprs.FALSE : bit(left, at - (int) by.value());
      case Expr.Select(var condition, var then, var otherwise, _) -> {
        Expr first = bit(then, at);
        Expr second = bit(otherwise, at);
        yield first.equals(second) ? first : Exprs.select(condition, first, second);
      }
      default -> Exprs.slice(formula, at, 1);
    };
  }

  private Map<Integer, Long> bitsOf(List<Place> places) {
    var bits = new HashMap<Integer, Long>();
    for (Place place : places) {
      noteReads(
          catalogue
              .reader()
              .valueAfter(place.meaning().reading().body(), new Expr.Local(0, place.width())),
          bits);
    }
    return bits;
  }

  /** Notes the bits of state that a formula reads. */
  private static void noteReads(@Nullable Expr formula, Map<Integer, Long> bits) {
    switch (formula) {
      case null -> {}
      case Expr.Field(int field, int width) -> note(bits, field, Bits.mask(width));
      case Expr.Slice(Expr.Field(int field, _), int low, int width) ->
          note(bits, field, Bits.mask(width) << low);
      case Expr.Binary(var op, Expr.Field(int field, _), Expr.Const mask, _)
          when op == BinaryOp.AND ->
          note(bits, field, mask.value());
      default -> formula.children().forEach(child -> noteReads(child, bits));
    }
  }

  private static void note(Map<Integer, Long> bits, int field, long more) {
    if (field >= Fields.STATE) {
      bits.merge(field, more, (a, b) -> a | b);
    }
  }
}
