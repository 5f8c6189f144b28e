package dev.opwright.assembler.emit;

import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.PlacedFragment;
import dev.opwright.assembler.decide.PlacedSection;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Unit;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.isa.state.Memory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reports constants that have no value, labels that are unused, and labels that mislead. */
final class NameChecks {
  private final Layout layout;
  private final Resolver resolver;

  /** Where the modules and libraries start, by their memories. */
  private final Map<Memory, Map<Long, Unit>> unitStarts = new HashMap<>();

  NameChecks(Layout layout, Resolver resolver) {
    this.layout = layout;
    this.resolver = resolver;
    for (PlacedSection part : layout.sections) {
      if (part.live
          && part.section.unit() instanceof Unit unit
          && !part.section.isTest()
          && part.end != part.start) {
        unitStarts
            .computeIfAbsent(part.section.area().memory(), _ -> new HashMap<>())
            .putIfAbsent(part.start, unit);
      }
    }
  }

  void run() {
    boolean warns = layout.options.warnsOfUnusedLabels();
    for (Binding name : warns || !unitStarts.isEmpty() ? layout.names : List.<Binding>of()) {
      name.resolved().used |= name.used;
      name.resolved().addressUses += name.isDefined() ? 0 : name.addressUses;
    }
    for (Binding name : layout.names) {
      Expression value = name.value;
      boolean needsCheck = !name.isLabel() || warns || !unitStarts.isEmpty();
      Text place = needsCheck ? name.place() : null;
      if (place == null || value == null || !layout.isLive(name)) {
        continue;
      } else if (!name.isLabel()) {
        resolver.checkConstant(name, place, value);
      } else if (warns
          && !name.used
          && !name.isGlobal()
          && !name.hidden
          && !name.text().equals(layout.options.roots().entry())) {
        layout.findings.add(
            place.finding(AsmCode.UNUSED_LABEL, "`" + name.text() + "` is never used"));
      } else if (!unitStarts.isEmpty()
          && name.unit == null
          && name.addressUses > 0
          && value instanceof Position at) {
        checkAliasing(name, place, at);
      }
    }
    if (layout.regions.isFloating()
        && layout.entry() instanceof Binding entry
        && entry.linkage == Linkage.WEAK) {
      checkConstructors();
    }
    for (Request request : layout.requests) {
      if (request instanceof Request.Check check) {
        resolver.reportUnknownInTest(check.place(), check.condition());
      } else if (request instanceof Request.Setting setting) {
        resolver.reportUnknownInTest(setting.place(), setting.target());
        setting.values().forEach(value -> resolver.reportUnknownInTest(setting.place(), value));
      }
    }
  }

  /** A compiled object's start-up code, which is weak, knows only its own constructors. */
  private void checkConstructors() {
    for (PlacedSection part :
        layout.names.stream().anyMatch(it -> it.used && it.text().matches(".*(init|fini)_array.*"))
            ? List.<PlacedSection>of()
            : layout.sections) {
      if (part.isLoaded()
          && part.takesRoom()
          && part.section.attributes().group().matches("\\.(preinit|init|fini)_array")) {
        layout.findings.add(
            Diagnostic.ofBuild(
                    AsmCode.BAD_REGION,
                    "nothing would run the section `%s` of %s"
                        .formatted(part.section.title(), part.file()))
                .withHelp(
                    "link start-up code that calls the addresses from `__init_array_start` to"
                        + " `__init_array_end`"));
      }
    }
  }

  /** A last label often marks free memory, but modules and libraries are placed just there. */
  private void checkAliasing(Binding label, Text place, Position at) {
    PlacedFragment fragment = layout.location(at);
    long address = fragment.address + at.offset();
    if (address == fragment.owner.end
        && unitStarts.getOrDefault(fragment.section().area().memory(), Map.of()).get(address)
            instanceof Unit unit) {
      layout.findings.add(
          place
              .finding(
                  AsmCode.OVERLAP,
                  "`%s` ends the program, so it has the address of %s `%s`, which is placed behind it"
                      .formatted(label.text(), unit.kind, unit.name))
              .with(unit.opening.span(), "placed at this label")
              .withHelp(
                  "for free memory, write `%s equ _end`; for the end of the lines above, `%1$s equ $`"
                      .formatted(place)));
    }
  }
}
