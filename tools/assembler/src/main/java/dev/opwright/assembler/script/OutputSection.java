package dev.opwright.assembler.script;

import dev.opwright.assembler.decide.PlacedSection;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.images.Permissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An output section of a script, with the input sections that it has taken and where it lies. */
final class OutputSection {
  /** Bytes that the script itself gives: a pattern, repeated over so many cells. */
  @SuppressWarnings("ArrayRecordComponent")
  record Patch(long address, long cells, byte[] pattern) {}

  final Script.Output spec;
  final Map<Script.Step, List<PlacedSection>> taken = new IdentityHashMap<>();

  /** Those of its name that no pattern takes. They come last. */
  final List<PlacedSection> orphans = new ArrayList<>();

  /** All that it holds, in order. */
  final List<PlacedSection> parts = new ArrayList<>();

  final List<Patch> patches = new ArrayList<>();
  List<String> headers = List.of();
  @Nullable Extent region;
  @Nullable Extent loadRegion;
  long address;
  long load;
  long cells;
  long alignment = 1;
  long leastAlignment = 1;

  OutputSection(Script.Output spec) {
    this.spec = spec;
  }

  /** An input without the flag for loading is loaded if others of the section are. */
  void loadNotes() {
    List<PlacedSection> all =
        taken.values().stream()
            .flatMap(List::stream)
            .filter(it -> it.live && it.takesRoom())
            .toList();
    if (all.stream().anyMatch(PlacedSection::isLoaded)) {
      all.stream().filter(it -> !it.isLoaded()).forEach(PlacedSection::load);
    } else if (!all.isEmpty() && !spec.steps().stream().allMatch(Script.Inputs.class::isInstance)) {
      throw spec.place()
          .mistake(
              AsmCode.UNSUPPORTED,
              "section `"
                  + spec.name()
                  + "` is not loaded, so it can hold nothing but input sections",
              "to load it, give " + all.getFirst().section.title() + " the flag `a` in its source");
    }
  }

  /** Fixes the order, once it is known which sections stay. */
  void arrange() {
    parts.clear();
    for (Script.Step step : spec.steps()) {
      if (step instanceof Script.Inputs inputs
          && taken.get(step) instanceof List<PlacedSection> own) {
        own.removeIf(it -> !it.isLoaded());
        Patterns.sort(inputs, own);
        parts.addAll(own);
      }
    }
    parts.addAll(orphans);
  }

  private Stream<Section> filled() {
    return parts.stream().filter(PlacedSection::takesRoom).map(it -> it.section);
  }

  /** An idle section is not in the image. */
  boolean isIdle() {
    return filled().findAny().isEmpty()
        && spec.steps().stream()
            .noneMatch(
                it ->
                    it instanceof Script.Datum
                        || it instanceof Script.Assignment assignment
                            && assignment.name().equals("."));
  }

  boolean hasContents() {
    return !spec.noLoad()
        && (filled().anyMatch(it -> !it.reservesOnly())
            || spec.steps().stream().anyMatch(Script.Datum.class::isInstance));
  }

  /** The zeros of threads take no addresses. */
  boolean isThreadZeros() {
    return !hasContents() && filled().anyMatch(it -> it.kind().isPerThread());
  }

  Permissions permissions() {
    return filled()
        .map(it -> it.attributes().permissions())
        .reduce(Permissions::union)
        .orElse(Permissions.DATA);
  }

  /** What it holds, which decides where orphans go; null if it holds nothing. */
  Section.@Nullable Kind kind() {
    // Anything writable makes the whole so, but for lists of constructors, which often stand among
    // code.
    Section.Kind kind =
        filled()
            .filter(it -> !it.attributes().group().endsWith("_array"))
            .map(Section::kind)
            .filter(Section.Kind::isWritable)
            .min(Comparator.naturalOrder())
            .map(it -> it == Section.Kind.ZEROS && hasContents() ? Section.Kind.VARIABLES : it)
            .or(() -> filled().map(Section::kind).min(Comparator.naturalOrder()))
            .orElse(null);
    return kind != null && spec.noLoad() && !kind.isPerThread() ? Section.Kind.ZEROS : kind;
  }
}
