package dev.opwright.il.opt;

import dev.opwright.il.Binary;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Value;
import org.jspecify.annotations.Nullable;

/** Says which accesses may touch the same bytes. Adding to an address stays within its object. */
final class AliasAnalysis {
  private static final int MAX_ADDITIONS = 3;

  /** Bytes at a fixed offset from a base, inside a symbol or a stack slot if that is known. */
  record Place(Value base, long offset, long size, @Nullable Value object) {}

  private final Definitions definitions;
  private final int unusedBits;

  AliasAnalysis(Definitions definitions, int pointerBits) {
    this.definitions = definitions;
    this.unusedBits = 64 - pointerBits;
  }

  Place place(Value address, long size) {
    Value object = objectOf(address, MAX_ADDITIONS);
    return definitions.of(address)
                instanceof BinaryOp(_, var op, var base, Value.Const(long offset))
            && op == Binary.ADD
        ? new Place(base, offset, size, object)
        : new Place(address, 0, size, object);
  }

  private @Nullable Value objectOf(Value address, int depth) {
    Instruction source = definitions.of(address);
    if (address instanceof Value.Global || source instanceof Instruction.Alloc) {
      return address;
    }
    if (depth > 0 && source instanceof BinaryOp sum && sum.op() == Binary.ADD) {
      Value left = objectOf(sum.left(), depth - 1);
      Value right = objectOf(sum.right(), depth - 1);
      return left == null ? right : right == null ? left : null;
    }
    return null;
  }

  boolean mayOverlap(Place a, Place b) {
    if (a.base.equals(b.base)) {
      long distance = (b.offset - a.offset) << unusedBits >> unusedBits;
      return distance < a.size && distance > -b.size;
    }
    return a.object == null || b.object == null || a.object.equals(b.object);
  }

  /** Whether an instruction may write anywhere at all. */
  static boolean clobbers(Instruction instruction) {
    return instruction instanceof Instruction.Call
        || instruction instanceof Instruction.VaStart
        || instruction instanceof Instruction.VaArg;
  }

  /** What a store or a blit writes; null for any other instruction. */
  @Nullable Place written(Instruction instruction) {
    if (instruction instanceof Instruction.Store store) {
      return place(store.address(), store.scalar().size());
    }
    return instruction instanceof Instruction.Blit blit ? place(blit.target(), blit.size()) : null;
  }
}
