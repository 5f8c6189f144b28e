package dev.opwright.assembler.emit;

import dev.opwright.assembler.Region;
import dev.opwright.assembler.program.Area;
import dev.opwright.assembler.program.Fragment;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Section;
import dev.opwright.assembler.program.Unit;
import java.util.LinkedHashMap;
import java.util.List;

/** Where each section, module and library lies, and which were swept. */
public final class MemoryMap {
  private MemoryMap() {}

  public static String of(Program program) {
    var out = new StringBuilder();
    for (Area area : program.areas) {
      List<Run> runs =
          program.sections.stream()
              .filter(it -> it.area.equals(area) && it.isLive() && !it.isTest())
              .flatMap(it -> Run.of(it).stream())
              .sorted((a, b) -> Long.compareUnsigned(a.place, b.place))
              .toList();
      if (runs.isEmpty() && !area.declared()) {
        continue;
      }
      String hex = "%#0" + (2 + Math.min(8, Math.ceilDiv(area.memory().addressBits(), 4))) + "x";
      long used = runs.stream().mapToLong(run -> run.cells).sum();
      Region region = area.region();
      out.append(area.declared() ? "region " + region.name() + " in " : "memory ")
          .append(area.memory().name());
      out.append(
          (": " + hex + " to " + hex + ", %d used").formatted(region.address(), area.last(), used));
      out.append(area.declared() ? ", " + (region.size() - used) + " free" : "");
      region.load().ifPresent(load -> out.append((", loaded at " + hex).formatted(load)));
      region.file().ifPresent(file -> out.append(", file ").append(file));
      out.append('\n');
      for (Run run : runs) {
        out.append(
            ("  " + hex + " to " + hex + " %8d  %s\n")
                .formatted(run.place, run.place + run.cells - 1, run.cells, title(run.section)));
      }
    }
    var sizes = new LinkedHashMap<Unit, Long>();
    program.units.stream().filter(unit -> unit.swept).forEach(unit -> sizes.put(unit, 0L));
    for (Section section : program.sections) {
      sizes.computeIfPresent(
          section.unit,
          (_, size) -> size + section.fragments.stream().mapToLong(Fragment::cells).sum());
    }
    sizes.forEach(
        (unit, size) ->
            out.append(
                "swept %s %s: %d saved (%s)\n"
                    .formatted(unit.kind, unit.name, size, unit.opening.span())));
    return out.toString();
  }

  private static String title(Section section) {
    return section.unit == null
        ? section.name
        : section.name + " of " + section.unit.kind + " " + section.unit.name;
  }
}
