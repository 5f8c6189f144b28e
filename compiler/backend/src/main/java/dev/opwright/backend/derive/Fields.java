package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Expr;
import java.util.BitSet;

/**
 * What the fields of a formula stand for once an instruction has been run on unknowns. With these,
 * all that it does is plain formulas.
 */
final class Fields {
  /** Below this, a field is the raw bits of a slot. From it, it is the register in one. */
  static final int IN_SLOT = 16;

  /** The same, but read after another slot's register was written. */
  static final int LATE = 32;

  static final int LOADED = 48;

  /** A register of the ABI that the instruction names itself. */
  static final int FIXED = 64;

  /** Any other state, such as flags. */
  static final int STATE = FIXED + Abi.LIMIT;

  private Fields() {}

  static boolean isBits(int field) {
    return field < IN_SLOT;
  }

  static boolean isRegister(int field) {
    return field >= IN_SLOT && field < STATE && field != LOADED;
  }

  static boolean isLate(int field) {
    return field >= LATE && field < LOADED;
  }

  /** One name for a register, whenever it was read. */
  static int early(int field) {
    return isLate(field) ? field - LATE + IN_SLOT : field;
  }

  static BitSet in(Expr expr) {
    var found = new BitSet();
    collect(expr, found);
    return found;
  }

  private static void collect(Expr expr, BitSet found) {
    if (expr instanceof Expr.Field field) {
      found.set(field.slot());
    }
    expr.children().forEach(child -> collect(child, found));
  }
}
