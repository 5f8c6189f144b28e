package dev.opwright.emulator.engine;

import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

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
      if (register.kind() == Register.Kind.VISIBLE
          && register.isFirstLimb()
          && register.count() <= MAX_ELEMENTS) {
        for (int index = 0; index < register.count(); index++) {
          Place place = processor.stateNames().find(processor.stateNames().nameOf(register, index));
          if (place != null) {
            places.add(place);
          }
        }
      }
    }
    state.views().stream()
        .filter(ListedState::showsOnlyHidden)
        .filter(
            view ->
                state.mappings().stream().noneMatch(it -> it.place().name().equals(view.name())))
        .forEach(places::add);
    return places;
  }

  /** Places that together cover every register that is no input: the listed ones, and the rest. */
  public static List<Place> complete(Processor processor) {
    var places = new ArrayList<>(of(processor));
    places.removeIf(place -> place.meaning().write() == null);
    var covered = new BitSet();
    for (Place place : places.stream().flatMap(it -> it.limbs().stream()).toList()) {
      for (Stmt stmt : Objects.requireNonNull(place.meaning().writing()).body()) {
        if (stmt instanceof Stmt.Write(var register, Expr.Const index, var value)
            && !Formulas.contains(value, Expr.Read.class::isInstance)) {
          covered.set(register.firstSlot() + (int) index.value());
        }
      }
    }
    for (Register register : processor.description().state().registers()) {
      for (int index = 0;
          index < register.count()
              && register.kind() != Register.Kind.INPUT
              && register.kind() != Register.Kind.DEVICE;
          index++) {
        Place place = processor.stateNames().find(processor.stateNames().nameOf(register, index));
        if (place != null
            && register.isFirstLimb()
            && !covered.get(register.firstSlot() + index)
            && !register.hardwired().containsKey(index)) {
          places.add(place);
        }
      }
    }
    return places;
  }

  private static boolean showsOnlyHidden(Place view) {
    if (view.width() > Long.SIZE) {
      return view.limbs().stream().allMatch(ListedState::showsOnlyHidden);
    }
    List<Stmt> body = view.meaning().reading().body();
    return body.size() == 1
        && body.getFirst() instanceof Stmt.Set(_, Expr value)
        && !Formulas.contains(
            value,
            part ->
                part instanceof Expr.Read read && read.register().kind() != Register.Kind.HIDDEN);
  }
}
