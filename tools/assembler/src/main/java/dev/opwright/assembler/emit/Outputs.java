package dev.opwright.assembler.emit;

import dev.opwright.assembler.decide.FilePlacer;
import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.LinkOptions;
import dev.opwright.assembler.decide.LinkedObject;
import dev.opwright.assembler.decide.PlacedFragment;
import dev.opwright.assembler.decide.Placer;
import dev.opwright.assembler.object.Area;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.BuildAttributes;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Pieces;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Unit;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.Cells;
import dev.opwright.images.ElfTarget;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.Segment;
import dev.opwright.images.Symbol;
import dev.opwright.isa.model.AddressMap;
import dev.opwright.isa.state.Memory;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts runs into the images of a build. */
public final class Outputs {

  /**
   * A further file.
   *
   * @param raw whether it is plain bytes, whatever the main output's format
   * @param isFallback whether it is wanted only if no main output is named
   */
  public record File(String name, Image image, boolean raw, boolean isFallback) {
    File(String name, Image image, boolean raw) {
      this(name, image, raw, false);
    }
  }

  private final Layout layout;
  private final Resolver resolver;
  private final List<Run> runs;

  /** The same, after the fill of their regions. */
  private final List<Run> backed;

  private final Memory code;
  private final Segments joiner;
  private final List<Run> main = new ArrayList<>();

  /** What an ELF file holds of the other memories, by the address map. */
  private final Map<Memory, List<Run>> mapped = new LinkedHashMap<>();

  private final AddressMap addresses;
  private Image image;
  private final List<File> files = new ArrayList<>();
  private @Nullable Symbols symbols;
  private @Nullable Snapshots snapshots;

  Outputs(Layout layout, Resolver resolver, List<Run> runs) {
    this.layout = layout;
    this.resolver = resolver;
    this.runs =
        runs.stream()
            .filter(
                it ->
                    it.section.kind().isLoaded() && it.section.kind() != Section.Kind.THREAD_ZEROS)
            .toList();
    this.code = layout.description.code();
    this.addresses = AddressMap.of(layout.description);
    this.joiner = new Segments(layout.isExecutable(), addresses, some -> table().in(some));
    var collisions = new Collisions(layout);
    var named = new LinkedHashMap<String, List<Run>>();
    backed = withBackgrounds();
    if (layout.placer() instanceof FilePlacer placer) {
      List<Segment> segments = List.of();
      if (!layout.findings.hasErrors()) {
        var placed = new PlacedFiles(placer, this.runs);
        placed.files().forEach((name, bytes) -> files.add(rawFile(name, bytes, false)));
        segments = placed.main(layout.options.format());
      }
      main.addAll(this.runs);
      image = describe(Image.of(Segments.cellsOf(code), segments));
      save();
      return;
    }
    backed.forEach(run -> sort(run, named));
    named.forEach(
        (name, own) -> {
          boolean raw = own.getFirst().output != null;
          collisions.checkOverlap(raw ? outsideDevices(own) : own, raw);
          files.add(
              new File(
                  name,
                  raw
                      ? joiner.packed(own)
                      : joiner.join(own.getFirst().section.area().memory(), own),
                  raw));
        });
    boolean packs =
        layout.options.packsRawOutput()
            && layout.options.format() == ImageFormat.BIN
            && layout.regions.areas().size() == 1;
    String copied =
        main.isEmpty() && !files.isEmpty() && files.getLast().raw() ? files.getLast().name() : null;
    boolean runsPages = layout.options.format() == null && runs.stream().anyMatch(Run::isPaged);
    if (copied != null) {
      main.addAll(named.lastEntry().getValue());
    } else {
      collisions.checkOverlap(packs || runsPages ? outsideDevices(main) : main, packs);
    }
    checkPages();
    collisions.checkSize(main);
    mapped.values().forEach(own -> collisions.checkOverlap(own, false));
    Image joined =
        layout.placer() instanceof Placer script
            ? joiner.scripted(code, script, runs)
            : runsPages
                ? Image.of(
                    Segments.cellsOf(code),
                    Stream.concat(
                            joiner
                                .join(code, main.stream().filter(it -> !it.isPaged()).toList())
                                .segments()
                                .stream(),
                            Pages.firstInView(runs).stream())
                        .toList())
                : packs && !main.isEmpty()
                    ? joiner.packed(main)
                    : joiner.withMemories(
                        joiner.withThreadZeros(joiner.join(code, main), runs), mapped);
    image =
        describe(
                layout.options.format() == null || layout.isExecutable()
                    ? joined.withNotes(Segments.notes(runs))
                    : joined)
            .withFunctionBits(layout.isExecutable() ? addresses.functionBits() : 0, true);
    save();
    for (File file : packs ? files : List.<File>of()) {
      if (file.name().equals(copied) && !file.image().segments().isEmpty()) {
        // The source may have changed that file since.
        image =
            image.withSegments(
                List.of(
                    Segment.of(main.getFirst().place, file.image().segments().getFirst().bytes())));
      }
    }
  }

