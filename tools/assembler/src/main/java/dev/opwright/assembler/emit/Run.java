package dev.opwright.assembler.emit;

import dev.opwright.assembler.Region;
import dev.opwright.assembler.program.Fragment;
import dev.opwright.assembler.program.Section;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fragments of one section that lie next to each other, and so become one segment. */
final class Run {
  static final Comparator<Run> BY_LOAD = (a, b) -> Long.compareUnsigned(a.load(), b.load());

  final Section section;
  final @Nullable String output;
  final long place;
  final List<Fragment> fragments = new ArrayList<>();
  long cells;

  /** Empty if the run only reserves room. */
  byte[] bytes = {};

  Run(Section section, @Nullable String output, long place) {
    this.section = section;
    this.output = output;
    this.place = place;
  }

  static List<Run> of(Section section) {
    var runs = new ArrayList<Run>();
    Run run = null;
    for (Fragment fragment : section.fragments) {
      if (fragment.cells() == 0) {
        continue;
      }
      if (run == null
          || run.place + run.cells != fragment.place
          || !Objects.equals(run.output, fragment.output)) {
        run = new Run(section, fragment.output, fragment.place);
        runs.add(run);
      }
      run.fragments.add(fragment);
      run.cells += fragment.cells();
    }
    return runs;
  }

  /** Where its output holds it. */
  long load() {
    Region region = section.area.region();
    return section.reservesOnly()
        ? place
        : place - region.address() + region.load().orElse(region.address());
  }

  /** Rises through the source. */
  int order() {
    return fragments.isEmpty() ? -1 : fragments.getFirst().from;
  }
}
