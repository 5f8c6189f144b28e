package dev.opwright.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonPrimitive;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.Disassembler;
import dev.opwright.diagnostics.Source;
import dev.opwright.emulator.hosts.Board;
import dev.opwright.images.ElfTarget;
import dev.opwright.images.Image;
import dev.opwright.images.Permissions;
import dev.opwright.images.Section;
import dev.opwright.images.Segment;
import dev.opwright.images.Symbol;
import dev.opwright.images.SymbolFile;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class DisCommand extends Subcommand {
  Path file = Path.of("");
  @Nullable String isa;
  @Nullable Long origin;
  boolean source;
  boolean json;
  boolean aliases;
  @Nullable Dialect dialect;
  @Nullable String section;
  @Nullable String range;
  @Nullable String function;
  final List<Path> symbolFiles = new ArrayList<>();
  final List<String> entries = new ArrayList<>();
  final List<String> data = new ArrayList<>();
  boolean sweep;
  final ModeOption modes = new ModeOption();
  boolean raw;

  @Override
  public void declare(Options options) {
    super.declare(options);
    options.about(
        "Disassembles a raw, HEX, S-record or ELF file, or an archive.",
        "%nExample:%n  opwright dis --isa z80 hello.com --origin 0x100 --source");
    options.parameter("FILE", "1", Path.class, it -> file = it, "The image.");
    options.value(
        "--isa ISA",
        String.class,
        it -> isa = it,
        "A bundled processor's name, or a description. An ELF file picks its own.");
    options.value(
        "--origin N", Long.class, it -> origin = it, "The address of a raw file's first cell.");
    options.flag("--source", it -> source = it, "Gives text that assembles to the same bytes.");
    options.flag("--json", it -> json = it, "Gives one object a line: address, bytes and text.");
    options.flag(
        "--aliases", it -> aliases = it, "Shows instructions as their pseudo-instructions.");
    options.value(
        "--dialect D",
        Dialect.class,
        it -> dialect = it,
        "The dialect of --source; otherwise the description's.");
    options.value(
        "--section NAME",
        String.class,
        it -> section = it,
        "Only this section of an ELF file, as code.");
    options.value(
        "--range RANGE", String.class, it -> range = it, "Lists only FIRST-LAST, or FIRST+SIZE.");
    options.value("--function NAME", String.class, it -> function = it, "Lists only this symbol.");
    options.values("--symbols FILE", Path.class, symbolFiles, "Reads names for addresses.");
    options
        .values(
            "--entry ADDRESS",
            String.class,
            entries,
            "An address or symbol from which --source follows the code.")
        .splitRegex(",");
    options
        .values("--data RANGE", String.class, data, "Shows FIRST-LAST, or FIRST+SIZE, as data.")
        .splitRegex(",");
    options.flag("--sweep", it -> sweep = it, "Makes --source take all that decodes for code.");
    options.include(modes);
    options.flag("--raw", it -> raw = it, "Reads the file as raw bytes, whatever it looks like.");
  }

  @Override
  int run(Terminal terminal) {
    if (source && json) {
      throw new Misuse("--source and --json exclude each other", null);
    } else if (range != null && function != null) {
      throw new Misuse("--range and --function exclude each other", null);
    } else if (source) {
      forbid("with --source, which gives the whole file", "--range", "--function");
    } else {
      forbid("without --source", "--dialect", "--entry", "--sweep");
    }
    var input = new ImageInput(file, raw, origin);
    Processor processor = isa != null ? Descriptions.load(isa) : input.processor();
    List<Symbol> named =
        symbolFiles.stream().flatMap(it -> SymbolFile.read(Source.read(it)).stream()).toList();
    List<ImageInput.Member> members = input.members(processor);
    if (source && members.stream().anyMatch(it -> it.name() != null)) {
      throw new Misuse(
          file + " is an archive, and --source takes one object", "extract it by ar x");
    }
    // All is checked before anything is printed.
    var jobs = new ArrayList<Runnable>();
    Consumer<CharSequence> sink =
        text -> terminal.out().writeBytes(text.toString().getBytes(UTF_8));
    for (ImageInput.Member member : members) {
      var disassembler = new Disassembler(processor).symbols(named).aliases(aliases).sweep(sweep);
      modes.off(processor).forEach(it -> disassembler.mode(it, false));
      Image image = chosen(member.image(), named, disassembler);
      if (image != null) {
        place(image, named, disassembler);
        jobs.add(() -> print(member.name(), image, processor, disassembler, sink));
      }
    }
    if (jobs.isEmpty() && (section != null || function != null)) {
      throw nothingChosen(members);
    }
    jobs.forEach(Runnable::run);
    return SUCCESS;
  }

  private void print(
      @Nullable String member,
      Image image,
      Processor processor,
      Disassembler disassembler,
      Consumer<CharSequence> sink) {
    if (source) {
      disassembler.source(image, dialect != null ? dialect : Dialect.of(processor), sink);
    } else if (json) {
      String key = member == null ? "" : "{\"member\": " + new JsonPrimitive(member) + ", ";
      disassembler.json(
          image,
          member == null
              ? sink
              : text ->
                  text.toString().lines().forEach(it -> sink.accept(key + it.substring(1) + "\n")));
    } else {
      sink.accept(member == null ? "" : "\nmember " + member.replaceAll("\\p{Cntrl}", "?") + "\n");
      disassembler.list(image, sink);
    }
  }

  /** Applies the options that name addresses. */
  private void place(Image image, List<Symbol> named, Disassembler disassembler) {
    if (source
        && image.elf().filter(it -> it.kind() == ElfTarget.Kind.OBJECT).isPresent()
        && image.segments().stream().filter(it -> it.size() > 0).count() > 1) {
      throw new Misuse(
          file + " is an object file, whose sections all start at 0", "choose one with --section");
    }
    List<Symbol> symbols = Stream.concat(named.stream(), image.symbols().stream()).toList();
    for (String text : entries) {
      long address = BoardOptions.address(text, symbols);
      requireInside("--entry", text, address, address, image);
      disassembler.entry(address);
    }
    for (String text : data) {
      Board.Range cells = range("--data", text, symbols, image);
      disassembler.data(cells.first().address(), cells.last());
    }
    if (range != null) {
      Board.Range cells = range("--range", range, symbols, image);
      disassembler.range(cells.first().address(), cells.last());
    }
  }

  private Board.Range range(String option, String text, List<Symbol> symbols, Image image) {
    Board.Range cells = BoardOptions.range(text, symbols);
    if (text.contains(":") || Long.compareUnsigned(cells.first().address(), cells.last()) > 0) {
      throw new Misuse(
          option + " " + text + " is no range of the code's memory",
          "write it as 0x8000-0xFFFF or 0x8000+0x8000");
    }
    requireInside(option, text, cells.first().address(), cells.last(), image);
    return cells;
  }

  private void requireInside(String option, String text, long first, long last, Image image) {
    if (image.segments().stream().noneMatch(it -> overlaps(it, first, last, image))) {
      throw new Misuse(
          option + " " + text + " is outside " + file,
          image.elf().isEmpty() && origin == null
              ? "a raw file starts at 0, or at --origin"
              : null);
    }
  }

  private static boolean overlaps(Segment segment, long first, long last, Image image) {
    long end = segment.address() + segment.size() / image.cells().bytes() - 1;
    return segment.size() > 0
        && Long.compareUnsigned(first, end) <= 0
        && Long.compareUnsigned(last, segment.address()) >= 0;
  }

  /** The image with only the chosen section or function as code; null if it lacks that. */
  private @Nullable Image chosen(Image image, List<Symbol> named, Disassembler disassembler) {
    if (section == null && function == null) {
      return image;
    }
    List<Section> all =
        image.sections().isEmpty() && section == null
            ? image.segments().stream().map(it -> new Section("", it, image.symbols())).toList()
            : image.sections();
    var parts = new ArrayList<Section>();
    var segments = new ArrayList<Segment>();
    for (Section part : all) {
      boolean isChosen =
          (section == null || part.name().equals(section))
              && (function == null
                  || (segments.isEmpty() && narrow(part, image, named, disassembler)));
      Segment contents =
          part.contents()
              .withPermissions(
                  isChosen ? new Permissions(true, false, true) : Permissions.READ_ONLY);
      if (isChosen) {
        segments.add(contents);
      }
      // The others stay in a listing's image, so that their symbols can name its targets.
      if (isChosen || !source) {
        parts.add(part.withContents(contents));
      }
    }
    return segments.isEmpty() ? null : image.withSegments(segments).withSections(parts);
  }

  /** Narrows the listing to the function, if it is in this section: by its size, or to the next. */
  private boolean narrow(Section part, Image image, List<Symbol> named, Disassembler disassembler) {
    List<Symbol> symbols =
        Stream.concat(named.stream(), part.symbols().stream())
            .filter(it -> overlaps(part.contents(), it.value(), it.value(), image))
            .toList();
    for (Symbol symbol : symbols) {
      if (symbol.name().equals(function)) {
        long next =
            symbols.stream()
                .filter(it -> !it.name().startsWith("$") && !it.name().startsWith(".L"))
                .filter(it -> !it.name().startsWith(symbol.name() + "."))
                .map(Symbol::value)
                .filter(it -> Long.compareUnsigned(it, symbol.value()) > 0)
                .min(Long::compareUnsigned)
                .orElse(0L);
        long end =
            symbol.size() > 0 ? symbol.value() + symbol.size() / image.cells().bytes() : next;
        disassembler.range(symbol.value(), end - 1);
        return true;
      }
    }
    return false;
  }

  private Misuse nothingChosen(List<ImageInput.Member> members) {
    if (function != null) {
      return new Misuse(
          file + " has no symbol " + function + (section == null ? "" : " in " + section), null);
    }
    String known =
        members.stream()
            .flatMap(it -> it.image().sections().stream())
            .map(Section::name)
            .distinct()
            .limit(40)
            .collect(Collectors.joining(", "));
    return new Misuse(
        file + " has no section " + section, known.isEmpty() ? null : "its sections are " + known);
  }
}
