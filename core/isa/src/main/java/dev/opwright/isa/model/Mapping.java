package dev.opwright.isa.model;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;

/** A register, or a view, that answers for some cells of a memory. */
public record Mapping(Memory memory, long address, Place place) {
  public int cells() {
    return place.width() / memory.cellBits();
  }

  public long last() {
    return address + cells() - 1;
  }

  public boolean holds(Memory space, long cell) {
    return space.index() == memory.index() && Long.compareUnsigned(cell - address, cells()) < 0;
  }

  /** Whether its value comes from a peripheral's state. */
  public boolean isOfDevice() {
    return Stmt.all(place.meaning().reading().body()).stream()
        .flatMap(it -> it.inputs().stream())
        .anyMatch(
            input ->
                Formulas.contains(
                    input,
                    it ->
                        it instanceof Expr.Read read
                            && read.register().kind() == Register.Kind.DEVICE));
  }
}
