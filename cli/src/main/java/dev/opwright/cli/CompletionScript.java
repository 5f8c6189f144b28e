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
    for (Commands.Entry entry : Commands.ALL) {
      all.addSubcommand(entry.name(), new Options(entry.maker().get()).parser(entry.name()));
    }
    Files.writeString(Path.of(arguments[0]), AutoComplete.bash("opwright", all));
  }
}
