package dev.opwright.isa;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Written;
import dev.opwright.isa.state.Register;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The names by which people refer to a processor's state: registers, views, a file's name with an
 * index, and whatever the operands call an element. The counter is not among them.
 */
public final class StateNames {
  private final Map<String, Place> places = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<Integer, String> preferred = new HashMap<>();

  StateNames(Description description) {
    description.state().views().forEach(view -> places.put(view.name(), view));
    for (Register register : description.state().registers()) {
      for (int index = 0; index < register.count(); index++) {
        add(plainName(register, index), register, index);
      }
    }
    for (Operand operand : description.instructions().operands()) {
      for (Written way : operand.written()) {
        if (way instanceof Written.Names names && operand.value() == null) {
          names.byBits().forEach((bits, name) -> addIfElement(name, operand, bits));
        }
      }
    }
  }

  private static String plainName(Register register, int index) {
    return register.isFile() ? register.name() + index : register.name();
  }

  private void addIfElement(String name, Operand operand, long bits) {
    // Unfolded, so that a hardwired element is still seen as an element.
    List<Stmt> body = operand.meaning().reading().body();
    if (body.size() == 1
        && body.getFirst() instanceof Stmt.Set(_, Expr.Read(var register, var at))) {
      Expr index = Formulas.withField(at, Exprs.constant(operand.width(), bits));
      if (index instanceof Expr.Const(_, long value) && value < register.count()) {
        add(name, register, (int) value);
        preferred.putIfAbsent(register.firstSlot() + (int) value, name);
      }
    }
  }

  private void add(String name, Register register, int index) {
    var value = new Expr.Local(0, register.width());
    Expr at = Exprs.constant(register.indexBits(), index);
    var meaning =
        new Meaning(
            List.of(),
            List.of(new Stmt.Set(value, Exprs.read(register, at))),
            List.of(new Stmt.Write(register, at, value)),
            1);
    places.putIfAbsent(name, new Place(name, register.width(), meaning));
  }

  /** The place of a name, in any letter case. */
  public @Nullable Place find(String name) {
    return places.get(name);
  }

  public Set<String> all() {
    return Collections.unmodifiableSet(places.keySet());
  }

  /** What assembly calls a register or an element of a file. */
  public String nameOf(Register register, int index) {
    return preferred.getOrDefault(register.firstSlot() + index, plainName(register, index));
  }
}
