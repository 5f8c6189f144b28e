package dev.opwright.emulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.emulator.Outcome.Reason;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.emulator.hosts.Launch;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.images.Image;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What single-step vectors cannot show: the order of events between instructions. */
class MachineTest {
  private static Machine z80(Engine engine, String bytes) {
    Machine machine = Processors.machine("z80", engine, 0x100, bytes);
    machine.set("sp", 0x8000);
    return machine;
  }

  @ParameterizedTest
  @EnumSource
  void anInterruptWaitsForTheInstructionAfterEi(Engine engine) {
    Machine machine = z80(engine, "ED56 FB FB 3C 3C"); // im 1; ei; ei; inc a; inc a
    machine.set("irq", 1);
    machine.addBreakpoint(0x38);
    assertEquals(new Outcome(Reason.BREAKPOINT, 0, 5, 8 + 4 + 4 + 4 + 13, null), machine.run(100));
    assertEquals(1, machine.get("a"));
    assertEquals(0x105, machine.memory().read(0x7FFE, 2));
    assertEquals(0, machine.get("iff1"));
  }

  @ParameterizedTest
  @EnumSource
  void haltRefreshesUntilAVectoredInterrupt(Engine engine) {
    Machine machine = z80(engine, "ED5E FB 76"); // im 2; ei; halt
    machine.set("i", 0x20);
    machine.set("bus", 0x10);
    machine.memory().write(0x2010, 2, 0x3456);
    machine.schedule(98, () -> machine.set("irq", 1));
    machine.addBreakpoint(0x3456);
    assertEquals(100 + 19, machine.run().cycles());
    assertEquals(4 + 21 + 1, machine.get("r"));
    assertEquals(0x104, machine.memory().read(0x7FFE, 2));
  }

  @ParameterizedTest
  @EnumSource
  void aChainOfPrefixesIsOneStepThatNothingInterrupts(Engine engine) {
    Machine machine = z80(engine, "DD FD DD FD 21 3412"); // ld iy,0x1234
    machine.schedule(4, () -> machine.set("nmi", 1));
    assertEquals(3 * 4 + 14, machine.step().cycles());
    assertEquals(
        List.of(0x1234L, 0L, 5L), List.of(machine.get("iy"), machine.get("ix"), machine.get("r")));
    machine.step();
    assertEquals(0x66, machine.pc());
  }

  @ParameterizedTest
  @EnumSource
  void anEndlessChainOfPrefixesMeetsTheStepLimit(Engine engine) {
    assertEquals(
        Reason.STEP_LIMIT,
        Processors.machine("z80", engine, 0, "DD".repeat(0x10000)).run(2).reason());
  }

  @ParameterizedTest
  @EnumSource
  void aPrefixIsDecodedAgainWhenTheByteAfterItChanges(Engine engine) {
    Machine machine = z80(engine, "DD 3C 18FC"); // inc a, after a stray prefix, in a loop
    machine.run(20);
    machine.memory().write(0x101, 0x23); // inc ix
    machine.run(20);
    assertEquals(
        List.of(10L, 10L, 0L), List.of(machine.get("a"), machine.get("ix"), machine.get("hl")));
  }

  @ParameterizedTest
  @EnumSource
  void aLoopMayRewriteItsOwnOperand(Engine engine) {
    // ld hl,0x106; ld b,200; again: add a,0; inc (hl); djnz again; halt
    Machine machine = z80(engine, "210601 06C8 C600 34 10FB 76");
    assertEquals(Reason.WAITING, machine.run().reason());
    assertEquals(199 * 200 / 2 % 256, machine.get("a"));
  }

  @ParameterizedTest
  @EnumSource
  void the6502TakesItsVectors(Engine engine) {
    Machine machine =
        Processors.machine("6502", engine, 0x200, "E8 58 E8 4C0202"); // inx; cli; inx; jmp
    machine.memory().write(0xFFFA, 6, 0x4000_0200_3000L);
    machine.reset();
    machine.set("irq", 1);
    assertEquals(2 + 2 + 2 + 7, machine.run(4).cycles());
    assertEquals(0x4000, machine.pc());
    assertEquals(0x0203_20, machine.memory().read(0x1FB, 3));
    machine.memory().write(0x4000, 0xEA);
    machine.set("nmi", 1);
    machine.step();
    assertEquals(0x4001, machine.pc());
    machine.step();
    assertEquals(List.of(0x3000L, 0L), List.of(machine.pc(), machine.get("nmi")));
  }

  @ParameterizedTest
  @EnumSource
  void aDelayedJumpRunsItsSlot(Engine engine) {
    // addi r1,r0,20; again: addi r1,r1,-1; bne r1,r0,again; addi r2,r2,1; beql r1,r2,0; addi
    // r3,r3,1; sys
    Machine machine =
        Processors.machine("delayed", engine, 0x1000, "1214 127F 623F 1481 7280 16C1 A001");
    machine.onTrap("syscall", () -> machine.exit((int) machine.get("r2")));
    assertEquals(new Outcome(Reason.EXITED, 20, 63, 63, null), machine.run(1000));
    assertEquals(0, machine.get("r3"));
  }

