package dev.opwright.backend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.Program;
import dev.opwright.il.Runs;
import dev.opwright.il.random.RandomPrograms;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The compiler follows the description: what is added is used, and names play no part. */
class DerivationTest {
  private static final Path DOT = Path.of("../../examples/modula2/DotProduct.mod");

  @TempDir Path folder;

  private Processor load(String text) throws IOException {
    return Descriptions.load(Files.writeString(folder.resolve("changed.isa"), text).toString());
  }

  private static void assertRunsThePrograms(Board board) {
    for (String name :
        RandomProgramsTest.AT_LENGTH
            ? List.of("Control", "Procedures", "Scalars")
            : List.of("Procedures", "Scalars")) {
      Program program =
          board.front(
              Tools.checkout().resolve("compiler/modula2/src/test/cases/steps/" + name + ".mod"));
      assertEquals(
          Runs.transcript(program, null),
          board.emulate(board.image(program, true), null).transcript());
    }
    Program random = RandomPrograms.generate(1, 32);
    assertEquals(
        Runs.transcript(random, null), board.emulate(board.image(random, true), null).transcript());
  }

  @Test
  void aNewInstructionIsUsedAndSavesSteps() {
    Board plain = Board.named("rv32im");
    Board extended = Board.named("../../examples/mac.isa");
    Program program = plain.front(DOT);
    assertTrue(extended.backend().assembly(program, true, true).contains("\tmac "));
    Board.Run before = plain.emulate(plain.image(program, true), null);
    Board.Run after = extended.emulate(extended.image(program, true), null);
    assertEquals(before.transcript(), after.transcript());
    assertTrue(after.steps() <= before.steps() - 100, after.steps() + " of " + before.steps());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      textBlock =
          """
          rd = (rs1 << 2) + rs2          ! %s =w mul %a, 4; %r =w add %s, %b
          rd = rs1 & ~rs2                ! %s =w xor %a, -1; %r =w and %s, %b
          rd = mem[rs1 + rs2, u32]       ! %s =w add %a, %b; %r =w loadw %s
          rd = word(s8(rs1))             ! %r =w extsb %a
          rd = word(rs1 == rs2)          ! %r =w ceqw %a, %b
          """)
  void soIsAnyThatMatchesATree(String behaviour, String body) throws IOException {
    Board board =
        Board.of(
            load(
                "isa new extends rv32im\n"
                    + "\"fresh {rd}, {rs1}, {rs2}\" R(opcode: 0x0B, funct3: 0, funct7: 0) { "
                    + behaviour
                    + " }"));
    String text =
        "# pointer-bits: 32\nexport function w $f(w %a, w %b) {\n@start\n"
            + body.replace(';', '\n')
            + "\nret %r\n}";
    String assembly = board.backend().assembly(Runs.parse("f", text), true, true);
    assertTrue(assembly.contains("f:\n\tfresh a0, "), assembly);
  }

  @Test
  void namesAndOpcodesPlayNoPart() {
    assertRunsThePrograms(Board.named("src/test/cases/scrambled.isa"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sub",
        "bltu bgeu sltu sltiu",
        "and andi sra srai",
        "lh lhu sh lb",
        "blt bge bltu bgeu slt slti sltu sltiu",
        "lui",
        "sll srl sra mul",
        "srl srli sra srai",
        "jal"
      })
  void algebraMakesUpForWhatIsRemoved(String removed) throws IOException {
    assertRunsThePrograms(Board.of(without(removed)));
  }

  private Processor without(String names) throws IOException {
    return load(
        "isa less extends rv32im\n"
            + Stream.of(names.split(" "))
                .map(name -> "remove \"" + name + "\"\n")
                .collect(Collectors.joining()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      textBlock =
          """
          beq bne blt bge bltu bgeu ! no way to branch on equality; no way to branch on signed less-than; no way to branch on unsigned less-than
          sw                        ! no way to store a whole register at an address in a register
          ecall                     ! no instruction raises the `trap` of `host linux`
          jalr                      ! no way to return
          """)
  void saysWhatIsMissing(String removed, String lacks) throws IOException {
    assertEquals(lacks, String.join("; ", CompilerReport.lacks(without(removed), _ -> {})));
  }

  @ParameterizedTest
  @ValueSource(strings = {"z80", "6502", "avr", "armv6m"})
  void theSmallProcessorsLackNothing(String isa) {
    assertEquals("", String.join("; ", CompilerReport.lacks(Descriptions.load(isa), _ -> {})));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      textBlock =
          """
          saved: x[10]       ! `x[10]` is already in `results`
          saved: x[0]        ! is not a register that can be assigned
          alignment: 12      ! `alignment` is a power of two
          pointer_size: 8    ! a pointer must fill one register
          """)
  void aWrongAbiIsRefusedAtItsPlace(String entry, String message) throws IOException {
    Processor processor = load("isa wrong extends rv32im\nabi { " + entry + " }");
    String report =
        assertThrows(Refusal.class, () -> CompilerReport.lacks(processor, _ -> {})).getMessage();
    assertTrue(report.contains("changed.isa:2:") && report.contains(message), report);
  }
}
