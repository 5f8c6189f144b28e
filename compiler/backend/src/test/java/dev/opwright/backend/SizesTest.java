package dev.opwright.backend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.opwright.backend.codes.BackendCode;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.Program;
import dev.opwright.il.Runs;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Frames, branches and calls that are beyond the reach of single instructions. */
class SizesTest {
  static Stream<String> processors() {
    return RandomProgramsTest.processors();
  }

  private static void assertAgrees(Board board, String text) {
    Program program = board.parse(text);
    assertEquals(
        Runs.transcript(program, null),
        board.emulate(board.image(program, false), null).transcript());
  }

  /** Forty values live across a call, above a large array, with arguments on the stack. */
  @ParameterizedTest
  @MethodSource("processors")
  void largeFramesWithSpills(String isa) {
    var text = new StringBuilder("function $nothing() {\n@start\nret\n}\nfunction w $f(");
    IntStream.range(0, 12).forEach(index -> text.append("w %a").append(index).append(", "));
    text.append(
        "P %size) {\n"
            + "@start\n"
            + "%array =P alloc4 9000\n"
            + "%last =P add %array, 8996\n"
            + "storew %a11, %last\n");
    IntStream.range(0, 40)
        .forEach(
            index ->
                text.append("%%v%d =w add %%a%d, %d\n".formatted(index, index % 12, index * 77)));
    text.append("GROW\ncall $nothing()\n%sum =w loadw %last\n");
    IntStream.range(0, 40)
        .forEach(
            index ->
                text.append(
                    "%%sum =w add %%sum, %%v%d\n%%sum =w xor %%sum, %%a%d\n"
                        .formatted(index, index % 12)));
    text.append("ret %sum\n}\nexport function w $main() {\n@start\n%r =w call $f(");
    IntStream.range(0, 12)
        .forEach(index -> text.append("w ").append(index * index + 3).append(", "));
    text.append("P 100)\n%r =w and %r, 255\nret %r\n}\n");
    for (String grow : List.of("", "%more =P alloc8 %size\nstorew 7, %more")) {
      assertAgrees(Board.named(isa), text.toString().replace("GROW", grow));
    }
  }

  private static String longLoop(int statements) {
    return "data $cell = { h 1 }\n"
        + "function w $one() {\n"
        + "@start\n"
        + "ret 1\n"
        + "}\n"
        + "export function w $main() {\n"
        + "@start\n"
        + "%left =w copy 3\n"
        + "@loop\n"
        + "%odd =w and %left, 1\n"
        + "jnz %odd, @body, @next\n"
        + "@body\n"
        + "%v =w loaduh $cell\n%v =w add %v, 3\nstoreh %v, $cell\n".repeat(statements)
        + "@next\n%step =w call $one()\n%left =w sub %left, %step\njnz %left, @loop, @done\n"
        + "@done\n%r =w loaduh $cell\n%r =w and %r, 255\nret %r\n}\n";
  }

  @ParameterizedTest
  @MethodSource("processors")
  void farBranches(String isa) {
    assertAgrees(Board.named(isa), longLoop(1501));
  }

  @Test
  void jumpsAndCallsOfOverAMegabyte() {
    assertAgrees(Board.named("rv32i"), longLoop(70_001));
  }

  @ParameterizedTest
  @ValueSource(strings = {"%a =w alloc4 70000", "%a =w copy $huge"})
  void whatDoesNotFitIsRefused(String line) {
    Board board = Board.named(Board.TINY16);
    Program program =
        board.parse(
            "data $huge = { z 70000 }\nexport function w $main() {\n@start\n"
                + line
                + "\n%r =w loadub %a\nret %r\n}");
    Refusal refusal = assertThrows(Refusal.class, () -> board.image(program, false));
    assertEquals(BackendCode.NO_ROOM, refusal.findings().getFirst().code());
  }

  /** Each value is set in one branch, and lives to the end. */
  @Test
  void thousandsOfValuesAcrossThousandsOfBlocks() {
    var text =
        new StringBuilder(
            "data $x = { w 1500 }\n"
                + "export function w $main() {\n"
                + "@start\n"
                + "%x =w loadw $x\n"
                + "%sum =w copy 0\n");
    IntStream.range(0, 3000)
        .forEach(
            index ->
                text.append(
                    "%c =w csgtw %x, N\njnz %c, @setN, @nextN\n@setN\n%vN =w add %x, N\n@nextN\n"
                        .replace("N", "" + index)));
    IntStream.range(0, 3000)
        .forEach(index -> text.append("%sum =w mul %sum, 3\n%sum =w add %sum, %v" + index + "\n"));
    assertAgrees(Board.named("rv32imc"), text + "%sum =w urem %sum, 251\nret %sum\n}");
  }
}
