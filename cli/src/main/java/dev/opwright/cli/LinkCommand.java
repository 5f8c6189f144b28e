package dev.opwright.cli;

import dev.opwright.images.ImageFormat;
import dev.opwright.isa.Processor;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** It is {@code asm} without the options for sources, and with ELF as its usual format. */
@Command(
    description = "Links objects and archives into one program.",
    footer =
        "%nExample:%n  opwright link --isa rv32imc start.o main.o libgcc.a -T board.ld -o app.elf")
final class LinkCommand extends AsmCommand {
  private static final List<String> FOR_SOURCES =
      List.of(
          "--dialect",
          "--debug",
          "--include",
          "--define",
          "--case-insensitive",
          "--enable-warnings",
          "--listing",
          "--export-labels",
          "--z80n",
          "--cspect",
          "--nologo");

  @Override
  void configure(CommandLine parser) {
    CommandSpec spec = parser.getCommandSpec();
    FOR_SOURCES.forEach(name -> spec.remove(spec.findOption(name)));
    rename(spec, "-e", "--entry");
    rename(spec, "-Map", "--map");
  }

  private static void rename(CommandSpec spec, String also, String name) {
    OptionSpec option = spec.findOption(name);
    spec.remove(option).addOption(option.toBuilder().names(also, name).build());
  }

  @Override
  ImageFormat usualFormat(Processor processor) {
    return processor.description().sections().containsKey("elf")
        ? ImageFormat.ELF
        : ImageFormat.BIN;
  }

  @Override
  boolean takesSources() {
    return false;
  }
}
