package dev.opwright.testing.guest;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.assembler.Assembler;
import dev.opwright.assembler.Assembly;
import dev.opwright.diagnostics.Renderer;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.readers.Descriptions;
import dev.opwright.testsupport.Cases;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.Element;

class TestRunnerTest {
  private static Assembly assemble(Path file) {
    String isa = file.getFileName().toString().replaceAll("[-.].*", "");
    Path own = file.resolveSibling(isa + ".isa");
    return new Assembler(Descriptions.load(Files.exists(own) ? own.toString() : isa))
        .withTests(true)
        .assembleFiles(List.of(file));
  }

  private static List<TestResult> run(Assembly assembly, Coverage coverage) {
    var runner = new TestRunner(assembly, HostKind.BARE, 10_000, coverage);
    return assembly.tests().stream().map(runner::run).toList();
  }

  static List<Path> cases() {
    return Cases.in("guest", ".asm");
  }

  /** A case's name starts with its processor. */
  @ParameterizedTest
  @MethodSource("cases")
  void givesTheExpectedResultsAndCoverage(Path file) {
    Assembly assembly = assemble(file);
    var out = new StringBuilder(Renderer.PLAIN.render(assembly.findings()));
    if (assembly.succeeded()) {
      var coverage = new Coverage();
      for (TestResult result : run(assembly, coverage)) {
        out.append(result.passed() ? "ok " : "FAIL ").append(result.name()).append('\n');
        out.append(Renderer.PLAIN.render(result.failures()));
      }
      out.append(
          coverage.lcov(assembly).replace("SF:" + Path.of("").toAbsolutePath() + "/", "SF:"));
      assertTrue(coverage.lcov(assembly).contains("SF:" + Path.of("").toAbsolutePath()));
    }
    Cases.assertMatches(
        Path.of(file + ".expected"), out.toString().replace(file.getParent() + "/", ""));
  }

  @Test
  void theReportIsXmlWithTheNamesAsText() throws Exception {
    String xml = JunitReport.of(run(assemble(Path.of("src/test/cases/guest/z80.asm")), null));
    Element root =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(xml.getBytes(StandardCharsets.UTF_8)))
            .getDocumentElement();
    assertEquals("7", root.getAttribute("tests"));
    assertEquals("4", root.getAttribute("failures"));
    assertEquals(4, root.getElementsByTagName("failure").getLength());
    assertEquals(
        "sets <memory> & flags",
        ((Element) root.getElementsByTagName("testcase").item(0)).getAttribute("name"));
  }
}
