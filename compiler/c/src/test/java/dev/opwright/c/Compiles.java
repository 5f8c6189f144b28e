package dev.opwright.c;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.c.options.COptions;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Renderer;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.Builtin;
import dev.opwright.il.DataModel;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.il.link.Checker;
import dev.opwright.il.link.Linker;
import dev.opwright.il.opt.Optimizer;
import dev.opwright.il.run.Host;
import dev.opwright.il.run.Interpreter;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;

/** Short ways for tests to compile and run C that needs no library. */
final class Compiles {
  static final DataModel ILP32 = DataModel.of(32, 32, ByteOrder.LITTLE_ENDIAN);
  static final DataModel LP64 = DataModel.of(32, 64, ByteOrder.LITTLE_ENDIAN);

  private Compiles() {}

  static CCompiler compiler(DataModel model, String... options) {
    var builder = new COptions.Builder();
    for (String option : options) {
      assertTrue(builder.accept(option), option);
    }
    return new CCompiler(model, builder.build(), _ -> null);
  }

  static String findings(Source source, String... options) {
    var findings = new Diagnostics();
    compiler(ILP32, options).compile(source, findings);
    return Renderer.PLAIN.render(findings.sorted());
  }

  static Program program(Source source, DataModel model, String... options) {
    var findings = new Diagnostics();
    Program linked = null;
    if (compiler(model, options).compile(source, findings).orElse(null)
        instanceof CCompiler.Output<Program> output) {
      Checker.check(output.result(), findings);
      linked =
          Linker.link(
              List.of(output.result()),
              List.of(),
              List.of("main"),
              name -> Primitive.named(name) != null || Builtin.named(name) != null,
              findings);
    }
    assertTrue(!findings.hasErrors(), () -> Renderer.PLAIN.render(findings.sorted()));
    return linked;
  }

  static int status(Program program, boolean optimize) {
    var host =
        new Host(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            OutputStream.nullOutputStream(),
            List.of(),
            Path.of(""));
    return Interpreter.run(optimize ? Optimizer.optimize(program) : program, host, 50_000_000)
        .status();
  }
}
