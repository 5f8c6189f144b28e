package dev.opwright.backend;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.il.Program;
import dev.opwright.il.Runs;
import dev.opwright.il.random.RandomPrograms;
import dev.opwright.testsupport.Cases;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded random programs print the same when they are interpreted and when they are compiled. */
class RandomProgramsTest {
  /** Raise it with {@code -Dseeds=N} for a longer search. */
  private static final int SEEDS = Integer.getInteger("seeds", 4);

  /** With that option, the other tests also try every case on every processor. */
  static final boolean AT_LENGTH = SEEDS > 4;

  static Stream<String> processors() {
    return Stream.concat(
        Stream.of(
            "rv32i",
            "rv32imc",
            "rv64imc",
            "rv32gc+zbb+zicond",
            "rv64gc+zba+zbb+zbs+zicond",
            Board.TINY16,
            Board.MIPS,
            Board.MSP430),
        Cases.in("processors", ".isa").stream().map(Path::toString));
  }

  /** Processors that lack much. Their code is long and slow, so they get fewer programs. */
  static Stream<String> frugal() {
    return Cases.in("frugal", ".isa").stream().map(Path::toString);
  }

  @ParameterizedTest
  @MethodSource("processors")
  void agreeWithTheInterpreter(String isa) {
    assertAgree(isa, SEEDS, true);
  }

  /** Their search for code takes longer. */
  static Stream<String> bytewise() {
    return Stream.of("z80", "6502", "avr");
  }

  @ParameterizedTest
  @MethodSource("bytewise")
  void agreeOnProcessorsOfEightBits(String isa) {
    assertAgree(isa, SEEDS / 3, AT_LENGTH);
  }

  @ParameterizedTest
  @MethodSource("frugal")
  void agreeWhereMuchIsMadeUpFor(String isa) {
    assertAgree(isa, SEEDS / 3, Board.named(isa).backend().pointerBits() > 16);
  }

  private static void assertAgree(String isa, int seeds, boolean floats) {
    Board board = Board.named(isa);
    int bits = board.backend().pointerBits();
    for (int seed = 0; seed < seeds; seed++) {
      // A 16-bit processor has room for little more than floating point itself.
      var shape =
          new RandomPrograms.Shape(
              bits, bits == 16 ? 2 : 5, bits == 16 ? 6 : 14, floats && seed % 2 == 0);
      Program program = board.adopt(RandomPrograms.generate(seed, shape));
      String expected = Runs.transcript(program, null);
      for (boolean optimize : List.of(true, false)) {
        assertEquals(
            expected,
            board.emulate(board.image(program, optimize), null).transcript(),
            "seed " + seed + (optimize ? ", optimised" : ""));
      }
    }
  }
}
