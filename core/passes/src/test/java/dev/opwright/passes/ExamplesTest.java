package dev.opwright.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ExamplesTest {
  private static String run(String example) {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    return Tools.output(
        Tools.checkout(),
        java,
        "-XX:TieredStopAtLevel=1",
        "-cp",
        "core/passes/target/classes",
        "examples/passes/" + example);
  }

  @Test
  void walksPrintsTheEightOrders() {
    assertEquals(
        """
        A0 B0 C0 C1 B1 C2 C3
        A0 B1 C3 C2 B0 C1 C0
        C0 C1 B0 C2 C3 B1 A0
        C3 C2 B1 C1 C0 B0 A0
        C0 B0 C1 A0 C2 B1 C3
        C3 B1 C2 A0 C1 B0 C0
        A0 B0 B1 C0 C1 C2 C3
        A0 B1 B0 C3 C2 C1 C0
        """,
        run("Walks.java"));
  }

  @Test
  void calculatorSimplifiesAndRuns() {
    String out = run("Calculator.java");
    assertTrue(
        out.endsWith(
            "Simplify: Mul(Add(Var[name=x], Num[value=3]), Var[name=y])\n"
                + "Compile\n"
                + "Execute\n"
                + "[x, y] give 35\n"),
        out);
  }
}
