package dev.opwright.assembler.emit;

import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reports runs that lie on each other, or past the size limit. */
final class Collisions {

  private final Layout layout;

  Collisions(Layout layout) {
    this.layout = layout;
  }

  void checkOverlap(List<Run> runs, boolean harmless) {
    if (layout.options.allowsOverlap()) {
      return;
    }
    Run widest = null;
    Run background = null;
    for (Run run : runs.stream().sorted(Run.BY_LOAD).toList()) {
      Run other =
          overlaps(widest, run)
              ? widest
              : background != null
                      && overlaps(background, run)
                      && !background.section.area().equals(run.section.area())
                  ? background
                  : null;
      if (other != null && layout.findings.errorCount() < Diagnostics.MAX_KEPT) {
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
    Text second = later.lineAt(later.place + address - later.load());
    Text first = earlier.lineAt(earlier.place + address - earlier.load());
    Diagnostic finding =
        second == null
            ? Diagnostic.ofBuild(code, message + ", by two regions")
            : first == null
                ? second.finding(
                    code, message + ": it is also in region `" + earlier.section.name() + "`")
                : second.finding(code, message).with(first.span(), "first written here");
    layout.findings.add(
        finding.withHelp(
            harmless
                ? "the file holds both, one after the other"
                : "move one of them; with --allow-overlap the later one wins"));
  }

  void checkSize(List<Run> main) {
    List<Run> stored =
        main.stream()
            .filter(run -> run.bytes.length > 0 && !run.fragments.isEmpty())
            .sorted(Run.BY_LOAD)
            .toList();
    List<Request.SizeLimit> asked = layout.requests(Request.SizeLimit.class);
    OptionalLong maxSize =
        asked.isEmpty() ? layout.options.maxSize() : OptionalLong.of(asked.getLast().cells());
    if (maxSize.isEmpty() || stored.isEmpty()) {
      return;
    }
    long limit = maxSize.getAsLong();
    long base = stored.getFirst().load();
    long size = stored.stream().mapToLong(run -> run.load() + run.cells - base).max().orElseThrow();
    for (Run run : stored) {
      if (run.load() + run.cells - base > limit) {
        long inside = Math.max(0, base + limit - run.load());
        layout.findings.add(
            run.finding(
                run.place + inside,
                AsmCode.OVERFLOW,
                "the code passes its size limit of %d here; in all it takes %d"
                    .formatted(limit, size)));
        return;
      }
    }
  }
}
