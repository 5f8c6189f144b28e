package dev.opwright.backend.derive;

import dev.opwright.isa.model.Place;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How registers and the stack are used. A location is a unit's index in {@code units} or, past
 * those, one of the {@link Cells}. Sets of the first 64 locations are masks, and a value of several
 * words is listed from its lowest.
 *
 * @param bits the width of a word
 * @param alignment of the stack pointer, in bytes
 * @param frame what holds the address of a frame where the stack pointer cannot
 * @param link where a call leaves the return address, or {@link #NONE} if it pushes it
 * @param softLink where a jump that stands for a call has its return address
 * @param zero a register that always reads as zero, or {@link #NONE}
 * @param keptZero one that code may use, but that is zero at each call and return; or {@link #NONE}
 * @param homes the registers that hold values, in the order in which they are taken
 * @param scratch those that only bring operands to instructions; none if all take any home
 */
public record Abi(
    List<Unit> units,
    int bits,
    int pointerBits,
    int intBits,
    int alignment,
    List<Integer> stack,
    List<Integer> frame,
    int link,
    List<Integer> softLink,
    int zero,
    int keptZero,
    List<Integer> arguments,
    List<Integer> results,
    List<Integer> saved,
    List<Integer> homes,
    long scratch,
    Passing passing,
    @Nullable Cells cells,
    Floats floats) {
  public static final int NONE = -1;

  /** The locations that code can name before allocation. Virtual registers follow. */
  public static final int LIMIT = 128;

  /**
   * The words of memory that stand in for registers.
   *
   * @param first the location of the first
   * @param fixed how many have a role. Arguments and other values lie in those that follow.
   * @param near how many lie where they are cheap to reach; the rest are among the variables
   * @param address that of the first, if it is near
   */
  public record Cells(int first, int fixed, int near, long address) {}

  /**
   * How arguments and results are spread over their registers. Sizes are in bytes.
   *
   * @param step a value takes a multiple of so many registers
   * @param fromLast whether the registers are taken from the end of their list
   * @param splits whether a value may lie partly in registers and partly on the stack
   * @param evenPairs whether every value of two aligned words starts at an even register
   * @param byValue the largest aggregate that is passed as it is, and not by address
   * @param returned the largest aggregate that comes back in registers
   */
  public record Passing(
      int step,
      boolean fromLast,
      boolean splits,
      boolean evenPairs,
      Rest rest,
      long byValue,
      long returned) {
    /** Where variadic arguments go. */
    public enum Rest {
      /** Where other arguments would. */
      REGISTERS,
      /** On the stack. */
      STACK,
      /** On the stack, and the named ones with them. */
      ALL_ON_STACK,
      /**
       * In a block of the caller's, with all that does not fit in registers; its address is passed.
       */
      BLOCK
    }
  }

  /**
   * The registers that hold floats and nothing else.
   *
   * @param sizes the bits of each format that they hold; the last fills them
   * @param arguments none if floats are passed as integers
   */
  public record Floats(
      List<Integer> sizes,
      List<Integer> homes,
      List<Integer> arguments,
      List<Integer> results,
      List<Integer> saved) {
    public static final Floats NONE =
        new Floats(List.of(), List.of(), List.of(), List.of(), List.of());

    public long mask() {
      return maskOf(homes);
    }

    public int bytes() {
      return sizes.isEmpty() ? 0 : sizes.getLast() / 8;
    }
  }

  Abi with(List<Unit> allUnits, Floats others) {
    return new Abi(
        allUnits,
        bits,
        pointerBits,
        intBits,
        alignment,
        stack,
        frame,
        link,
        softLink,
        zero,
        keptZero,
        arguments,
        results,
        saved,
        homes,
        scratch,
        passing,
        cells,
        others);
  }

  /** The registers of either kind that a call keeps. */
  public long kept() {
    return maskOf(saved) | maskOf(floats.saved);
  }

  public static long maskOf(Collection<Integer> numbers) {
    long mask = 0;
    for (int number : numbers) {
      mask |= number >= 0 && number < Long.SIZE ? 1L << number : 0;
    }
    return mask;
  }

  public static boolean holds(long mask, int register) {
    return register >= 0 && register < Long.SIZE && (mask >>> register & 1) != 0;
  }

  public static List<Integer> members(long mask) {
    return IntStream.range(0, Long.SIZE).filter(it -> holds(mask, it)).boxed().toList();
  }

  /** Whether operands are brought from their homes to each instruction. */
  public boolean reloads() {
    return scratch != 0;
  }

  /** The number of the register that a place is, or {@link #NONE}. */
  public int numberOf(Place place) {
    List<Integer> words = wordsOf(place);
    return words.size() == 1 ? words.getFirst() : NONE;
  }

  /** The units of a register or a pair; none if the compiler does not know them all. */
  public List<Integer> wordsOf(Place place) {
    List<Integer> words =
        Objects.requireNonNullElse(Unit.piecesOf(place.meaning(), place.width()), List.<Unit>of())
            .stream()
            .flatMap(it -> units.contains(it) ? Stream.of(it) : it.split(bits).stream())
            .map(units::indexOf)
            .toList();
    return words.contains(NONE) ? List.of() : words;
  }

  public int bytes() {
    return bits / 8;
  }

  public int pointerWords() {
    return pointerBits / bits;
  }

  /** Homes that a call may change, and that carry nothing into or out of a function. */
  public List<Integer> spare() {
    return homes.stream()
        .filter(
            it ->
                it != link
                    && !saved.contains(it)
                    && !arguments.contains(it)
                    && !results.contains(it))
        .toList();
  }
}
