package dev.opwright.assembler.emit;

import dev.opwright.assembler.decide.PlacedFragment;
import dev.opwright.assembler.decide.PlacedSection;
import dev.opwright.assembler.object.Paging;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Fragments of one section that lie next to each other, and so become one segment. */
final class Run {
  static final Comparator<Run> BY_LOAD = (a, b) -> Long.compareUnsigned(a.load(), b.load());

  final Section section;
  final @Nullable String output;
  final long place;
  final List<PlacedFragment> fragments = new ArrayList<>();
  long cells;
  @Nullable Paging paging;

  /** Empty if the run only reserves room. */
  byte[] bytes = {};

  private final long load;

  Run(Section section, @Nullable String output, long place) {
    this(section, output, place, 0);
  }

  private Run(Section section, @Nullable String output, long place, long loadDistance) {
    this.load = section.reservesOnly() ? place : section.area().loadOf(place) + loadDistance;
    this.section = section;
    this.output = output;
    this.place = place;
  }

  static List<Run> of(PlacedSection part) {
    var runs = new ArrayList<Run>();
    Run run = null;
    var waiting = new ArrayList<PlacedFragment>();
    for (PlacedFragment fragment : part.fragments) {
      if (fragment.cells() == 0) {
        // It may hold a label.
        (run != null && run.place + run.cells == fragment.place ? run.fragments : waiting)
            .add(fragment);
        continue;
      }
      if (run == null
          || run.place + run.cells != fragment.place
          || !Objects.equals(run.output, fragment.fragment.output())
          || !Objects.equals(run.paging, fragment.paging)) {
        run = new Run(part.section, fragment.fragment.output(), fragment.place, part.loadDistance);
        run.paging = fragment.paging;
        runs.add(run);
      }
      if (!waiting.isEmpty()) {
        long place = fragment.place;
        waiting.removeIf(it -> it.place != place);
        run.fragments.addAll(waiting);
        waiting.clear();
      }
      run.fragments.add(fragment);
      run.cells += fragment.cells();
    }
    return runs;
  }

  /** Where its output holds it. */
  long load() {
    return load;
  }

  /** The bank of its region. */
  OptionalInt bank() {
    return fragments.isEmpty() ? section.area().bank() : fragments.getFirst().bank;
  }

  /** Whether it lies in the pages of a device that the source switches. */
  boolean isPaged() {
    return paging != null && paging.isBanked();
  }

  /** Rises through the source. */
  int order() {
    return fragments.isEmpty() ? -1 : fragments.getFirst().order;
  }

  /** The statement that gave the cell at a place; null in the fill of a region. */
  @Nullable Text lineAt(long cell) {
    for (PlacedFragment fragment : fragments) {
      long offset = cell - fragment.place;
      if (offset >= 0 && offset < fragment.cells()) {
        return fragment.placeOf(offset);
      }
    }
    return null;
  }

  Diagnostic finding(long cell, AsmCode code, String message) {
    return lineAt(cell) instanceof Text line
        ? line.finding(code, message)
        : Diagnostic.ofBuild(code, message);
  }
}