  /** In a device's memory, writing an address twice is the way to use pages and overlays. */
  private static List<Run> outsideDevices(List<Run> runs) {
    return runs.stream().filter(it -> it.paging == null).toList();
  }

  /**
   * The main output knows addresses alone, so a snapshot of it would have them in the wrong pages.
   */
  private void checkPages() {
    ImageFormat format = layout.options.format();
    if (format == ImageFormat.SNA || format == ImageFormat.NEX) {
      main.stream()
          .filter(Run::isPaged)
          .findFirst()
          .ifPresent(
              run ->
                  layout.findings.add(
                      run.finding(
                              run.place,
                              AsmCode.UNSUPPORTED,
                              "the format " + format + " does not follow the pages of a `DEVICE`")
                          .withHelp("let the source write the file, with `SAVESNA` or `SAVENEX`")));
    }
  }

  private void sort(Run run, Map<String, List<Run>> named) {
    Area area = run.section.area();
    String file = run.output != null ? run.output : area.file().orElse(null);
    if (run.section.isTest()
        || area.reservesOnly()
        || layout.regions.isFilledByCode(area.memory())) {
      return;
    } else if (file != null) {
      named.computeIfAbsent(file, _ -> new ArrayList<>()).add(run);
    } else if (area.memory().equals(code)
        || area.load().isPresent()
            && run.bytes.length > 0
            && area.memory().cellBytes() == code.cellBytes()) {
      main.add(run);
    } else if (layout.placer() != null && !addresses.bases().isEmpty()) {
      return;
    } else if (layout.isExecutable()
        && addresses.baseOf(area.memory()).isPresent()
        && area.memory().cellBytes() == code.cellBytes()) {
      mapped.computeIfAbsent(area.memory(), _ -> new ArrayList<>()).add(run);
    } else if (layout.options.format() != null
        && !Arrays.equals(run.bytes, new byte[run.bytes.length])) {
      layout.findings.add(
          run.finding(
                  run.place,
                  AsmCode.BAD_REGION,
                  "this lies in the memory `" + area.memory().name() + "`, which no output holds")
              .withHelp(
                  area.declared()
                      ? "give region `" + area.name() + "` a `file` or a `load` address"
                      : "declare a region there for section `"
                          + run.section.name()
                          + "`, with a `file` or a `load` address"));
    }
  }

