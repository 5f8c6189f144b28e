package dev.opwright.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Writes the archive's completion script for Bash and Zsh. */
public final class CompletionScript {
  private CompletionScript() {}

  /** Takes the file to write. */
  public static void main(String[] arguments) throws IOException {
    var all = new CommandLine(CommandSpec.create().name("opwright"));
    Commands.ALL.forEach(entry -> all.addSubcommand(entry.name(), entry.create()));
    Files.writeString(Path.of(arguments[0]), AutoComplete.bash("opwright", all));
  }
}
