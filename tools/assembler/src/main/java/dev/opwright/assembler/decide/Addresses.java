package dev.opwright.assembler.decide;

import dev.opwright.assembler.object.Area;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.object.Unit;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives every fragment an address, from the sizes that instructions have so far. */
public final class Addresses {
  private static final long PAGE = 4096;

  /** Tests lie at most this far behind the program, within the reach of its calls. */
  private static final long TEST_DISTANCE = 0x8000;

  private static final long TEST_ROOM = 0x1000;

  private record Group(String name, @Nullable Unit unit) {}

  private final Layout layout;
  private final Memory code;
  private final Map<Area, List<PlacedSection>> byArea = new LinkedHashMap<>();
  private final List<PlacedSection> tests = new ArrayList<>();
  private final Map<Area, PlacedSection> lastCode = new HashMap<>();
  private boolean moved;
  private long imageEnd;
  private final Map<String, List<PlacedSection>> notes = new HashMap<>();

  /** The last size or origin that changed with an address. */
  @Nullable Tail restless;

  /** Whether any size or origin is more than a number, so that placing once may not do. */
  boolean dependOnNames;

  Addresses(Layout layout) {
    this.layout = layout;
    this.code = layout.description.code();
    var groups = new LinkedHashMap<Group, List<PlacedSection>>();
    for (PlacedSection part : layout.sections) {
      Section section = part.section;
      if (part.live && section.kind() == Section.Kind.NOTES) {
        notes.computeIfAbsent(section.title(), _ -> new ArrayList<>()).add(part);
      } else if (section.isTest() && section.area().equals(layout.regions.areas().getFirst())) {
        tests.add(part);
      } else if (part.live && layout.placer() == null) {
        List<PlacedSection> group =
            groups.computeIfAbsent(
                new Group(section.attributes().group(), section.unit()), _ -> new ArrayList<>());
        int at = group.size();
        while (at > 0
            && section.subsection() > 0
            && group.get(at - 1).section.subsection() > section.subsection()) {
          at--;
        }
        group.add(at, part);
      }
    }
    var sorted = new ArrayList<>(groups.values());
    sorted.sort(Comparator.comparingInt(group -> rank(group.getFirst().section)));
    if (layout.regions.isFloating()) {
      sorted.stream()
          .filter(
              group ->
                  group.getFirst().section.attributes().leads()
                      && group.getFirst().section.unit() == null)
          .findFirst()
          .ifPresent(
              first -> {
                sorted.removeIf(group -> group == first);
                sorted.addFirst(first);
              });
    }
    for (List<PlacedSection> group : sorted) {
      group.sort(Comparator.comparingLong(it -> it.section.attributes().priority()));
      group.forEach(
          part -> byArea.computeIfAbsent(part.section.area(), _ -> new ArrayList<>()).add(part));
    }
    // A later object may have the section that starts a region.
    byArea
        .values()
        .forEach(
            parts -> parts.sort(Comparator.comparing(it -> it.section.fixedStart().isEmpty())));
    byArea.forEach(
        (area, parts) ->
            parts.reversed().stream()
                .filter(
                    it ->
                        it.section.kind() == Section.Kind.CODE
                            && it.fragments.stream().anyMatch(Addresses::holdsAnything))
                .findFirst()
                .ifPresent(it -> lastCode.put(area, it)));
  }

  private static boolean holdsAnything(PlacedFragment placed) {
    return placed.fragment.to() > placed.fragment.from() || placed.tail() != null;
  }

  /** The program, then modules and libraries, then zeros; an executable goes by kind alone. */
  private int rank(Section section) {
    if (section.fixedStart().isPresent()) {
      return -1;
    }
    int kind =
        section.area().declared()
                && section.kind() != Section.Kind.ZEROS
                && !section.kind().isPerThread()
            ? 0
            : section.kind().ordinal();
    int apart = section.unit() == null ? 0 : section.isTest() ? 2 : 1;
    return section.kind() == Section.Kind.ZEROS
            || section.kind().isPerThread()
            || layout.isExecutable()
        ? 8 * kind + apart
        : 8 * apart + kind;
  }

  /** Places everything once; whether anything has moved. */
  boolean assign() {
    moved = false;
    byArea.forEach(this::placeAll);
    placeImage();
    if (layout.options.placement() instanceof Placer script) {
      dependOnNames = true;
      boolean changed = script.place(this);
      moved |= changed;
    }
    for (List<PlacedSection> parts : notes.values()) {
      long next = 0;
      for (PlacedSection part : parts) {
        next = placeFrom(part, next);
      }
    }
    if (!tests.isEmpty()) {
      long start = roomForTests();
      tests.forEach(test -> place(test, aligned(start, alignment(test.section))));
    }
    layout.evaluator.addressesChanged();
    return moved;
  }

  /** Puts the first values of the variables behind the code, if no output holds their region. */
  private void placeImage() {
    if (!(layout.regions.copied() instanceof Area variables
        && layout.regions.codeArea() instanceof Area home)) {
      return;
    }
    List<PlacedSection> parts =
        byArea.getOrDefault(variables, List.of()).stream()
            .filter(it -> !it.section.reservesOnly() && it.end != it.start)
            .toList();
    long first = parts.stream().mapToLong(it -> it.start).min().orElse(0);
    long free =
        byArea.getOrDefault(home, List.of()).stream()
            .mapToLong(it -> it.end)
            .max()
            .orElse(home.address());
    // With the same alignment, start-up code can copy whole words.
    long distance =
        home.loadOf(aligned(free, Math.max(1, Math.min(code.addressBits(), 64) / code.cellBits())))
            - first;
    parts.forEach(it -> it.loadDistance = distance);
    imageEnd = parts.stream().mapToLong(it -> it.end + distance).max().orElse(0);
  }

