package dev.opwright.testing.vectors;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.readers.Descriptions;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VectorsTest {
  private static final String NOP =
      "{\"name\": \"nop\", \"initial\": {\"pc\": 1, \"a\": 2, \"ram\": [[1, 234]]}, \"final\":"
          + " {\"pc\": 2, \"a\": 2}, \"cycles\": 2}";

  @TempDir Path folder;
  private final Diagnostics findings = new Diagnostics();
  private final List<String> failures = new ArrayList<>();

  private VectorRun run(String isa, Path file) {
    var run = new VectorRun(Descriptions.load(isa), findings, failures::add);
    run.run(file);
    return run;
  }

  private VectorRun run(String text) throws IOException {
    return run("6502", Files.writeString(folder.resolve("v.jsonl"), text));
  }

  /** The public suites lie beside the checkout, or where OPWRIGHT_SHARED says. */
  @ParameterizedTest
  @CsvSource({"z80, 40100", "6502, 3775"})
  void thePublicSuitesPass(String isa, int count) {
    Path shared =
        Path.of(System.getenv().getOrDefault("OPWRIGHT_SHARED", Tools.checkout() + "/../shared"));
    Path file = shared.resolve("vectors/" + isa + ".jsonl.gz");
    Assumptions.assumeTrue(
        Files.exists(file), file + " is missing; docs/vectors.md says where it comes from");
    VectorRun run = run(isa, file);
    assertEquals(List.of(), failures);
    assertEquals(count, run.passed());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "z80n",
        "6502",
        "rv32imc",
        "rv64imc_zicsr",
        "../../tools/emulator/src/test/cases/twelve.isa",
        "../../tools/emulator/src/test/cases/delayed.isa"
      })
  void writtenVectorsPassOnEveryEngine(String isa) throws IOException {
    Path file = folder.resolve("made.jsonl.gz");
    var maker = new VectorMaker(Descriptions.load(isa), 7);
    Files.write(file, maker.make(file, isa.startsWith("z80") ? 1 : 8, isa.endsWith(".isa")));
    VectorRun run = run(isa, file);
    assertEquals(List.of(), failures);
    assertEquals(maker.count(), run.passed());
  }

  /** An access just below 2^63 once passed the bounds check of an empty window. */
  @ParameterizedTest
  @ValueSource(strings = {"0", "7ffffffffffffffe", "8000000000000000", "fffffffffffffffe"})
  void aLoadAtAnEdgeOfTheSpacePasses(String hex) throws IOException {
    long address = Long.parseUnsignedLong(hex, 16);
    String loadWord =
        """
        {"initial": {"pc": 64, "ra": %s, "ram": [[64, 3], [65, 161], [66, 0], [67, 0], [%s, 7]]},\
         "final": {"pc": 68, "sp": 117440512}}
        """
            .formatted(Long.toUnsignedString(address), Long.toUnsignedString(address + 3));
    VectorRun run = run("rv64im", Files.writeString(folder.resolve("edge.jsonl"), loadWord));
    assertEquals(List.of(), failures);
    assertEquals(1, run.passed());
  }

  @Test
  void writtenVectorsCatchAWrongInstruction() throws IOException {
    Path file = folder.resolve("made.jsonl");
    Files.write(file, new VectorMaker(Descriptions.load("rv32i"), 0).make(file, 5, false));
    Path wrong =
        Files.writeString(
            folder.resolve("wrong.isa"),
            "isa wrong extends rv32i\nreplace \"sub\" { rd = rs1 + rs2 }");
    assertTrue(run(wrong.toString(), file).failed() > 0);
    assertTrue(failures.stream().allMatch(line -> line.contains(": sub ")), failures::toString);
  }

  @Test
  void everyDifferenceIsNamed() throws IOException {
    run(
        "{\"name\": \"pha\", \"initial\": {\"pc\": 1, \"a\": 2, \"s\": 9, \"ram\": [[1, 72]]},"
            + "\"final\": {\"a\": 3, \"s\": 9, \"ram\": [[1, 0]]}, \"cycles\": [1, 2]}");
    assertEquals(
        List.of(
            folder.resolve("v.jsonl")
                + ":1: pha: a is 0x2, expected 0x3; s is 0x8, expected 0x9; ram[0x1] is 0x48,"
                + " expected 0x0; mem[0x109] was written with 0x2, expected no write; cycles is 3,"
                + " expected 2"),
        failures);
  }

  @Test
  void keysMayBeInCapitalsAndTheNameLeftOut() throws IOException {
    run("{\"initial\": {\"PC\": 1, \"RAM\": [[1, 234]]}, \"final\": {\"PC\": 3}}");
    assertEquals(List.of(folder.resolve("v.jsonl") + ":1: PC is 0x2, expected 0x3"), failures);
  }

  @Test
  void anUnknownKeyFailsAndIsReportedOnce() throws IOException {
    assertEquals(2, run((NOP.replace("\"a\"", "\"acc\"") + "\n").repeat(2)).failed());
    assertEquals(
        List.of(folder.resolve("v.jsonl") + ":1: 6502 has no register `acc`"),
        findings.sorted().stream().map(Diagnostic::message).toList());
  }

  @Test
  void filesAreReadAsPeopleSaveThem() throws IOException {
    assertEquals(
        2, run("\uFEFF\r\n" + NOP + "\r\n\r\n\t" + NOP.replace("\"a\"", "\"A\"")).passed());
    assertEquals(2, run(" [" + NOP + ",\n" + NOP + "]\n").passed());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"cycles\": 2}|\"cycles\": 2|not valid JSON",
        "234|-1|unsigned numbers",
        "234|256|256 in `ram` does not fit in 8 bits",
        "\"pc\": 1|\"pc\": 65537|fit in 16 bits",
        "\"cycles\"|\"ports\"|each of `ports`",
        "[1, 234]|[1]|[address, value]",
        "\"final\"|\"end\"|no key `end`"
      })
  void aMalformedLineIsRefusedWithItsNumber(String old, String wrong, String cause) {
    String message =
        assertThrows(Refusal.class, () -> run(NOP + "\n" + NOP.replace(old, wrong))).getMessage();
    assertTrue(message.contains("v.jsonl:2: ") && message.contains(cause), message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[%s|vector 2: the file ends too early",
        "[%s] []|not valid JSON",
        "[%s, 1]|vector 2: a vector must be"
      })
  void aDamagedArrayIsRefused(String text, String cause) {
    String message = assertThrows(Refusal.class, () -> run(text.formatted(NOP))).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
