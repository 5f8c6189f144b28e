package dev.opwright.modula2;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.il.Function;
import dev.opwright.il.Printer;
import dev.opwright.il.Program;
import dev.opwright.il.opt.Optimizer;
import dev.opwright.modula2.options.CompilerOptions;
import dev.opwright.testsupport.Cases;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Programs that must print their expected output, on every kind of target. */
class ProgramsTest {
  @TempDir Path folder;

  static List<Path> steps() {
    return Run.programs("steps", ".mod");
  }

  static Stream<Path> programs() {
    return Stream.of("steps", "iso", "traps").flatMap(name -> Run.programs(name, ".mod").stream());
  }

  static List<Path> ilPrograms() {
    return Run.programs("il", ".ssa");
  }

  @ParameterizedTest
  @MethodSource("programs")
  void printsTheSameAtEverySize(Path source) throws IOException {
    var expected = new Run(0, Files.readString(Run.beside(source, ".expected")), "");
    // This case counts on a 32-bit INTEGER.
    List<Integer> words = source.endsWith("ForSteps.mod") ? List.of(32) : List.of(16, 32, 64);
    boolean iso = source.getParent().endsWith("iso");
    for (int bits : words) {
      assertEquals(
          expected,
          Run.of(Run.compile(Run.options(bits, bits, iso), source), folder, ""),
          bits + " bits");
    }
    assertEquals(
        expected,
        Run.of(Optimizer.optimize(Run.compile(Run.options(32, 64, iso), source)), folder, ""));
  }

  @ParameterizedTest
  @MethodSource("steps")
  void lowersToTheGoldenIl(Path source) {
    Program program = Run.compile(CompilerOptions.DEFAULT, source);
    List<Function> own =
        program.functions().stream()
            .filter(function -> function.name().matches("main|[A-Z].*"))
            .toList();
    Cases.assertMatches(
        Run.beside(source, ".ssa"), Printer.print(new Program(64, ByteOrder.LITTLE_ENDIAN, own)));
  }

  @ParameterizedTest
  @MethodSource("ilPrograms")
  void theRuntimeServesIl(Path source) throws IOException {
    assertEquals(
        new Run(0, Files.readString(Run.beside(source, ".expected")), ""),
        Run.of(Run.compile(CompilerOptions.DEFAULT, source), folder, ""));
  }

  @ParameterizedTest
  @MethodSource("steps")
  void agreesWithGm2(Path source) throws IOException {
    Path steps = source.toAbsolutePath().getParent();
    var command =
        new ArrayList<Object>(List.of("gm2", "-fpim4", "-flibs=log,pim,iso", "-I" + steps));
    if (source.endsWith("Modules.mod")) {
      Tools.output(
          folder,
          Stream.concat(command.stream(), Stream.of("-c", steps.resolve("Stacks.mod"))).toArray());
    }
    command.addAll(
        List.of(
            Files.copy(source, folder.resolve(source.getFileName())).getFileName(),
            "-lm",
            "-o",
            "program"));
    Tools.output(folder, command.toArray());
    assertEquals(
        Files.readString(Run.beside(source, ".expected")),
        Tools.output(folder, folder.resolve("program")));
  }
}
