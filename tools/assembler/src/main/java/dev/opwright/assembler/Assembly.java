package dev.opwright.assembler;

import dev.opwright.assembler.emit.Listing;
import dev.opwright.assembler.emit.MemoryMap;
import dev.opwright.assembler.emit.Outputs;
import dev.opwright.assembler.program.Area;
import dev.opwright.assembler.program.Name;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Unit;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.images.Image;
import dev.opwright.images.Symbol;
import dev.opwright.isa.Processor;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a build gave. If it has not {@link #succeeded}, only its findings may be asked for. */
public final class Assembly {
  /**
   * A further file that a region or the source names.
   *
   * @param raw whether it is plain bytes, whatever the format of the main output
   */
  public record File(String name, Image image, boolean raw) {}

  /** An instruction of the program, or all those of a pseudo-instruction. */
  public record CodeLine(Span span, long address) {}

  private final Program program;
  private final @Nullable Outputs outputs;

  Assembly(Program program, @Nullable Outputs outputs) {
    this.program = program;
    this.outputs = outputs;
  }

  /** Those about the build, then errors by file and line, then the others as they were raised. */
  public List<Diagnostic> findings() {
    return program.findings.sorted();
  }

  public boolean succeeded() {
    return outputs != null && !program.findings.hasErrors();
  }

  private Outputs outputs() {
    if (outputs == null || program.findings.hasErrors()) {
      throw new Refusal(findings());
    }
    return outputs;
  }

  /** The processor that was given, or the extension of it that the source asked for. */
  public Processor processor() {
    return program.processor;
  }

  /** The main output, with its entry and symbols. */
  public Image image() {
    return outputs().image();
  }

  public List<File> files() {
    return List.copyOf(outputs().files());
  }

  /** What to load in order to run it, by the name of the memory. */
  public Map<String, Image> memories() {
    return outputs().memories();
  }

  /** The regions of the device, the options and the source. */
  public List<Region> regions() {
    return program.areas.stream().filter(Area::declared).map(Area::region).toList();
  }

  /** The host that the device names. */
  public Optional<String> host() {
    return Optional.ofNullable(program.host);
  }

  public List<Symbol> symbols() {
    return outputs().symbols();
  }

  /** The files that the sources include. */
  public Set<Path> includedFiles() {
    return Collections.unmodifiableSet(program.filesRead);
  }

  /** Where everything lies, and what was swept. */
  public String map() {
    outputs();
    return MemoryMap.of(program);
  }

  /** The source with addresses, bytes and cycles. It needs {@link Assembler#keepLines}. */
  public String listing() {
    outputs();
    return Listing.of(program);
  }

  /** The listing's rows for one line of a source, with what it expands to. */
  public String listing(String source, int line) {
    outputs();
    return Listing.ofLine(program, source, line);
  }

  /** Where each name is defined. It may be asked for even if the build failed. */
  public Map<String, Span> definitions() {
    var places = new LinkedHashMap<String, Span>();
    for (Name name : program.names) {
      if (name.place != null && !name.hidden) {
        places.putIfAbsent(name.text, name.place.span());
      }
    }
    return places;
  }

  /** The instructions outside tests. It needs {@link Assembler#keepLines}. */
  public List<CodeLine> codeLines() {
    return program.pieces.stream()
        .filter(
            it -> it.isCode() && it.fragment().section.isLive() && !it.fragment().section.isTest())
        .map(it -> new CodeLine(it.place().span(), it.fragment().addressAt(it.from())))
        .toList();
  }

  /** The {@code !test} blocks. It needs {@link Assembler#withTests}. */
  public List<GuestTest> tests() {
    Map<Unit, List<Program.Piece>> code =
        program.pieces.stream()
            .filter(it -> it.isCode() && it.fragment().section.isTest())
            .collect(
                Collectors.groupingBy(it -> Objects.requireNonNull(it.fragment().section.unit)));
    return program.units.stream()
        .filter(unit -> unit.kind == Unit.Kind.TEST)
        .map(
            unit ->
                new GuestTest(
                    program, unit, outputs().imageOf(unit), code.getOrDefault(unit, List.of())))
        .toList();
  }
}
