package dev.opwright.assembler.script;

import dev.opwright.assembler.decide.Addresses;
import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.PlacedSection;
import dev.opwright.assembler.decide.Placer;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Suggestions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Places sections and defines symbols as a linker script says. */
public final class ScriptPlacer implements Placer {
  /** An orphan follows the output section of this name for its kind, if there is one. */
  private static final Map<Section.Kind, String> USUAL_NAMES =
      Map.of(
          Section.Kind.CODE,
          ".text",
          Section.Kind.CONSTANTS,
          ".rodata",
          Section.Kind.THREAD_VARIABLES,
          ".tdata",
          Section.Kind.THREAD_ZEROS,
          ".tbss",
          Section.Kind.VARIABLES,
          ".data",
          Section.Kind.ZEROS,
          ".bss");

  private final Script script;

  /** The script's statements, with sections for the orphans among them. */
  private final List<Script.Step> steps;

  private final Map<Script.Step, OutputSection> sections = new IdentityHashMap<>();
  private final List<PlacedSection> unclaimed = new ArrayList<>();
  private final Set<Script.Step> idle = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Section.Kind, OutputSection> lastAdopted = new EnumMap<>(Section.Kind.class);
  private @Nullable Layout layout;
  private @Nullable Values values;

  public ScriptPlacer(Script script) {
    this.script = script;
    this.steps = new ArrayList<>(script.steps());
  }

  private Layout layout() {
    return Objects.requireNonNull(layout);
  }

  private Values values() {
    return Objects.requireNonNull(values);
  }

  private Stream<OutputSection> ordered() {
    return steps.stream().map(sections::get).filter(Objects::nonNull);
  }

  @Override
  public boolean placesSections() {
    return script.placesSections();
  }

  @Override
  public void claim(Layout linking) {
    layout = linking;
    values = new Values(linking);
    for (Script.Step step : steps) {
      if (step instanceof Script.Output output) {
        sections.put(step, new OutputSection(output));
        values().sections.putIfAbsent(output.name(), Objects.requireNonNull(sections.get(step)));
      } else if (step instanceof Script.Region region
          && values().regions.put(region.name(), new Extent(region)) != null) {
        throw region
            .place()
            .mistake(
                AsmCode.BAD_REGION, "region " + region.place().quoted() + " is declared twice");
      }
    }
    for (Script.Step step : steps) {
      if (step instanceof Script.Alias alias) {
        values().regions.put(alias.name(), region(alias.place()));
      }
    }
    List<OutputSection> outputs = ordered().toList();
    for (PlacedSection part : placesSections() ? linking.sections : List.<PlacedSection>of()) {
      if (part.live && !part.section.isTest() && !claim(part, outputs)) {
        unclaimed.add(part);
      }
    }
    outputs.forEach(OutputSection::loadNotes);
    script
        .allSteps()
        .forEach(
            step -> {
              if (step instanceof Script.Inputs inputs
                  && inputs.file().matches("[^*?\\[:]+")
                  && linking.objects.stream()
                      .noneMatch(it -> Patterns.matchesFile(inputs.file(), it.file.id().name()))) {
                throw inputs
                    .place()
                    .mistake(
                        AsmCode.BAD_SETTING,
                        "no input is named " + inputs.place().quoted(),
                        "give that file to the link under this name, or write `*"
                            + inputs.file()
                            + "`");
              }
            });
    new ScriptSymbols(script, linking, values()).define(idle);
  }

  private Extent region(Text name) {
    if (values().regions.get(name.toString()) instanceof Extent region) {
      return region;
    }
    throw name.mistake(
        AsmCode.BAD_REGION,
        name.quoted() + " is no region of MEMORY",
        Suggestions.didYouMean(name.toString(), values().regions.keySet()));
  }

  /** The first pattern that matches takes a section. */
  private static boolean claim(PlacedSection part, List<OutputSection> outputs) {
    String file = part.file();
    for (OutputSection output : outputs) {
      for (Script.Step step : output.spec.steps()) {
        if (step instanceof Script.Inputs inputs
            && Patterns.match(inputs, file, part.section.title()) != null) {
          if (output.spec.name().equals(Script.Output.DISCARD)) {
            part.drop();
          }
          part.retained |= inputs.kept();
          return output.taken.computeIfAbsent(step, _ -> new ArrayList<>()).add(part);
        }
      }
    }
    return false;
  }

