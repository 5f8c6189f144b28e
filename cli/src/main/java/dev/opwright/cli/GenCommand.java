package dev.opwright.cli;

import dev.opwright.generator.Target;
import dev.opwright.images.OutputSet;
import dev.opwright.isa.Processor;
import dev.opwright.passes.Observer;
import dev.opwright.readers.Descriptions;
import dev.opwright.readers.Locator;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class GenCommand extends Subcommand {
  Target kind = Target.JAVA;
  final IsaOption isa = new IsaOption();
  Path folder = Path.of("");
  @Nullable String name;
  String javaPackage = "";

  @Override
  public void declare(Options options) {
    super.declare(options);
    options.about(
        "Generates decoder source, an export or a manual, and lists the files.",
        "%nExample:%n  opwright gen java --isa z80 -o src --package com.example");
    options.parameter(
        "KIND",
        "1",
        Target.class,
        it -> kind = it,
        "java, c: a decoder and disassembler with no dependency%n"
            + "json: the instructions, with masks, fields and attributes%n"
            + "verilog: a decoder, a vector bench and a trace writer%n"
            + "gas: macros and a C header for an extension's instructions%n"
            + "html: a reference manual%n"
            + "dot: the decision tree, for Graphviz%n"
            + "llvm: a CMake project with an LLVM target's machine-code layer");
    options.include(isa);
    options.value(
        "-o --output DIR",
        Path.class,
        it -> folder = it,
        "The folder to write to; by default the current one.");
    options.value(
        "--name NAME",
        String.class,
        it -> name = it,
        "The Java class, or the start of file names and identifiers.");
    options.value("--package NAME", String.class, it -> javaPackage = it, "The Java package.");
  }

  @Override
  int run(Terminal terminal) {
    if (!javaPackage.isEmpty() && kind != Target.JAVA) {
      throw new Misuse("--package is only for `gen java`", "use --name to choose a prefix");
    }
    Processor processor =
        Descriptions.read(Locator.find(isa.name), terminal.diagnostics(), Observer.NONE);
    if (processor == null) {
      return FINDINGS;
    }
    var options = new Target.Options(name, javaPackage);
    Map<String, String> files = kind.generate(processor, options, terminal.diagnostics());
    if (terminal.diagnostics().hasErrors()) {
      return FINDINGS;
    }
    var outputs = new OutputSet();
    files.forEach(
        (path, text) -> outputs.addGenerated(folder.resolve(path), text, Target::isGenerated));
    outputs.write();
    files.keySet().forEach(path -> terminal.out().println(folder.resolve(path)));
    return SUCCESS;
  }
}
