package dev.opwright.il.run;

import dev.opwright.il.Function;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The decoded form of a whole program, in the operations of {@link Opcode}. */
final class Bytecode {
  /** The operand that always holds zero. */
  static final int ZERO = 0;

  /** A decoded function. Its parameters, and its environment, are given as registers. */
  record Routine(Function function, int entry, int frameSize, int[] parameters, int environment) {}

  /** The operands of a call, and the register that takes its result. */
  record CallSite(int[] arguments, int environment, int result) {}

  final List<Routine> routines = new ArrayList<>();
  final List<CallSite> sites = new ArrayList<>();

  /** For each operation, the part of the model that it came from. */
  final List<Object> origins = new ArrayList<>();

  private final Map<Long, Integer> constants = new HashMap<>(Map.of(0L, ZERO));
  private int[] code = new int[1024];

  int constant(long value) {
    Integer known = constants.putIfAbsent(value, constants.size());
    return known == null ? constants.size() - 1 : known;
  }

  long[] constants() {
    long[] values = new long[constants.size()];
    constants.forEach((value, index) -> values[index] = value);
    return values;
  }

  /** Where the next operation goes. */
  int here() {
    return origins.size() * Opcode.WIDTH;
  }

  int emit(Object origin, int opcode, int d, int x, int y) {
    int at = here();
    if (at == code.length) {
      code = Arrays.copyOf(code, 2 * at);
    }
    code[at] = opcode;
    code[at + 1] = d;
    code[at + 2] = x;
    code[at + 3] = y;
    origins.add(origin);
    return at;
  }

  int[] code() {
    return code;
  }
}
