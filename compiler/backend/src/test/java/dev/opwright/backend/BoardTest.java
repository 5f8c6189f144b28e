package dev.opwright.backend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.opwright.backend.codes.BackendCode;
import dev.opwright.backend.platform.BoardMap;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.emulator.hosts.Board.Location;
import dev.opwright.emulator.hosts.Board.Range;
import dev.opwright.emulator.hosts.Launch;
import dev.opwright.il.Program;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Devices, the memory map and the stack of a bare board. */
class BoardTest {
  private static final String VIRT = "rv32imc_zicsr";

  private static String run(Board board, Program program, UnaryOperator<Launch> setUp) {
    return board.emulate(board.image(program, true), setUp, 20_000_000).transcript();
  }

  private static Path source(String name) {
    return Path.of("src/test/cases/board", name + ".mod");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Poll", "PollPtr", "PollVar", "PollVariant"})
  void pollingSeesADeviceChange(String name) {
    Board board = Board.bare(VIRT, BoardMap.AS_DESCRIBED);
    assertEquals("kexit 0", run(board, board.front(source(name)), it -> it).replace("\n", ""));
  }

  @ParameterizedTest
  @CsvSource({"ReadTwice, ba", "Discard, b"})
  void eachReadOfADeviceHappens(String name, String expected) {
    for (String isa : List.of(Board.TINY16, Board.MSP430)) {
      Board board = Board.named(isa);
      assertEquals(
          expected + "exit 0\n",
          run(
              board,
              board.front(source(name)),
              it -> it.input(new ByteArrayInputStream(new byte[] {'a', 'b'}))));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 85, 255})
  void theStatusReachesTheFinisher(int status) {
    Board board = Board.bare(VIRT, BoardMap.AS_DESCRIBED);
    Program program =
        status == 0
            ? board.front(source("Empty"))
            : board.parse("export function w $main() {\n@s\nret " + status + "\n}");
    assertEquals("exit " + status + "\n", run(board, program, it -> it));
  }

  @Test
  void aStackThatMeetsTheHeapIsAnError() {
    Board board = Board.named(Board.TINY16);
    assertEquals(
        "run-time error: stack overflow\nexit 1\n",
        run(board, board.front(source("Stack")), it -> it));
  }

  static Stream<String> smallBoards() {
    return Stream.of(
        Board.TINY16,
        Board.MSP430,
        "src/test/cases/processors/words16.isa",
        "src/test/cases/frugal/nand16.isa");
  }

  @ParameterizedTest
  @MethodSource("smallBoards")
  void everyWayToRunOutOfStackIsAnError(String isa) {
    Board board = Board.named(isa);
    String large = "%a =w alloc4 32000\nstorew 1, %a # volatile\n";
    for (String body :
        List.of(
            "call $f()\n",
            "%p =w loaduh $self # volatile\ncall %p()\n",
            "@again\n%a =w alloc4 100\nstorew 1, %a # volatile\njmp @again\n@never\n",
            "%n =w loaduh $size\n%a =w alloc4 %n\nstorew 1, %a # volatile\n",
            large
                + "call $g()\nret\n}\nfunction $g() {\n@s\n"
                + large
                + "call $h()\nret\n}\nfunction $h() {\n@s\n"
                + large)) {
      Program program =
          board.parse(
              "data $self = { h $f }\ndata $size = { h 65534 }\nfunction $f() {\n@s\n"
                  + body
                  + "ret\n}\nexport function w $main() {\n@s\ncall $f()\nret 0\n}");
      assertEquals("run-time error: stack overflow\nexit 1\n", run(board, program, it -> it), body);
    }
  }

  @Test
  void aProgramThatCannotOverflowHasNoCheck() {
    Board board = Board.named(Board.TINY16);
    Program program = board.front(source("ReadTwice"));
    assertEquals(
        board.backend().assembly(program, true, false),
        board.backend().assembly(program, true, true));
  }

  @ParameterizedTest
  @CsvSource({"0, 0x7FFF, -1, -1", "0, 0x3FFF, 0xC000, 0xCFFF", "0x8000, 0xEFFF, -1, -1"})
  void variablesGoIntoRam(String romFirst, String romLast, String ramFirst, String ramLast) {
    long[] at = Stream.of(romFirst, romLast, ramFirst, ramLast).mapToLong(Long::decode).toArray();
    var parts = new dev.opwright.emulator.hosts.Board().rom(range(at[0], at[1]));
    if (at[2] >= 0) {
      parts.ram(range(at[2], at[3]));
    }
    var map =
        new BoardMap(
            List.of(mapped(at[0], at[1])),
            at[2] < 0 ? List.of() : List.of(mapped(at[2], at[3])),
            null,
            null);
    Board board = Board.bare(Board.TINY16, map);
    Program program = board.front(Path.of("../../examples/modula2/Hello.mod"));
    assertEquals("Hello, world!\nexit 0\n", run(board, program, it -> it.board(parts)));
  }

  @Test
  void aBoardWithoutRoomForVariablesIsRefused() {
    Board board =
        Board.bare(Board.TINY16, new BoardMap(List.of(mapped(0, 0xFFFF)), List.of(), null, null));
    Program program = board.front(Path.of("../../examples/modula2/Hello.mod"));
    assertEquals(
        BackendCode.NO_ROOM,
        assertThrows(Refusal.class, () -> board.image(program, true)).findings().getFirst().code());
  }

  private static Range range(long first, long last) {
    return new Range(new Location(null, first), last);
  }

  private static BoardMap.Range mapped(long first, long last) {
    return new BoardMap.Range(new BoardMap.Location(null, first), last);
  }
}
