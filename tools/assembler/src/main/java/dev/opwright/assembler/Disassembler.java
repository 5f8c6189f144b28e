package dev.opwright.assembler;

import dev.opwright.assembler.dis.Lines;
import dev.opwright.assembler.dis.SourceWriter;
import dev.opwright.images.Image;
import dev.opwright.images.Section;
import dev.opwright.images.Segment;
import dev.opwright.images.Symbol;
import dev.opwright.isa.Processor;
import java.util.List;
import java.util.TreeMap;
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
    var labels = new TreeMap<Long, String>(Long::compareUnsigned);
    for (Symbol symbol : image.symbols()) {
      // Names that start with a dollar only tell tools where code and data lie.
      if (symbol.kind() != Symbol.Kind.CONSTANT
          && !symbol.name().isEmpty()
          && !symbol.name().startsWith("$")) {
        labels.putIfAbsent(symbol.value(), symbol.name().replaceAll("\\p{Cntrl}", "?"));
      }
    }
    var lines = new Lines(processor, false, sink);
    code(image).forEach(part -> lines.list(part, labels));
  }

  /** The executable parts, as one object a line with the address, the bytes and the text. */
  public void json(Image image, Consumer<CharSequence> sink) {
    var lines = new Lines(processor, true, sink);
    code(image).forEach(part -> lines.list(part, new TreeMap<>()));
  }

  /** Source that assembles to the same bytes. Parts that are not executable become data. */
  public void source(Image image, Dialect dialect, Consumer<CharSequence> sink) {
    var writer = new SourceWriter(processor, dialect, sink);
    List<Segment> parts = parts(image);
    for (int index = 0; index < parts.size(); index++) {
      writer.write(parts.get(index), parts.get(index).permissions().execute(), index == 0);
    }
  }

  private static List<Segment> code(Image image) {
    return parts(image).stream().filter(part -> part.permissions().execute()).toList();
  }

  private static List<Segment> parts(Image image) {
    Stream<Segment> parts =
        image.sections().isEmpty()
            ? image.segments().stream()
            : image.sections().stream().map(Section::contents);
    return parts
        .filter(part -> part.size() > 0)
        .sorted((a, b) -> Long.compareUnsigned(a.loadAddress(), b.loadAddress()))
        .toList();
  }
}
