package dev.opwright.backend;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.platform.Platform;
import dev.opwright.backend.reload.Routes;
import dev.opwright.il.AbiType;
import dev.opwright.il.Function;
import dev.opwright.il.Program;
import dev.opwright.il.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fills in the placeholders of a host's start-up code that depend on the program. */
final class StartUp {
  /** More than the values of the loop that clears memory take. */
  private static final int CLEARING_CELLS = 16;

  private StartUp() {}

  /** Whether the code has its own function that stores the first values of its data one by one. */
  static boolean fillsByStores(Role role, Platform platform) {
    return platform.dataStart().isPresent() && role.link() == null && !role.isPlain();
  }

  /**
   * How many of the cells among the variables the start-up code may be using as it clears those.
   */
  static int busyCells(Target target) {
    return target.abi().cells() instanceof Abi.Cells cells
        ? Math.max(0, cells.fixed() + CLEARING_CELLS - cells.near())
        : 0;
  }

  static Map<String, String> facts(Program program, Role role, Platform platform, Target target) {
    var facts = new HashMap<>(platform.facts());
    String call = callOf(role.main(), program);
    facts.put("main", call);
    if (!call.contains("%count")) {
      facts.put("arguments", "");
    }
    facts.put("fills_data", fillsByStores(role, platform) || !target.sharesMemory() ? "1" : "0");

    // Other objects and scripts need not align their zeros.
    int unit = role.link() == null ? target.abi().bytes() : 1 << target.cellShift();
    facts.put("unit_bytes", Integer.toString(unit));
    facts.put("unit_store", "store" + "bhwl".charAt(Integer.numberOfTrailingZeros(unit)));

    facts.put(
        "skip_cells",
        busyCells(target) == 0
            ? ""
            : """
            %%is_busy =w ceq%1$s %%at, $%2$s
            jnz %%is_busy, @busy, @idle
            @busy
            %%at =%1$s add $%2$s, %3$s
            @idle
            """
                .formatted(
                    program.pointerBits() == 64 ? "l" : "w",
                    Routes.CELLS,
                    busyCells(target) * target.abi().bytes()));
    String pointer =
        spelled(program.pointerBits() == 16 ? AbiType.SubWord.UH : program.pointerType());
    var copies = new StringBuilder();
    for (int at = 0;
        role.link() != null && target.sharesMemory() && at < role.link().copies();
        at++) {
      String part = pointer + " $__rt.copy" + at;
      copies.append("call $__rt.copy(" + part + ".start, " + part + ".load, " + part + ".size)\n");
    }
    facts.put("copies", copies.toString());
    return facts;
  }

  /** A call with the types that the function itself declares, which sets {@code %status}. */
  private static String callOf(@Nullable String name, Program program) {
    Function main =
        program.functions().stream().filter(it -> it.name().equals(name)).findFirst().orElse(null);
    if (main == null) {
      return "%status =w copy 0";
    }
    var arguments = new ArrayList<String>();
    for (Function.Parameter parameter : main.parameters()) {
      if (arguments.size() < 2 && parameter.type() != AbiType.Env.ENV) {
        boolean isCount = arguments.isEmpty();
        arguments.add(
            (isInteger(parameter.type())
                        && (parameter.type() != Type.L || !isCount && program.pointerBits() == 64)
                    ? spelled(parameter.type())
                    : "w")
                + List.of(" %count", " %arguments").get(arguments.size()));
      }
    }
    String call = "call $" + name + "(" + String.join(", ", arguments) + ")";
    return main.returns() instanceof AbiType type && isInteger(type)
        ? "%status =" + spelled(type) + " " + call
        : call + "\n%status =w copy 0";
  }

  private static boolean isInteger(AbiType type) {
    return type instanceof AbiType.SubWord || type instanceof Type plain && !plain.isFloat();
  }

  private static String spelled(AbiType type) {
    return ((Enum<?>) type).name().toLowerCase(Locale.ROOT);
  }
}
