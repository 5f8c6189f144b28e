package dev.opwright.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.Disassembler;
import dev.opwright.images.ElfTarget;
import dev.opwright.images.Image;
import dev.opwright.images.Permissions;
import dev.opwright.images.Section;
import dev.opwright.isa.Processor;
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
  @Nullable Long origin;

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
    if (!source) {
      forbid("without --source", "--dialect");
    }
    Processor processor = isa.load();
    Image image = chosen(new ImageInput(file, raw, origin).read(processor, 0));
    if (source
        && image.elf().filter(it -> it.kind() == ElfTarget.Kind.OBJECT).isPresent()
        && image.segments().stream().filter(it -> it.size() > 0).count() > 1) {
      throw new Misuse(
          file + " is an object file, whose sections all start at 0", "choose one with --section");
    }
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
    List<Section> parts =
        image.sections().stream()
            .filter(it -> it.name().equals(section))
            .map(
                it ->
                    new Section(
                        it.name(), it.contents().withPermissions(Permissions.ALL), it.symbols()))
            .toList();
    if (parts.isEmpty()) {
      String known = image.sections().stream().map(Section::name).collect(Collectors.joining(", "));
      throw new Misuse(
          file + " has no section " + section,
          known.isEmpty() ? null : "its sections are " + known);
    }
    return Image.of(image.cells(), parts.stream().map(Section::contents).toList())
        .withSections(parts);
  }
}
