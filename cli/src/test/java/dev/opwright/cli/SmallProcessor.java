package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.assembler.Assembler;
import dev.opwright.assembler.Assembly;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The two bundled microcontrollers, with the GNU tools for each. */
enum SmallProcessor {
  AVR("avr-", "-mmcu=atmega328p"),
  ARMV6M("arm-none-eabi-", "-mcpu=cortex-m0");

  static final Path CASES = Path.of("src/test/cases/small").toAbsolutePath();

  private final String prefix;
  private final String target;
  private Processor processor;

  SmallProcessor(String prefix, String target) {
    this.prefix = prefix;
    this.target = target;
  }

  synchronized Processor processor() {
    if (processor == null) {
      processor = Descriptions.load(toString());
    }
    return processor;
  }

  /** Runs a GNU tool with a line of words. */
  String gnu(Path folder, String tool, String line) {
    var words = new ArrayList<Object>(List.of(prefix + tool));
    if (tool.equals("gcc") || tool.equals("as")) {
      words.add(target);
    }
    words.addAll(List.of(line.split(" ")));
    return Tools.output(folder, words.toArray());
  }

  /** What a program's ROM would hold. */
  byte[] rom(Path folder, String elf) throws IOException {
    gnu(folder, "objcopy", "-O binary -R .eeprom -R .fuse " + elf + " rom.bin");
    return Files.readAllBytes(folder.resolve("rom.bin"));
  }

  /** Links with gcc's start-up code and C library. */
  void link(Path folder, String inputs, String output) {
    gnu(
        folder,
        "gcc",
        inputs
            + " -o "
            + output
            + (this == AVR ? "" : " --specs=rdimon.specs -Wl,--section-start=.vectors=0"));
  }

  Assembly assemble(Path source, boolean asObject) {
    var assembler = new Assembler(processor());
    Assembly assembly =
        asObject
            ? assembler.assembleObject(List.of(source))
            : assembler.assembleFiles(List.of(source));
    assertEquals(List.of(), assembly.findings());
    return assembly;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
