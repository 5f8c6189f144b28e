package dev.opwright.backend;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.assembler.Assembler;
import dev.opwright.assembler.Assembly;
import dev.opwright.assembler.Dialect;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.Program;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import dev.opwright.testsupport.Tools;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The printed object assembles to the image that the object itself links to. */
class AssemblyTest {
  static Stream<String> processors() {
    return Stream.concat(RandomProgramsTest.processors(), RandomProgramsTest.frugal());
  }

  @ParameterizedTest
  @MethodSource("processors")
  void printedCodeGivesTheSameBytes(String isa) {
    Board board = Board.named(isa);
    Program program =
        board.front(
            Tools.checkout().resolve("compiler/modula2/src/test/cases/steps/Procedures.mod"));
    ImageFormat format = board.backend().usualFormat();
    Assembly assembly =
        new Assembler(board.processor())
            .dialect(Dialect.GNU)
            .format(format)
            .assemble(
                List.of(Source.of("printed.s", board.backend().assembly(program, true, true))));
    assertEquals(List.of(), assembly.findings());
    Image image = board.image(program, true);
    assertEquals(
        board.emulate(image, null).transcript(),
        board.emulate(assembly.image(), null).transcript());
    // As in GNU as, an instruction with a symbol in its text is never compressed.
    if (!isa.matches("rv..(im|g)c.*")) {
      assertArrayEquals(
          ImageFormat.BIN.encode(image, WriteOptions.DEFAULT),
          ImageFormat.BIN.encode(assembly.image(), WriteOptions.DEFAULT));
    }
  }
}
