package dev.opwright.assembler;

import dev.opwright.assembler.dis.Aliases;
import dev.opwright.assembler.dis.Flow;
import dev.opwright.assembler.dis.Lines;
import dev.opwright.assembler.dis.ModeTracker;
import dev.opwright.assembler.dis.Program;
import dev.opwright.assembler.dis.SourceStyle;
import dev.opwright.assembler.dis.SourceWriter;
import dev.opwright.assembler.dis.Targets;
import dev.opwright.assembler.gather.GatherOptions;
import dev.opwright.images.ElfTarget;
import dev.opwright.images.Image;
import dev.opwright.images.Section;
import dev.opwright.images.Symbol;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.AddressMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns images into text: a listing by a linear sweep, or source by following control flow. The
 * text is handed to a sink in pieces, each of whole lines and valid only during the call.
 */
public final class Disassembler {
  private record Range(long first, long last) {}

  private final Processor processor;
  private final List<Long> entries = new ArrayList<>();
  private final List<Range> data = new ArrayList<>();
  private final List<Symbol> symbols = new ArrayList<>();
  private @Nullable Aliases aliases;
  private final Set<String> modesOff = new HashSet<>();
  private boolean sweeps;
  private Range listed = new Range(0, -1);

  public Disassembler(Processor processor) {
    this.processor = processor;
  }

  /** Shows an instruction as the description's alias for it, where there is one. */
  public Disassembler aliases(boolean on) {
    aliases = on ? new Aliases(processor) : null;
    return this;
  }

  /** Lists only the addresses from one to another, inclusive. */
  public Disassembler range(long first, long last) {
    listed = new Range(first, last);
    return this;
  }

  /** Says how a mode stands where code starts; otherwise it is on. The code may then change it. */
  public Disassembler mode(String name, boolean on) {
    if (!processor.description().modes().names().contains(name)) {
      throw new IllegalArgumentException(processor.description().name() + " has no mode " + name);
    } else if (on) {
      modesOff.remove(name);
    } else {
      modesOff.add(name);
    }
    return this;
  }

  /** Adds names to those of the image. */
  public Disassembler symbols(List<Symbol> more) {
    symbols.addAll(more);
    return this;
  }

  /** Adds an address at which source has code. */
  public Disassembler entry(long address) {
    entries.add(address);
    return this;
  }

  /** Makes the addresses from one to another, inclusive, data. */
  public Disassembler data(long first, long last) {
    data.add(new Range(first, last));
    return this;
  }

  /** Makes source of all that decodes, whether or not anything leads to it. */
  public Disassembler sweep(boolean on) {
    sweeps = on;
    return this;
  }

  /** The executable parts, with each instruction's address and bytes, and the image's labels. */
  public void list(Image image, Consumer<CharSequence> sink) {
    list(image, false, sink);
  }

  /** The executable parts, as one object a line with the address, the bytes and the text. */
  public void json(Image image, Consumer<CharSequence> sink) {
    list(image, true, sink);
  }

  private ModeTracker modes() {
    return new ModeTracker(processor.description().modes(), modesOff);
  }

  private Image withPlainAddresses(Image image) {
    return image.withFunctionBits(AddressMap.of(processor.description()).functionBits(), false);
  }

  private void list(Image given, boolean json, Consumer<CharSequence> sink) {
    Image image = withPlainAddresses(given);
    List<Section> plain = parts(image, true);
    List<Section> parts =
        plain.stream()
            .map(it -> it.name().startsWith(".plt") ? Targets.withStubs(processor, it, plain) : it)
            .toList();
    boolean isObject = image.elf().filter(it -> it.kind() == ElfTarget.Kind.OBJECT).isPresent();
    List<Symbol> all = allSymbols(image);
    var targets = all.isEmpty() && !isObject ? null : new Targets(processor, parts, all, isObject);
    var lines = new Lines(processor, json, targets, aliases, modes(), sink);
    List<Section> code =
        parts.stream()
            .filter(it -> it.contents().permissions().execute() && it.contents().size() > 0)
            .toList();
    code.forEach(part -> lines.list(part, !json && code.size() > 1, listed.first, listed.last));
  }

  /** Source that assembles to the same bytes, with labels for the addresses that it uses. */
  public void source(Image given, Dialect dialect, Consumer<CharSequence> sink) {
    Image image = withPlainAddresses(given);
    SourceStyle.Reader reader =
        switch (dialect) {
          case OPWRIGHT -> SourceStyle.Reader.OPWRIGHT;
          case GNU -> SourceStyle.Reader.GNU;
          default -> SourceStyle.Reader.OTHER;
        };
    var off = new HashSet<>(dialect.optionsOff(processor));
    List<String> prologue = processor.description().section("assembly").texts("prologue");
    processor.description().assembly().options().stream()
        .filter(it -> prologue.contains(it.on()))
        .forEach(it -> off.remove(it.name()));
    var options = GatherOptions.of(dialect.spec(), Set.copyOf(off));
    var style = new SourceStyle(processor, options, reader, dialect.toString());
    var program = new Program(processor, parts(image, false), !image.sections().isEmpty(), modes());
    // A symbol file may hold constants too, so only its functions are taken for code.
    var starts = new ArrayList<>(entries);
    symbols.stream()
        .filter(it -> it.kind() == Symbol.Kind.FUNCTION)
        .forEach(it -> starts.add(it.value()));
    var flow = new Flow(program, sweeps || !image.sections().isEmpty());
    data.forEach(it -> flow.data(it.first, it.last));
    List<Long> named =
        symbols.stream().filter(it -> it.kind() == Symbol.Kind.LABEL).map(Symbol::value).toList();
    flow.run(starts, named, image.entry());
    new SourceWriter(program, style, allSymbols(image), image.entry(), aliases, sink).write();
  }

  private List<Symbol> allSymbols(Image image) {
    return Stream.concat(symbols.stream(), image.symbols().stream()).toList();
  }

  /** If no section lists its own symbols, each is given all those of the image. */
  private List<Section> parts(Image image, boolean withUsers) {
    boolean listsOwn = image.sections().stream().anyMatch(it -> !it.symbols().isEmpty());
    Stream<Section> parts =
        image.sections().isEmpty()
            ? image.segments().stream().map(it -> new Section("", it))
            : image.sections().stream();
    return parts
        .map(
            it -> {
              var own = new ArrayList<>(withUsers ? symbols : List.of());
              own.addAll(listsOwn ? it.symbols() : image.symbols());
              for (Range range : withUsers ? data : List.<Range>of()) {
                own.add(Symbol.label("$d", Math.max(range.first, it.contents().address())));
                own.add(Symbol.label("$x", Math.max(range.last + 1, it.contents().address())));
              }
              return it.withSymbols(own);
            })
        .sorted(Comparator.comparing(it -> it.contents().loadAddress(), Long::compareUnsigned))
        .toList();
  }
}
