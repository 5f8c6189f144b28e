package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Region;
import dev.opwright.assembler.program.Area;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Values;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.isa.model.Section.Entry;
import dev.opwright.isa.model.Section.Fact;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The regions of a build: those of its device, its options and its source. */
final class Regions {
  private static final String DEVICE = "device ";

  /** Sources for ca65 take it for granted that this section reserves the lowest addresses. */
  static final String FIRST_PAGE = "ZEROPAGE";

  private final Program program;
  private final Area everywhere;

  Regions(Program program) {
    this.program = program;
    this.everywhere = new Area(Region.of("memory", 0, -1), program.description.code(), false);
    program.areas.add(everywhere);
  }

  void declareFromSettings() {
    var regions = new LinkedHashMap<String, Region>();
    program.settings.regions.forEach(region -> regions.put(region.name(), region));
    if (program.settings.device != null) {
      ofDevice(program.settings.device)
          .forEach(region -> regions.putIfAbsent(region.name(), region));
    }
    for (Region region : regions.values()) {
      String problem = declare(region);
      if (problem != null) {
        program.findings.add(Diagnostic.ofBuild(AsmCode.BAD_REGION, problem));
      }
    }
  }

  /** In a device's section, every key but {@code host} and {@code origin} is a region. */
  private List<Region> ofDevice(String name) {
    var device = program.description.sections().get(DEVICE + name.toLowerCase(Locale.ROOT));
    if (device == null) {
      List<String> known =
          program.description.sections().keySet().stream()
              .filter(it -> it.startsWith(DEVICE))
              .map(it -> it.substring(DEVICE.length()))
              .sorted()
              .toList();
      String help =
          known.isEmpty()
              ? "its description has no `device` section"
              : "its devices are " + String.join(", ", known);
      program.findings.add(
          Diagnostic.ofBuild(
                  AsmCode.BAD_SETTING, program.description.name() + " has no device `" + name + "`")
              .withHelp(help));
      return List.of();
    }
    program.host = device.texts("host").stream().findFirst().orElse(null);
    program.origin = program.origin.isPresent() ? program.origin : device.number("origin");
    var entries = new ArrayList<Map.Entry<String, Entry>>(device.entries().entrySet());
    entries.sort(Comparator.comparingInt(it -> it.getValue().span().start()));
    var regions = new ArrayList<Region>();
    for (var entry : entries) {
      List<Fact> facts = entry.getValue().facts();
      if (facts.size() >= 2
          && facts.get(0) instanceof Fact.Number(long address)
          && facts.get(1) instanceof Fact.Number(long size)) {
        Region region = Region.of(entry.getKey(), address, size);
        regions.add(
            facts.getLast() instanceof Fact.Text(String file) ? region.withFile(file) : region);
      }
    }
    return regions;
  }

  /** Adds a region; what is wrong with it, or null. */
  @Nullable String declare(Region region) {
    String title = "region `" + region.name() + "`";
    List<Memory> memories =
        program.description.state().memories().stream().filter(it -> !it.ports()).toList();
    String space = region.space().orElse(program.description.code().name());
    Memory memory =
        memories.stream().filter(it -> it.name().equals(space)).findFirst().orElse(null);
    if (memory == null) {
      return "%s is in `%s`, but the memories are: %s"
          .formatted(
              title, space, memories.stream().map(Memory::name).collect(Collectors.joining(", ")));
    }
    long last = -1L >>> (64 - memory.addressBits());
    if (named(region.name()) != null) {
      return title + " is declared twice";
    } else if (region.size() <= 0
        || Long.compareUnsigned(region.address(), last) > 0
        || Long.compareUnsigned(region.size() - 1, last - region.address()) > 0) {
      return "%s must have a size above 0, and end at or below %#x".formatted(title, last);
    } else if (!Values.fits(region.fill().orElse(0), memory.cellBits(), program.dialect)) {
      return "the fill of %s does not fit in %d bits".formatted(title, memory.cellBits());
    }
    program.areas.add(new Area(region, memory, true));
    return null;
  }

  @Nullable Area named(String name) {
    return program.areas.stream()
        .filter(it -> it.declared() && it.region().name().equals(name))
        .findFirst()
        .orElse(null);
  }

  /** The region that names a section, or else the first that can hold code. */
  Area areaFor(String section) {
    Area first = null;
    for (Area area : program.areas.subList(1, program.areas.size())) {
      Region region = area.region();
      if (region.name().equals(section)
          || region.sections().stream()
              .anyMatch(it -> section.equals(it) || section.startsWith(it + "."))) {
        return area;
      } else if (first == null && area.memory() == everywhere.memory() && !area.reservesOnly()) {
        first = area;
      }
    }
    if (section.equals(FIRST_PAGE)
        && declare(Region.of(section, 0, 256).withFile(Region.NO_FILE)) == null) {
      return program.areas.getLast();
    }
    return first != null ? first : everywhere;
  }
}
