package dev.opwright.il;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.link.Linker;
import dev.opwright.il.run.Host;
import dev.opwright.il.run.Interpreter;
import dev.opwright.il.text.Parser;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;

/** Short ways for tests to read and run IL. */
public final class Runs {
  private Runs() {}

  /** The checked program; mistakes are thrown. */
  public static Program parse(String name, String text) {
    var findings = new Diagnostics();
    return orRefuse(Parser.parse(Source.of(name, text), findings), findings);
  }

  public static Program link(List<Program> modules, List<Program> libraries) {
    var findings = new Diagnostics();
    return orRefuse(
        Linker.link(
            modules, libraries, List.of("main"), name -> Primitive.named(name) != null, findings),
        findings);
  }

  private static Program orRefuse(Program program, Diagnostics findings) {
    if (findings.hasErrors()) {
      throw new Refusal(findings.sorted());
    }
    return program;
  }

  /** What a program writes, and then a line with its exit status. */
  public static String transcript(Program program, Path folder, String... arguments) {
    var out = new ByteArrayOutputStream();
    var host =
        new Host(new ByteArrayInputStream(new byte[0]), out, out, List.of(arguments), folder);
    int status = Interpreter.run(program, host, 50_000_000).status();
    return out.toString(UTF_8) + "exit " + status + "\n";
  }
}