  /** The runs, after one of fill for each region that has a fill. */
  private List<Run> withBackgrounds() {
    var all = new ArrayList<Run>();
    for (Area area : layout.regions.areas()) {
      if (area.fill().isEmpty()) {
        continue;
      } else if (area.size() > ImageFiles.MAX_BYTES / area.memory().cellBytes()) {
        layout.findings.add(
            Diagnostic.ofBuild(
                AsmCode.OVERFLOW, "region `" + area.name() + "` is too large to fill"));
        continue;
      }
      var attributes = Section.Attributes.of(area.name(), Section.Kind.CODE);
      var run =
          new Run(
              new Section(area.name(), attributes, area, null, OptionalLong.empty(), 1),
              null,
              area.address());
      run.cells = area.size();
      run.bytes = new byte[(int) run.cells * run.section.cellBytes()];
      Tails.repeat(area, area.fill().getAsLong(), 1, run.bytes, 0, run.bytes.length);
      all.add(run);
    }
    all.addAll(runs);
    return all;
  }

  /** Adds the entry, the symbols and what ELF says of the processor. */
  private Image describe(Image bare) {
    var facts = layout.description.section("elf");
    Image described =
        bare.withElf(
            new ElfTarget(
                (int) facts.number("machine").orElse(0),
                code.addressBits() > 32 ? 64 : 32,
                (int) facts.number("flags").orElse(0),
                ElfTarget.Kind.EXECUTABLE,
                layout.placer() instanceof Placer script
                    ? Segments.headers(script, bare)
                    : List.of(),
                false,
                "",
                BuildAttributes.of(layout.description)));
    if (layout.options.format() == null || layout.isExecutable()) {
      described = described.withSymbols(symbols());
    }
    List<Request.Entry> entries = layout.requests(Request.Entry.class);
    boolean isNamed = !layout.options.roots().entry().equals(LinkOptions.Roots.USUAL.entry());
    if (isNamed && layout.entry() == null) {
      layout.findings.add(
          Diagnostic.ofBuild(
              AsmCode.UNKNOWN_NAME,
              "the entry `" + layout.options.roots().entry() + "` is not defined"));
    } else if (!isNamed && !entries.isEmpty()) {
      return described.withEntry(
          resolver.value(entries.getLast().place(), entries.getLast().address()));
    }
    if (layout.entry() instanceof Binding start) {
      return described.withEntry(layout.evaluator.evaluate(new Use(start.name, null)));
    }
    // A process needs an entry, but on a bare board one would pass over the reset vector.
    boolean isProcess =
        layout.isExecutable() && layout.description.sections().containsKey("host linux");
    return isProcess ? described.withEntry(described.start()) : described;
  }

  private void save() {
    for (LinkedObject object : layout.objects) {
      for (Request request : object.file.requests()) {
        if (request instanceof Request.Output(_, String name)
            && files.stream().noneMatch(it -> it.name.equals(name))) {
          files.add(new File(name, Image.of(Segments.cellsOf(code), List.of()), true));
        } else if (request instanceof Request.Save save
            && snapshots().take(save, object) instanceof Image taken) {
          replace(new File(save.file(), taken, true));
        } else if (request instanceof Request.Files more && !layout.findings.hasErrors()) {
          try {
            more.maker()
                .apply(snapshots().view(object, image))
                .forEach((name, bytes) -> replace(rawFile(name, bytes, more.areFallback())));
          } catch (Refusal refusal) {
            layout.findings.addAll(refusal.findings());
          }
        }
      }
    }
  }

  private static File rawFile(String name, byte[] bytes, boolean isFallback) {
    return new File(
        name,
        Image.of(new Cells(8, ByteOrder.LITTLE_ENDIAN), List.of(Segment.of(0, bytes))),
        true,
        isFallback);
  }

  /** As in a file system, a later file replaces an earlier one of its name. */
  private void replace(File file) {
    files.removeIf(it -> it.raw && it.name.equals(file.name));
    files.add(file);
  }

  private Snapshots snapshots() {
    if (snapshots == null) {
      snapshots = new Snapshots(layout, resolver, runs);
    }
    return snapshots;
  }

  /** The SLD file, if a source has what it needs. */
  public Optional<String> sourceLevelData() {
    for (LinkedObject object : layout.objects) {
      for (Request request : object.file.requests()) {
        if (request instanceof Request.SourceLevelData data) {
          return Optional.of(data.maker().apply(snapshots().view(object, image)));
        }
      }
    }
    return Optional.empty();
  }

