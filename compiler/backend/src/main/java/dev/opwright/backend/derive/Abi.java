package dev.opwright.backend.derive;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.model.Place;
import java.util.Collection;
import java.util.List;

/**
 * How registers and the stack are used. Registers go by their index in {@code registers}, and sets
 * of them are masks.
 *
 * @param bits the width of a register, and of a pointer
 * @param link where a call leaves the return address, or {@link #NONE} if it pushes it
 * @param zero a register that always reads as zero, or {@link #NONE}
 * @param temporaries those that a call may change, but for arguments and results
 * @param alignment of the stack pointer, in bytes
 */
public record Abi(
    List<Expr.Read> registers,
    int bits,
    int stack,
    int link,
    int zero,
    List<Integer> arguments,
    List<Integer> results,
    List<Integer> saved,
    List<Integer> temporaries,
    int alignment,
    int intBits) {
  public static final int NONE = -1;

  /** The most registers that are numbered. Virtual registers follow. */
  public static final int LIMIT = 64;

  public static long maskOf(Collection<Integer> numbers) {
    long mask = 0;
    for (int number : numbers) {
      mask |= 1L << number;
    }
    return mask;
  }

  public static boolean holds(long mask, int register) {
    return register >= 0 && register < LIMIT && (mask >>> register & 1) != 0;
  }

  /** The same with only those temporaries that are in a set. */
  Abi keepingTemporaries(long set) {
    List<Integer> kept = temporaries.stream().filter(it -> holds(set, it)).toList();
    return new Abi(
        registers, bits, stack, link, zero, arguments, results, saved, kept, alignment, intBits);
  }

  /** The registers that any instruction must accept to be of use. */
  public long general() {
    return maskOf(arguments) | maskOf(results) | maskOf(saved) | maskOf(temporaries);
  }

  /** The number of the register that a place is, or {@link #NONE}. */
  public int numberOf(Place place) {
    return place.register() instanceof Expr.Read(var file, Expr.Const index)
        ? registers.indexOf(AbiReader.element(file, (int) index.value()))
        : NONE;
  }

  public int bytes() {
    return bits / 8;
  }

  /** Temporaries that carry nothing into or out of a function. */
  public List<Integer> spare() {
    return temporaries.stream()
        .filter(it -> !arguments.contains(it) && !results.contains(it))
        .toList();
  }
}
