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
import dev.opwright.images.Cells;
import dev.opwright.images.ElfTarget;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.Segment;
import dev.opwright.images.Symbol;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Sorts runs into the images of a build. */
public final class Outputs {
  static final String ENTRY = "_start";

  private final Emit emit;
  private final Program program;
  private final Segments joiner;
  private final List<Run> main = new ArrayList<>();
  private final Image image;
  private final List<Assembly.File> files = new ArrayList<>();

  Outputs(Emit emit) {
    this.emit = emit;
    this.program = emit.program;
    this.joiner = new Segments(program);
    var collisions = new Collisions(emit);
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
      collisions.checkOverlap(runs, raw);
      String name = raw ? first.output : first.section.area.region().file().orElseThrow();
      files.add(
          new Assembly.File(
              Objects.requireNonNull(name),
              raw ? joiner.packed(runs) : joiner.join(first.section.area.memory(), runs),
              raw));
    }
    boolean packs =
        program.dialect == Dialect.SJASMPLUS
            && program.settings.format == ImageFormat.BIN
            && program.areas.size() == 1;
    if (main.isEmpty() && !files.isEmpty() && files.getLast().raw()) {
      main.addAll(named.lastEntry().getValue());
    } else {
      collisions.checkOverlap(main, packs);
    }
    collisions.checkSize(main);
    image =
        describe(
            packs && !main.isEmpty()
                ? joiner.packed(main)
                : joiner.join(program.description.code(), main));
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
        Segment segment = joiner.segment(List.of(run), run.cells, memory).loadedAt(run.place);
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
        memories.put(memory.name(), Image.of(Segments.cellsOf(memory), segments));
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
    return joiner.join(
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
