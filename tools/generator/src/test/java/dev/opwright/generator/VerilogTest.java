package dev.opwright.generator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Source;
import dev.opwright.generator.export.Listed;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.readers.Descriptions;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Icarus Verilog decodes with the constants as Opwright does. */
class VerilogTest {
  @TempDir Path folder;

  /** {@code order} gives the stored byte for each byte of the signal, from its highest. */
  @ParameterizedTest
  @CsvSource({
    "rv32imc, 3210",
    "src/test/cases/extension.isa, 3210",
    "6502, 012",
    "../../examples/tiny16/tiny16.isa, 1032",
    "src/test/cases/conditions.isa, 012",
    "../../examples/features/pieces.isa, 1032"
  })
  void oneCasezDecodesEveryInstruction(String name, String order) throws IOException {
    Processor processor = Descriptions.load(name);
    var options = new Target.Options("cpu", "");
    Javac.write(folder, Target.VERILOG.generate(processor, options, new Diagnostics()));
    List<Listed> all = Listed.flat(processor);
    var bench = new StringBuilder("module bench;\n`include \"cpu.vh\"\n");
    bench.append("task show(input [CPU_WIDTH - 1:0] w);\n");
    for (Listed listed : all) {
      String macro = "`CPU_" + listed.name() + "__";
      String where =
          Exprs.is(listed.variant().guard(), 1)
                  && listed.forms().getFirst().stored().computed().isEmpty()
              ? ""
              : " && " + macro + "WHERE(w)";
      String fields =
          listed.variant().slots().stream()
              .map(it -> ", \" %0d\", " + macro + it.name().toUpperCase(Locale.ROOT) + "(w)")
              .collect(Collectors.joining());
      bench.append(
          ("if ((w & CPU_MASK_%s) == CPU_MATCH_%1$s%s) casez (w) CPU_PATTERN_%1$s:"
                  + " $display(\"%%0d %%0d\", CPU_KIND_%1$s, CPU_CELLS_%1$s%s); endcase else\n")
              .formatted(listed.name(), where, fields));
    }
    bench.append("$display(\"%0d\", CPU_KIND_UNKNOWN);\nendtask\ninitial begin\n");
    List<Form> forms = all.stream().map(it -> it.forms().getFirst()).toList();
    var expected = new StringBuilder();
    for (byte[] given : Samples.of(processor, 3000)) {
      byte[] sample = Arrays.copyOf(given, order.length());
      bench.append("show(" + 8 * sample.length + "'h");
      order.chars().forEach(at -> bench.append(HexFormat.of().toHexDigits(sample[at - '0'])));
      bench.append(");\n");
      Instruction found = processor.decoder().decode(sample, 0, sample.length, 0);
      if (found == null) {
        expected.append("0");
      } else {
        expected.append(forms.indexOf(found.form()) + 1 + " " + found.form().cells());
        Arrays.stream(found.fields()).forEach(it -> expected.append(" " + it));
      }
      expected.append('\n');
    }
    Files.writeString(folder.resolve("bench.v"), bench + "end\nendmodule\n");
    Tools.output(folder, "iverilog", "-g2001", "-o", "bench", "bench.v");
    assertEquals(expected.toString(), Tools.output(folder, "vvp", "bench"));
  }

  @Test
  void aNewInstructionTakesNoOldName() {
    String old = "\"mov {n: u4}\" 0x1 n\n\"mov {n: u8}\" 0x20 n\n\"ld {n: u8}\" 0x30 n\n";
    Map<String, String> before = names(old);
    assertEquals(Map.of("MOV_N", "10", "MOV_N_2", "2000", "LD", "3000"), before);
    for (String added :
        List.of("\"mov {n: u8}\" 0x00 n\n", "\"mov {n: u4}\" 0x0 n\n", "\"nop\" 0x00\n")) {
      for (String text : List.of(added + old, old + added)) {
        Map<String, String> after = names(text);
        before.forEach((name, bytes) -> assertEquals(bytes, after.getOrDefault(name, bytes)));
        assertTrue(after.size() == 4 && after.containsKey("LD"), after.toString());
      }
    }
  }

  private static Map<String, String> names(String instructions) {
    var found = new HashMap<String, String>();
    for (Listed it : Listed.flat(Descriptions.load(Source.of("n.isa", "isa n\n" + instructions)))) {
      found.put(it.name(), HexFormat.of().formatHex(it.forms().getFirst().pattern()));
    }
    return found;
  }
}
