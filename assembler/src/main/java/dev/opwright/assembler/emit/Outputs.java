package dev.opwright.assembler.emit;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Assembly;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.Region;
import dev.opwright.assembler.program.Area;
import dev.opwright.assembler.program.Deferred;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Name;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Section;
import dev.opwright.assembler.program.Unit;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.images.Cells;
import dev.opwright.images.ElfTarget;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.Permissions;
import dev.opwright.images.Segment;
import dev.opwright.images.Symbol;
import dev.opwright.isa.state.Memory;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sorts runs into the images of a build, and reports where they collide. */
public final class Outputs {
  static final String ENTRY = "_start";

  private static final Comparator<Run> BY_LOAD = (a, b) -> Long.compareUnsigned(a.load(), b.load());

  private final Emit emit;
  private final Program program;
  private final List<Run> main = new ArrayList<>();
  private final Image image;
  private final List<Assembly.File> files = new ArrayList<>();

  Outputs(Emit emit) {
    this.emit = emit;
    this.program = emit.program;
    var named = new LinkedHashMap<String, List<Run>>();
    for (Run run : withBackgrounds()) {
      Area area = run.section.area;
      String file = run.output != null ? run.output : area.region().file().orElse(null);
      if (run.section.isTest() || area.reservesOnly()) {
        continue;
      } else if (file != null) {
        named.computeIfAbsent(file, _ -> new ArrayList<>()).add(run);
      } else if (isInMain(run)) {
        main.add(run);
      } else if (program.settings.format != null
          && run.bytes.length > 0
          && !Arrays.equals(run.bytes, new byte[run.bytes.length])) {
        emit.report(
            run,
            run.place,
            AsmCode.NOT_WRITTEN,
            "no output holds region `"
                + area.region().name()
                + "`: give it a `file` or a `load` address");
      }
    }
    for (List<Run> runs : named.values()) {
      Run first = runs.getFirst();
      boolean raw = first.output != null;
      checkOverlap(runs, raw);
      String name = raw ? first.output : first.section.area.region().file().orElseThrow();
      files.add(
          new Assembly.File(
              Objects.requireNonNull(name),
              raw ? packed(runs) : join(first.section.area.memory(), runs),
              raw));
    }
    boolean packs =
        program.dialect == Dialect.SJASMPLUS
            && program.settings.format == ImageFormat.BIN
            && program.areas.size() == 1;
    if (main.isEmpty() && !files.isEmpty() && files.getLast().raw()) {
      main.addAll(named.lastEntry().getValue());
    } else {
      checkOverlap(main, packs);
    }
    checkSize();
    image =
        describe(packs && !main.isEmpty() ? packed(main) : join(program.description.code(), main));
    save();
  }

  private boolean isInMain(Run run) {
    Area area = run.section.area;
    return area.memory().equals(program.description.code())
        || area.region().load().isPresent()
            && run.bytes.length > 0
            && area.memory().cellBytes() == program.description.code().cellBytes();
  }

  /** The runs, after one of fill for each region that has a fill. */
  private List<Run> withBackgrounds() {
    var runs = new ArrayList<Run>();
    for (Area area : program.areas) {
      Region region = area.region();
      if (region.fill().isEmpty() || area.reservesOnly()) {
        continue;
      } else if (region.size() > ImageFiles.MAX_BYTES / area.memory().cellBytes()) {
        program.findings.add(
            Diagnostic.ofBuild(
                AsmCode.OVERFLOW, "region `" + region.name() + "` is too large to fill"));
        continue;
      }
      var run =
          new Run(
              new Section(region.name(), Section.Kind.CODE, area, null), null, region.address());
      run.cells = region.size();
      run.bytes = new byte[(int) run.cells * run.section.cellBytes];
      Emit.repeat(area.cells(), region.fill().getAsLong(), 1, run.bytes, 0, run.bytes.length);
      runs.add(run);
    }
    runs.addAll(emit.runs);
    return runs;
  }

  private void checkOverlap(List<Run> runs, boolean harmless) {
    if (program.settings.allowOverlap) {
      return;
    }
    Run widest = null;
    Run background = null;
    for (Run run : runs.stream().sorted(BY_LOAD).toList()) {
      Run other =
          overlaps(widest, run)
              ? widest
              : background != null
                      && overlaps(background, run)
                      && !background.section.area.equals(run.section.area)
                  ? background
                  : null;
      if (other != null && program.findings.errorCount() < Diagnostics.MAX_KEPT) {
        reportOverlap(other, run, harmless);
      }
      if (run.fragments.isEmpty()) {
        background = run;
      } else if (widest == null
          || Long.compareUnsigned(run.load() + run.cells - 1, widest.load() + widest.cells - 1)
              > 0) {
        widest = run;
      }
    }
  }

