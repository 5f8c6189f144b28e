package dev.opwright.assembler.emit;

import dev.opwright.assembler.decide.PlacedSection;
import dev.opwright.assembler.decide.Placer;
import dev.opwright.assembler.object.Section;
import dev.opwright.images.Cells;
import dev.opwright.images.ElfTarget;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.Permissions;
import dev.opwright.images.Segment;
import dev.opwright.images.Symbol;
import dev.opwright.isa.model.AddressMap;
import dev.opwright.isa.state.Memory;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Joins runs into the segments of an image. */
final class Segments {
  /** Beside what a section's own alignment asks for, as instructions may need some too. */
  private static final int MAX_GAP = 8;

  private final boolean executable;

  private final Function<List<Run>, List<Symbol>> symbolsIn;

  private final AddressMap addresses;

  Segments(boolean executable, AddressMap addresses, Function<List<Run>, List<Symbol>> symbolsIn) {
    this.symbolsIn = symbolsIn;
    this.executable = executable;
    this.addresses = addresses;
  }

  static Cells cellsOf(Memory memory) {
    return new Cells(memory.cellBits(), memory.order());
  }

  /** The bytes in the order of the source, without gaps. */
  Image packed(List<Run> runs) {
    var bytes = new ByteArrayOutputStream();
    runs.forEach(run -> bytes.writeBytes(run.bytes));
    return Image.of(
        runs.getFirst().section.area().cells(),
        List.of(Segment.of(runs.getFirst().place, bytes.toByteArray())));
  }

  /** One segment for each run, or for each group of runs that overlap or continue one section. */
  Image join(Memory memory, List<Run> runs) {
    var sections = new ArrayList<dev.opwright.images.Section>();
    List<Run> sorted = runs.stream().sorted(Run.BY_LOAD).toList();
    for (int from = 0; from < sorted.size(); ) {
      Run first = sorted.get(from);
      long cells = first.cells;
      int to = from + 1;
      for (; to < sorted.size(); to++) {
        Run next = sorted.get(to);
        long room = continues(first.section, next.section) ? next.section.alignment() + MAX_GAP : 0;
        if (Long.compareUnsigned(next.load() - first.load(), cells + room) >= 0) {
          break;
        }
        cells = Math.max(cells, next.load() - first.load() + next.cells);
      }
      sections.add(
          new dev.opwright.images.Section(
              executable ? family(first.section) : first.section.name(),
              segment(sorted.subList(from, to), cells, memory),
              executable ? symbolsIn.apply(sorted.subList(from, to)) : List.of(),
              threadAlignment(sorted.subList(from, to))));
      from = to;
    }
    return Image.of(cellsOf(memory), sections.stream().map(it -> it.contents()).toList())
        .withSections(sections);
  }

  private static long threadAlignment(List<Run> runs) {
    return runs.stream()
        .filter(it -> it.section.kind().isPerThread())
        .mapToLong(it -> it.section.alignment())
        .max()
        .orElse(0);
  }

  /** Adds what lies in other memories, each from its address in the map. */
  Image withMemories(Image image, Map<Memory, List<Run>> others) {
    var sections = new ArrayList<>(image.sections());
    var segments = new ArrayList<>(image.segments());
    others.forEach(
        (memory, runs) -> {
          long base = addresses.baseOf(memory).orElseThrow();
          for (dev.opwright.images.Section it : join(memory, runs).sections()) {
            segments.add(
                it.contents()
                    .runningAt(base + it.contents().address())
                    .loadedAt(base + it.contents().address()));
            sections.add(it.withContents(segments.getLast()));
          }
        });
    return image.withSegments(segments).withSections(sections);
  }

  /** Adds the section that no segment holds. */
  Image withThreadZeros(Image image, List<Run> all) {
    List<Run> runs =
        all.stream()
            .filter(it -> it.section.kind() == Section.Kind.THREAD_ZEROS)
            .sorted(Run.BY_LOAD)
            .toList();
    if (runs.isEmpty()) {
      return image;
    }
    var sections = new ArrayList<>(image.sections());
    Run first = runs.getFirst();
    long cells = runs.getLast().place + runs.getLast().cells - first.place;
    sections.add(
        new dev.opwright.images.Section(
            ".tbss",
            segment(runs, cells, first.section.area().memory()),
            symbolsIn.apply(runs),
            threadAlignment(runs)));
    return image.withSections(sections);
  }

