package dev.opwright.cli;

import dev.opwright.assembler.Dialect;
import dev.opwright.cli.lsp.Server;
import org.jspecify.annotations.Nullable;

final class LspCommand extends Subcommand {
  @Nullable String isa;
  @Nullable Dialect dialect;

  // Many clients pass it unasked.

  @Override
  public void declare(Options options) {
    super.declare(options);
    options.about(
        "Serves editors, over standard input and output.", "%nExample:%n  opwright lsp --isa z80");
    options.value(
        "--isa ISA",
        String.class,
        it -> isa = it,
        "The processor of assembly and C files that have no project file.");
    options.value("--dialect D", Dialect.class, it -> dialect = it, "The dialect of those files.");
    options.flag("--stdio", _ -> {}, "");
  }

  @Override
  boolean showsProgress() {
    return false;
  }

  @Override
  int run(Terminal terminal) {
    return Server.serve(terminal.in(), terminal.out(), isa, dialect) ? SUCCESS : FINDINGS;
  }
}
