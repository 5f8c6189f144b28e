package dev.opwright.backend.lower;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.tree.Bits;
import java.util.ArrayList;
import java.util.List;

/**
 * Hands out the places of a call's arguments in order: registers first, and then the stack. With
 * RISC-V's registers, it is RISC-V's convention for integers.
 */
final class Convention {
  /** A register, or with {@link Abi#NONE}, so many bytes into the arguments on the stack. */
  record Place(int register, long offset) {}

  private final Abi abi;
  private int nextRegister;
  private long stackBytes;

  Convention(Abi abi) {
    this.abi = abi;
  }

  /** Whether values of two words keep their alignment among the arguments. */
  static boolean alignsPairs(Abi abi) {
    return abi.link() != Abi.NONE && abi.alignment() >= 2 * abi.bytes();
  }

  List<Place> take(int words, boolean isPair, boolean variadic) {
    // A pushed return address would part those in registers from those on the stack.
    nextRegister += variadic && abi.link() == Abi.NONE ? registersLeft() : 0;
    if (isPair && alignsPairs(abi)) {
      nextRegister += variadic ? registersLeft() % 2 : 0;
      stackBytes = registersLeft() == 0 ? Bits.alignUp(stackBytes, 2L * abi.bytes()) : stackBytes;
    }
    var places = new ArrayList<Place>();
    while (places.size() < words) {
      if (registersLeft() > 0) {
        places.add(new Place(abi.arguments().get(nextRegister++), 0));
      } else {
        places.add(new Place(Abi.NONE, stackBytes));
        stackBytes += abi.bytes();
      }
    }
    return places;
  }

  int registersLeft() {
    return abi.arguments().size() - nextRegister;
  }

  long stackBytes() {
    return stackBytes;
  }
}
