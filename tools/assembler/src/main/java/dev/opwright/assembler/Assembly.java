package dev.opwright.assembler;

import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.emit.Listing;
import dev.opwright.assembler.emit.MemoryMap;
import dev.opwright.assembler.emit.Outputs;
import dev.opwright.assembler.emit.PlacedLines;
import dev.opwright.assembler.gather.Gather;
import dev.opwright.assembler.object.Area;
import dev.opwright.assembler.object.Definition;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Unit;
import dev.opwright.assembler.text.Places;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import dev.opwright.images.SourceLine;
import dev.opwright.images.Symbol;
import dev.opwright.images.dwarf.LineTable;
import dev.opwright.isa.Processor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** What a build gave. If it has not {@link #succeeded}, only its findings may be asked for. */
public final class Assembly {
  /**
   * A further file that a region or the source names.
   *
   * @param raw whether it is plain bytes, whatever the format of the main output
   * @param isFallback whether it is wanted only if no main output is named
   */
  public record File(String name, Image image, boolean raw, boolean isFallback) {
    public File(String name, Image image, boolean raw) {
      this(name, image, raw, false);
    }
  }

  /** An instruction of the program, or all those of a pseudo-instruction. */
  public record CodeLine(Span span, long address) {}

  private final Gather.Result read;
  private final Regions regions;
  private final Diagnostics findings;
  private final @Nullable Outputs outputs;

  private final Places places;
  private final byte @Nullable [] object;

  /** One that has failed. */
  Assembly(Gather.Result read, Regions regions, Diagnostics findings) {
    this(read, regions, findings, new Places(), null, null);
  }

  Assembly(
      Gather.Result read,
      Regions regions,
      Diagnostics findings,
      Places places,
      @Nullable Outputs outputs,
      byte @Nullable [] object) {
    this.places = places;
    this.object = object;
    this.read = read;
    this.regions = regions;
    this.findings = findings;
    this.outputs = outputs;
  }

  /** Those about the build, then errors by file and line, then the others as they were raised. */
  public List<Diagnostic> findings() {
    return findings.sorted().stream().map(places::named).distinct().toList();
  }

  public boolean succeeded() {
    return (outputs != null || object != null) && !findings.hasErrors();
  }

  /** The ELF file that {@link Assembler#assembleObject} has made. Such a build has no image. */
  public byte[] object() {
    if (object == null) {
      throw new Refusal(findings());
    }
    return object.clone();
  }

  private Outputs outputs() {
    if (outputs == null || findings.hasErrors()) {
      throw new Refusal(findings());
    }
    return outputs;
  }

  /** The processor that was given, or the extension of it that the source asked for. */
  public Processor processor() {
    return read.premises().processor();
  }

  /** The main output, with its entry and symbols. */
  public Image image() {
    return outputs().image();
  }

  public List<File> files() {
    return outputs().files().stream()
        .map(it -> new File(it.name(), it.image(), it.raw(), it.isFallback()))
        .toList();
  }

  /** What to load in order to run it, by the name of the memory. */
  public Map<String, Image> memories() {
    return outputs().memories();
  }

  /**
   * What the banks of the code's memory hold. Of those at one address, {@link #memories} has the
   * first.
   */
  public List<Segment> banks() {
    return outputs().banks();
  }

  /**
   * The SLD file of a source with a {@code DEVICE}. Its comments need {@link Assembler#keepLines}.
   */
  public Optional<String> sourceLevelData() {
    return outputs().sourceLevelData();
  }

  /** The regions of the device, the options and the source. */
  public List<Region> regions() {
    return regions.areas().stream()
        .filter(Area::declared)
        .map(
            it ->
                new Region(
                    it.name(),
                    Optional.of(it.memory().name()),
                    it.address(),
                    it.size(),
                    it.fill(),
                    it.load(),
                    it.file(),
                    it.sections(),
                    it.bank()))
        .toList();
  }

  /** The host that the device names. */
  public Optional<String> host() {
    return Optional.ofNullable(regions.host());
  }

  public List<Symbol> symbols() {
    return outputs().symbols();
  }

  /** The files that the sources include. */
  public Set<Path> includedFiles() {
    return Collections.unmodifiableSet(read.filesRead());
  }

  /** Where everything lies, and what was swept. */
  public String map() {
    return MemoryMap.of(outputs().layout());
  }

  /** The source with addresses, bytes and cycles. It needs {@link Assembler#keepLines}. */
  public String listing() {
    return Listing.of(outputs().layout());
  }

  /** The listing's rows for one line of a source, with what it expands to. */
  public String listing(String source, int line) {
    return Listing.ofLine(outputs().layout(), source, line);
  }

  /** Where each name is defined. It may be asked for even if the build failed. */
  public Map<String, Span> definitions() {
    var spans = new LinkedHashMap<String, Span>();
    for (ObjectFile file : read.objects()) {
      for (Definition symbol : file.symbols()) {
        if (symbol.place() instanceof Text place && !symbol.usage().hidden()) {
          spans.putIfAbsent(symbol.name().text(), place.span());
        }
      }
    }
    return spans;
  }

  /**
   * Tells the line of the sources that an address of the code is from. It starts work when asked.
   */
  public LongFunction<Optional<SourceLine>> sourceLines() {
    Layout layout = outputs().layout();
    return LineTable.of(() -> PlacedLines.of(layout, read.objects()))::find;
  }

  /** The instructions outside tests. */
  public List<CodeLine> codeLines() {
    var lines = new ArrayList<CodeLine>();
    outputs()
        .forEachInstruction(
            (piece, fragment) -> {
              if (!fragment.section().isTest()) {
                lines.add(new CodeLine(piece.place().span(), fragment.addressAt(piece.from())));
              }
            });
    return lines;
  }

  /** The {@code !test} blocks. It needs {@link Assembler#withTests}. */
  public List<GuestTest> tests() {
    Layout layout = outputs().layout();
    var tests = new LinkedHashMap<Unit, GuestTest>();
    layout.units.keySet().stream()
        .filter(unit -> unit.kind == Unit.Kind.TEST)
        .forEach(unit -> tests.put(unit, new GuestTest(layout, unit, outputs().imageOf(unit))));
    for (Request.Probe probe : layout.requests(Request.Probe.class)) {
      Objects.requireNonNull(tests.get(layout.location(probe.position()).section().unit()))
          .add(probe);
    }
    outputs()
        .forEachInstruction(
            (piece, fragment) -> {
              if (tests.get(fragment.section().unit()) instanceof GuestTest test) {
                test.addInstruction(fragment.addressAt(piece.from()), piece.place());
              }
            });
    return List.copyOf(tests.values());
  }
}