  @Override
  public void arrange() {
    ordered().forEach(OutputSection::arrange);
    unclaimed.stream()
        .filter(it -> it.isLoaded() && it.takesRoom())
        .sorted(Comparator.comparing(it -> it.section.kind() == Section.Kind.THREAD_ZEROS))
        .forEach(this::adopt);
    ordered().forEach(OutputSection::arrange);
    List<Text> headers =
        ordered()
            .map(it -> it.spec.headers())
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(List.of());
    OutputSection before = null;
    for (OutputSection it : ordered().toList()) {
      Script.Location at = it.spec.location();
      it.region =
          at.region() != null
              ? region(at.region())
              : at.address() != null || it.isIdle()
                  ? null
                  : values().regions.values().stream()
                      .filter(region -> region.takes(it))
                      .findFirst()
                      .orElse(null);
      boolean follows =
          before != null && before.region == it.region && at.address() == null && at.load() == null;
      it.loadRegion =
          at.loadRegion() != null
              ? region(at.loadRegion())
              : follows ? Objects.requireNonNull(before).loadRegion : null;
      headers = Objects.requireNonNullElse(it.spec.headers(), headers);
      it.headers = headers.stream().map(this::header).toList();
      before = it;
      if (it.region == null
          && at.address() == null
          && !values().regions.isEmpty()
          && it.kind() != null) {
        throw it.spec
            .place()
            .mistake(
                AsmCode.BAD_REGION,
                "no region takes section `" + it.spec.name() + "`",
                "write `> REGION` after it");
      }
      it.parts.forEach(ScriptChecks::requirePlaceable);
    }
    // Each thread's copy is aligned as the strictest of its parts.
    ordered()
        .filter(it -> it.kind() instanceof Section.Kind kind && kind.isPerThread())
        .findFirst()
        .ifPresent(
            first ->
                first.leastAlignment =
                    layout().sections.stream()
                        .filter(it -> it.live && it.section.kind().isPerThread())
                        .mapToLong(it -> it.section.alignment())
                        .max()
                        .orElse(1));
  }

  private String header(Text name) {
    if (!name.toString().equals("NONE")
        && script.segments().stream().noneMatch(it -> it.name().equals(name.toString()))) {
      throw name.mistake(AsmCode.BAD_REGION, name.quoted() + " is not in PHDRS");
    }
    return name.toString();
  }

  /** A section that no pattern takes joins the output of its name, or follows one of its kind. */
  private void adopt(PlacedSection orphan) {
    String name =
        orphan.section.title().equals("COMMON")
            ? ".bss"
            : orphan.section.kind() == Section.Kind.THREAD_ZEROS ? ".tbss" : orphan.section.title();
    OutputSection home = values().sections.get(name);
    if (home == null) {
      OutputSection anchor =
          lastAdopted.getOrDefault(
              orphan.section.kind(), values().sections.get(USUAL_NAMES.get(orphan.section.kind())));
      if (anchor == null && orphan.section.kind().isPerThread()) {
        anchor =
            lastAdopted.getOrDefault(
                Section.Kind.THREAD_VARIABLES,
                values().sections.getOrDefault(".tdata", values().sections.get(".data")));
      }
      Section.Kind best = anchor == null ? null : orphan.section.kind();
      for (OutputSection it : anchor == null ? ordered().toList() : List.<OutputSection>of()) {
        Section.Kind kind =
            it.kind() != null
                ? it.kind()
                : it.spec.name().matches("\\.(data|bss)")
                    ? Section.Attributes.byName(it.spec.name()).kind()
                    : null;
        if (kind != null
            && kind.compareTo(orphan.section.kind()) <= 0
            && (best == null || kind.compareTo(best) >= 0)) {
          anchor = it;
          best = kind;
        }
      }
      boolean isLike =
          anchor != null && best != null && best.isWritable() == orphan.section.kind().isWritable();
      Script.Location like =
          isLike || anchor != null && values().regions.size() == 1
              ? Objects.requireNonNull(anchor).spec.location()
              : null;
      Text place =
          orphan.fragments.stream()
              .filter(it -> it.cells() > 0)
              .map(it -> it.placeOf(0))
              .findFirst()
              .orElse(Text.of("", name));
      home =
          new OutputSection(
              new Script.Output(
                  place,
                  name,
                  new Script.Location(
                      null,
                      null,
                      null,
                      false,
                      like == null ? null : like.region(),
                      like == null ? null : like.loadRegion()),
                  false,
                  List.of(),
                  null));
      int at = anchor == null ? steps.size() : steps.lastIndexOf(anchor.spec) + 1;
      // Symbols that mark the end of what is there stay with it, but a change of address belongs to
      // what follows.
      while (at < steps.size()
          && !(steps.get(at) instanceof Script.Output)
          && !(steps.get(at) instanceof Script.Assignment it && it.name().equals("."))) {
        at++;
      }
      steps.add(at, home.spec);
      sections.put(home.spec, home);
      values().sections.put(name, home);
      home.parts.add(orphan);
      lastAdopted.put(orphan.section.kind(), home);
    }
    home.orphans.add(orphan);
  }

