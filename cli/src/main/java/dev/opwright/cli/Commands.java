package dev.opwright.cli;

import java.util.List;
import java.util.function.Supplier;

/** The subcommands, in the order that the help shows them. */
final class Commands {
  static final List<Entry> ALL =
      List.of(
          // One line a command.
          new Entry("check", CheckCommand::new),
          new Entry("asm", AsmCommand::new),
          new Entry("link", LinkCommand::new),
          new Entry("dis", DisCommand::new),
          new Entry("test", TestCommand::new),
          new Entry("explain", ExplainCommand::new),
          new Entry("verify", VerifyCommand::new),
          new Entry("random", RandomCommand::new),
          new Entry("compare", CompareCommand::new),
          new Entry("coverage", CoverageCommand::new),
          new Entry("gen", GenCommand::new),
          new Entry("edigen", EdigenCommand::new),
          new Entry("run", RunCommand::new),
          new Entry("compile", CompileCommand::new),
          new Entry("lsp", LspCommand::new),
          new Entry("help", HelpCommand::new));

  private Commands() {}

  record Entry(String name, Supplier<Subcommand> maker) {}
}
