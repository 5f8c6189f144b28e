package dev.opwright.assembler.emit;

import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.PlacedFragment;
import dev.opwright.assembler.decide.PlacedSection;
import dev.opwright.assembler.object.Area;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Unit;
import java.util.LinkedHashMap;
import java.util.List;

/** Where each section, module and library lies, and which were swept. */
public final class MemoryMap {
  private MemoryMap() {}

  public static String of(Layout layout) {
    var out = new StringBuilder();
    for (Area area : layout.regions.areas()) {
      List<Run> runs =
          layout.sections.stream()
              .filter(it -> it.section.area().equals(area) && it.live && !it.section.isTest())
              .flatMap(it -> Run.of(it).stream())
              .sorted((a, b) -> Long.compareUnsigned(a.place, b.place))
              .toList();
      if (runs.isEmpty() && !area.declared()) {
        continue;
      }
      String hex = "%#0" + (2 + Math.min(8, Math.ceilDiv(area.memory().addressBits(), 4))) + "x";
      long used = runs.stream().mapToLong(run -> run.cells).sum();

      out.append(area.declared() ? "region " + area.name() + " in " : "memory ")
          .append(area.memory().name());
      out.append(
          (": " + hex + " to " + hex + ", %d used").formatted(area.address(), area.last(), used));
      out.append(area.declared() ? ", " + (area.size() - used) + " free" : "");
      area.load().ifPresent(load -> out.append((", loaded at " + hex).formatted(load)));
      area.file().ifPresent(file -> out.append(", file ").append(file));
      out.append('\n');
      for (Run run : runs) {
        out.append(
            ("  " + hex + " to " + hex + " %8d  %s\n")
                .formatted(run.place, run.place + run.cells - 1, run.cells, title(run.section)));
      }
    }
    var sizes = new LinkedHashMap<Unit, Long>();
    layout.units.keySet().stream()
        .filter(layout.swept::contains)
        .forEach(unit -> sizes.put(unit, 0L));
    for (PlacedSection part : layout.sections) {
      sizes.computeIfPresent(
          part.section.unit(),
          (_, size) -> size + part.fragments.stream().mapToLong(PlacedFragment::cells).sum());
    }
    sizes.forEach(
        (unit, size) ->
            out.append(
                "swept %s %s: %d saved (%s)\n"
                    .formatted(unit.kind, unit.name, size, unit.opening.span())));
    return out.toString();
  }

  private static String title(Section section) {
    return section.unit() == null
        ? section.name()
        : section.name() + " of " + section.unit().kind + " " + section.unit().name;
  }
}