  private static boolean overlaps(@Nullable Run lower, Run higher) {
    return lower != null && Long.compareUnsigned(higher.load() - lower.load(), lower.cells) < 0;
  }

  private void reportOverlap(Run lower, Run higher, boolean harmless) {
    long address = higher.load();
    Run later = higher.order() > lower.order() ? higher : lower;
    Run earlier = later == higher ? lower : higher;
    AsmCode code = harmless ? AsmCode.SAME_ADDRESS : AsmCode.OVERLAP;
    String message = "address %#06x is written twice".formatted(address);
    Text second = emit.lineAt(later, later.place + address - later.load());
    Text first = emit.lineAt(earlier, earlier.place + address - earlier.load());
    Diagnostic finding =
        second == null
            ? Diagnostic.ofBuild(code, message + ", by two regions")
            : first == null
                ? second.finding(
                    code, message + ": it is also in region `" + earlier.section.name + "`")
                : second.finding(code, message).with(first.span(), "first written here");
    program.findings.add(
        finding.withHelp(
            harmless
                ? "the file holds both, one after the other"
                : "move one of them; with --allow-overlap the later one wins"));
  }

  private void checkSize() {
    List<Run> stored =
        main.stream()
            .filter(run -> run.bytes.length > 0 && !run.fragments.isEmpty())
            .sorted(BY_LOAD)
            .toList();
    if (program.maxSize.isEmpty() || stored.isEmpty()) {
      return;
    }
    long limit = program.maxSize.getAsLong();
    long base = stored.getFirst().load();
    long size = stored.stream().mapToLong(run -> run.load() + run.cells - base).max().orElseThrow();
    for (Run run : stored) {
      if (run.load() + run.cells - base > limit) {
        long inside = Math.max(0, base + limit - run.load());
        emit.report(
            run,
            run.place + inside,
            AsmCode.OVERFLOW,
            "the code passes its size limit of %d here; in all it takes %d".formatted(limit, size));
        return;
      }
    }
  }

  private static Cells cellsOf(Memory memory) {
    return new Cells(memory.cellBits(), memory.order());
  }

  /** The bytes in the order of the source, without gaps. */
  private Image packed(List<Run> runs) {
    var bytes = new ByteArrayOutputStream();
    runs.forEach(run -> bytes.writeBytes(run.bytes));
    return Image.of(
        runs.getFirst().section.area.cells(),
        List.of(Segment.of(runs.getFirst().place, bytes.toByteArray())));
  }

  /** One segment for each run, or for each group of runs that overlap. */
  private Image join(Memory memory, List<Run> runs) {
    var sections = new ArrayList<dev.opwright.images.Section>();
    List<Run> sorted = runs.stream().sorted(BY_LOAD).toList();
    for (int from = 0; from < sorted.size(); ) {
      Run first = sorted.get(from);
      long cells = first.cells;
      int to = from + 1;
      for (;
          to < sorted.size()
              && Long.compareUnsigned(sorted.get(to).load() - first.load(), cells) < 0;
          to++) {
        cells = Math.max(cells, sorted.get(to).load() - first.load() + sorted.get(to).cells);
      }
      sections.add(
          new dev.opwright.images.Section(
              first.section.name, segment(sorted.subList(from, to), cells, memory)));
      from = to;
    }
    return Image.of(cellsOf(memory), sections.stream().map(it -> it.contents()).toList())
        .withSections(sections);
  }

  private Segment segment(List<Run> group, long cells, Memory memory) {
    Run first = group.getFirst();
    int cellBytes = first.section.cellBytes;
    byte[] bytes = first.bytes;
    if (group.size() > 1) {
      List<Run> stored =
          group.stream()
              .filter(
                  run ->
                      run.bytes.length > 0
                          && run.load() - first.load() < ImageFiles.MAX_BYTES / cellBytes)
              .toList();
      bytes =
          new byte
              [stored.stream()
                  .mapToInt(run -> (int) (run.load() - first.load()) * cellBytes + run.bytes.length)
                  .max()
                  .orElse(0)];
      for (Run run : stored.stream().sorted(Comparator.comparingInt(Run::order)).toList()) {
        System.arraycopy(
            run.bytes, 0, bytes, (int) (run.load() - first.load()) * cellBytes, run.bytes.length);
      }
    }
    return Segment.of(
            first.section.area.memory().equals(memory) ? first.place : first.load(), bytes)
        .loadedAt(first.load())
        .withZeroFill(cells * cellBytes - bytes.length)
        .withPermissions(group.size() > 1 ? Permissions.ALL : permissions(first.section));
  }

  /** Only GNU's dialect keeps variables out of its code. */
  private Permissions permissions(Section section) {
    return switch (section.kind) {
      case CODE ->
          program.dialect == Dialect.GNU && !section.area.declared()
              ? Permissions.CODE
              : Permissions.ALL;
      case CONSTANTS -> Permissions.READ_ONLY;
      case VARIABLES, ZEROS, DROPPED -> Permissions.DATA;
    };
  }

