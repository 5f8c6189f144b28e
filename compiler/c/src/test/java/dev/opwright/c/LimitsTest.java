package dev.opwright.c;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LimitsTest {
  private static void assertRefused(String code, String text) {
    String findings = Compiles.findings(Source.of("a.c", text));
    assertTrue(findings.startsWith("a.c:") && findings.contains("error[" + code + "]"), findings);
  }

  @Test
  void deepNestingIsRefused() {
    assertRefused("E0007", "int a = " + "(".repeat(5000));
    assertRefused("E0007", "void f(void) " + "{".repeat(5000));
    assertRefused("E0007", "int " + "*".repeat(5000) + "p;");
    assertRefused("E0007", "struct {".repeat(5000));
    assertRefused("E0007", "int a = " + "{".repeat(5000));
    assertRefused("E0007", "#if " + "- ".repeat(5000));
    assertRefused("E0007", "int a = 0" + "+1".repeat(100_001) + ";");
  }

  @Test
  void runawayMacrosAreRefused() {
    assertRefused(
        "E0002", "#define f(x) x##x\n#define g(x) f(x)\n" + "g(".repeat(40) + "a" + ")".repeat(40));
    assertRefused(
        "E0002",
        "#define m0\n"
            + IntStream.range(0, 40)
                .mapToObj(i -> "#define m%d m%d m%d\n".formatted(i + 1, i, i))
                .collect(Collectors.joining())
            + "m40");
  }

  @Test
  void aFileThatIncludesItselfIsRefused(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("self.c"), "#include \"self.c\"\n");
    assertTrue(Compiles.findings(Source.read(file)).contains("includes are nested over 200 deep"));
  }

  @Test
  void longChainsCompile() {
    String text =
        "int main(void) { int a = 1; a = a"
            + " + a".repeat(5000)
            + "; if (!a) {}"
            + " else if (a < 5) {}".repeat(5000)
            + " else return a - 5001; return 1; }";
    assertEquals(
        0, Compiles.status(Compiles.program(Source.of("a.c", text), Compiles.ILP32), false));
  }

  @Test
  void optionsChooseTheLanguageAndTheWarnings() {
    Source source =
        Source.of("a.c", "\uFEFF??=define A \\ \r\n1\r\nint f(void) { int é; return A; }");
    assertEquals("", Compiles.findings(source, "-std=c17", "-Wall", "-Wno-unused"));
    assertEquals("", Compiles.findings(source, "-std=c17", "-Wall", "-w"));
    assertTrue(
        Compiles.findings(source, "-std=c17", "-Wall", "-Werror")
            .startsWith("a.c:3:19: error[E5119]: `é` is never used"));
    Source modern =
        Source.of(
            "b.c",
            "constexpr int n = 2; int f() { auto x = 1.5; static int a[n]; return sizeof x + sizeof"
                + " a; } int main() { return f() - 16; }");
    assertEquals(0, Compiles.status(Compiles.program(modern, Compiles.ILP32, "-std=c23"), false));
  }
}