  @Override
  public boolean place(Addresses addresses) {
    Values state = values();
    List<Long> before = extents();
    state.earlier = state.symbols;
    state.symbols = new HashMap<>();
    state.findings.clear();
    state.dot = 0;
    state
        .regions
        .values()
        .forEach(
            it -> {
              it.next = it.origin;
              it.last = null;
            });
    var pass = new Pass(state, addresses, layout().description.code(), idle);
    for (Script.Step step : steps) {
      if (sections.get(step) instanceof OutputSection section) {
        pass.place(section);
      } else {
        pass.run(step);
      }
    }
    return !state.symbols.equals(state.earlier) || !before.equals(extents());
  }

  @Override
  public @Nullable Text restless() {
    Stream<Text> symbols =
        script
            .allSteps()
            .filter(Script.Assignment.class::isInstance)
            .map(Script.Assignment.class::cast)
            .filter(
                it ->
                    !Objects.equals(
                        values().symbols.get(it.name()), values().earlier.get(it.name())))
            .map(Script.Assignment::place);
    return Stream.concat(symbols, ordered().map(it -> it.spec.place())).findFirst().orElse(null);
  }

  private List<Long> extents() {
    return Stream.concat(
            ordered().flatMap(it -> Stream.of(it.address, it.load, it.cells)),
            values().regions.values().stream().flatMap(it -> Stream.of(it.origin, it.length)))
        .toList();
  }

  private List<OutputSection> written() {
    return ordered().filter(it -> it.cells > 0 && !it.isIdle()).toList();
  }

  @Override
  public void check() {
    layout().findings.addAll(values().findings);
    new ScriptChecks(layout(), script, written()).run();
  }

  @Override
  public List<Output> outputs() {
    int width = layout().description.code().cellBytes();
    return layout().findings.hasErrors()
        ? List.of()
        : written().stream()
            .map(
                it -> {
                  byte[] bytes = new byte[it.hasContents() ? (int) it.cells * width : 0];
                  for (OutputSection.Patch patch :
                      bytes.length == 0 ? List.<OutputSection.Patch>of() : it.patches) {
                    for (int at = 0; at < patch.cells() * width; at++) {
                      bytes[(int) (patch.address() - it.address) * width + at] =
                          patch.pattern()[at % patch.pattern().length];
                    }
                  }
                  return new Output(
                      it.spec.name(),
                      it.address,
                      it.load,
                      it.cells,
                      it.permissions(),
                      it.parts,
                      bytes,
                      it.headers);
                })
            .toList();
  }

  @Override
  public List<Header> headers() {
    return script.segments().stream()
        .map(
            it ->
                new Header(
                    it.name(),
                    it.type(),
                    it.flags() == null
                        ? OptionalInt.empty()
                        : OptionalInt.of((int) values().number(it.flags()))))
        .toList();
  }

  @Override
  public String regions() {
    return values().regions.values().stream()
        .distinct()
        .map(
            it ->
                "region %s: %#010x to %#010x, %d used, %d free\n"
                    .formatted(
                        it.region.name(),
                        it.origin,
                        it.origin + it.length - 1,
                        it.next - it.origin,
                        it.origin + it.length - it.next))
        .collect(Collectors.joining());
  }
}
