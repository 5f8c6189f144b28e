package dev.opwright.emulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.emulator.engine.Tuning;
import dev.opwright.emulator.internal.Internals;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The bundled RISC-V descriptions, against the tables of the two specifications. */
class RiscvTest {
  private static final int AT = 0x1000;
  private static final int HANDLER = 0x2000;

  private static Machine machine(String isa, Engine engine) {
    var machine = Processors.tuned(Processors.named(isa), engine, Tuning.EAGER);
    machine.set("mtvec", HANDLER);
    return machine;
  }

  private static void execute(Machine machine, int word) {
    machine.memory().write(AT, 4, word);
    machine.jump(AT);
    assertNull(machine.step().fault());
  }

  private static boolean isIllegal(Machine machine, int word) {
    machine.set("mcause", 0);
    execute(machine, word);
    return machine.get("mcause") == 2;
  }

  private static int bits(int word, int high, int low) {
    return word >>> low & (1 << high - low + 1) - 1;
  }

  /** Hints are legal; reserved codes and those of floating point are not. */
  private static boolean isCompressed(int word, boolean wide) {
    int rd = bits(word, 11, 7);
    boolean top = bits(word, 12, 12) != 0;
    boolean zero = !top && bits(word, 6, 2) == 0;
    return switch (bits(word, 1, 0) * 10 + bits(word, 15, 13)) {
      case 0 -> bits(word, 12, 5) != 0;
      case 2, 6, 10, 12, 15, 16, 17, 26 -> true;
      case 3, 7, 27 -> wide;
      case 11 -> !wide || rd != 0;
      case 13 -> !zero;
      case 14 ->
          !top
              || bits(word, 11, 10) == 2
              || wide && (bits(word, 11, 10) < 2 || bits(word, 6, 5) < 2);
      case 20 -> wide || !top;
      case 22 -> rd != 0;
      case 23 -> wide && rd != 0;
      case 24 -> !zero || rd != 0;
      default -> false;
    };
  }

