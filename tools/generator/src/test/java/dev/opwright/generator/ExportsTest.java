package dev.opwright.generator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.generator.text.GeneratorCode;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import dev.opwright.testsupport.Cases;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportsTest {
  private static final String EXTENSION = "src/test/cases/extension.isa";

  @TempDir Path folder;
  private final Diagnostics findings = new Diagnostics();

  private Processor generate(Target target, String name) throws IOException {
    Processor processor = Descriptions.load(name);
    Javac.write(folder, target.generate(processor, new Target.Options("cpu", ""), findings));
    return processor;
  }

  @Test
  void jsonHasMasksFieldsAndAttributes() throws IOException {
    generate(Target.JSON, EXTENSION);
    JsonObject json =
        JsonParser.parseString(Files.readString(folder.resolve("cpu.json"))).getAsJsonObject();
    var byName = new HashMap<String, JsonObject>();
    json.getAsJsonArray("instructions")
        .forEach(
            it -> byName.put(it.getAsJsonObject().get("name").getAsString(), it.getAsJsonObject()));
    JsonObject branch = byName.get("BNE");
    assertEquals(
        "0x707f 0x1063 7f700000 63100000",
        Stream.of("mask", "match", "byteMask", "byteMatch")
            .map(it -> branch.get(it).getAsString())
            .collect(Collectors.joining(" ")));
    assertEquals(
        "{\"name\":\"target\",\"operand\":\"Branch\",\"width\":12,\"bits\":[[31,31],[7,7],[30,25],[11,8]]}",
        branch.getAsJsonArray("fields").get(2).toString());
    assertEquals(
        "{\"width\":12,\"least\":-4096,\"most\":4094,\"step\":2,\"relative\":true}",
        json.getAsJsonObject("operands").get("Branch").toString());
    assertEquals("{\"unit\":\"dsp\"}", byName.get("SCALE").get("attributes").toString());
    assertEquals("[3,3]", byName.get("SCALE").get("cycles").toString());
    assertEquals(2, json.getAsJsonObject("rules").getAsJsonArray("Half").size());
  }

  /** A decoder made of the constants alone finds the same instructions and fields. */
  private Tools.Result assemble(String lines) throws IOException {
    Files.writeString(
        folder.resolve("a.s"), ".include \"cpu.inc\"\n.include \"cpu.inc\"\n" + lines + "\n");
    return Tools.run(folder, "riscv64-unknown-elf-as", "-march=rv32im", "-o", "a.o", "a.s");
  }

  private List<String> listing(Processor processor) throws IOException {
    Tools.output(
        folder, "riscv64-unknown-elf-objcopy", "-O", "binary", "-j", ".text", "a.o", "a.bin");
    byte[] bytes = Files.readAllBytes(folder.resolve("a.bin"));
    return IntStream.range(0, bytes.length / 4)
        .mapToObj(at -> String.valueOf(processor.decoder().decode(bytes, 4 * at, bytes.length, 0)))
        .toList();
  }

  @Test
  void gasMacrosEncodeAndCheckTheirOperands() throws IOException {
    Processor processor = generate(Target.GAS, EXTENSION);
    assertEquals(
        List.of(GeneratorCode.NO_MACRO), findings.sorted().stream().map(Diagnostic::code).toList());
    Tools.Result result =
        assemble(
            "scale a0, x31, -2*4\n"
                + "lwx fp, 2044, sp\n"
                + "pack.hi t0, -1\n"
                + "pack.lo t0, 255\n"
                + "add_2 a0, a1\n"
                + "add a0, a0, a1\n"
                + "flush");
    assertEquals("", result.err());
    assertEquals(
        List.of(
            "scale a0, t6, -8",
            "lwx s0, 2044(sp)",
            "pack.hi t0, 255",
            "pack.lo t0, 255",
            "add a0, a1",
            "add a0, a0, a1",
            "flush"),
        listing(processor));
    for (String wrong :
        List.of(
            "scale a0, q7, 4",
            "scale a0, a0, 6",
            "scale a0, a0, 8192",
            "scale zero, a0, 4",
            "pack.hi t0, -129",
            "pack.hi t0, 256")) {
      assertTrue(assemble(wrong).err().contains("Error: " + wrong.split(" ")[0] + ":"), wrong);
    }
  }

  @Test
  void gasMacrosKeepClearOfOtherInstructions() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("n.isa"),
"""
isa n extends rv32im
operand Numbered(n: u5) = x[n]
"bump {rd}, {imm}" I(opcode: 0x0B, funct3: 0, rs1: 0) { rd = rd + imm }
"sleep" 0x0010000B { wait }
"mv {rd}" R(opcode: 0x0B, funct3: 1, funct7: 0, rs1: 0, rs2: 0) { rd = 1 }
"zap {n: Numbered}" 00000000000000000010 n 0001011 { n = 0 }
"whoami {rd}" R(opcode: 0x0B, funct3: 3, funct7: 0, rs1: 0, rs2: 0) { rd = u32(rd.n) }
""");
    Processor processor = generate(Target.GAS, file.toString());
    assertEquals("", assemble("bump zero, 2\nbump a0, 1\nmv a0, a1\nmv_2 a0").err());
    assertEquals(
        List.of("bump zero, 2", "bump a0, 1", "addi a0, a1, 0", "mv a0"), listing(processor));
    assertTrue(assemble("bump zero, 1").err().contains("bump: these operands are not allowed"));
    String header = Files.readString(folder.resolve("cpu.h"));
    assertTrue(header.contains("#define cpu_bump("));
    assertFalse(header.contains("#define cpu_zap(") || header.contains("#define cpu_whoami("));
  }

  @Test
  void jsonHasExactCyclesStepsAndOrders() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("c.isa"),
