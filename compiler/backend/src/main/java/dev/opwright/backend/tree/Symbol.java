package dev.opwright.backend.tree;

import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import java.util.ArrayList;
import java.util.List;

/**
 * A number that only the assembler knows: an address, or a part of one that fits an instruction.
 *
 * @param cuts what is done to the address, in order
 * @param bits how many bits hold the number, with a sign if it is {@code signed}
 * @param zeros how many of its low bits are known to be zero
 */
public record Symbol(
    String name, long offset, List<Cut> cuts, int bits, boolean signed, int zeros) {

  /** One step from an address to a part of it. */
  public record Cut(Kind kind, int bits, boolean signed) {
    /** Which part is kept. */
    public enum Kind {
      LOW,
      /** All but the low part, in place. */
      HIGH,
      DOWN,
      UP,
      /** All of it, with the low bits set that mark a pointer to code. */
      TAG
    }

    Expr apply(Expr value) {
      Expr low = Exprs.resize(Exprs.slice(value, 0, Math.max(1, bits)), 64, signed);
      return switch (kind) {
        case LOW -> low;
        case HIGH -> Exprs.binary(BinaryOp.SUB, value, low);
        case DOWN -> Exprs.binary(BinaryOp.SHIFT_RIGHT_SIGNED, value, Exprs.constant(8, bits));
        case TAG -> Exprs.binary(BinaryOp.OR, value, Exprs.constant(64, bits));
        case UP -> Exprs.binary(BinaryOp.SHIFT_LEFT, value, Exprs.constant(8, bits));
      };
    }
  }

  /** An address of at most so many bits. */
  public static Symbol of(String name, int bits) {
    return new Symbol(name, 0, List.of(), bits, false, 0);
  }

  public Symbol plus(long more) {
    return new Symbol(name, offset + more, cuts, bits, signed, 0);
  }

  public Symbol low(int count, boolean bySign) {
    return cut(new Cut(Cut.Kind.LOW, count, bySign), count, bySign, zeros);
  }

  /** What is left once the {@link #low} part is taken away. */
  public Symbol high(int count, boolean bySign) {
    return cut(new Cut(Cut.Kind.HIGH, count, bySign), bySign ? bits + 1 : bits, signed, count);
  }

  public Symbol down(int count) {
    var cut = new Cut(Cut.Kind.DOWN, count, signed);
    return count == 0 ? this : cut(cut, bits - count, signed, Math.max(0, zeros - count));
  }

  public Symbol up(int count) {
    var cut = new Cut(Cut.Kind.UP, count, false);
    return count == 0 ? this : cut(cut, bits + count, signed, zeros + count);
  }

  public Symbol tagged(long tag) {
    return tag == 0 ? this : cut(new Cut(Cut.Kind.TAG, (int) tag, false), bits, signed, 0);
  }

  private Symbol cut(Cut cut, int newBits, boolean newSigned, int newZeros) {
    var all = new ArrayList<>(cuts);
    all.add(cut);
    return new Symbol(name, offset, all, newBits, newSigned, newZeros);
  }

  boolean isSame(Symbol other) {
    return name.equals(other.name) && offset == other.offset && cuts.equals(other.cuts);
  }

  /** Whether it is all of an address, though perhaps scaled. */
  public boolean isWhole() {
    return cuts.stream().noneMatch(it -> it.kind == Cut.Kind.LOW || it.kind == Cut.Kind.HIGH);
  }

  /** Whether it surely is a number of so many bits. */
  public boolean fits(int width, boolean withSign) {
    return signed ? withSign && bits <= width : bits <= (withSign ? width - 1 : width);
  }

  /** Its value, given the 64 bits that the name and the offset come to. */
  public Expr at(Expr address) {
    Expr value = address;
    for (Cut cut : cuts) {
      value = cut.apply(value);
    }
    return value;
  }
}