  /** What the banks of the code's memory hold, each part at the address where it runs. */
  public List<Segment> banks() {
    if (layout.placer() instanceof FilePlacer) {
      return image.segments().stream().filter(it -> it.bank().isPresent()).toList();
    }
    var segments = new ArrayList<>(Pages.parts(runs));
    for (Run run : backed) {
      if (run.bank().isPresent()
          && run.section.area().memory().equals(code)
          && !run.section.isTest()) {
        segments.add(joiner.segment(List.of(run), run.cells, code).loadedAt(run.place));
      }
    }
    return segments;
  }

  public Layout layout() {
    return layout;
  }

  public Image image() {
    return image;
  }

  public List<File> files() {
    return List.copyOf(files);
  }

  /**
   * For each memory, all that lies in it when the program starts. Of two banks, the first is in.
   */
  public Map<String, Image> memories() {
    var memories = new LinkedHashMap<String, Image>();
    for (Memory memory : layout.description.state().memories()) {
      boolean isCode = memory.equals(code);
      if (!isCode && layout.placer() != null) {
        continue;
      }
      var segments = new ArrayList<>(isCode ? image.segments() : List.of());
      // A bank is in view at its own address, wherever the output holds it.
      segments.removeIf(it -> it.bank().isPresent() && it.address() != it.loadAddress());
      var shown = new HashMap<Long, Integer>();
      layout
          .regions
          .areas()
          .forEach(it -> it.bank().ifPresent(bank -> shown.putIfAbsent(it.address(), bank)));
      if (layout.placer() != null) {
        segments.removeIf(
            it ->
                it.bank().stream()
                    .anyMatch(bank -> shown.computeIfAbsent(it.address(), _ -> bank) != bank));
      }
      var inMain = new HashSet<>(isCode ? main : List.of());
      for (Run run :
          runsIn(memory)
              .filter(
                  it ->
                      !it.section.isTest()
                          && !it.isPaged()
                          && (!inMain.contains(it)
                              || it.bank().isPresent() && it.load() != it.place)
                          && it.section.area().bank().stream()
                              .allMatch(
                                  bank ->
                                      shown.containsKey(it.section.area().address())
                                          && shown.get(it.section.area().address()) == bank)
                          && addresses.at(it.place).address() == 0)
              .toList()) {
        Segment segment = joiner.segment(List.of(run), run.cells, memory).loadedAt(run.place);
        if (segments.stream().noneMatch(other -> collide(segment, other, memory.cellBytes()))) {
          segments.add(segment);
        }
      }
      if (isCode) {
        memories.put(memory.name(), image.withSegments(segments));
      } else if (!segments.isEmpty()) {
        memories.put(memory.name(), Image.of(Segments.cellsOf(memory), segments));
      }
    }
    return memories;
  }

  private Stream<Run> runsIn(Memory memory) {
    return runs.stream().filter(run -> run.section.area().memory().equals(memory));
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
    return joiner.join(code, runsIn(code).filter(run -> run.section.unit() == test).toList());
  }

  private Symbols table() {
    if (symbols == null) {
      symbols = new Symbols(layout);
    }
    return symbols;
  }

  public List<Symbol> symbols() {
    return List.copyOf(table().all());
  }

  /** The statements that gave instructions, each with the fragment that holds them. */
  public void forEachInstruction(BiConsumer<Pieces.Piece, PlacedFragment> visitor) {
    for (LinkedObject object : layout.objects) {
      for (int index = 0; index < object.file.pieces().count(); index++) {
        Pieces.Piece piece = object.file.pieces().get(index);
        PlacedFragment fragment = object.fragments.get(piece.fragment());
        if (piece.isCode() && fragment.owner.isLoaded()) {
          visitor.accept(piece, fragment);
        }
      }
    }
  }
}
