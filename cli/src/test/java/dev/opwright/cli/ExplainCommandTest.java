package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainCommandTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rv32i   | lui a0, 0x12345         | 37 55 34 12
          rv32i   | lui a0, %hi(0x12345800) | 37 65 34 12
          rv32i   | 0x00a58533              | 33 85 a5 00
          rv32i   | 0x13                    | 13 00 00 00
          z80     | dd 46 12                | dd 46 12
          z80     | LD A,(IX+2*3) ; a note  | dd 7e 06
          z80     | ld a,0FFh               | 3e ff
          z80     | jr $+5                  | 18 03
          6502    | lda #<$1234             | a9 34
          """)
  void readsTextBytesAndWords(String isa, String text, String bytes) {
    Cli run = Cli.run("explain", "--isa", isa, text);
    assertEquals("  bytes     " + bytes, run.out().lines().skip(1).findFirst().orElse(run.err()));
  }

  @Test
  void showsTheThreeFormsOfAnOperand() {
    String out = Cli.run("explain", "--isa", "rv32i", "lui a0, 0x12345").out();
    assertTrue(out.replaceAll(" +", " ").contains("imm 0x12345 0x12345 0x12345000"), out);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          addi a0, a1, 5000 | the nearest legal value is 2047
          addi a0, a1       | its forms are
          mul a0, a0, a0    | use --isa rv32im
          j somewhere       | `somewhere` is not defined
          00a58533          | write a whole word after 0x
          """)
  void saysWhatIsWrong(String text, String reason) {
    Cli run = Cli.run("explain", "--isa", "rv32i", text);
    assertEquals(1, run.status());
    assertTrue(run.err().contains(reason), run.err());
  }
}
