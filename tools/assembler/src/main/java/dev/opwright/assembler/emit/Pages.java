package dev.opwright.assembler.emit;

import dev.opwright.assembler.object.Paging;
import dev.opwright.images.Segment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.BiPredicate;

/** Cuts the runs that a source has written into the pages of a device into segments. */
final class Pages {
  private Pages() {}

  /** Each part with its page as its bank, in the order of the source. */
  static List<Segment> parts(List<Run> runs) {
    return cut(runs, (_, _) -> true);
  }

  /** Those that the machine has in view when it starts. */
  static List<Segment> firstInView(List<Run> runs) {
    return cut(
        runs,
        (paging, part) ->
            paging.firstPages().get((int) (part.address() / paging.slotSize())) == part.page());
  }

  private static List<Segment> cut(List<Run> runs, BiPredicate<Paging, Paging.Part> wanted) {
    var segments = new ArrayList<Segment>();
    for (Run run :
        runs.stream().filter(Run::isPaged).sorted(Comparator.comparingInt(Run::order)).toList()) {
      Paging paging = Objects.requireNonNull(run.paging);
      for (Paging.Part part : paging.cut(run.place, run.bytes.length)) {
        if (wanted.test(paging, part)) {
          segments.add(
              Segment.of(
                      part.address(),
                      Arrays.copyOfRange(run.bytes, part.from(), part.from() + part.length()))
                  .inBank(OptionalInt.of(part.page())));
        }
      }
    }
    return segments;
  }
}
