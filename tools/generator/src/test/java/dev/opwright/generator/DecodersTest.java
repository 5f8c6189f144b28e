package dev.opwright.generator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import dev.opwright.testsupport.Cases;
import dev.opwright.testsupport.EdsListing;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

class DecodersTest {
  private static final Agreement ALL = new Agreement();

  @TempDir Path folder;

  @BeforeAll
  static void describe() throws IOException {
    var names =
        new ArrayList<>(List.of("z80", "6502", "rv64imc", "../../examples/features/pieces.isa"));
    Stream.of(
            ".",
            "../../../../../core/readers/src/test/cases/listings",
            "../../../../../examples/immediates")
        .flatMap(cases -> Cases.in(cases, ".isa").stream())
        .forEach(file -> names.add(file.toString()));
    for (String name : names) {
      Processor processor = Descriptions.load(name);
      ALL.add(processor, Samples.of(processor, 12_000));
    }
    for (Path file : Samples.acceptedEds()) {
      Processor processor = Descriptions.load(file.toString());
      var samples = new ArrayList<>(Samples.of(processor, 1000));
      EdsListing.in(file).forEach(listing -> samples.add(listing.bytes()));
      for (int length : new int[] {128, 129, 200}) {
        samples.add(HexFormat.of().parseHex("66".repeat(length - 1) + "90"));
      }
      ALL.add(processor, samples);
    }
  }

  @Test
  void javaAgreesWithTheLibraryInMethodsThatHotSpotCompiles() throws Exception {
    ALL.checkJava(folder);
    try (var files = Files.list(folder)) {
      for (Path file : files.filter(it -> it.toString().endsWith(".class")).toList()) {
        for (var method : ClassFile.of().parse(file).methods()) {
          int size = method.findAttribute(Attributes.code()).orElseThrow().codeLength();
          assertTrue(
              size <= 8000 || method.methodName().equalsString("<clinit>"),
              file + " " + method.methodName() + " has " + size + " bytes");
        }
      }
    }
  }

  @Test
  void cAgreesWithTheLibrary() throws IOException {
    ALL.checkC(folder);
  }

  @Test
  void namesKindsAndOperandsAndAllocatesNothing() throws Exception {
    var sources = new HashMap<String, String>();
    for (String name :
        List.of("rv32imc", "z80", "../../core/readers/src/test/cases/eds/specifiers.eds")) {
      sources.putAll(generate(Target.JAVA, name));
    }
    sources.put("Uses.java", Files.readString(Path.of("src/test/cases/Uses.java.txt")));
    Object uses = Javac.compile(folder, sources).loadClass("Uses").getConstructor().newInstance();
    assertEquals(
        "BEQ 10 11 f8 4 | C_LW 10 11 8 2 | ADDI -1 | LD_T_S 7 1 7 | true -10 false",
        uses.toString());
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    ((Runnable) uses).run();
    long before = threads.getCurrentThreadAllocatedBytes();
    ((Runnable) uses).run();
    assertTrue(threads.getCurrentThreadAllocatedBytes() - before < 10_000);
  }

  @Test
  void cNamesKindsAndOperandsAndCutsTextShort() throws IOException {
    Javac.write(folder, generate(Target.C, "rv32imc"));
    Path uses = Path.of("src/test/cases/uses.c").toAbsolutePath();
    Tools.output(
        folder,
        "gcc",
        "-O2",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-I.",
        uses,
        "rv32imc_decoder.c",
        "-o",
        "uses");
    assertEquals("BEQ 10 11 f8 4 16 beq a0,\n", Tools.output(folder, folder.resolve("uses")));
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.EnumSource
  void theSameDescriptionGivesTheSameFiles(Target target) {
    assertEquals(
        generate(target, "../../examples/mac.isa"), generate(target, "../../examples/mac.isa"));
  }

  private static Map<String, String> generate(Target target, String name) {
    return target.generate(Descriptions.load(name), Target.Options.DEFAULT, new Diagnostics());
  }
}
