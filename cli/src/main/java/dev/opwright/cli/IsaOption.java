package dev.opwright.cli;

import dev.opwright.isa.Processor;
import picocli.CommandLine.Option;

/** The option that names the processor, for the commands that need one. */
final class IsaOption {
  @Option(
      names = "--isa",
      required = true,
      paramLabel = "ISA",
      description = "A bundled processor's name, or the path of a description.")
  String name = "";

  Processor load() {
    return HeadStart.load(name);
  }
}
