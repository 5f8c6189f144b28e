package dev.opwright.cli;

import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.Linking;
import dev.opwright.backend.CompilerReport;
import dev.opwright.isa.Processor;
import dev.opwright.isa.tree.TreeText;
import dev.opwright.isa.verify.DescriptionChecks;
import dev.opwright.passes.Observer;
import dev.opwright.readers.Descriptions;
import dev.opwright.readers.Locator;
import java.util.List;

final class CheckCommand extends Subcommand {
  String isa = "";
  boolean dump;
  boolean compiler;

  @Override
  public void declare(Options options) {
    super.declare(options);
    options.about(
        "Checks a description, and reports all its mistakes.",
        "%nExample:%n  opwright check examples/mac.isa");
    options.parameter(
        "ISA",
        "1",
        String.class,
        it -> isa = it,
        "A bundled processor's name, or the path of a description.");
    options.flag("--dump", it -> dump = it, "Prints the decision tree after each pass.");
    options.flag(
        "--compiler",
        it -> compiler = it,
        "Prints what the compiler uses each instruction for, its code for each operation, and its"
            + " convention.");
  }

  @Override
  int run(Terminal terminal) {
    Observer observer =
        dump
            ? (pass, tree, _) -> terminal.out().print("== " + pass + "\n" + TreeText.of(tree))
            : Observer.NONE;
    Processor processor = Descriptions.read(Locator.find(isa), terminal.diagnostics(), observer);
    if (processor != null) {
      DescriptionChecks.thorough(processor, terminal.diagnostics());
    }
    if (processor == null || terminal.diagnostics().hasErrors()) {
      return FINDINGS;
    }
    // Only the assembler knows the dialects, and it refuses an unknown one.
    Dialect.of(processor);
    Linking.check(processor);
    int variants =
        processor.tree().roots().stream()
            .mapToInt(it -> processor.tree().rules().get(it.rule()).alternatives().size())
            .sum();
    terminal
        .out()
        .println(processor.description().name() + ": " + variants + " instructions, no errors");
    if (compiler || !processor.description().state().registers().isEmpty()) {
      List<String> lacks = terminal.inStages(stage -> CompilerReport.lacks(processor, stage));
      terminal.out().println(lacks.isEmpty() ? "compiler: ready" : "compiler: not ready");
      lacks.forEach(lack -> terminal.out().println("  " + lack));
      if (compiler) {
        terminal
            .out()
            .print(terminal.<String>inStages(stage -> CompilerReport.text(processor, stage)));
      }
    }
    return SUCCESS;
  }
}
