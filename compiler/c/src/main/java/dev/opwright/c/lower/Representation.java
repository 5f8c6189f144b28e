package dev.opwright.c.lower;

import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Shape;
import dev.opwright.c.tree.Structure;
import dev.opwright.il.AbiType;
import dev.opwright.il.Aggregate;
import dev.opwright.il.DataModel;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How C's values are held in the IL. An integer narrower than a word is kept extended. Of a 16-bit
 * pointer, only the low half counts. A structure or a 128-bit float is held as an aligned address.
 */
final class Representation {
  /** A scalar within a structure. */
  record Leaf(long offset, CType type, boolean isBitField) {}

  private static final int MAX_LEAVES = 4;

  final DataModel model;
  final Type pointer;
  final CType pointerType;
  private final Aggregate quad;
  private final Map<Shape, Aggregate> aggregates = new IdentityHashMap<>();
  private final Map<Shape, List<Leaf>> leaves = new IdentityHashMap<>();

  Representation(DataModel model) {
    this.model = model;
    int bytes = model.pointerBits() / 8;
    pointer = Type.pointer(model.pointerBits());
    pointerType = CType.of(new Shape.Pointer(CType.VOID, bytes, model.alignmentOf(bytes), false));
    quad = bytesOf("long_double", model.alignmentOf(16), 16);
  }

  static boolean isQuad(CType type) {
    return type.isFloating() && type.size() == 16;
  }

  static boolean isBlock(CType type) {
    return type.isStructure() || type.isArray() || isQuad(type);
  }

  /** The type of a temporary that holds a value. */
  Type carrier(CType type) {
    return isBlock(type) ? pointer : scalar(type).carrier();
  }

  static Scalar scalar(CType type) {
    return type.isFloating()
        ? (type.size() == 4 ? Scalar.S : Scalar.D)
        : Scalar.integer((int) type.size());
  }

  /** How a value is passed; null for {@code void} and for an empty structure, which are not. */
  @Nullable AbiType passed(CType type) {
    if (type.isVoid() || type.size() == 0) {
      return null;
    }
    if (isBlock(type)) {
      return isQuad(type)
          ? quad
          : aggregates.computeIfAbsent(type.shape(), shape -> aggregate(CType.of(shape)));
    }
    if (type.size() > 2) {
      return carrier(type);
    }
    return type.size() == 1
        ? (type.isSigned() ? AbiType.SubWord.SB : AbiType.SubWord.UB)
        : type.isSigned() ? AbiType.SubWord.SH : AbiType.SubWord.UH;
  }

  private static Aggregate bytesOf(String name, int alignment, long size) {
    return Aggregate.of(name, alignment, List.of(List.of(new Aggregate.Field(Scalar.B, size))));
  }

  /** Conventions look at the members only of a small structure that has floats. */
  private Aggregate aggregate(CType type) {
    String name = type.toString().replaceAll("\\W+", "_");
    int alignment = Math.min(type.alignment(), 16);
    var fields = new ArrayList<Aggregate.Field>();
    boolean natural = true;
    boolean floats = false;
    long end = 0;
    for (Leaf leaf : leaves(type)) {
      Scalar scalar = scalar(leaf.type());
      natural &= leaf.offset() == Aggregate.alignUp(end, scalar.alignment());
      floats |= leaf.type().isFloating();
      end = leaf.offset() + scalar.size();
      fields.add(new Aggregate.Field(scalar, 1));
    }
    Aggregate described = Aggregate.of(name, alignment, List.of(fields));
    if (!floats) {
      return bytesOf(name, alignment, type.size());
    }
    return natural && described.size() == type.size() && described.alignment() == alignment
        ? described
        : Aggregate.placed(
            name,
            alignment,
            type.size(),
            leaves(type).stream()
                .map(
                    it ->
                        new Aggregate.Member(
                            it.isBitField()
                                ? Scalar.integer(
                                    Integer.highestOneBit(
                                        (int)
                                            Math.min(it.type().size(), type.size() - it.offset())))
                                : scalar(it.type()),
                            it.offset()))
                .toList());
  }

  /** The scalars of a structure that has only a few, and no union; or else none. */
  List<Leaf> leaves(CType type) {
    List<Leaf> known = leaves.get(type.shape());
    if (known == null) {
      var found = new ArrayList<Leaf>();
      known = flatten(type, 0, false, found) ? found : List.of();
      leaves.put(type.shape(), known);
    }
    return known;
  }

  private static boolean flatten(CType type, long offset, boolean isBitField, List<Leaf> found) {
    boolean fits = true;
    if (type.size() == 0) {
      return true;
    } else if (type.shape() instanceof Structure structure) {
      fits = !structure.isUnion();
      for (Structure.Field field : structure.fields()) {
        fits = fits && flatten(field.type(), offset + field.offset(), field.bits() != null, found);
      }
    } else if (type.isArray()) {
      for (long at = 0; fits && at < type.size(); at += type.target().size()) {
        fits = flatten(type.target(), offset + at, false, found);
      }
    } else {
      found.add(new Leaf(offset, type, isBitField));
      fits = !isQuad(type) && found.size() <= MAX_LEAVES;
    }
    return fits;
  }
}
