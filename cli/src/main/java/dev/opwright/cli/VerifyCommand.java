package dev.opwright.cli;

import dev.opwright.isa.Processor;
import dev.opwright.isa.verify.SelfCheck;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "Checks a description against itself: its encoders, and each instruction's text.",
    footer = "%nExample:%n  opwright verify --isa rv32imc")
final class VerifyCommand extends Subcommand {
  @Mixin IsaOption isa = new IsaOption();

  @Override
  int run(Terminal terminal) {
    Processor processor = isa.load();
    terminal.out().print(SelfCheck.report(processor, terminal.diagnostics()));
    return SUCCESS;
  }
}
