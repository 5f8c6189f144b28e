package dev.opwright.generator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.generator.export.Listed;
import dev.opwright.generator.text.GeneratorCode;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.readers.Descriptions;
import dev.opwright.testsupport.Cases;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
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
  @ParameterizedTest
  @ValueSource(strings = {"rv32imc", EXTENSION})
  void verilogConstantsDecode(String name) throws IOException {
    Processor processor = generate(Target.VERILOG, name);
    List<Listed> all = Listed.flat(processor);
    var bench =
        new StringBuilder("module bench;\n`include \"cpu.vh\"\ntask show(input [31:0] w);\n");
    for (Listed listed : all) {
      String where =
          Exprs.is(listed.variant().guard(), 1) ? "" : " && `CPU_" + listed.name() + "__WHERE(w)";
      String fields =
          listed.variant().slots().stream()
              .map(
                  it ->
                      ", \" %0d\", `CPU_"
                          + listed.name()
                          + "__"
                          + it.name().toUpperCase(Locale.ROOT)
                          + "(w)")
              .collect(Collectors.joining());
      bench.append(
          "if ((w & CPU_MASK_%s) == CPU_MATCH_%1$s%s) casez (w[%s:0]) CPU_PATTERN_%1$s: $display(\"%%0d\", CPU_KIND_%1$s%s); endcase else\n"
              .formatted(listed.name(), where, listed.bits().width() - 1, fields));
    }
    bench.append("$display(\"%0d\", CPU_KIND_UNKNOWN);\nendtask\ninitial begin\n");
    List<String> forms = all.stream().map(it -> identity(it.forms().getFirst())).toList();
    var expected = new StringBuilder();
    for (byte[] sample :
        Samples.of(processor, 2000).stream().filter(it -> it.length >= 4).toList()) {
      bench.append(
          "show(32'h%08x);\n"
              .formatted(ByteBuffer.wrap(sample).order(ByteOrder.LITTLE_ENDIAN).getInt()));
      Instruction found = processor.decoder().decode(sample, 0, 4, 0);
      expected.append(found == null ? 0 : forms.indexOf(identity(found.form())) + 1);
      Arrays.stream(found == null ? new long[0] : found.fields())
          .forEach(it -> expected.append(" " + it));
      expected.append('\n');
    }
    Files.writeString(folder.resolve("bench.v"), bench + "end\nendmodule\n");
    Tools.output(folder, "iverilog", "-g2001", "-o", "bench", "bench.v");
    assertEquals(expected.toString(), Tools.output(folder, "vvp", "bench"));
  }

  private static String identity(Form form) {
    return form + Arrays.toString(form.pattern()) + form.guard();
  }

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
