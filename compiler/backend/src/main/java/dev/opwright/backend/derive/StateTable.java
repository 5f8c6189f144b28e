package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers the registers that instructions name themselves, the same for all instructions. */
final class StateTable {
  private final Map<Expr.Read, Integer> fields = new HashMap<>();
  private final List<Expr.Read> elements = new ArrayList<>();

  int fieldOf(Expr.Read element) {
    return fields.computeIfAbsent(
        element,
        _ -> {
          elements.add(element);
          return Fields.STATE + elements.size() - 1;
        });
  }

  /** Stands for whichever element of a file some other state chooses, as in a return stack. */
  int anyOf(Register file) {
    return fieldOf(new Expr.Read(file, Exprs.constant(64, -1)));
  }

  Expr.Read element(int field) {
    return elements.get(field - Fields.STATE);
  }

  boolean isAny(int field) {
    return element(field).index().width() == 64;
  }

  /** One more than the highest field in use. */
  int count() {
    return Fields.STATE + elements.size();
  }

  String nameOf(int field) {
    Expr.Read element = element(field);
    return isAny(field) ? element.register().name() : new Unit(element, 0, element.width()).name();
  }
}
