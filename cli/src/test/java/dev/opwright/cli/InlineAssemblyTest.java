package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** C that reaches the hardware: inline assembly, intrinsics and handlers. */
class InlineAssemblyTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@riscv.c --isa rv32imc_zicsr+rv_a --host bare",
        "@riscv.c --isa rv32imc_zicsr+rv_a --host bare -O0",
        "@thumb.c --isa armv6m -T @thumb.ld"
      })
  void programsPassTheirChecks(String arguments) {
    assertEquals(
        new Cli(0, "", ""),
        Cli.runLine(Path.of("src/test/cases/inline"), "run --max-steps 9000000 " + arguments));
  }

  @Test
  void aCustomInstructionIsAFunction() throws IOException {
    Files.writeString(folder.resolve("a.c"), "int main(void) { return __builtin_mac(3, 4, 5); }");
    assertEquals(new Cli(23, "", ""), Cli.runLine(folder, "run @a.c --isa ../examples/mac.isa"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "asm(\"bogus %0\" : \"+r\"(x)) | `bogus` is no instruction",
        "asm(\"addi %0, %0, %1\" : \"+r\"(x) : \"i\"(5000)) | 5000",
        "asm(\"\" : \"+r\"(x) : : \"a0\") | cannot be among the clobbers"
      })
  void aMistakeNamesItsLineOfC(String statement, String message) throws IOException {
    Files.writeString(
        folder.resolve("a.c"),
        "int main(void) { register int x asm(\"a0\") = 1;\n" + statement + "; return x; }");
    String errors = Cli.runLine(folder, "run @a.c --isa rv32im").err();
    assertTrue(errors.contains(message) && errors.contains("a.c:2:1"), errors);
  }
}
