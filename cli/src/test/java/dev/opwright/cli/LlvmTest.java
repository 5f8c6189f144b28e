package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.isa.model.AddressMap;
import dev.opwright.readers.Descriptions;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code gen llvm}. With {@code -Dllvm=ISA,ISA}, it builds and checks those descriptions too. */
class LlvmTest {
  private static final Path TINY16 = Tools.checkout().resolve("examples/tiny16/tiny16.isa");
  private static final Path CASES = Tools.checkout().resolve("cli/src/test/cases/llvm");
  private static final Path GNU16 = CASES.resolve("gnu16.isa");

  @TempDir Path folder;

  @Test
  void aBuiltTargetAgreesWithUsAndItsObjectsRun() throws Exception {
    Path mc = buildAndCheck(GNU16.toString(), folder.resolve("a folder"));
    checkDirectives(mc);
    write("value.s", "ld r1, [r2+6]\n");
    String shown = Tools.output(folder, mc, "--show-inst", "value.s");
    assertTrue(shown.contains("<MCOperand Imm:6>"), shown);

    write(
        "main.s",
        """
        .globl _start
        _start: mov r2, letters+1
          mov r3, 2
        1: ldb r1, [r2]
          call put ; In the other object.
          add r2, 1
          sub r3, 1
          bne 1b
          stb r3, [0xFF02]
        """);
    write("put.s", ".globl put, letters\nput: stb r1, [0xFF00]\nret\nletters: .ascii \"-ok\"");
    Tools.output(folder, mc, "--filetype=obj", "main.s", "-o", "main.o");
    Tools.output(folder, mc, "--filetype=obj", "put.s", "-o", "put.o");
    Path image = folder.resolve("program.bin");
    Path main = folder.resolve("main.o");
    Cli link = Cli.run("link", "--isa", GNU16, main, folder.resolve("put.o"), "-o", image);
    assertEquals(0, link.status(), link.err());
    assertEquals("ok", Cli.run("run", "--isa", TINY16, image).out());
  }

  private void checkDirectives(Path mc) throws IOException {
    Path source = CASES.resolve("directives.s");
    Path ours = folder.resolve("ours.bin");
    Path theirs = folder.resolve("theirs.bin");
    Tools.output(folder, mc, "--filetype=obj", source, "-o", "theirs.o");
    assertEquals("", Cli.run("asm", "--isa", GNU16, source, "--origin", 2, "-o", ours).err());
    Path object = folder.resolve("theirs.o");
    assertEquals("", Cli.run("link", "--isa", GNU16, object, "--origin", 2, "-o", theirs).err());
    assertArrayEquals(Files.readAllBytes(ours), Files.readAllBytes(theirs));

    write("bad.s", ".attribute arch, \"u16i\"\n.attribute arch, \"t16i\"\nshl r1, 1\n.wide\n");
    String errors = Tools.run(folder, mc, "bad.s").err();
    for (String cause : List.of("is for 'u16i'", "needs the extension 's'", "only narrow")) {
      assertTrue(errors.contains(cause), errors);
    }
  }

  @Test
  void jumpsAndInputsAreToldByWhereTheirValuesComeFrom() throws IOException {
    assertEquals(
        0, Cli.run("gen", "llvm", "--isa", CASES.resolve("flow.isa"), "-o", folder).status());
    String instructions =
        Files.readString(folder.resolve("FlowInstrInfo.td"))
            .replace(" = true", "")
            .replaceAll("\\s+(let )?", " ");
    List<String> lines = Files.readAllLines(CASES.resolve("flow.isa"));
    for (String line : lines.stream().filter(it -> it.startsWith("//= ")).toList()) {
      assertTrue(instructions.contains(line.substring(4)), line + "\n" + instructions);
    }
  }

  static String[] others() {
    return System.getProperty("llvm").split(",");
  }

  @ParameterizedTest
  @MethodSource("others")
  @EnabledIfSystemProperty(named = "llvm", matches = ".+")
  void otherDescriptionsAgree(String name) throws Exception {
    Path file = Tools.checkout().resolve(name);
    buildAndCheck(Files.exists(file) ? file.toString() : name, folder);
  }

