package dev.opwright.backend.lower;

import dev.opwright.backend.derive.Abi;
import dev.opwright.il.AbiType;
import dev.opwright.il.Aggregate;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says which values travel in float registers, as RISC-V's psABI has it: a float, and a structure
 * of one float, of two, or of a float and an integer. If the registers for all its members are not
 * free, a value is passed as integers are.
 */
final class FloatPassing {
  /** A member, which has a register to itself. */
  record Piece(long offset, Scalar scalar) {
    boolean isFloat() {
      return scalar.carrier().isFloat();
    }
  }

  private FloatPassing() {}

  /** None if it is passed as integers are. */
  static List<Piece> pieces(Abi abi, @Nullable AbiType type, int floatsLeft, int wordsLeft) {
    var pieces = new ArrayList<Piece>();
    if (type instanceof Type plain) {
      pieces.add(new Piece(0, Scalar.of(plain)));
    } else if (floatsLeft == 0
        || !(type instanceof Aggregate whole)
        || !flatten(whole, 0, pieces)) {
      return List.of();
    }
    long floats = pieces.stream().filter(Piece::isFloat).count();
    return floats > 0
            && floats <= floatsLeft
            && pieces.size() - floats <= wordsLeft
            && pieces.stream()
                .allMatch(
                    it ->
                        it.isFloat()
                            ? abi.floats().sizes().contains(8 * (int) it.scalar.size())
                            : it.scalar.size() <= abi.bytes())
        ? pieces
        : List.of();
  }

  static List<Piece> ofResult(Abi abi, @Nullable AbiType type) {
    return pieces(abi, type, abi.floats().results().size(), abi.results().size());
  }

  /** The registers of the pieces of a result. */
  static List<Integer> results(Abi abi, List<Piece> pieces) {
    var floats = abi.floats().results().iterator();
    return pieces.stream()
        .map(it -> it.isFloat() ? floats.next() : abi.results().getFirst())
        .toList();
  }

  private static boolean flatten(Aggregate whole, long start, List<Piece> pieces) {
    if (whole.variants().size() != 1) {
      whole.members().forEach(it -> pieces.add(new Piece(start + it.offset(), it.scalar())));
      return !whole.members().isEmpty() && pieces.size() <= 2;
    }
    long end = 0;
    for (Aggregate.Field field : whole.variants().getFirst()) {
      end = Aggregate.alignUp(end, field.element().alignment());
      for (long count = 0; count < field.count() && field.element().size() > 0; count++) {
        boolean fits =
            switch (field.element()) {
              case Scalar scalar ->
                  pieces.add(new Piece(start + end, scalar)) && pieces.size() <= 2;
              case Aggregate.Nested(Aggregate inner) -> flatten(inner, start + end, pieces);
            };
        if (!fits) {
          return false;
        }
        end += field.element().size();
      }
    }
    return true;
  }
}