  @ParameterizedTest
  @EnumSource
  void aTrapGoesToItsHookWhichMayTrapInTurn(Engine engine) {
    Machine machine = Processors.machine("delayed", engine, 0x1000, "8281"); // addv r1,r2
    machine.set("r2", 0x8000_0000L);
    machine.set("r7", 0x2000);
    machine.step();
    assertEquals(
        List.of(0x2000L, 0x1002L, 0L),
        List.of(machine.pc(), machine.get("back"), machine.get("r1")));
  }

  @ParameterizedTest
  @EnumSource
  void skipPassesAWholeInstructionAndCellsWrap(Engine engine) {
    // again: isz 5; jmp again; isz 6; li 0x123; ldw; sleep
    Machine machine = Processors.machine("twelve", engine, 0, "0285 0400 0286 0301 0123 0006 0001");
    machine.memory("ram").write(5, 2, 0xF00_FFF);
    machine.memory("ram").write(127, 3, 0x123_456_789L);
    machine.set("w", 127);
    assertEquals(Reason.WAITING, machine.run(10_000).reason());
    assertEquals(
        List.of(2L * 256 - 1 + 3, 0x123_456_789L), List.of(machine.steps(), machine.get("wide")));
  }

  @ParameterizedTest
  @EnumSource
  void aFaultInAHotLoopLeavesTheCounterAtItsInstruction(Engine engine) {
    // again: addi a0,a0,4; sw a0,0(a0); j again
    Machine machine = Processors.machine("rv32i", engine, 0x1000, "13054500 2320A500 6FF09FFF");
    machine.memory().unmap(0x9000, 0x9FFF);
    machine.set("a0", 0x8000);
    Outcome outcome = machine.run();
    assertEquals(
        "cannot write mem[0x9000], which is not mapped, at 0x1004: sw a0, 0(a0)",
        outcome.fault().message());
    assertEquals(3 * 1023 + 1, outcome.steps());
    assertEquals(0x8FFC, machine.memory().read(0x8FFC, 4));
  }

  @ParameterizedTest
  @ValueSource(longs = {0x200_0000, 0x7000_0000_0000L, -0x10_0000})
  void memoryOutsideTheWindowIsTranslatedToo(long start) {
    // again: sd a0,0(a0); ld a1,0(a0); add a2,a2,a1; addi a0,a0,8; j again
    Machine machine =
        Processors.machine(
            "rv64im", Engine.TRANSLATOR, 0x1000, "2330A500 83350500 3306B600 13058500 6FF01FFF");
    machine.set("a0", start);
    machine.run(5 * 20_000);
    assertEquals(20_000 * start + 8L * 19_999 * 10_000, machine.get("a2"));
    assertEquals(start + 8 * 12_345, machine.memory().read(start + 8 * 12_345, 8));
    assertTrue(Internals.of(machine).translatedSteps() > 80_000);
  }

  @ParameterizedTest
  @EnumSource
  void theNextsCopiesSetFlagsAndNextregLeavesThePortsAlone(Engine engine) {
    Machine machine =
        Processors.machine("z80n", engine, 0x100, "EDA4 ED911501"); // ldix; nextreg 0x15,1
    var seen = new AccessLog();
    machine.memory("io").attach(0, 0xFFFF, seen);
    machine.memory("next_registers").attach(0, 0xFF, seen);
    machine.set("f", 0xFF);
    machine.set("bc", 1);
    machine.run(2);
    assertEquals(0xC1, machine.get("f") & 0xD7);
    assertEquals("w15=1", seen.toString());
  }

  @Test
  void aTimerThatIsSetAgainKeepsOneAlarm() {
    // lui s2,0x2004; again: sw s2,0(s2); addi a0,a0,1; sw a0,4(s2); sw zero,4(s2); j again
    Image image =
        Processors.image("rv32i_zicsr", 0, "37490002 23202901 13051500 2322A900 23220900 6FF01FFF");
    Machine machine = new Launch(Processors.named("rv32i_zicsr")).host(HostKind.BARE).start(image);
    machine.run(1 + 5 * 100);
    assertEquals(1, Internals.of(machine).alarms());
  }

  @Test
  void aGuestCannotFillTheHeap() {
    // again: sd a0,0(a0); add a0,a0,a1; j again
    Machine machine =
        Processors.machine("rv64im", Engine.INTERPRETER, 0x1000, "2330A500 3305B500 6FF09FFF");
    machine.set("a1", 1L << 32);
    assertTrue(machine.run().fault().message().contains("MiB of scattered memory"));
  }
}
