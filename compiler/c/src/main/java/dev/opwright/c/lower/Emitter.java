package dev.opwright.c.lower;

import dev.opwright.c.tree.CType;
import dev.opwright.il.Binary;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.Instruction;
import dev.opwright.il.Relation;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the instructions of one function, at the level of words and blocks of memory. */
final class Emitter {
  /** The most that the IL aligns a slot to. */
  static final int MAX_SLOT_ALIGNMENT = 16;

  /** A larger block is copied or cleared by a loop. */
  private static final int MAX_UNROLLED = 8;

  final FunctionBuilder out;
  final Representation shapes;
  final Type pointer;

  Emitter(FunctionBuilder out, Representation shapes) {
    this.out = out;
    this.shapes = shapes;
    this.pointer = shapes.pointer;
  }

  /** An operation with a constant, which is left out if it changes nothing. */
  Value apply(Binary op, Type type, Value value, long constant) {
    boolean neutral = type.normalize(constant) == (op == Binary.AND ? -1 : 0);
    return neutral ? value : out.binary(op, type, value, Value.of(type.normalize(constant)));
  }

  Value address(Place.InMemory place) {
    return place.base() instanceof Value.Const(long base)
        ? Value.of(pointer.normalize(base + place.offset()))
        : apply(Binary.ADD, pointer, place.base(), place.offset());
  }

  /** Makes the upper bits of a narrow integer or pointer those of its type. */
  Value extend(Value value, CType type) {
    if (type.size() > 2 || Representation.isBlock(type)) {
      return value;
    }
    return value instanceof Value.Const(long bits)
        ? Value.of(type.wrap(bits))
        : out.unary(Unary.extension((int) type.size(), type.isSigned()), Type.W, value);
  }

  /** Room in the frame, with the slack that {@link #aligned} needs. */
  Temp reserve(long size, int alignment, String hint) {
    return out.slot(
        Math.max(1, size) + slack(alignment), Math.min(alignment, MAX_SLOT_ALIGNMENT), hint);
  }

  static int slack(int alignment) {
    return Math.max(0, alignment - MAX_SLOT_ALIGNMENT);
  }

  Value aligned(Value room, int alignment) {
    return slack(alignment) == 0
        ? room
        : apply(
            Binary.AND, pointer, apply(Binary.ADD, pointer, room, slack(alignment)), -alignment);
  }

  Place.InMemory temporary(CType type) {
    int alignment = CType.of(type.shape()).alignment();
    return Place.InMemory.at(aligned(reserve(type.size(), alignment, ""), alignment), alignment);
  }

  Temp load(Type type, Scalar scalar, boolean signed, Place.InMemory place) {
    Temp result = out.temp(type, "");
    out.add(new Instruction.Load(result, scalar, signed, address(place), place.isVolatile()));
    return result;
  }

  void store(Scalar scalar, Value value, Place.InMemory place) {
    out.add(new Instruction.Store(scalar, value, address(place), place.isVolatile()));
  }

  /** Whether one access of so many bytes may be made here. */
  boolean isAligned(Place.InMemory place, long bytes) {
    return place.alignment() >= shapes.model.alignmentOf((int) bytes);
  }

  /** A small structure is copied by its members, so that the optimiser can take it apart. */
  void copy(Place.InMemory from, Place.InMemory to, CType type) {
    List<Representation.Leaf> leaves = type.isStructure() ? shapes.leaves(type) : List.of();
    boolean byLeaves = !leaves.isEmpty();
    for (Representation.Leaf leaf : leaves) {
      long size = leaf.type().size();
      byLeaves &=
          !leaf.isBitField()
              && isAligned(from.plus(leaf.offset(), null), size)
              && isAligned(to.plus(leaf.offset(), null), size);
    }
    if (!byLeaves) {
      fill(from, to, type.size());
      return;
    }
    for (Representation.Leaf leaf : leaves) {
      move(
          from.plus(leaf.offset(), null),
          to.plus(leaf.offset(), null),
          Representation.scalar(leaf.type()),
          leaf.type().isSigned());
    }
  }

  private void move(
      Place.@Nullable InMemory from, Place.InMemory to, Scalar scalar, boolean signed) {
    store(scalar, from == null ? Value.of(0) : load(scalar.carrier(), scalar, signed, from), to);
  }

  /** Copies bytes or, if there is no source, clears them. */
  void fill(Place.@Nullable InMemory from, Place.InMemory to, long size) {
    long done = 0;
    while (done < size) {
      Place.InMemory source = from == null ? null : from.plus(done, null);
      Place.InMemory target = to.plus(done, null);
      int unit = (int) Math.min(shapes.model.pointerBits() / 8, Long.highestOneBit(size - done));
      while (!isAligned(target, unit) || source != null && !isAligned(source, unit)) {
        unit /= 2;
      }
      long count = (size - done) / unit;
      // A step or two may bring a target that is cleared to a wider boundary.
      boolean widens =
          source == null
              && target.alignment()
                  < Math.min(target.baseAlignment(), shapes.model.pointerBits() / 8);
      if (count > MAX_UNROLLED && !widens) {
        loop(source, target, unit, count);
        done += count * unit;
      } else {
        move(source, target, Scalar.integer(unit), false);
        done += unit;
      }
    }
  }

  private void loop(Place.@Nullable InMemory from, Place.InMemory to, int unit, long count) {
    Temp target = out.unary(Unary.COPY, pointer, address(to));
    Temp source = from == null ? null : out.unary(Unary.COPY, pointer, address(from));
    Value end = extend(apply(Binary.ADD, pointer, address(to), count * unit), shapes.pointerType);
    FunctionBuilder.Label again = out.label("fill");
    FunctionBuilder.Label done = out.label("filled");
    out.place(again);
    move(
        from == null || source == null
            ? null
            : Place.InMemory.at(source, unit).volatileIf(from.isVolatile()),
        Place.InMemory.at(target, unit).volatileIf(to.isVolatile()),
        Scalar.integer(unit),
        false);
    if (source != null) {
      out.assign(source, apply(Binary.ADD, pointer, source, unit));
    }
    out.assign(target, apply(Binary.ADD, pointer, target, unit));
    out.branch(
        out.compare(Relation.NE, pointer, extend(target, shapes.pointerType), end), again, done);
    out.place(done);
  }
}
