package dev.opwright.cli;

import dev.opwright.images.ImageFormat;
import dev.opwright.isa.Processor;
import java.util.List;

/** It is {@code asm} without the options for sources, and with ELF as its usual format. */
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
  public void declare(Options options) {
    super.declare(options);
    options.about(
        "Links objects and archives into one program.",
        "%nExample:%n  opwright link --isa rv32imc start.o main.o libgcc.a -T board.ld -o app.elf");
    FOR_SOURCES.forEach(options::remove);
    options.addName("--entry", "-e");
    options.addName("--map", "-Map");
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
