package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.state.Memory;
import dev.opwright.readers.elaborate.Value.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Places of over 64 bits. They are made of parts, so that a lane touches only its own. */
final class WidePlaces {
  /**
   * The parts of a place, the lowest first.
   *
   * @param highFirst whether the highest part is accessed first, as it is in big-endian memory
   * @param buffer null if the parts are the place itself
   */
  record Parts(List<Place> places, boolean highFirst, @Nullable Buffer buffer) {}

  /**
   * For parts that are a copy of a place which can only be accessed whole, such as a view with
   * code.
   *
   * @param fill runs before parts are read, or only some are written
   * @param flush runs after parts are written
   */
  record Buffer(Consumer<Code> fill, Consumer<Code> flush) {}

  private WidePlaces() {}

  static Place of(List<Place> places, Type type) {
    return of(new Parts(places, false, null), type);
  }

  private static Place of(Parts parts, Type type) {
    boolean assignable = parts.places.getFirst().write() != null;
    return new Place(
        type,
        code -> read(parts, code),
        assignable ? (code, value) -> write(parts, code.keep(value), code) : null,
        parts);
  }

  private static Expr read(Parts parts, Code code) {
    if (parts.buffer != null) {
      parts.buffer.fill.accept(code);
    }
    Expr whole = null;
    for (Place place : parts.highFirst ? parts.places.reversed() : parts.places) {
      Expr part = place.read().apply(code);
      whole =
          whole == null
              ? part
              : parts.highFirst ? Exprs.concat(whole, part) : Exprs.concat(part, whole);
    }
    return Objects.requireNonNull(whole);
  }

  private static void write(Parts parts, Expr value, Code code) {
    int done = 0;
    for (Place place : parts.highFirst ? parts.places.reversed() : parts.places) {
      int width = place.type().width();
      int low = parts.highFirst ? value.width() - done - width : done;
      Conversions.write(place, Exprs.slice(value, low, width), code);
      done += width;
    }
    if (parts.buffer != null) {
      parts.buffer.flush.accept(code);
    }
  }

  static Place variable(Expr.Local local, Type type) {
    return of(
        WideLowering.locals(local).stream()
            .map(it -> Places.variable(it, Type.unsigned(it.width())))
            .toList(),
        type);
  }

  /** Accesses of as many cells as fit in a limb, from the lowest address up. */
  static Place memory(Memory memory, Expr address, Type type) {
    int cellBits = memory.cellBits();
    int step = Limbs.BITS / cellBits * cellBits;
    var places = new ArrayList<Place>();
    for (int done = 0; done < type.width(); done += step) {
      Expr at =
          Exprs.binary(BinaryOp.ADD, address, Exprs.constant(address.width(), done / cellBits));
      places.add(Places.memory(memory, at, Type.unsigned(Math.min(step, type.width() - done))));
    }
    return of(
        new Parts(memory.bigEndian() ? places.reversed() : places, memory.bigEndian(), null), type);
  }

  static Place slot(int slot, Type type, boolean assignable) {
    var places = new ArrayList<Place>();
    for (int limb = 0; limb < Limbs.count(type.width()); limb++) {
      places.add(
          Places.slot(slot, limb, Type.unsigned(Limbs.width(type.width(), limb)), assignable));
    }
    var buffer =
        new Buffer(
            code -> code.emit(new Stmt.Use(slot, Stmt.Use.Phase.READ, code.local(1))),
            code -> code.emit(new Stmt.Use(slot, Stmt.Use.Phase.WRITE, code.local(1))));
    return of(new Parts(places, false, buffer), type);
  }

  static Place slice(Parts whole, int low, int width) {
    var places = new ArrayList<Place>();
    int start = 0;
    for (Place place : whole.places) {
      int own = place.type().width();
      int from = Math.max(low, start);
      int count = Math.min(low + width, start + own) - from;
      if (count > 0) {
        places.add(count == own ? place : Places.slice(place, from - start, count));
      }
      start += own;
    }
    Place slice = of(new Parts(places, whole.highFirst, whole.buffer), Type.unsigned(width));
    Buffer buffer = whole.buffer;
    if (buffer == null || slice.write() == null) {
      return slice;
    }
    return new Place(
        slice.type(),
        slice.read(),
        (code, value) -> {
          buffer.fill.accept(code);
          Conversions.write(slice, value, code);
        });
  }

  /** As {@link Places#meaning}. */
  static Meaning meaning(Value yielded, Type type, Span span, Code code) {
    Place place =
        Conversions.asPlace(yielded) instanceof Place own
            ? own
            : valueOf(code.keep(Conversions.fit(yielded, type, span, code)), type);
    code.nested(() -> Conversions.fit(place, type, span, code));
    Parts parts = place.parts() != null ? place.parts() : buffered(place, code);
    Buffer buffer = parts.buffer != null ? parts.buffer : new Buffer(_ -> {}, _ -> {});
    var limbs = new ArrayList<Meaning.Limb>();
    for (int at = 0; at < Limbs.count(type.width()); at++) {
      var carrier = new Expr.Local(0, Limbs.width(type.width(), at));
      Place limb =
          slice(new Parts(parts.places, parts.highFirst, null), at * Limbs.BITS, carrier.width());
      limbs.add(
          new Meaning.Limb(
              code.nested(() -> code.emit(new Stmt.Set(carrier, limb.read().apply(code)))),
              code.nested(() -> Conversions.write(limb, code.copy(carrier), code))));
    }
    List<Stmt> fill = code.nested(() -> buffer.fill.accept(code));
    List<Stmt> flush = place.write() == null ? null : code.nested(() -> buffer.flush.accept(code));
    return new Meaning(code.statements(), fill, flush, code.locals(), limbs);
  }

  private static Place valueOf(Expr value, Type type) {
    return of(List.of(new Place(type, _ -> value, null)), type);
  }

  private static Parts buffered(Place place, Code code) {
    Expr.Local copy = code.local(place.type().width());
    return new Parts(
        Objects.requireNonNull(variable(copy, place.type()).parts()).places,
        false,
        new Buffer(
            it -> it.emit(new Stmt.Set(copy, place.read().apply(it))),
            it -> Conversions.write(place, it.copy(copy), it)));
  }
}
