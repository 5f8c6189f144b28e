package dev.opwright.assembler.program;

import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.images.ImageFormat;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Description;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One build. Gather fills it, decide gives its fragments addresses, and emit completes its bytes.
 */
public final class Program {
  /** Bytes that a line gave: a range of a fragment's fixed ones, or else its tail. */
  public record Piece(
      Text place, Fragment fragment, int from, int to, boolean isTail, boolean isCode) {}

  /** A line of a file or of an expansion, and how many pieces there were before it. */
  public record Line(Text text, boolean expanded, int firstPiece) {}

  /** A name that {@code KEEP} or {@code GLOBAL} gave. */
  public record Root(Text place, Name name, boolean exported) {}

  public final Processor processor;
  public final Description description;
  public final Settings settings;
  public final Dialect dialect;
  public final Diagnostics findings;
  public final Evaluator evaluator;
  public final Encodings encodings;

  public final List<Area> areas = new ArrayList<>();
  public final List<Section> sections = new ArrayList<>();
  public final List<Unit> units = new ArrayList<>();
  public final List<Name> names = new ArrayList<>();
  public final List<Root> roots = new ArrayList<>();
  public final List<Deferred> deferred = new ArrayList<>();
  public final Set<Path> filesRead = new LinkedHashSet<>();

  /** Whether lines and pieces are kept, which only listings and a few findings need. */
  public final boolean tracing;

  public final List<Line> lines = new ArrayList<>();
  public final List<Piece> pieces = new ArrayList<>();

  /** The fixed bytes of all fragments, in the order they were read. */
  public byte[] bytes = new byte[1 << 12];

  public int size;
  public OptionalLong origin;
  public OptionalLong maxSize;
  public @Nullable String host;
  public @Nullable Expression entry;
  public @Nullable Text entryPlace;
  public List<Long> relocations = List.of();

  /** Whether only the upper byte of an address changes when code is relocated. */
  public boolean relocatesPages;

  public Program(Processor processor, Settings settings, Diagnostics findings, boolean tracing) {
    this.processor = processor;
    this.description = processor.description();
    this.settings = settings;
    this.dialect = settings.dialect != null ? settings.dialect : Dialect.of(processor);
    this.findings = findings;
    this.evaluator = new Evaluator(dialect);
    this.encodings = new Encodings(processor, dialect);
    this.tracing = tracing;
    this.origin = settings.origin;
    this.maxSize = settings.maxSize;
  }

  /** Where the first section of a region starts. */
  public long startOf(Area area) {
    boolean ofCode = area.memory().equals(description.code());
    if (origin.isPresent() && ofCode && (!area.declared() || area.holds(origin.getAsLong()))) {
      return origin.getAsLong();
    }
    return area.declared() || !isExecutable()
        ? area.region().address()
        : description.section("elf").number("origin").orElse(0);
  }

  public boolean isExecutable() {
    return settings.format == ImageFormat.ELF;
  }
}
