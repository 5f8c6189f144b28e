package dev.opwright.backend.lower;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.tree.Bits;
import dev.opwright.il.AbiType;
import dev.opwright.il.Aggregate;
import dev.opwright.il.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Hands out the places of a call's arguments in order: registers first, and then the stack or a
 * block. With RISC-V's registers, it is RISC-V's convention for integers.
 */
final class Convention {
  /** A location, or with {@link Abi#NONE}, so many bytes into the arguments in memory. */
  record Place(int register, long offset) {}

  private final Abi abi;
  private final Abi.Passing passing;
  private final List<Integer> registers;
  private int nextRegister;
  private int nextFloat;
  private long stackBytes;

  /** Where the address of the block is passed; none until something goes there. */
  List<Integer> block = List.of();

  /** A soft call has its way back in one of the registers. */
  Convention(Abi abi, boolean isVariadic, boolean isSoft) {
    this.abi = abi;
    this.passing = abi.passing();
    this.registers =
        isVariadic && passing.rest() == Abi.Passing.Rest.ALL_ON_STACK
            ? List.of()
            : abi.arguments().stream()
                .filter(it -> !isSoft || !abi.softLink().contains(it))
                .toList();
  }

  /** Whether values of two words keep their alignment among the arguments. */
  static boolean alignsPairs(Abi abi) {
    return abi.passing().rest() == Abi.Passing.Rest.REGISTERS && abi.alignment() >= 2 * abi.bytes();
  }

  List<Place> take(int words, boolean isPair, boolean variadic) {
    if (variadic && passing.rest() != Abi.Passing.Rest.REGISTERS) {
      leaveRegisters();
    }
    if (isPair && alignsPairs(abi)) {
      nextRegister +=
          variadic || passing.evenPairs() ? Math.min(nextRegister % 2, registersLeft()) : 0;
      stackBytes = registersLeft() == 0 ? Bits.alignUp(stackBytes, 2L * abi.bytes()) : stackBytes;
    }
    int kept = passing.rest() == Abi.Passing.Rest.BLOCK ? passing.step() + abi.pointerWords() : 0;
    if (!passing.splits() && words > registersLeft() - kept) {
      leaveRegisters();
    }
    var places = new ArrayList<Place>();
    for (int register : registers(Math.min(words, registersLeft()))) {
      places.add(new Place(register, 0));
    }
    while (places.size() < words) {
      places.add(new Place(Abi.NONE, stackBytes));
      stackBytes += abi.bytes();
    }
    return places;
  }

  /** The pieces of a named argument, if it now goes in float registers. */
  List<FloatPassing.Piece> pieces(AbiType type) {
    return FloatPassing.pieces(
        abi, type, abi.floats().arguments().size() - nextFloat, registersLeft());
  }

  Place take(FloatPassing.Piece piece) {
    return piece.isFloat()
        ? new Place(abi.floats().arguments().get(nextFloat++), 0)
        : take(1, false, false).getFirst();
  }

  /** From here on, all goes to memory. */
  void leaveRegisters() {
    if (passing.rest() == Abi.Passing.Rest.BLOCK && block.isEmpty()) {
      block = registers(abi.pointerWords());
    }
    nextRegister = registers.size();
  }

  private List<Integer> registers(int words) {
    int room = Math.min(Math.ceilDiv(words, passing.step()) * passing.step(), registersLeft());
    int first = passing.fromLast() ? registersLeft() - room : nextRegister;
    if (registers.subList(first, first + words).contains(Abi.NONE)) {
      nextRegister += passing.step();
      return registers(words);
    }
    nextRegister += room;
    return registers.subList(first, first + words);
  }

  /** The locations of a result of so many words, as far as there are any. */
  static List<Integer> results(Abi abi, int words) {
    List<Integer> all = abi.results();
    if (abi.passing().fromLast()) {
      int room = Math.max(abi.passing().step(), Integer.highestOneBit(2 * words - 1));
      all = all.subList(Math.max(0, all.size() - room), all.size());
    }
    int gap = all.indexOf(Abi.NONE);
    all = gap >= 0 && gap < words ? all.subList(gap + 1, all.size()) : all;
    return all.subList(0, Math.min(words, all.size()));
  }

  /** How many words carry a value. */
  static int wordCount(Abi abi, AbiType type, long largest) {
    return switch (type) {
      case Type plain -> Math.max(1, plain.bits() / abi.bits());
      case AbiType.SubWord part -> Math.ceilDiv(part.extension().keptBits(), abi.bits());
      case AbiType.Env _ -> 0;
      case Aggregate whole ->
          whole.size() > largest
              ? abi.pointerWords()
              : (int) Math.ceilDiv(whole.size(), abi.bytes());
    };
  }

  int registersLeft() {
    return registers.size() - nextRegister;
  }

  long stackBytes() {
    return stackBytes;
  }
}
