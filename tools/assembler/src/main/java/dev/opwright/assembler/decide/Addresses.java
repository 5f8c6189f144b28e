package dev.opwright.assembler.decide;

import dev.opwright.assembler.program.Area;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Fragment;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Section;
import dev.opwright.assembler.program.Tail;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives every fragment an address, from the sizes that instructions have so far. */
final class Addresses {
  private static final long PAGE = 4096;

  /** Tests lie at most this far behind the program, within the reach of its calls. */
  private static final long TEST_DISTANCE = 0x8000;

  private static final long TEST_ROOM = 0x1000;

  private final Program program;
  private final Map<Area, List<Section>> byArea = new LinkedHashMap<>();
  private final List<Section> tests = new ArrayList<>();
  private boolean moved;

  /** The last size or origin that changed with an address. */
  @Nullable Tail restless;

  /** Whether any size or origin is more than a number, so that placing once may not do. */
  boolean dependOnNames;

  Addresses(Program program) {
    this.program = program;
    for (Section section : program.sections) {
      if (section.isTest() && section.area.equals(program.areas.getFirst())) {
        tests.add(section);
      } else if (section.isLive()) {
        byArea.computeIfAbsent(section.area, _ -> new ArrayList<>()).add(section);
      }
    }
    byArea.values().forEach(sections -> sections.sort(Comparator.comparingInt(this::rank)));
  }

  /** The program, then modules and libraries, then zeros; an executable goes by kind alone. */
  private int rank(Section section) {
    if (section.fixedStart.isPresent()) {
      return -1;
    }
    int kind =
        section.area.declared() && section.kind != Section.Kind.ZEROS ? 0 : section.kind.ordinal();
    int apart = section.unit == null ? 0 : section.isTest() ? 2 : 1;
    return section.kind == Section.Kind.ZEROS || program.isExecutable()
        ? 4 * kind + apart
        : 4 * apart + kind;
  }

  /** Places everything once; whether anything has moved. */
  boolean assign() {
    moved = false;
    byArea.forEach(
        (area, sections) -> {
          long next = program.startOf(area);
          boolean writable = false;
          for (Section section : sections) {
            boolean isData = section.kind.compareTo(Section.Kind.VARIABLES) >= 0;
            boolean paged =
                isData
                    && !writable
                    && program.isExecutable()
                    && !area.declared()
                    && area.memory().addressBits() >= 32;
            writable |= isData;
            place(
                section,
                section.fixedStart.orElse(
                    aligned(next, paged ? Math.max(PAGE, section.alignment) : alignment(section))));
            next =
                section.fixedStart.isPresent() || Long.compareUnsigned(section.end, next) > 0
                    ? section.end
                    : next;
          }
        });
    if (!tests.isEmpty()) {
      long start = roomForTests();
      tests.forEach(test -> place(test, aligned(start, alignment(test))));
    }
    program.evaluator.addressesChanged();
    return moved;
  }

  private long alignment(Section section) {
    long unit = program.processor.layout().unitBytes() / program.description.code().cellBytes();
    boolean isCode =
        section.kind == Section.Kind.CODE
            && section.area.memory().equals(program.description.code())
            && !section.reservesOnly();
    return Math.max(section.alignment, isCode ? unit : 1);
  }

  private static long aligned(long address, long multiple) {
    long over = Long.remainderUnsigned(address, multiple);
    return over == 0 ? address : address + multiple - over;
  }

  private void place(Section section, long start) {
    section.start = start;
    long address = start;
    long place = start;
    boolean empty = true;
    Tail before = null;
    for (Fragment fragment : section.fragments) {
      long old = fragment.address;
      fragment.address = address;
      fragment.place = place;
      if (before instanceof Tail.Move move) {
        move.apply(valueOf(move.target), fragment);
        restless =
            old == fragment.address || move.target instanceof Expression.Literal ? restless : move;
      }
      moved |= old != fragment.address;
      before = fragment.tail;
      if (before instanceof Tail.Align align) {
        align.cells = align.cellsAt(fragment.addressAt(fragment.to));
      } else if (before instanceof Tail.Fill fill) {
        long cells = fill.cellsFor(valueOf(fill.count));
        restless = cells == fill.cells ? restless : fill;
        fill.cells = cells;
      }
      long cells = fragment.cells();
      address = fragment.address + cells;
      place = fragment.place + cells;
      if (cells > 0 && (empty || Long.compareUnsigned(place, section.end) > 0)) {
        section.end = place;
        empty = false;
      }
    }
    section.end = empty ? place : section.end;
  }

  private long valueOf(Expression expression) {
    dependOnNames |= !(expression instanceof Expression.Literal);
    program.evaluator.addressesChanged();
    return program.evaluator.evaluate(expression);
  }

  /** Well into a gap, away from the variables that follow a program and from a stack at the top. */
  private long roomForTests() {
    var used = new ArrayList<long[]>();
    byArea.forEach(
        (area, sections) -> {
          for (Section section :
              area.memory().equals(program.description.code()) ? sections : List.<Section>of()) {
            section.fragments.stream()
                .filter(it -> it.cells() > 0)
                .forEach(it -> used.add(new long[] {it.place, it.place + it.cells()}));
          }
        });
    used.sort(Comparator.comparingLong(range -> range[0]));
    long top =
        program.areas.getFirst().last() < 0 ? Long.MAX_VALUE : program.areas.getFirst().last();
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
