package dev.opwright.emulator;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HashSet;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is too large to translate is cut, or left to the interpreter. */
class HugeBehavioursTest {
  @ParameterizedTest
  @CsvSource({
    "01, 2", "02, 60", "03, 2", "04, 2", "05, 9", "06, 9", "07, 40", "08, 2", "09, 2", "0A, 2"
  })
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void everyEngineGivesTheSameState(String opcode, int copies) {
    var states = new HashSet<Map<String, Long>>();
    for (Engine engine : Engine.values()) {
      Machine machine = Processors.machine("huge", engine, 0, opcode.repeat(copies));
      assertEquals(Outcome.Reason.STEP_LIMIT, machine.run(6L * (copies + 1) + 400).reason());
      states.add(machine.registers());
    }
    assertEquals(1, states.size(), states::toString);
  }
}
