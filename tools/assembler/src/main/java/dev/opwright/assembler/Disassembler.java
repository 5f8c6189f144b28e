package dev.opwright.assembler;

import dev.opwright.assembler.dis.Lines;
import dev.opwright.assembler.dis.SourceWriter;
import dev.opwright.assembler.gather.GatherOptions;
import dev.opwright.images.Image;
import dev.opwright.images.Section;
import dev.opwright.isa.Processor;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Turns images into text, by a linear sweep. The text is handed to a sink in pieces, each of whole
 * lines and valid only during the call.
 */
public final class Disassembler {
  private final Processor processor;

  public Disassembler(Processor processor) {
    this.processor = processor;
  }

  /** The executable parts, with each instruction's address and bytes, and the image's labels. */
  public void list(Image image, Consumer<CharSequence> sink) {
    var lines = new Lines(processor, false, sink);
    List<Section> code = code(image);
    code.forEach(part -> lines.list(part, code.size() > 1));
  }

  /** The executable parts, as one object a line with the address, the bytes and the text. */
  public void json(Image image, Consumer<CharSequence> sink) {
    var lines = new Lines(processor, true, sink);
    code(image).forEach(part -> lines.list(part, false));
  }

  /** Source that assembles to the same bytes. Parts that are not executable become data. */
  public void source(Image image, Dialect dialect, Consumer<CharSequence> sink) {
    var writer =
        new SourceWriter(
            processor, GatherOptions.of(dialect.spec(), dialect.optionsOff(processor)), sink);
    List<Section> parts = parts(image);
    for (int index = 0; index < parts.size(); index++) {
      writer.write(parts.get(index), index == 0);
    }
  }

  private static List<Section> code(Image image) {
    return parts(image).stream().filter(it -> it.contents().permissions().execute()).toList();
  }

  /** If no section lists its own symbols, each is given all those of the image. */
  private static List<Section> parts(Image image) {
    boolean listed = image.sections().stream().anyMatch(it -> !it.symbols().isEmpty());
    Stream<Section> parts =
        image.sections().isEmpty()
            ? image.segments().stream().map(it -> new Section("", it))
            : image.sections().stream();
    return parts
        .filter(it -> it.contents().size() > 0)
        .map(it -> listed ? it : new Section(it.name(), it.contents(), image.symbols()))
        .sorted(Comparator.comparing(it -> it.contents().loadAddress(), Long::compareUnsigned))
        .toList();
  }
}
