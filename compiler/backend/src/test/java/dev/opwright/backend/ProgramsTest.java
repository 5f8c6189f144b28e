package dev.opwright.backend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.il.Program;
import dev.opwright.il.Runs;
import dev.opwright.images.Image;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The front end's programs print the same on the interpreter, the emulator and qemu-user. */
class ProgramsTest {
  private static final List<String> RISC_V = List.of("rv32i", "rv32imc", "rv64imc");

  @TempDir Path folder;

  private static Stream<Path> sources() throws IOException {
    var found = new ArrayList<Path>();
    try (var files = Files.walk(Tools.checkout().resolve("compiler/modula2/src/test/cases"))) {
      files
          .filter(file -> file.toString().endsWith(".expected"))
          .map(
              file ->
                  Path.of(
                      file.toString()
                          .replace(".expected", file.getParent().endsWith("il") ? ".ssa" : ".mod")))
          .forEach(found::add);
    }
    try (var files = Files.list(Tools.checkout().resolve("compiler/il/src/test/cases/run"))) {
      files.forEach(found::add);
    }

    return found.stream().sorted();
  }

  /** In a quick run, each program in Modula-2 takes one of them. */
  private static Stream<String> riscV(Path source) {
    return RandomProgramsTest.AT_LENGTH || source.toString().endsWith(".ssa")
        ? RISC_V.stream()
        : Stream.of(
            RISC_V.get(Math.floorMod(source.getFileName().toString().hashCode(), RISC_V.size())));
  }

  static Stream<Arguments> cases() throws IOException {
    return sources()
        .flatMap(
            source ->
                Stream.concat(riscV(source), Stream.of(Board.TINY16, Board.MIPS))
                    .filter(isa -> suits(source, isa))
                    .map(isa -> Arguments.of(isa, source)));
  }

  /** The case that calls through procedure values. */
  static Stream<Arguments> frugalCases() {
    Path source = Tools.checkout().resolve("compiler/modula2/src/test/cases/steps/Procedures.mod");
    return Stream.concat(RandomProgramsTest.frugal(), RandomProgramsTest.bytewise())
        .map(isa -> Arguments.of(isa, source));
  }

  static Stream<Arguments> bytewiseCases() {
    return frugalCases().filter(it -> RandomProgramsTest.bytewise().anyMatch(it.get()[0]::equals));
  }

  private static boolean suits(Path source, String isa) {
    Board board = Board.named(isa);
    return source.toString().endsWith(".ssa")
        ? board.front(source).pointerBits() == board.backend().pointerBits()
            && board.front(source).order() == board.backend().byteOrder()
        : RISC_V.contains(isa) || !source.endsWith("Files.mod"); // The other hosts have no files.
  }

  /** Every so many of the cases; {@code -Dstride=1} takes them all. */
  static Stream<Arguments> someCases() throws IOException {
    List<Arguments> all = cases().toList();
    int stride = Integer.getInteger("stride", 17);
    return IntStream.range(0, all.size() / stride).mapToObj(it -> all.get(it * stride));
  }

  @ParameterizedTest
  @MethodSource({"someCases", "bytewiseCases"})
  void debugInformationChangesNoCode(String isa, Path source) {
    Board board = Board.named(isa);
    Image plain = board.image(board.front(source), true);
    try {
      board.backend().debugInformation(true);
      Image described = board.image(board.front(source, true), true);
      assertEquals(plain.segments(), described.segments());
      assertTrue(described.notes().stream().anyMatch(it -> it.name().equals(".debug_line")));
    } finally {
      board.backend().debugInformation(false);
    }
  }

  @ParameterizedTest
  @MethodSource({"cases", "frugalCases"})
  void printsWhatTheInterpreterPrints(String isa, Path source) throws IOException {
    Board board = Board.named(isa);
    Program program = board.front(source);
    String expected = Runs.transcript(program, folder, "case");
    Image image = board.image(program, true);
    assertEquals(expected, board.emulate(image, folder).transcript());
    if (source.toString().endsWith(".ssa")) {
      assertEquals(expected, board.emulate(board.image(program, false), folder).transcript());
    }
    if (board.backend().isForLinux()) {
      assertEquals(expected, board.underQemu(image, folder));
    }
  }
}
