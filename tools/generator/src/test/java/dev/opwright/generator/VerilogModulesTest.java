package dev.opwright.generator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Source;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import dev.opwright.testsupport.Tools;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code -Disas=a,b} names other descriptions. {@code -Dwords=N} simulates with Verilator, on every
 * value of the first two bytes and on N random inputs.
 */
class VerilogModulesTest {
  private static final int WORDS = Integer.getInteger("words", 0);

  private static final List<String> ISAS =
      List.of(
          System.getProperty(
                  "isas",
                  "rv32imc,avr,src/test/cases/awkward.isa,../../cli/src/test/cases/verilog/keywords.isa,"
                      + "src/test/cases/conditions.isa,../../examples/immediates/thumb.isa,"
                      + "../../examples/maven-decoder/src/main/edigen/cpu.eds")
              .split(","));

  @TempDir Path folder;

  @Test
  void theDecoderAgreesWithTheLibraryAndPassesTheLint() throws IOException {
    var benches = new ArrayList<DecoderBench>();
    var processors = ISAS.stream().map(Descriptions::load).toList();
    var top = new StringBuilder("module top;\n");
    var modules = new StringBuilder();
    var lint = new ArrayList<>(List.of("verilator", "--lint-only", "-Wall", "-Wno-MULTITOP"));
    var sources = new ArrayList<>(List.of("top.sv"));
    for (Processor processor : processors) {
      var bench = new DecoderBench(processor, "p" + benches.size());
      benches.add(bench);
      Javac.write(folder, bench.files);
      top.append("%1$s_bench %1$s ();\n".formatted(bench.stem));
      modules.append(bench.bench());
      sources.add(bench.stem + "_decoder.v");
    }
    Files.writeString(folder.resolve("top.sv"), top + "endmodule\n" + modules);
    lint.addAll(sources.subList(1, sources.size()));
    Tools.output(folder, lint.toArray());
    Object[] simulation = build(sources);
    var random = new Random(WORDS);
    for (int at = 0; at < benches.size(); at++) {
      List<byte[]> samples = samples(processors.get(at), random);
      Path rows = folder.resolve(benches.get(at).stem + ".bin");
      try (var out = new BufferedOutputStream(Files.newOutputStream(rows))) {
        for (byte[] sample : samples) {
          benches.get(at).writeRow(sample, random.nextLong() >> random.nextInt(64), out);
        }
      }
      assertEquals(
          "p%s: %s rows, 0 wrong\n".formatted(at, samples.size()),
          Tools.output(folder, simulation),
          ISAS.get(at));
      Files.delete(rows);
    }
  }

  private Object[] build(List<String> sources) {
    String command =
        WORDS == 0
            ? "iverilog -g2012 -o sim "
            : "verilator --binary --top-module top -MAKEFLAGS OPT_FAST=-O0 ";
    Tools.output(folder, (Object[]) (command + String.join(" ", sources)).split(" "));
    return WORDS == 0 ? new Object[] {"vvp", "sim"} : new Object[] {folder.resolve("obj_dir/Vtop")};
  }

  private static List<byte[]> samples(Processor processor, Random random) {
    var samples = new ArrayList<>(Samples.of(processor, WORDS == 0 ? 1000 : WORDS));
    for (int word = 0; word < 1 << 16 && WORDS > 0; word++) {
      byte[] bytes = new byte[16];
      random.nextBytes(bytes);
      bytes[0] = (byte) word;
      bytes[1] = (byte) (word >> 8);
      samples.add(bytes);
    }
    return samples;
  }

  @Test
  void yosysMakesGatesAndNoLatch() throws IOException {
    Javac.write(
        folder, generate(Descriptions.load("../../cli/src/test/cases/verilog/keywords.isa")));
    String script =
        "read_verilog cpu_decoder.v; synth; check -assert; select -assert-none t:*LATCH*";
    assertEquals("", Tools.output(folder, "yosys", "-q", "-p", script));
  }

  @Test
  void aTestKeepsItsNameAndItsInstructionWhateverIsAdded() {
    String old = "\"ld {n: u8}\" 0x30 n\n\"ld {n: u4}, X+\" 0x4 n\n\"nop\" 0x00\n";
    for (String added : List.of("\"ld {n: u4}, X\" 0x5 n\n", "\"ld n\" 0x01\n", "\"nop\" 0x02\n")) {
      for (String text : List.of(old, added + old, old + added)) {
        String constants =
            generate(Descriptions.load(Source.of("n.isa", "isa n\n" + text))).get("cpu.vh");
        assertEquals(List.of("3000"), matches(constants, "LD_n"));
        assertEquals(List.of("4000"), matches(constants, "LD_n_X_PLUS"));
        assertTrue(matches(constants, "NOP").contains("0"));
      }
    }
  }

  /** The constant bits of each kind that a test takes. */
  private static List<String> matches(String constants, String test) {
    return Arrays.stream(found(constants, "CPU_IS_" + test + "\\(k\\) (.*)").split("\\|\\|"))
        .map(kind -> found(constants, "CPU_KIND_(\\w+) = " + found(kind, "(\\d+)") + ";"))
        .map(name -> found(constants, "CPU_MATCH_" + name + " = 16'h(\\w+)"))
        .toList();
  }

  private static String found(String text, String pattern) {
    return Pattern.compile(pattern).matcher(text).results().findFirst().orElseThrow().group(1);
  }

  @Test
  void aliasesOfAFileAreItsElements() {
    var files = generate(Descriptions.load("../../examples/vadl/wren.vadl"));
    assertEquals("R", found(files.get("cpu_trace.v"), "REGISTERS = \"(.*)\""));
    assertEquals("15", found(files.get("cpu_vectors.v"), "\"sp\", (\\d+)"));
  }

  private static Map<String, String> generate(Processor processor) {
    return Target.VERILOG.generate(processor, new Target.Options("cpu", ""), new Diagnostics());
  }
}
