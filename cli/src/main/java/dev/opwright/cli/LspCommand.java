package dev.opwright.cli;

import dev.opwright.assembler.Dialect;
import dev.opwright.cli.lsp.Server;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Serves editors, over standard input and output.",
    footer = "%nExample:%n  opwright lsp --isa z80")
final class LspCommand extends Subcommand {
  @Option(
      names = "--isa",
      paramLabel = "ISA",
      description = "The processor of assembly and C files that have no project file.")
  @Nullable String isa;

  @Option(names = "--dialect", paramLabel = "D", description = "The dialect of those files.")
  @Nullable Dialect dialect;

  // Many clients pass it unasked.
  @Option(names = "--stdio", hidden = true)
  boolean stdio;

  @Override
  boolean showsProgress() {
    return false;
  }

  @Override
  int run(Terminal terminal) {
    return Server.serve(terminal.in(), terminal.out(), isa, dialect) ? SUCCESS : FINDINGS;
  }
}
