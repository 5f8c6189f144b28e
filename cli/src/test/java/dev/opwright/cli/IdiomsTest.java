package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Instructions that no single operator of C stands for are used, and used rightly. */
class IdiomsTest {
  private static final String CASES = "src/test/cases/idioms/";

  /** What gcc's build of edges.c prints. */
  private static final String SUM = "9aa733ad\n";

  private static String assembly(String isa, String source) {
    Cli result = Cli.run("compile", "--isa", CASES + isa, CASES + source, "-S", "-o", "-");
    assertEquals(0, result.status(), result.err());
    return result.out();
  }

  @Test
  void eachFunctionUsesItsInstruction() {
    String text = assembly("zb.isa", "zb.c");
    for (String name :
        "sh2add andn orn xnor min maxu rol rori sext.b zext.h rev8 bset bext czero.eqz abs cpop"
            .split(" ")) {
      assertTrue(text.contains("\t" + name + " "), name);
    }
  }

  @Test
  void floatInstructionsAreUsedIfTheyRoundToNearest() {
    String text = assembly("fpu.isa", "edges.c");
    assertTrue(text.contains("\tfadd ") && text.contains("\tflt "));
    assertFalse(text.contains("\tfmul "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        CASES + "zb.isa",
        CASES + "fpu.isa",
        "rv64gc+zba+zbb+zbs+zicond --host bare",
        "armv6m"
      })
  void edgesGiveWhatTheyDoWithGcc(String isa) {
    assertEquals(
        new Cli(0, SUM, ""),
        Cli.run((Object[]) ("run " + CASES + "edges.c --isa " + isa).split(" ")));
  }
}
