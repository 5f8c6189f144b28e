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
import dev.opwright.isa.state.Register;
import dev.opwright.readers.elaborate.Value.Place;
import java.math.BigInteger;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The kinds of place. An index or an address is fixed when the place is made. */
final class Places {
  private Places() {}

  static Place register(List<Register> limbs, Expr index, Type type) {
    return limbs.size() == 1
        ? register(limbs.getFirst(), index, type)
        : WidePlaces.of(
            limbs.stream().map(it -> register(it, index, Type.unsigned(it.width()))).toList(),
            type);
  }

  static Place register(Register register, Expr index, Type type) {
    return new Place(
        type,
        code -> code.copy(Exprs.read(register, index)),
        (code, value) -> code.emit(new Stmt.Write(register, index, value)));
  }

  static Place memory(Memory memory, Expr address, Type type) {
    if (type.width() > Limbs.BITS) {
      return WidePlaces.memory(memory, address, type);
    }
    return new Place(
        type,
        code -> {
          Expr.Local loaded = code.local(type.width());
          code.emit(new Stmt.Load(loaded, memory, address));
          return loaded;
        },
        (code, value) -> code.emit(new Stmt.Store(memory, address, value)));
  }

  static Place variable(Expr.Local local, Type type) {
    if (type.width() > Limbs.BITS) {
      return WidePlaces.variable(local, type);
    }
    return new Place(
        type, code -> code.copy(local), (code, value) -> code.emit(new Stmt.Set(local, value)));
  }

  static Place slot(int slot, Type type, boolean assignable) {
    return type.width() > Limbs.BITS
        ? WidePlaces.slot(slot, type, assignable)
        : slot(slot, Stmt.Use.WHOLE, type, assignable);
  }

  static Place slot(int slot, int limb, Type type, boolean assignable) {
    BiConsumer<Code, Expr> write =
        (code, value) -> {
          Expr.Local carrier = code.local(type.width());
          code.emit(new Stmt.Set(carrier, value));
          code.emit(new Stmt.Use(slot, Stmt.Use.Phase.WRITE, carrier, limb));
        };
    return new Place(
        type,
        code -> {
          Expr.Local carrier = code.local(type.width());
          code.emit(new Stmt.Use(slot, Stmt.Use.Phase.READ, carrier, limb));
          return carrier;
        },
        assignable ? write : null);
  }

  static Place retyped(Place place, Type type) {
    return new Place(type, place.read(), place.write(), place.parts());
  }

  static Place slice(Place whole, int low, int width) {
    if (whole.parts() instanceof WidePlaces.Parts parts) {
      return WidePlaces.slice(parts, low, width);
    }
    int above = whole.type().width() - low - width;
    return new Place(
        Type.unsigned(width),
        code -> Exprs.slice(whole.read().apply(code), low, width),
        ifAssignable(
            (code, value) -> {
              Expr old = code.keep(whole.read().apply(code));
              Expr merged =
                  above == 0 ? value : Exprs.concat(Exprs.slice(old, low + width, above), value);
              Conversions.write(
                  whole, low == 0 ? merged : Exprs.concat(merged, Exprs.slice(old, 0, low)), code);
            },
            whole,
            whole));
  }

  /** The bits from a position that a value gives. Past the end they are zero, and cannot be set. */
  static Place bitsAt(Place whole, Expr position, int count) {
    int width = whole.type().width();
    Expr ones = Exprs.number(width, BigInteger.ONE.shiftLeft(count).subtract(BigInteger.ONE));
    return new Place(
        Type.unsigned(count),
        code ->
            Exprs.slice(
                Exprs.binary(BinaryOp.SHIFT_RIGHT_UNSIGNED, whole.read().apply(code), position),
                0,
                count),
        ifAssignable(
            (code, value) -> {
              Expr mask = Exprs.binary(BinaryOp.SHIFT_LEFT, ones, position);
              Expr others = Exprs.and(whole.read().apply(code), Exprs.not(mask));
              Expr own =
                  Exprs.binary(BinaryOp.SHIFT_LEFT, Exprs.resize(value, width, false), position);
              Conversions.write(whole, Exprs.binary(BinaryOp.OR, others, own), code);
            },
            whole,
            whole));
  }

  /** Two places as one. A part that is a constant ignores what is written to it. */
  static Place concat(Place high, Place low) {
    int seam = low.type().width();
    return new Place(
        Type.unsigned(high.type().width() + seam),
        code -> Exprs.concat(high.read().apply(code), low.read().apply(code)),
        ifAssignable(
            (code, value) -> {
              Expr kept = code.keep(value);
              Conversions.write(high, Exprs.slice(kept, seam, high.type().width()), code);
              Conversions.write(low, Exprs.slice(kept, 0, seam), code);
            },
            high,
            low));
  }

  static Place constant(Value.Bits bits) {
    return new Place(bits.type(), _ -> bits.expr(), (_, _) -> {});
  }

  static Place either(Expr condition, Place then, Place otherwise) {
    return new Place(
        then.type(),
        code -> {
          Expr[] values = new Expr[2];
          List<Stmt> first = code.nested(() -> values[0] = then.read().apply(code));
          List<Stmt> second = code.nested(() -> values[1] = otherwise.read().apply(code));
          return choose(condition, first, values[0], second, values[1], code);
        },
        ifAssignable(
            (code, value) -> {
              Expr kept = code.keep(value);
              code.emit(
                  new Stmt.If(
                      condition,
                      code.nested(() -> Conversions.write(then, kept, code)),
                      code.nested(() -> Conversions.write(otherwise, kept, code))));
            },
            then,
            otherwise));
  }

  /** One of two values, each after its own statements. Only those with effects need a branch. */
  static Expr choose(
      Expr condition, List<Stmt> first, Expr then, List<Stmt> second, Expr otherwise, Code code) {
    if (onlySetsLocals(first) && onlySetsLocals(second)) {
      first.forEach(code::emit);
      second.forEach(code::emit);
      return Exprs.select(condition, then, otherwise);
    }
    Expr.Local result = code.local(then.width());
    code.emit(
        new Stmt.If(
            condition, ending(first, result, then, code), ending(second, result, otherwise, code)));
    return result;
  }

  private static List<Stmt> ending(List<Stmt> block, Expr.Local result, Expr value, Code code) {
    return code.nested(
        () -> {
          block.forEach(code::emit);
          code.emit(new Stmt.Set(result, value));
        });
  }

  static boolean onlySetsLocals(List<Stmt> block) {
    return Stmt.all(block).stream().allMatch(it -> it instanceof Stmt.Set || it instanceof Stmt.If);
  }

  private static @Nullable BiConsumer<Code, Expr> ifAssignable(
      BiConsumer<Code, Expr> write, Place one, Place other) {
    return one.write() == null || other.write() == null ? null : write;
  }

  /** What has been emitted so far as the preparation, and then the code to use a place or value. */
  static Meaning meaning(Value yielded, Type type, Span span, Code code) {
    if (type.width() > Limbs.BITS) {
      return WidePlaces.meaning(yielded, type, span, code);
    }
    var carrier = new Expr.Local(0, type.width());
    List<Stmt> read =
        code.nested(
            () -> code.emit(new Stmt.Set(carrier, Conversions.fit(yielded, type, span, code))));
    List<Stmt> write =
        Conversions.asPlace(yielded) instanceof Place place && place.write() != null
            ? code.nested(() -> Conversions.write(place, code.copy(carrier), code))
            : null;
    return new Meaning(code.statements(), read, write, code.locals());
  }
}
