package dev.opwright.backend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.il.Program;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An instruction is used only for what it is proved to do, and only without side effects. */
class ProofsTest {
  private static final String OPERANDS =
      "\"fresh {rd}, {rs1}, {rs2}\" R(opcode: 0x0B, funct3: 0, funct7: 0) ";

  @TempDir Path folder;

  private Processor load(String text) throws IOException {
    return Descriptions.load(
        Files.writeString(folder.resolve("changed.isa"), "isa changed extends rv32i\n" + text)
            .toString());
  }

  private boolean isUsed(String description, String operation) throws IOException {
    Board board = Board.of(load(description));
    Program program =
        board.parse(
            "export function w $f(w %a, w %b) {\n@s\n%r =w " + operation + " %a, %b\nret %r\n}");
    return board.backend().assembly(program, true, true).contains("\tfresh ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      textBlock =
          """
          true  @ mul  @ rd = u32(u64(rs2) * u64(rs1))
          true  @ mul  @ rd = rs1 + 100 == 400 ? rs1 * rs2 : rs2 * rs1
          false @ mul  @ rd = rs1 + 100 == 400 ? 0 : rs1 * rs2
          false @ mul  @ rd = (rs1 * rs2) ^ u32((rs1 ^ rs2) * 3 == 0x12345675)
          true  @ div  @ rd = rs2 == 0 ? 0 : u32(signed(rs1) / signed(rs2))
          true  @ div  @ rd = u32(s64(signed(rs1)) / s64(signed(rs2)))
          true  @ udiv @ if rs2 == 0 { trap illegal }; rd = rs1 / rs2
          false @ udiv @ if rs2 == 77 { trap illegal }; rd = rs1 / rs2
          false @ udiv @ rd = rs2 - rs1 == 1234 ? 1 : rs1 / rs2
          false @ mul  @ if rs1 == 77 { trap illegal }; rd = rs1 * rs2
          false @ mul  @ mem[0x100] = 1; rd = rs1 * rs2
          false @ mul  @ let unused = mem[rs1]; rd = rs1 * rs2
          false @ mul  @ rd = rs1 * rs2; x[3] = 0
          false @ mul  @ rd = rs1 * rs2; x[3] = 0
          """)
  void aComputationMustBeProved(boolean used, String operation, String behaviour)
      throws IOException {
    assertEquals(used, isUsed(OPERANDS + "{ " + behaviour + " }", operation));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      textBlock =
          """
          false @ let p = rs1 * rs2; acc += p; rd = p         @ alignment: 16
          true  @ let p = rs1 * rs2; acc += p; rd = p         @ clobbers: acc
          false @ rd = rs1 * rs2; acc = rd                    @ alignment: 16
          false @ rd = rs1 * rs2; mode = 1                    @ clobbers: acc
          true  @ rd = rs1 * rs2; acc[3] = 1                  @ clobbers: part
          false @ rd = rs1 * rs2; acc[4] = 1                  @ clobbers: part
          false @ rd = rs1 * rs2 + u32(mode)                  @ clobbers: mode
          false @ if mode { trap illegal }; rd = rs1 * rs2    @ alignment: 16
          true  @ if mode { trap illegal }; rd = rs1 * rs2    @ reserved: x[3..4], mode
          """)
  void otherStateMustBeGivenAway(boolean used, String behaviour, String abi) throws IOException {
    String state = "register acc: u32\nregister mode: u1\nview part = acc[3..0]\n";
    assertEquals(
        used, isUsed(state + OPERANDS + "{ " + behaviour + " }\nabi { " + abi + " }", "mul"));
  }

  @Test
  void aFlagThatRaisesAnInterruptIsNoConditionFlag() throws IOException {
    String flag =
        "register big: u1\n"
            + OPERANDS
            + "{ rd = rs1 * rs2; big = rs1 > rs2 }\n"
            + "\"bbig {target}\" B(opcode: 0x2B, funct3: 0, rs1: 0, rs2: 0) { if big { pc = target"
            + " } }\n";
    assertTrue(isUsed(flag, "mul"));
    assertFalse(isUsed(flag + "interrupt done when big { big = 0 }", "mul"));
  }

  /** Each instruction is replaced by one that is wrong for a rare value. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      textBlock =
          """
          sw {rs2}, {imm}({rs1}) @ S(opcode: 0x23, funct3: 2) { mem[rs1 + imm, u32] = rs2 + 1 == 301 ? 0 : rs2 }                  @ store a whole register
          sw {rs2}, {imm}({rs1}) @ S(opcode: 0x23, funct3: 2) { if rs2 == 300 { trap illegal }; mem[rs1 + imm, u32] = rs2 }       @ store a whole register
          sw {rs2}, {imm}({rs1}) @ S(opcode: 0x23, funct3: 2) { mem[rs1 + imm, u32] = rs2; last = rs2 }                           @ change `last` count only if
          lw {rd}, {imm}({rs1})  @ I(opcode: 0x03, funct3: 2) { rd = mem[(rs1 + imm) & ~4, u32] }                                 @ load a whole register
          lw {rd}, {imm}({rs1})  @ I(opcode: 0x03, funct3: 2) { if (rs1 + imm)[2] { trap illegal }; rd = mem[rs1 + imm, u32] }    @ load a whole register
          jalr {rd}, {imm}({rs1}) @ I(opcode: 0x67, funct3: 0) { pc = (rs1 + imm) & ~7; rd = pc.next }                            @ return
          """)
  void soMustAnAccessOrAJump(String template, String rest, String lack) throws IOException {
    String name = template.substring(0, template.indexOf(' '));
    Processor processor =
        load("register last: u32\nremove \"" + name + "\"\n\"" + template + "\" " + rest);
    assertTrue(
        String.join("; ", CompilerReport.lacks(processor, _ -> {})).contains(lack),
        CompilerReport.lacks(processor, _ -> {}).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      textBlock =
          """
          true  @ jal @ {rd}, {target}        @ J(opcode: 0x6F) { rd = pc.next; pc = target }
          false @ jal @ {rd}, {target}        @ J(opcode: 0x6F) { rd = pc == 0x11000 ? 0 : pc.next; pc = target }
          false @ jal @ {rd}, {target}        @ J(opcode: 0x6F) { rd = pc.next; pc = target - pc == 300 ? pc : target }
          true  @ blt @ {rs1}, {rs2}, {target} @ B(opcode: 0x63, funct3: 4) { if (s33(signed(rs1)) - s33(signed(rs2)))[32] { pc = target } }
          false @ blt @ {rs1}, {rs2}, {target} @ B(opcode: 0x63, funct3: 4) { if slt(rs1, rs2) && rs1 + 100 != 400 { pc = target } }
          false @ blt @ {rs1}, {rs2}, {target} @ B(opcode: 0x63, funct3: 4) { pc = slt(rs1, rs2) ? target : pc }
          true  @ lui @ {rd}, {imm}           @ U(opcode: 0x37) { rd = imm }
          false @ lui @ {rd}, {imm}           @ U(opcode: 0x37) { rd = imm == 0x15000 ? 0 : imm }
          """)
  void andAnOperandThatHoldsALabel(boolean used, String name, String operands, String rest)
      throws IOException {
    Board board =
        Board.of(
            load("remove \"" + name + "\"\nremove \"bge\"\n\"fresh " + operands + "\" " + rest));
    Program program =
        board.parse(
            """
            data $v = { w 0 }
            export function $f(w %a, w %b) {
            @s
              %c =w csltw %a, %b
              jnz %c, @yes, @no
            @yes
              call $f(w $v, w 0)
            @no
              ret
            }\
            """);
    assertEquals(
        used,
        board
            .backend()
            .assembly(program, true, true)
            .lines()
            .anyMatch(it -> it.startsWith("\tfresh") && it.matches(".*(\\.L|\\bf$|\\bv\\b).*")));
  }
}
