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
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Generates decoder source, an export or a manual, and lists the files.",
    footer = "%nExample:%n  opwright gen java --isa z80 -o src --package com.example")
final class GenCommand extends Subcommand {
  @Parameters(
      paramLabel = "KIND",
      description = {
        "java, c: a decoder and disassembler with no dependency",
        "json: the instructions, with masks, fields and attributes",
        "verilog: decode constants",
        "gas: macros and a C header for an extension's instructions",
        "html: a reference manual",
        "dot: the decision tree, for Graphviz"
      })
  Target kind = Target.JAVA;

  @Mixin IsaOption isa = new IsaOption();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      description = "The folder to write to; by default the current one.")
  Path folder = Path.of("");

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The Java class, or the start of file names and identifiers.")
  @Nullable String name;

  @Option(names = "--package", paramLabel = "NAME", description = "The Java package.")
  String javaPackage = "";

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