  /** Adds the entry, the symbols and what ELF says of the processor. */
  private Image describe(Image bare) {
    var facts = program.description.section("elf");
    int bits = program.description.code().addressBits() > 32 ? 64 : 32;
    Image image =
        bare.withElf(
            new ElfTarget(
                (int) facts.number("machine").orElse(0),
                bits,
                (int) facts.number("flags").orElse(0)));
    if (program.settings.format == null || program.isExecutable()) {
      image = image.withSymbols(symbols());
    }
    if (program.entry != null && program.entryPlace != null) {
      return image.withEntry(emit.resolver.value(program.entryPlace, program.entry));
    }
    for (Name name : program.names) {
      if (name.text.equals(ENTRY) && name.definition != null) {
        return image.withEntry(program.evaluator.evaluate(name.definition));
      }
    }
    return program.isExecutable() ? image.withEntry(image.start()) : image;
  }

  private void save() {
    for (Deferred work : program.deferred) {
      if (work
          instanceof
          Deferred.Save(_, Text place, String file, Expression from, Expression length)) {
        Cells cells = image.cells();
        long start = emit.resolver.value(place, from);
        long room = program.areas.getFirst().last() + 1 - start;
        long count = length == null ? room : emit.resolver.value(place, length);
        if (start < 0
            || count < 0
            || count > Math.min(room, ImageFiles.MAX_BYTES / cells.bytes())) {
          program.findings.add(
              place.finding(AsmCode.OUT_OF_RANGE, "this range is not within the memory"));
          continue;
        }
        byte[] bytes = new byte[(int) count * cells.bytes()];
        for (Run run : emit.runs) {
          long first = Math.max(start, run.place);
          long end = Math.min(start + count, run.place + run.bytes.length / cells.bytes());
          if (first < end) {
            System.arraycopy(
                run.bytes,
                (int) (first - run.place) * cells.bytes(),
                bytes,
                (int) (first - start) * cells.bytes(),
                (int) (end - first) * cells.bytes());
          }
        }
        files.add(
            new Assembly.File(file, Image.of(cells, List.of(Segment.of(start, bytes))), true));
      }
    }
  }

  public Image image() {
    return image;
  }

  public List<Assembly.File> files() {
    return files;
  }

  /**
   * For each memory, all that lies in it when the program starts. Of two banks, the first is in.
   */
  public Map<String, Image> memories() {
    var memories = new LinkedHashMap<String, Image>();
    for (Memory memory : program.description.state().memories()) {
      boolean isCode = memory.equals(program.description.code());
      var segments = new ArrayList<>(isCode ? image.segments() : List.of());
      var inMain = new HashSet<>(isCode ? main : List.of());
      List<Run> others =
          emit.runs.stream()
              .filter(
                  run ->
                      run.section.area.memory().equals(memory)
                          && !run.section.isTest()
                          && !inMain.contains(run))
              .toList();
      for (Run run : others) {
        Segment segment = segment(List.of(run), run.cells, memory).loadedAt(run.place);
        if (segments.stream().noneMatch(other -> collide(segment, other, memory.cellBytes()))) {
          segments.add(segment);
        }
      }
      if (isCode) {
        memories.put(
            memory.name(),
            new Image(
                image.cells(),
                segments,
                image.entry(),
                image.symbols(),
                image.sections(),
                image.elf()));
      } else if (!segments.isEmpty()) {
        memories.put(memory.name(), Image.of(cellsOf(memory), segments));
      }
    }
    return memories;
  }

  private static boolean collide(Segment one, Segment other, int cellBytes) {
    return Long.compareUnsigned(
                one.address() - other.address(), (other.size() + other.zeroFill()) / cellBytes)
            < 0
        || Long.compareUnsigned(
                other.address() - one.address(), (one.size() + one.zeroFill()) / cellBytes)
            < 0;
  }

  /** The code of one test. */
  public Image imageOf(Unit test) {
    Memory code = program.description.code();
    return join(
        code,
        emit.runs.stream()
            .filter(run -> run.section.unit == test && run.section.area.memory().equals(code))
            .toList());
  }

  public List<Symbol> symbols() {
    var symbols = new ArrayList<Symbol>();
    for (Name name : program.names) {
      boolean temporary = program.dialect == Dialect.GNU && name.text.startsWith(".L");
      if (name.definition != null && !name.hidden && !temporary && name.isLive()) {
        long size =
            name.size == null
                ? 0
                : program.evaluator.evaluate(name.size) * program.description.code().cellBytes();
        symbols.add(
            new Symbol(
                name.text,
                program.evaluator.evaluate(name.definition),
                size,
                name.kind,
                name.global));
      }
    }
    return symbols;
  }
}
