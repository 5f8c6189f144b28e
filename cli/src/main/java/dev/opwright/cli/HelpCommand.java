package dev.opwright.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Lists the commands, or explains one.",
    footer = "%nExample:%n  opwright help asm")
final class HelpCommand extends Subcommand {
  @Parameters(arity = "0..1", paramLabel = "COMMAND", description = "The command to explain.")
  @Nullable String command;

  @Override
  int run(Terminal terminal) {
    if (command != null) {
      return new Dispatcher(Commands.ALL, terminal).run(List.of(command, "--help"));
    }
    terminal.out().print(overview(Commands.ALL));
    return SUCCESS;
  }

  static String overview(List<Commands.Entry> commands) {
    var text = new StringBuilder("Usage: opwright COMMAND [ARGUMENTS]\n");
    text.append("One description of an instruction set gives its whole tool chain.\n\n");
    for (Commands.Entry entry : commands) {
      Command about = entry.create().getClass().getAnnotation(Command.class);
      text.append("  %-9s %s\n".formatted(entry.name(), about.description()[0]));
    }
    return text.append("\n`opwright help COMMAND` gives its options and an example.\n")
        .append("`opwright --version` gives the version.\n")
        .toString();
  }
}