  @Test
  void behavioursGiveOperandsPropertiesAndPatterns() throws IOException {
    Cli result = Cli.run("gen", "llvm", "--isa", TINY16, "-o", folder);
    assertEquals(0, result.status(), result.err());
    String instructions = Files.readString(folder.resolve("Tiny16InstrInfo.td"));
    assertTrue(
        instructions.contains(
            """
            (outs RegOp:$d), (ins RegOp:$dIn, RegOp:$s),
                "add ${d}, ${s}"> {
              let Defs = [CARRY, OVERFLOW_, ZERO, NEGATIVE];
              let Constraints = "$d = $dIn";
            """),
        instructions);
    String patterns = Files.readString(folder.resolve("Tiny16InstrPatterns.td"));
    for (String expected :
        List.of(
            "(add (i16 RegRegs:$a), (i16 RegRegs:$b))),\n"
                + "          (ADD_D_S RegRegs:$a, RegRegs:$b)",
            "(brcond (i16 (setult (i16 RegRegs:$a), (i16 RegRegs:$b))), bb:$target),\n"
                + "          (PseudoCMP_D_S_BLTU ",
            "[(CMP_D_S $a, $b), (BLTU $target)]",
            "[(JMP_S R6)]> {\n  let isBarrier = true;\n  let isReturn = true;",
            "[(CALL_T_2 $target)]> {\n  let isCall = true;\n  let Defs = [R6];")) {
      assertTrue(patterns.contains(expected), expected);
    }
    assertTrue(Files.readString(folder.resolve("Tiny16CallingConv.td")).contains("CCAssignToReg"));
    assertEquals(result, Cli.run("gen", "llvm", "--isa", TINY16, "-o", folder));
    assertEquals(instructions, Files.readString(folder.resolve("Tiny16InstrInfo.td")));
  }

  @Test
  void aComputedIndexIsAnOperandAndTakenNamesAreAvoided() throws IOException {
    Path isa =
        write(
            "register.isa",
            """
            isa register
            register eof: u8[8]
            operand High(n: u2) = eof[u3(n) + 4] written names(a, b, c, d)
            "phi {class: High}" 000000 class { class = class + 1 }
            """);
    assertEquals(0, Cli.run("gen", "llvm", "--isa", isa, "-o", folder).status());
    String instructions = Files.readString(folder.resolve("RegisterIsaInstrInfo.td"));
    assertTrue(instructions.contains("def PHI_ : "), instructions);
    assertTrue(
        instructions.contains("(outs HighOp:$class_2), (ins HighOp:$class_2In)"), instructions);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          memory m: u16[u16]; counter pc: u16; "nop" 0x0000                | the cells of `m` have 16 bits
          operand Square(i: u24) = u48(i) * u48(i); "f {s: Square}" 0x00 s | `Square` needs the solver
          "far {a: u64}" 0x00 a                                            | has 9 bytes
          "say \\"" 0x00                                                    | cannot take `say "`
          "[a] = 0" 0x00                                                   | cannot take `[a] = 0`
          """)
  void whatLlvmCannotExpressIsRefusedByName(String lines, String message) throws IOException {
    Path isa = write("odd.isa", "isa odd\n" + lines.replace("; ", "\n"));
    Cli result = Cli.run("gen", "llvm", "--isa", isa, "-o", folder.resolve("out"));
    assertEquals(1, result.status());
    assertTrue(result.err().contains(message), result.err());
    assertFalse(Files.exists(folder.resolve("out")));
  }

  private Path buildAndCheck(String isa, Path project) throws Exception {
    Tools.require("llvm-tblgen-19");
    Cli result = Cli.run("gen", "llvm", "--isa", isa, "-o", project);
    assertEquals(0, result.status(), result.err());
    Tools.output(project, "cmake", "-S", ".", "-B", "build");
    Tools.output(project, "cmake", "--build", "build");
    Path mc = project.resolve("build/llvm-mc");
    int seeds = Integer.getInteger("seeds", 1);
    var agreement =
        new LlvmAgreement(Descriptions.load(isa), mc, project, new Random(seeds), 40 * seeds);
    agreement.checkAssembly();
    agreement.checkDisassembly();
    if (AddressMap.of(agreement.processor().description()).functionBits() <= 1) {
      var objects = new LlvmObjects(isa, agreement);
      objects.checkLabels();
      objects.checkRelocations();
    }
    return mc;
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
