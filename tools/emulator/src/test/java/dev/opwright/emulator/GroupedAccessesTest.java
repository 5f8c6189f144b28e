package dev.opwright.emulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.emulator.internal.Internals;
import dev.opwright.emulator.memory.Space;
import dev.opwright.emulator.memory.Window;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Accesses that share one check still meet each edge of memory at the right instruction. */
class GroupedAccessesTest {
  private static final int ORIGIN = 0x10800;
  private static final int ROM = 0x20000;
  private static final int DISTANCE = 200;

  // sw x2,0(x1); lw x3,-40(x1); sw x3,56(x1); sb x2,100(x1); lw x4,-8(x1); x2 += x4 + 3; x1 += 1
  private static final String LOOP =
      "23a02000 83a180fd 23ac3002 23822006 03a280ff 33014100 13013100 93801000 6ff01ffe";

  @ParameterizedTest
  @ValueSource(strings = {"rv32i", "rv64im"})
  void aPointerSweepsOverEachEdge(String isa) {
    Window window =
        ((Space) Processors.machine(isa, Engine.EVALUATOR, ORIGIN, LOOP).memory()).window();
    for (long edge : List.of(window.base, window.base + window.cells, (long) ROM, (long) ORIGIN)) {
      assertEquals(
          sweep(isa, Engine.EVALUATOR, edge),
          sweep(isa, Engine.TRANSLATOR, edge),
          Long.toHexString(edge));
    }
  }

  private static String sweep(String isa, Engine engine, long edge) {
    Machine machine = Processors.machine(isa, engine, ORIGIN, LOOP);
    machine.memory().rom(ROM, ROM + 3);
    machine.set("x1", edge - DISTANCE);
    Outcome outcome = machine.run(2 * DISTANCE * 9);
    assertTrue(engine == Engine.EVALUATOR || Internals.of(machine).translatedSteps() > 100);
    return outcome
        + " "
        + machine.registers()
        + Arrays.toString(machine.memory().readBytes(edge - 2 * DISTANCE, 4 * DISTANCE));
  }
}
