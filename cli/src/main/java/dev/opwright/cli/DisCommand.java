package dev.opwright.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.Disassembler;
import dev.opwright.images.Cells;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.Permissions;
import dev.opwright.images.Section;
import dev.opwright.images.Segment;
import dev.opwright.isa.Processor;
import dev.opwright.isa.state.Memory;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Disassembles a raw, HEX, S-record or ELF file.",
    footer = "%nExample:%n  opwright dis --isa z80 hello.com --origin 0x100 --source")
final class DisCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "The image.")
  Path file = Path.of("");

  @Mixin IsaOption isa = new IsaOption();

  @Option(
      names = "--origin",
      paramLabel = "N",
      description = "The address of a raw file's first cell.")
  long origin;

  @Option(names = "--source", description = "Gives text that assembles to the same bytes.")
  boolean source;

  @Option(names = "--json", description = "Gives one object a line: address, bytes and text.")
  boolean json;

  @Option(
      names = "--dialect",
      paramLabel = "D",
      description = "The dialect of --source; otherwise the description's.")
  @Nullable Dialect dialect;

  @Option(
      names = "--section",
      paramLabel = "NAME",
      description = "Only this section of an ELF file, as code.")
  @Nullable String section;

  @Option(names = "--raw", description = "Reads the file as raw bytes, whatever it looks like.")
  boolean raw;

  @Override
  int run(Terminal terminal) {
    if (source && json) {
      throw new Misuse("--source and --json exclude each other", null);
    }
    Processor processor = isa.load();
    Memory code = processor.description().code();
    if (code.addressBits() < 64 && origin >>> code.addressBits() != 0) {
      throw new Misuse(
          "the origin is no address: this processor's have " + code.addressBits() + " bits", null);
    }
    var cells = new Cells(code.cellBits(), code.order());
    Image image =
        chosen(
            raw
                ? ImageFiles.raw(file.toString(), ImageFiles.readBytes(file), cells, origin)
                : ImageFiles.read(file, cells, origin));
    Consumer<CharSequence> sink =
        text -> terminal.out().writeBytes(text.toString().getBytes(UTF_8));
    var disassembler = new Disassembler(processor);
    if (source) {
      disassembler.source(image, dialect != null ? dialect : Dialect.of(processor), sink);
    } else if (json) {
      disassembler.json(image, sink);
    } else {
      disassembler.list(image, sink);
    }
    return SUCCESS;
  }

  private Image chosen(Image image) {
    if (section == null) {
      return image;
    }
    List<Segment> parts =
        image.sections().stream()
            .filter(it -> it.name().equals(section))
            .map(it -> it.contents().withPermissions(Permissions.ALL))
            .toList();
    if (parts.isEmpty()) {
      String known = image.sections().stream().map(Section::name).collect(Collectors.joining(", "));
      throw new Misuse(
          file + " has no section " + section,
          known.isEmpty() ? null : "its sections are " + known);
    }
    return Image.of(image.cells(), parts).withSymbols(image.symbols());
  }
}
