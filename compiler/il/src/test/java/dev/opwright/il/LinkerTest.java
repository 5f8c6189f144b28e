package dev.opwright.il;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Refusal;
import java.util.List;
import org.junit.jupiter.api.Test;

class LinkerTest {
  private static final String MAIN =
      """
      data $n = { w 40 }
      export function w $main() {
      @start
        %a =w loadw $n
        %b =w call $two()
        %c =w add %a, %b
        ret %c
      }
      """;
  private static final String LIBRARY =
      """
      data $n = { w 2 }
      export data $unused = { l $missing }
      export function w $two() {
      @start
        %a =w loadw $n
        ret %a
      }
      """;

  private static Program module(String text) {
    return Runs.parse("module.ssa", text);
  }

  @Test
  void keepsLocalsApartAndTakesOnlyWhatIsReached() {
    Program linked = Runs.link(List.of(module(MAIN)), List.of(module(LIBRARY)));
    assertEquals(
        List.of("n", "main", "n.1", "two"),
        linked.definitions().stream().map(Definition::name).toList());
    assertEquals("exit 42\n", Runs.transcript(linked, null));
  }

  @Test
  void prefersAModuleToALibrary() {
    Program own = module("export function w $two() {\n@start\nret 3\n}");
    Program linked = Runs.link(List.of(module(MAIN), own), List.of(module(LIBRARY)));
    assertEquals("exit 43\n", Runs.transcript(linked, null));
  }

  @Test
  void reportsDuplicatesUndefinedSymbolsAndMixedWidths() {
    var modules = List.of(module(MAIN), module("# pointer-bits: 32\n" + MAIN));
    String message = assertThrows(Refusal.class, () -> Runs.link(modules, List.of())).getMessage();
    for (IlCode code : List.of(IlCode.DUPLICATE, IlCode.UNDEFINED_SYMBOL, IlCode.POINTER_WIDTH)) {
      assertTrue(message.contains(code.id()), message);
    }
  }
}
