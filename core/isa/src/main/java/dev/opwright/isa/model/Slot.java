package dev.opwright.isa.model;

/** A variant's named operand or subrule. Templates, bits and code refer to it by position. */
public record Slot(String name, SlotType type) {
  /** The operand, in a variant whose subrules are all inlined. */
  public Operand operand() {
    return (Operand) type;
  }
}