"""
isa c
register a: u8
rule Source = "{n: u2}" n | "a" 11
operand Odd(n: u6) = n == 32 ? 130 : u8(n) * 4
"odd {n: Odd}" 11 n cycles 1 {}
"shift {n: u4}" 0x1 n where n != 0 cycles 2 { cycles 2 * u8(n) }
"early" 0x20 cycles 1 { if a == 0 { stop }; cycles 5 }
"either" 0x21 { if a == 0 { cycles 3 }; if a != 0 { cycles 4 } }
"push {s: Source}" 001100 s cycles 1 {}
""");
    generate(Target.JSON, file.toString());
    JsonObject json =
        JsonParser.parseString(Files.readString(folder.resolve("cpu.json"))).getAsJsonObject();
    assertEquals(
        List.of("[1,1]", "[4,32]", "[1,6]", "[3,4]", "[1,1]"),
        json.getAsJsonArray("instructions").asList().stream()
            .map(it -> it.getAsJsonObject().get("cycles").toString())
            .toList());
    assertEquals(2, json.getAsJsonObject("operands").getAsJsonObject("Odd").get("step").getAsInt());
    assertEquals(
        List.of(1, 0),
        json.getAsJsonObject("rules").getAsJsonArray("Source").asList().stream()
            .map(it -> it.getAsJsonObject().get("order").getAsInt())
            .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"-O0", "-O2"})
  void stockGccUsesTheHeader(String level) throws IOException {
    Processor processor = generate(Target.GAS, EXTENSION);
    Files.writeString(
        folder.resolve("a.c"),
        "#include \"cpu.h\"\n"
            + "unsigned f(unsigned *p) { cpu_flush(); return cpu_scale(cpu_scale(cpu_lwx(8, p), 4),"
            + " -4); }\n");
    Tools.output(
        folder,
        "riscv64-unknown-elf-gcc",
        "-march=rv32im",
        "-mabi=ilp32",
        level,
        "-Wall",
        "-Wextra",
        "-pedantic",
        "-Werror",
        "-c",
        "a.c");
    String used =
        listing(processor).stream()
            .map(it -> it.split(" ")[0])
            .filter(List.of("flush", "lwx", "scale")::contains)
            .toList()
            .toString();
    assertEquals("[flush, lwx, scale, scale]", used);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "src/test/cases/awkward.isa",
        "../../core/readers/src/test/cases/eds/specifiers.eds"
      })
  void graphvizAndVerilogTakeAwkwardText(String name) throws IOException {
    Processor processor = generate(Target.DOT, name);
    long leaves =
        Tools.output(folder, "dot", "-Tplain", "cpu.dot")
            .lines()
            .filter(it -> it.contains(" plaintext "))
            .count();
    assertEquals(
        processor.tree().rules().stream().mapToLong(it -> it.alternatives().size()).sum(), leaves);
    generate(Target.VERILOG, name);
    Files.writeString(folder.resolve("m.v"), "module m;\n`include \"cpu.vh\"\nendmodule\n");
    Tools.output(folder, "iverilog", "-o", "m", "m.v");
  }

  @Test
  void theManualHasEachPartAndKeepsTextAsText() throws IOException {
    generate(Target.HTML, EXTENSION);
    String page = Files.readString(folder.resolve("cpu.html"));
    for (String part :
        List.of(
            "Scales &lt;b&gt; &amp; more.",
            "3 cycles",
            "-8192 to 8188 in steps of 4",
            "<code>x[0]</code> is always 0",
            "0x7F is 0x33",
            "unit: dsp")) {
      assertTrue(page.contains(part), part);
    }
    assertFalse(page.contains("http"));
    Pattern.compile("href=\"#([^\"]+)\"")
        .matcher(page)
        .results()
        .forEach(link -> assertTrue(page.contains("id=\"" + link.group(1) + '"'), link.group()));
  }

  @Test
  void freeSpaceIsExact() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("f.isa"),
            "isa f\n\"a {n: u7}\" 0 n where n != 5\n\"b {n: u6}\" 10 n\nfallback \"c\" ????????");
    generate(Target.HTML, file.toString());
    String page = Files.readString(folder.resolve("cpu.html"));
    assertTrue(page.contains("25.39% of all"));
    assertTrue(page.matches("(?s).*11------</code></td><td>25%.*00000101</code></td><td>0.39%.*"));
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.EnumSource(names = {"JSON", "VERILOG", "GAS", "HTML", "DOT"})
  void everyDescriptionGivesFilesOrAFinding(Target target) {
    Stream<Path> others =
        Stream.of(".", "../../../../../core/readers/src/test/cases/listings")
            .flatMap(it -> Cases.in(it, ".isa").stream());
    for (Path file : Stream.concat(Samples.acceptedEds().stream(), others).toList()) {
      if (!file.endsWith("method-64k.eds") && !file.endsWith("operators.isa")) {
        try {
          assertFalse(
              target
                  .generate(Descriptions.load(file.toString()), Target.Options.DEFAULT, findings)
                  .isEmpty());
        } catch (Refusal refusal) {
          assertTrue(
              target == Target.GAS || file.toString().matches(".*(recursion|blowup).eds"),
              file + refusal.getMessage());
        }
      }
    }
  }
}
