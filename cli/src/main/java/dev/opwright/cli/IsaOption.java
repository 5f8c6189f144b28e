package dev.opwright.cli;

import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;

/** The option that names the processor, for the commands that need one. */
final class IsaOption implements Options.Group {
  String name = "";

  @Override
  public void declare(Options options) {
    options
        .value(
            "--isa ISA",
            String.class,
            it -> name = it,
            "A bundled processor's name, or the path of a description.")
        .required(true);
  }

  Processor load() {
    return Descriptions.load(name);
  }
}
