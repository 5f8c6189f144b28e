package dev.opwright.emulator.region;

import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.MappedRegisters;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Stmt;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Puts a mapped register's code in the place of an access to it, so that a region need not decline.
 */
final class RegisterAccesses {
  private RegisterAccesses() {}

  /**
   * The statements for a load or a store at an address, with their locals from {@code firstLocal}
   * on. Null if it spans several registers, or needs the time, which only the interpreter has
   * within an instruction.
   */
  static @Nullable List<Stmt> inline(
      Stmt access, long address, MappedRegisters registers, Core core, int firstLocal) {
    MappedRegisters.Entry entry = Objects.requireNonNull(registers.at(address));
    int width =
        access instanceof Stmt.Load load
            ? load.local().width()
            : ((Stmt.Store) access).value().width();
    int cells = width / entry.mapping.memory().cellBits();
    int offset = (int) (address - entry.mapping.address());
    if (offset + cells > entry.mapping.cells()) {
      return null;
    }
    int low = registers.shift(entry, offset, cells);
    var whole = new Expr.Local(firstLocal, entry.mapping.place().width());
    var code = new ArrayList<Stmt>();
    if (access instanceof Stmt.Load || width < whole.width()) {
      code.add(new Stmt.Use(0, Stmt.Use.Phase.READ, whole));
    }
    if (access instanceof Stmt.Load load) {
      code.add(new Stmt.Set(load.local(), Exprs.slice(whole, low, width)));
    } else {
      code.add(new Stmt.Set(whole, replaced(whole, low, ((Stmt.Store) access).value())));
      code.add(new Stmt.Use(0, Stmt.Use.Phase.WRITE, whole));
    }
    Behaviour reading = entry.reading();
    Behaviour writing = entry.writing();
    List<Stmt> bound =
        Meaning.of(code, firstLocal + 1)
            .bind(
                0,
                new Meaning(
                    List.of(),
                    reading.body(),
                    writing.body(),
                    Math.max(reading.locals(), writing.locals())))
            .prepare();
    return Stmt.all(bound).stream()
            .flatMap(it -> it.inputs().stream())
            .anyMatch(
                it ->
                    Formulas.contains(
                        it,
                        part ->
                            part instanceof Expr.Address
                                || (part instanceof Expr.Read read
                                    && core.isCounter(read.register()))))
        ? null
        : bound;
  }

  private static Expr replaced(Expr whole, int low, Expr part) {
    int above = whole.width() - low - part.width();
    Expr upper =
        above == 0 ? part : Exprs.concat(Exprs.slice(whole, low + part.width(), above), part);
    return low == 0 ? upper : Exprs.concat(upper, Exprs.slice(whole, 0, low));
  }
}
