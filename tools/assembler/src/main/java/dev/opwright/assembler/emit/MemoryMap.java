package dev.opwright.assembler.emit;

import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.PlacedFragment;
import dev.opwright.assembler.decide.PlacedSection;
import dev.opwright.assembler.decide.Placer;
import dev.opwright.assembler.object.Area;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Unit;
import dev.opwright.images.Symbol;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where each section, module and library lies, and which were swept. */
public final class MemoryMap {
  private MemoryMap() {}

  public static String of(Layout layout) {
    var out = new StringBuilder();
    // A link of several files says where each part comes from, and which global names it has.
    Symbols symbols = layout.regions.isFloating() ? new Symbols(layout) : null;
    if (layout.placer() instanceof Placer script) {
      out.append(script.regions());
      for (Placer.Output output : script.outputs()) {
        out.append(
            "section %s: %#010x to %#010x, %d used"
                .formatted(
                    output.name(),
                    output.address(),
                    output.address() + output.cells() - 1,
                    output.cells()));
        out.append(
            output.load() == output.address() || output.background().length == 0
                ? "\n"
                : ", loaded at %#010x\n".formatted(output.load()));
        output
            .parts()
            .forEach(part -> Run.of(part).forEach(run -> row(out, "%#010x", run, symbols)));
      }
    }
    for (Area area : layout.placer() == null ? layout.regions.areas() : List.<Area>of()) {
      List<Run> runs =
          layout.sections.stream()
              .filter(it -> it.section.area().equals(area) && it.isLoaded() && !it.section.isTest())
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
      runs.forEach(run -> row(out, hex, run, symbols));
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
    for (PlacedSection part : symbols == null ? List.<PlacedSection>of() : layout.sections) {
      if (!part.live
          && part.section.unit() == null
          && part.section.kind().isLoaded()
          && part.takesRoom()) {
        out.append("swept section %s of %s\n".formatted(part.section.title(), part.file()));
      }
    }
    return out.toString();
  }

  private static void row(StringBuilder out, String hex, Run run, @Nullable Symbols symbols) {
    String file = run.fragments.getFirst().owner.file();
    out.append(
        ("  " + hex + " to " + hex + " %8d  %s%s\n")
            .formatted(
                run.place,
                run.place + run.cells - 1,
                run.cells,
                title(run.section),
                symbols == null || file.isEmpty() ? "" : " of " + file));
    if (symbols != null) {
      symbols.in(List.of(run)).stream()
          .filter(Symbol::global)
          .sorted(Comparator.comparingLong(Symbol::value))
          .forEach(it -> out.append(("    " + hex + "  %s\n").formatted(it.value(), it.name())));
    }
  }

  private static String title(Section section) {
    return section.unit() == null
        ? section.name()
        : section.name() + " of " + section.unit().kind + " " + section.unit().name;
  }
}
