package dev.opwright.c.lower;

import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Structure;
import dev.opwright.il.Binary;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads and writes objects, bit-fields and misaligned members among them. */
final class Accesses {
  /**
   * One access to some of the bits of a field.
   *
   * @param inUnit where those bits lie in the number that is loaded
   * @param inValue where they lie in the field's value
   */
  private record Piece(Place.InMemory place, int size, int width, int inUnit, int inValue) {}

  private final Emitter emit;
  private final FunctionBuilder out;

  Accesses(Emitter emit) {
    this.emit = emit;
    this.out = emit.out;
  }

  Value load(Place place, CType type) {
    if (!(place instanceof Place.InMemory memory)) {
      return ((Place.InTemp) place).temp();
    }
    if (Representation.isBlock(type)) {
      return memory.isVolatile() || memory.alignment() < CType.of(type.shape()).alignment()
          ? copyOf(memory, type)
          : emit.address(memory);
    }
    Structure.Bits bits = bitsOf(memory, type);
    if (bits == null) {
      return emit.load(
          emit.shapes.carrier(type), Representation.scalar(type), type.isSigned(), memory);
    }
    Type word = wordOf(type);
    List<Piece> pieces = pieces(memory, bits, type);
    Value value = null;
    for (Piece piece : pieces) {
      Value unit = emit.load(word, Scalar.integer(piece.size()), false, piece.place());
      if (pieces.size() == 1) {
        return extract(unit, type, piece.inUnit(), piece.width());
      }
      Value part = emit.apply(Binary.SHR, word, unit, piece.inUnit());
      part =
          piece.inUnit() + piece.width() == piece.size() * 8
              ? part
              : emit.apply(Binary.AND, word, part, mask(piece.width()));
      part = emit.apply(Binary.SHL, word, part, piece.inValue());
      value = value == null ? part : out.binary(Binary.OR, word, value, part);
    }
    return extract(Objects.requireNonNull(value), type, 0, bits.width());
  }

  /** A value that later writes cannot change. */
  Value snapshot(Value value, CType type) {
    if (Representation.isBlock(type)) {
      return copyOf(block(value, type), type);
    }
    return value instanceof Temp temp ? out.unary(Unary.COPY, temp.type(), temp) : value;
  }

  /** The place of a value that is held as an address. */
  static Place.InMemory block(Value address, CType type) {
    return Place.InMemory.at(
        address, Math.min(CType.of(type.shape()).alignment(), Emitter.MAX_SLOT_ALIGNMENT));
  }

  private Value copyOf(Place.InMemory place, CType type) {
    Place.InMemory copy = emit.temporary(type);
    emit.copy(place, copy, type);
    return copy.base();
  }

  /** What an object holds once a value has been stored in it. */
  Value stored(Place place, Value value, CType type) {
    return place instanceof Place.InMemory memory && memory.bits() != null
        ? extract(value, type, 0, memory.bits().width())
        : value;
  }

  void store(Place place, Value value, CType type) {
    if (!(place instanceof Place.InMemory memory)) {
      out.assign(((Place.InTemp) place).temp(), value);
    } else if (Representation.isBlock(type)) {
      emit.copy(block(value, type), memory, type);
    } else if (bitsOf(memory, type) instanceof Structure.Bits bits) {
      Value number = type.isFloating() ? out.unary(Unary.CAST, wordOf(type), value) : value;
      for (Piece piece : pieces(memory, bits, type)) {
        store(piece, number, wordOf(type));
      }
    } else {
      emit.store(Representation.scalar(type), value, memory);
    }
  }

  private void store(Piece piece, Value value, Type word) {
    Scalar scalar = Scalar.integer(piece.size());
    Value part = emit.apply(Binary.SHR, word, value, piece.inValue());
    if (piece.width() < piece.size() * 8) {
      Value fresh =
          emit.apply(
              Binary.SHL,
              word,
              emit.apply(Binary.AND, word, part, mask(piece.width())),
              piece.inUnit());
      Value kept =
          emit.apply(
              Binary.AND,
              word,
              emit.load(word, scalar, false, piece.place()),
              ~(mask(piece.width()) << piece.inUnit()));
      part = out.binary(Binary.OR, word, kept, fresh);
    }
    emit.store(scalar, part, piece.place());
  }

  private static Type wordOf(CType type) {
    return type.size() == 8 ? Type.L : Type.W;
  }

  private static long mask(int width) {
    return -1L >>> (64 - width);
  }

  /** The value of a type that some bits of a number stand for. */
  private Value extract(Value number, CType type, int low, int width) {
    Type word = wordOf(type);
    if (type.isFloating()) {
      return out.unary(Unary.CAST, emit.shapes.carrier(type), number);
    }
    if (type.isSigned()) {
      return emit.apply(
          Binary.SAR,
          word,
          emit.apply(Binary.SHL, word, number, word.bits() - low - width),
          word.bits() - width);
    }
    return emit.apply(Binary.AND, word, emit.apply(Binary.SHR, word, number, low), mask(width));
  }

  /** A misaligned scalar is treated as a bit-field; null if one plain access will do. */
  private Structure.@Nullable Bits bitsOf(Place.InMemory place, CType type) {
    return place.bits() != null || emit.isAligned(place, type.size())
        ? place.bits()
        : new Structure.Bits(0, type.bits(), 0, type.size());
  }

  /**
   * Aligned accesses that cover a field, and touch no other kind of member. If it can be one
   * access, that is the narrowest; but a device's register is accessed as wide as it is declared.
   */
  private List<Piece> pieces(Place.InMemory place, Structure.Bits bits, CType type) {
    int span = (bits.skip() + bits.width() + 7) / 8;
    int widest = wordOf(type).bits() / 8;
    for (int size : new int[] {place.isVolatile() ? (int) type.size() : 1, 1, 2, 4, widest}) {
      int start = -Math.floorMod(place.offset(), size);
      if (start + size >= span
          && -start <= bits.before()
          && start + size <= bits.after()
          && emit.isAligned(place.plus(start, null), size)) {
        return List.of(piece(place, bits, start, size));
      }
    }
    var pieces = new ArrayList<Piece>();
    for (int start = 0; start < span; start += pieces.getLast().size()) {
      int size = Math.min(widest, Integer.highestOneBit(span - start));
      while (!emit.isAligned(place.plus(start, null), size)) {
        size /= 2;
      }
      pieces.add(piece(place, bits, start, size));
    }
    return pieces;
  }

  private Piece piece(Place.InMemory place, Structure.Bits bits, int start, int size) {
    int first = Math.max(bits.skip(), start * 8);
    int end = Math.min(bits.skip() + bits.width(), (start + size) * 8);
    boolean big = emit.shapes.model.order() == ByteOrder.BIG_ENDIAN;
    return new Piece(
        place.plus(start, null),
        size,
        end - first,
        big ? (start + size) * 8 - end : first - start * 8,
        big ? bits.skip() + bits.width() - end : first - bits.skip());
  }
}
