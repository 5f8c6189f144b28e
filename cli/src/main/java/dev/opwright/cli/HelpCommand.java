package dev.opwright.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;

final class HelpCommand extends Subcommand {
  @Nullable String command;

  @Override
  public void declare(Options options) {
    super.declare(options);
    options.about("Lists the commands, or explains one.", "%nExample:%n  opwright help asm");
    options.parameter(
        "COMMAND", "0..1", String.class, it -> command = it, "The command to explain.");
  }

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
      String about = new Options(entry.maker().get()).summary();
      text.append("  %-9s %s\n".formatted(entry.name(), about));
    }
    return text.append("\n`opwright help COMMAND` gives its options and an example.\n")
        .append("`opwright --version` gives the version.\n")
        .toString();
  }
}
