package dev.opwright.emulator;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.emulator.engine.Tuning;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a device sees of the NMOS 6502, cycle by cycle, and when that part takes an interrupt. */
class Nmos6502Test {
  /** All but the instruction's own bytes at 0x480 is a device. x is 1, y is 0xF0 and s is 0x80. */
  @ParameterizedTest
  @CsvSource({
    "EA, r481",
    "E8, r481",
    "18, r481",
    "58, r481",
    "9A, r481",
    "0A, r481",
    "A9 01, ''",
    "A5 20, r20",
    "B5 FF, rff r0",
    "B6 20, r20 r10",
    "95 20, r20 w21=7",
    "AD 0020, r2000",
    "BD 0020, r2001",
    "BD FF20, r2000 r2100",
    "B9 2020, r2010 r2110",
    "9D 0020, r2001 w2001=7",
    "A1 FE, rfe rff r0 r100f",
    "B1 20, r20 r21 r3120 r3220",
    "B1 F0, rf0 rf1 r1f0",
    "91 F0, rf0 rf1 r1f0 w1f0=7",
    "E6 20, r20 w20=30 w20=31",
    "16 20, r20 r21 w21=31 w21=62",
    "CE 0020, r2000 w2000=10 w2000=f",
    "5E FF20, r2000 r2100 w2100=10 w2100=8",
    "48, r481 w180=7",
    "08, r481 w180=30",
    "68, r481 r180 r181",
    "28, r481 r180 r181",
    "20 0020, r180 w180=4 w17f=82",
    "60, r481 r180 r181 r182 r9291",
    "40, r481 r180 r181 r182 r183",
    "00, r481 w180=4 w17f=82 w17e=30 rfffe rffff",
    "4C 0020, ''",
    "6C FF20, r20ff r2000",
    "F0 10, ''",
    "D0 10, r482",
    "D0 7F, r482 r401"
  })
  void everyCycleIsAnAccess(String bytes, String accesses) {
    int length = bytes.replace(" ", "").length() / 2;
    for (Engine engine : Engine.values()) {
      var machine = Processors.tuned(Processors.named("6502"), engine, Tuning.EAGER);
      var seen = new AccessLog();
      machine.load(Processors.image("6502", 0x480, bytes));
      machine.memory().attach(0, 0xFFFF, seen);
      machine.memory().ram(0x480, 0x480 + length - 1);
      Map.of("a", 7L, "x", 1L, "y", 0xF0L, "s", 0x80L).forEach(machine::set);
      long cycles = machine.step().cycles();
      assertEquals(accesses, seen.toString(), engine::name);
      assertEquals(length + (accesses.isEmpty() ? 0 : accesses.split(" ").length), cycles);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aDummyReadOfUnmappedMemoryIsNoFault(Engine engine) {
    Machine machine =
        Processors.machine("6502", engine, 0x8000, "A201 BDFF7F 4C0080"); // lda $7FFF,x
    machine.memory().unmap(0, 0x7FFF);
    assertEquals(Outcome.Reason.STEP_LIMIT, machine.run(99).reason());
    assertEquals(0xA2, machine.get("a"));
  }

  /** With irq high and masked: the address and the status that the interrupt pushes. */
  @ParameterizedTest
  @CsvSource({
    "58 EA EA, 0x0202_20", // cli
    "58 78 EA, 0x0202_24", // cli; sei
    "28 EA EA, 0x0202_20", // plp
    "40, 0x0000_20" // rti
  })
  void theMaskIsPolledBeforeItChanges(String bytes, String pushed) {
    for (Engine engine : Engine.values()) {
      Machine machine = Processors.machine("6502", engine, 0x200, bytes);
      machine.memory().write(0xFFFE, 2, 0x4000);
      Map.of("p", 0x24L, "s", 0x80L, "irq", 1L).forEach(machine::set);
      machine.addBreakpoint(0x4000);
      machine.run(9);
      assertEquals(
          Long.decode(pushed.replace("_", "")), machine.memory().read(0x101 + machine.get("s"), 3));
    }
  }
}