  /** One section for each of a linker script's that takes room. */
  Image scripted(Memory memory, Placer script, List<Run> all) {
    var byPart = new HashMap<PlacedSection, List<Run>>();
    all.forEach(
        run ->
            byPart
                .computeIfAbsent(run.fragments.getFirst().owner, _ -> new ArrayList<>())
                .add(run));
    var sections = new ArrayList<dev.opwright.images.Section>();
    var segments = new ArrayList<Segment>();
    int width = memory.cellBytes();
    for (Placer.Output output : script.outputs()) {
      List<Run> runs =
          output.parts().stream()
              .flatMap(it -> byPart.getOrDefault(it, List.of()).stream())
              .toList();
      byte[] bytes = output.background();
      for (Run run : bytes.length == 0 ? List.<Run>of() : runs) {
        int at = (int) (run.place - output.address()) * width;
        System.arraycopy(
            Arrays.copyOf(run.bytes, (int) run.cells * width),
            0,
            bytes,
            at,
            (int) run.cells * width);
      }
      Segment segment =
          Segment.of(output.address(), bytes)
              .loadedAt(bytes.length == 0 ? output.address() : output.load())
              .withZeroFill(output.cells() * width - bytes.length)
              .withPermissions(output.permissions());
      sections.add(
          new dev.opwright.images.Section(
              output.name(),
              segment,
              executable ? symbolsIn.apply(runs) : List.of(),
              threadAlignment(runs)));
      if (bytes.length > 0 || threadAlignment(runs) == 0) {
        segments.add(segment);
      }
    }
    return Image.of(cellsOf(memory), segments).withSections(sections);
  }

  static List<ElfTarget.Header> headers(Placer script, Image image) {
    List<Placer.Output> outputs = script.outputs();
    return script.headers().stream()
        .map(
            header ->
                new ElfTarget.Header(
                    header.type(),
                    header.flags(),
                    IntStream.range(0, outputs.size())
                        .filter(at -> outputs.get(at).headers().contains(header.name()))
                        .mapToObj(image.sections()::get)
                        .toList()))
        .toList();
  }

  /** The sections that are not loaded, each joined from all objects. */
  static List<dev.opwright.images.Section> notes(List<Run> runs) {
    var joined = new LinkedHashMap<String, ByteArrayOutputStream>();
    for (Run run : runs) {
      if (run.section.kind() == Section.Kind.NOTES) {
        ByteArrayOutputStream out =
            joined.computeIfAbsent(run.section.title(), _ -> new ByteArrayOutputStream());
        out.writeBytes(
            new byte[Math.max(0, (int) run.place * run.section.cellBytes() - out.size())]);
        out.writeBytes(run.bytes);
      }
    }
    return joined.entrySet().stream()
        .map(
            it ->
                new dev.opwright.images.Section(
                    it.getKey(), Segment.of(0, it.getValue().toByteArray())))
        .toList();
  }

  /** As a linker does, an executable joins the likes of {@code .text.main} into one section. */
  private boolean continues(Section first, Section next) {
    return executable
        && first.kind() == next.kind()
        && first.area().equals(next.area())
        && family(first).equals(family(next));
  }

  private static String family(Section section) {
    if (section.name().equals("COMMON")) {
      return ".bss";
    }
    int dot = section.name().indexOf('.', 1);
    return dot < 0 || !section.name().startsWith(".")
        ? section.name()
        : section.name().substring(0, dot);
  }

  Segment segment(List<Run> group, long cells, Memory memory) {
    Run first = group.getFirst();
    int cellBytes = first.section.cellBytes();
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
    Memory own = first.section.area().memory();
    OptionalLong base = executable ? addresses.baseOf(own) : OptionalLong.empty();
    return Segment.of(
            own.equals(memory)
                ? first.place
                : base.isPresent() ? base.getAsLong() + first.place : first.load(),
            bytes)
        .loadedAt(first.load())
        .inBank(first.bank())
        .withZeroFill(cells * cellBytes - bytes.length)
        .withPermissions(
            group.stream().map(Segments::permissions).reduce(Permissions::union).orElseThrow());
  }

  /** In a region, variables may stand among the code. */
  private static Permissions permissions(Run run) {
    return run.section.area().declared() && run.section.kind() == Section.Kind.CODE
        ? Permissions.ALL
        : run.section.attributes().permissions();
  }
}
