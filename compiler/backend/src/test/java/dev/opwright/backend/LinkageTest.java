package dev.opwright.backend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.IlCode;
import dev.opwright.il.Printer;
import dev.opwright.il.Program;
import dev.opwright.il.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Byte order, sections, alignment and prototypes mean the same as on the interpreter. */
class LinkageTest {
  static Stream<String> processors() {
    return Stream.of(
        "rv32i", "rv64imc", Board.TINY16, Board.MIPS, "src/test/cases/processors/words16.isa");
  }

  private static void assertEnds(int status, Board board, String text) {
    assertEnds(status, board, board.parse(text));
  }

  private static void assertEnds(int status, Board board, Program program) {
    assertEquals("exit " + status + "\n", Runs.transcript(program, null));
    for (boolean optimize : List.of(true, false)) {
      assertEquals(
          "exit " + status + "\n",
          board.emulate(board.image(program, optimize), null).transcript());
    }
  }

  private static String main(String body) {
    return "export function w $main() {\n@s\n" + body.replace(';', '\n') + "\n}\n";
  }

  @Test
  void theByteOrderIsPartOfAModule() {
    String text = "data $v = { w 0 }\n" + main("storew 16909060, $v; %b =w loadub $v; ret %b");
    assertEnds(4, Board.named("rv32i"), text);
    assertEnds(1, Board.named(Board.MIPS), text);
    Program little = Board.named("rv32i").parse(text);
    String report =
        assertThrows(Refusal.class, () -> Board.named(Board.MIPS).image(little, true)).getMessage();
    assertTrue(report.contains("# byte-order: big"), report);
  }

  @ParameterizedTest
  @MethodSource("processors")
  void constructorsRunInOrder(String isa, @TempDir Path folder) throws IOException {
    Board board = Board.named(isa);
    var text = new StringBuilder("data $v = { w 0 }\n" + main("%v =w loadw $v; ret %v"));
    for (String each : List.of("3 .init_array", "2 .init_array.200", "1 .init_array.00090")) {
      String scalar = board.backend().pointerBits() == 16 ? "h" : "P";
      text.append("section \"" + each.substring(2) + "\" data $listN = { " + scalar + " $fN }\n");
      text.append(
          "section \".early\" function $fN() {\n"
              + "@s\n"
              + "%v =w loadw $v\n"
              + "%v =w mul %v, 4\n"
              + "%v =w add %v, N\n"
              + "storew %v, $v\n"
              + "ret\n"
              + "}\n");
      text = new StringBuilder(text.toString().replace('N', each.charAt(0)));
    }
    Path file =
        Files.writeString(folder.resolve("f.ssa"), Printer.print(board.parse(text.toString())));
    assertEnds(27, board, board.front(file));
  }

  @Test
  void sectionsReachTheAssembly() {
    Board board = Board.named("rv64imc");
    String assembly =
        board
            .backend()
            .assembly(
                board.parse(
                    """
                    section ".init_array" "aw" data $list = { l $early }
                    section ".fastcode" "ax" function $early() {
                    @s
                      ret
                    }
                    export common data $c = { z 4 }
                    """),
                true,
                true);
    assertTrue(assembly.matches("(?s).*\\.section \\.fastcode, \"ax\"[^:]*early:.*"), assembly);
    assertTrue(assembly.matches("(?s).*\\.section \\.init_array, \"aw\"[^:]*list:.*"), assembly);
    assertTrue(assembly.contains(".comm c, 4, 8"), assembly);
  }

  @ParameterizedTest
  @MethodSource("processors")
  void stackSpaceIsAlignedAsAsked(String isa) {
    assertEnds(
        0,
        Board.named(isa),
        "data $n = { b 3 }\n"
            + main(
                "%a =P alloc4 4; %b =P alloc16 3; %n =P loadub $n; %c =P alloc4 %n; %d =P alloc16"
                    + " %n; %e =w or %b, %d; %e =w and %e, 15; %f =w or %a, %c; %f =w and %f, 3; %e"
                    + " =w or %e, %f; ret %e"));
  }

  @ParameterizedTest
  @MethodSource("processors")
  void aCallIsMadeAsItsCalleeExpects(String isa) {
    String callee =
        "function w $f(w %a, w %b, ...) {\n"
            + "@s\n"
            + "%l =P alloc8 32\n"
            + "vastart %l\n"
            + "%c =l vaarg %l\n"
            + "%r =w add %b, %c\n"
            + "ret %r\n"
            + "}\n";
    assertEnds(
        7, Board.named(isa), callee + main("%x =l copy 1; %r =w call $f(l %x, w 3, l 4); ret %r"));
  }

  @Test
  void tooNarrowAnArgumentIsRefused() {
    Board board = Board.named("rv32i");
    Program program =
        board.parse(
            "function $f(l %a) {\n@s\nret\n}\n" + main("%x =w copy 1; call $f(w %x); ret 0"));
    assertEquals(
        IlCode.BAD_SIGNATURE,
        assertThrows(Refusal.class, () -> board.image(program, true)).findings().getFirst().code());
  }

  @ParameterizedTest
  @MethodSource("processors")
  void aFailedPrimitiveGivesMinusOne(String isa) {
    assertEnds(
        255,
        Board.named(isa),
        "data $t = { b 1 }\n" + main("%r =P call $write(w 77, P $t, P 1); ret %r"));
  }
}