  private static boolean isFullSize(int opcode, int funct3, int funct7, boolean wide) {
    int kind = wide && opcode == 0x13 ? funct7 & ~1 : funct7;
    boolean shift = funct3 == 1 && kind == 0 || funct3 == 5 && (kind & ~0x20) == 0;
    return switch (opcode) {
      case 0x37, 0x17, 0x6F -> true;
      case 0x67 -> funct3 == 0;
      case 0x63 -> funct3 != 2 && funct3 != 3;
      case 0x03 -> funct3 != 7 && (wide || funct3 % 3 != 0 || funct3 == 0);
      case 0x23 -> funct3 < (wide ? 4 : 3);
      case 0x0F -> funct3 < 2;
      case 0x13 -> funct3 % 4 != 1 || shift;
      case 0x33 -> funct7 < 2 || funct7 == 0x20 && funct3 % 5 == 0;
      case 0x1B -> wide && (funct3 == 0 || shift);
      case 0x3B ->
          wide
              && (shift
                  || funct3 == 0 && (funct7 & ~0x20) == 0
                  || funct7 == 1 && (funct3 == 0 || funct3 > 3));
      default -> false;
    };
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 64})
  void exactlyTheReservedEncodingsAreIllegal(int width) {
    Machine machine = machine("rv" + width + "imc_zicsr", Engine.EVALUATOR);
    var wrong = new ArrayList<String>();
    for (int word = 0; word < 0x10000; word++) {
      if ((word & 3) != 3 && isCompressed(word, width == 64) == isIllegal(cleared(machine), word)) {
        wrong.add("%04x".formatted(word));
      }
    }
    for (int code = 0; code < 1 << 15; code++) {
      int opcode = bits(code, 4, 0) << 2 | 3;
      int word = bits(code, 14, 8) << 25 | 0x318080 | bits(code, 7, 5) << 12 | opcode;
      if (opcode != 0x73
          && isFullSize(opcode, bits(code, 7, 5), bits(code, 14, 8), width == 64)
              == isIllegal(cleared(machine), word)) {
        wrong.add("%08x".formatted(word));
      }
    }
    assertEquals(List.of(), wrong);
  }

  /** The same machine, with the registers that make addresses back at zero. */
  private static Machine cleared(Machine used) {
    used.reset();
    return used;
  }

  @ParameterizedTest
  @CsvSource({
    "32, 300-301 304-305 310 320 323-344 3a0-3ef 7a0-7a3 b00 b02-b1f b80 b82-b9f, c00-c02 c80-c82"
        + " f11-f15",
    "64, 300-301 304-305 320 323-344 3a0 3a2 3a4 3a6 3a8 3aa 3ac 3ae 3b0-3ef 7a0-7a3 b00 b02-b1f,"
        + " c00-c02 f11-f15"
  })
  void exactlyTheRegistersOfMachineModeExist(int width, String writable, String readOnly) {
    Machine machine = machine("rv" + width + "imc_zicsr", Engine.EVALUATOR);
    for (int number = 0; number < 0x1000; number++) {
      boolean writes = lists(writable, number);
      assertEquals(
          writes || lists(readOnly, number),
          !isIllegal(machine, number << 20 | 0x20F3),
          "read " + number);
      assertEquals(writes, !isIllegal(machine, number << 20 | 0x9073), "write " + number);
    }
  }

  private static boolean lists(String ranges, int number) {
    return Stream.of(ranges.split(" "))
        .anyMatch(
            it ->
                number >= Integer.parseInt(it, 0, 3, 16)
                    && number <= Integer.parseInt(it, it.length() - 3, it.length(), 16));
  }

  @ParameterizedTest
  @CsvSource({
    "rv32i_zicsr, 0x300, 0x1888", "rv32i_zicsr, 0x301, 0x40000100",
        "rv32imc_zicsr, 0x301, 0x40001104",
    "rv32i_zicsr, 0x304, 0x888", "rv32i_zicsr, 0x305, 0xFFFFFFFD", "rv32i_zicsr, 0x341, 0xFFFFFFFC",
    "rv32imc_zicsr, 0x341, 0xFFFFFFFE", "rv32i_zicsr, 0x344, 0", "rv32i_zicsr, 0x3B0, 0",
    "rv32i_zicsr, 0xB00, 0xFFFFFFFF", "rv32i_zicsr, 0xB02, 0xFFFFFFFF",
        "rv32i_zicsr, 0xB80, 0xFFFFFFFF"
  })
  void aRegisterWrittenWithOnesKeepsALegalValue(String isa, int number, long kept) {
    for (Engine engine : Engine.values()) {
      Machine machine = machine(isa, engine);
      machine.set("ra", -1);
      execute(machine, number << 20 | 0x9073); // csrw NUMBER, ra
      execute(machine, number << 20 | 0x20F3); // csrr ra, NUMBER
      assertEquals(kept, machine.get("ra"));
    }
  }

  /** jal ra,+6; jalr ra,7(zero); beq zero,zero,+6. */
  @ParameterizedTest
  @CsvSource({"0x006000EF, 0x1006", "0x007000E7, 6", "0x00000363, 0x1006"})
  void aJumpToAMisalignedAddressTrapsWithNoEffect(int word, long target) {
    for (Engine engine : Engine.values()) {
      Machine machine = machine("rv32i_zicsr", engine);
      machine.set("mcause", 9);
      execute(machine, word);
      assertEquals(
          List.of((long) HANDLER, (long) AT, 0L, target, 0L, 0L),
          Stream.of("pc", "mepc", "mcause", "mtval", "ra", "minstret").map(machine::get).toList());
      var plain = new Machine(Processors.named("rv32im"), engine);
      execute(plain, word);
      assertTrue(plain.step().fault().message().contains("no multiple of 4"));
    }
  }

  @Test
  void interruptsComeInTheOrderExternalSoftwareTimer() {
    Machine machine = machine("rv32i_zicsr", Engine.EVALUATOR);
    List<String> lines = List.of("meip", "msip", "mtip");
    lines.forEach(line -> machine.set(line, 1));
    machine.set("mie", -1);
    var causes = new ArrayList<Long>();
    for (String line : lines) {
      machine.set("mstatus", 8);
      machine.step();
      causes.add(machine.get("mcause") - 0x8000_0000L);
      machine.set(line, 0);
    }
    assertEquals(List.of(11L, 3L, 7L), causes);
  }

  @ParameterizedTest
  @EnumSource
  void theCountersFollowTheDescriptionsCycles(Engine engine) {
    // again: slow; rdcycle a0; rdtime a1; rdinstret a2; csrr a3,mscratch; j again
    Machine machine =
        Processors.machine(
            "slow", engine, AT, "0B000000 732500C0 F32510C0 732620C0 F3260034 6FF0DFFE");
    machine.run(600);
    assertEquals(
        List.of(99L * 15 + 10, 99L * 15 + 11, 99L * 6 + 3, 1500L),
        Stream.of("a0", "a1", "a2", "mcycle").map(machine::get).toList());
    assertEquals(engine == Engine.TRANSLATOR, Internals.of(machine).translatedSteps() > 500);
  }

  @Test
  void countersAreExactAcrossBranchesAndRegions() {
    // again: rdcycle a0; add a1,a1,a0; andi a2,a0,1; beqz a2,over; slow; free; over: rdtime a3;
    // add a1,a1,a3; andi a2,a3,28; bnez a2,again; csrw mcycle,a1; j again
    String code =
        "732500C0 B385A500 13761500 63060600 0B000000 2B000000 F32610C0 B385D500 13F6C601 E31E06FC"
            + " 739005B0 6FF05FFD";
    var states = new HashSet<Map<String, Long>>();
    for (Engine engine : Engine.values()) {
      Machine machine = Processors.machine("slow", engine, AT, code);
      for (int steps = 1; steps < 300; steps += 7) {
        assertNull(machine.run(steps).fault());
      }
      assertEquals(0, machine.get("mcause"));
      assertEquals(engine == Engine.TRANSLATOR, Internals.of(machine).translatedSteps() > 2000);
      states.add(machine.registers());
    }
    assertEquals(1, states.size(), states::toString);
  }
}
