package dev.opwright.emulator;

import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.List;

/** The state that a register listing shows. */
public final class ListedState {
  /** A larger file is a memory in all but name. */
  private static final int MAX_ELEMENTS = 256;

  private ListedState() {}

  /** The visible registers, and then the views that show only hidden ones, such as the flags. */
  public static List<Place> of(Processor processor) {
    Description.State state = processor.description().state();
    var places = new ArrayList<Place>();
    for (Register register : state.registers()) {
      if (register.kind() == Register.Kind.VISIBLE && register.count() <= MAX_ELEMENTS) {
        for (int index = 0; index < register.count(); index++) {
          Place place = processor.stateNames().find(processor.stateNames().nameOf(register, index));
          if (place != null) {
            places.add(place);
          }
        }
      }
    }
    state.views().stream().filter(ListedState::showsOnlyHidden).forEach(places::add);
    return places;
  }

  private static boolean showsOnlyHidden(Place view) {
    List<Stmt> body = view.meaning().reading().body();
    return body.size() == 1
        && body.getFirst() instanceof Stmt.Set(_, Expr value)
        && !Formulas.contains(
            value,
            part ->
                part instanceof Expr.Read read && read.register().kind() != Register.Kind.HIDDEN);
  }
}