  void checkImage() {
    if (imageEnd != 0
        && layout.regions.codeArea() instanceof Area home
        && imageEnd - 1 > home.loadOf(home.last())) {
      layout.findings.add(
          Diagnostic.ofBuild(
              AsmCode.OVERFLOW,
              "the first values of the variables follow the code, and overflow region `%s` by %s"
                  .formatted(home.name(), imageEnd - 1 - home.loadOf(home.last()))));
    }
  }

  private void placeAll(Area area, List<PlacedSection> parts) {
    long next = layout.regions.startOf(area);
    boolean hasPages =
        layout.isExecutable() && !area.declared() && area.memory().addressBits() >= 32;
    boolean writable = false;
    // Each thread's copy is aligned as the strictest of its parts.
    long ofThreads =
        parts.stream()
            .filter(it -> it.section.kind().isPerThread())
            .mapToLong(it -> it.section.alignment())
            .max()
            .orElse(1);
    for (PlacedSection part : parts) {
      Section section = part.section;
      boolean isData = section.kind().isWritable();
      long alignment =
          hasPages && isData && !writable
              ? Math.max(PAGE, section.alignment())
              : alignment(section);
      writable |= isData;
      if (section.kind().isPerThread()) {
        alignment = Math.max(alignment, ofThreads);
        ofThreads = 1;
      }
      place(part, section.fixedStart().orElse(aligned(next, alignment)));
      next =
          section.fixedStart().isPresent() || Long.compareUnsigned(part.end, next) > 0
              ? part.end
              : next;
    }
  }

  /** Places a section at the first address that suits it, and gives its end. */
  public long placeFrom(PlacedSection part, long address) {
    place(part, aligned(address, alignment(part.section)));
    return part.end;
  }

  public long alignment(Section section) {
    long unit = layout.processor.layout().unitBytes() / code.cellBytes();
    boolean isCode =
        section.kind() == Section.Kind.CODE
            && section.area().memory().equals(code)
            && !section.reservesOnly();
    return section.subsection() > 0 ? 1 : Math.max(section.alignment(), isCode ? unit : 1);
  }

  public static long aligned(long address, long multiple) {
    long over = Long.remainderUnsigned(address, multiple);
    return over == 0 ? address : address + multiple - over;
  }

  /** Places a section at an address, whatever its alignment. */
  public void place(PlacedSection part, long start) {
    part.start = start;
    long address = start;
    long place = start;
    boolean empty = true;
    Tail before = null;
    for (PlacedFragment fragment : part.fragments) {
      long old = fragment.address;
      fragment.address = address;
      fragment.place = place;
      if (before instanceof Tail.Move move) {
        move.apply(valueOf(move.target()), fragment);
        part.start = move.kind() == Tail.Move.Kind.START ? fragment.place : part.start;
        restless = old == fragment.address || move.target() instanceof Literal ? restless : move;
      }
      moved |= old != fragment.address;
      before = fragment.tail();
      if (before instanceof Tail.Align align) {
        boolean idle =
            align.padding() instanceof Tail.Padding.BeforeCode
                && lastCode.get(part.section.area()) == part;
        fragment.tailCells = idle ? 0 : align.cellsAt(fragment.tailAddress());
      } else if (before instanceof Tail.Fill fill) {
        long cells = fill.cellsFor(valueOf(fill.count()));
        restless = cells == fragment.tailCells || fill.count() instanceof Literal ? restless : fill;
        moved |= cells != fragment.tailCells;
        fragment.tailCells = cells;
      }
      long cells = fragment.cells();
      address = fragment.address + cells;
      place = fragment.place + cells;
      if (cells > 0 && (empty || Long.compareUnsigned(place, part.end) > 0)) {
        part.end = place;
        empty = false;
      }
    }
    part.end = empty ? place : part.end;
  }

  private long valueOf(Expression expression) {
    dependOnNames |= !(expression instanceof Literal);
    layout.evaluator.addressesChanged();
    return layout.evaluator.evaluate(expression);
  }

  /** Well into a gap, away from the variables that follow a program and from a stack at the top. */
  private long roomForTests() {
    var used = new ArrayList<long[]>();
    layout.sections.stream()
        .filter(
            part ->
                part.isLoaded()
                    && !tests.contains(part)
                    && part.section.area().memory().equals(code))
        .flatMap(part -> part.fragments.stream())
        .filter(it -> it.cells() > 0)
        .forEach(it -> used.add(new long[] {it.place, it.place + it.cells()}));
    used.sort(Comparator.comparingLong(range -> range[0]));
    long top = layout.lastAddress() < 0 ? Long.MAX_VALUE : layout.lastAddress();
    used.add(new long[] {top, top});
    long from = 0;
    long bestFrom = 0;
    long bestSize = -1;
    for (long[] range : used) {
      long size = range[0] - from;
      if (size > bestSize || size >= TEST_ROOM && bestFrom == 0) {
        bestFrom = from;
        bestSize = size;
      }
      if (from > 0 && size >= 2 * TEST_DISTANCE) {
        break;
      }
      from = Math.max(from, range[1]);
    }
    return bestFrom + Math.min(bestSize / 2, TEST_DISTANCE);
  }
}
