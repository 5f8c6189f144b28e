package dev.opwright.assembler.script;

import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.PlacedFragment;
import dev.opwright.assembler.decide.PlacedSection;
import dev.opwright.assembler.directives.ElfSections;
import dev.opwright.assembler.object.Area;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.elf.Elf;
import dev.opwright.isa.model.AddressMap;
import java.util.HashSet;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reports output sections that leave their regions, lie on each other, or suit no program header.
 */
final class ScriptChecks {
  private static final long MAX_THREAD_GAP = 4096;

  private final Layout layout;
  private final Script script;
  private final List<OutputSection> sections;
  private final List<OutputSection> perThread;

  ScriptChecks(Layout layout, Script script, List<OutputSection> sections) {
    this.layout = layout;
    this.script = script;
    this.perThread =
        sections.stream()
            .filter(it -> it.kind() instanceof Section.Kind kind && kind.isPerThread())
            .toList();
    this.sections = sections.stream().filter(it -> !it.isThreadZeros()).toList();
  }

  static void requirePlaceable(PlacedSection part) {
    if (ElfSections.runsBackwards(part.section.title())
        && part.fragments.stream().mapToLong(PlacedFragment::cells).sum()
                * part.section.area().memory().cellBits()
            > part.section.area().memory().addressBits()) {
      throw new Refusal(
          Diagnostic.ofBuild(
                  AsmCode.UNSUPPORTED,
                  "a script cannot place %s of %s, which has several entries that run backwards"
                      .formatted(part.section.title(), part.file()))
              .withHelp("use .init_array and .fini_array"));
    }
    for (PlacedFragment fragment : part.fragments) {
      if (fragment.tail() instanceof Tail.Move move
          && (move.kind() == Tail.Move.Kind.START || move.kind() == Tail.Move.Kind.ORIGIN)) {
        throw move.place()
            .mistake(
                AsmCode.BAD_REGION,
                "this sets an address in a section that the linker script places",
                "give the address in the script");
      }
    }
  }

  void run() {
    long stored = 0;
    for (OutputSection it : sections) {
      stored +=
          it.hasContents()
              ? Math.min(it.cells, Integer.MAX_VALUE) * layout.description.code().cellBytes()
              : 0;
      if (it.cells < 0
          || stored > ImageFiles.MAX_BYTES
          || Long.compareUnsigned(it.address + it.cells - 1, layout.lastAddress()) > 0
              && AddressMap.of(layout.description).at(it.address).address() == 0) {
        report(
            it,
            AsmCode.OVERFLOW,
            "passes the end of the memory, or makes the program pass "
                + (ImageFiles.MAX_BYTES >> 20)
                + " MiB");
        return;
      }
      requireWithin(it, it.region, it.address);
      requireWithin(
          it, it.hasContents() && it.loadRegion != it.region ? it.loadRegion : null, it.load);
      if (it.parts.stream().anyMatch(part -> !isInItsMemory(part, it) && part.takesRoom())) {
        report(
            it,
            AsmCode.UNSUPPORTED,
            AddressMap.of(layout.description).bases().isEmpty()
                ? "is for another memory than the code's, which a script can place only by `elf {"
                    + " memories }`; use regions"
                : "holds code outside the code's memory, or passes the end of its own memory");
      }
    }
    requireApart(sections, it -> it.address, "runs");
    requireApart(
        sections.stream().filter(OutputSection::hasContents).toList(), it -> it.load, "is loaded");
    for (int at = 1; at < perThread.size(); at++) {
      OutputSection before = perThread.get(at - 1);
      if (Long.compareUnsigned(
              perThread.get(at).address - before.address - before.cells,
              Math.max(MAX_THREAD_GAP, perThread.get(at).alignment))
          > 0) {
        report(
            perThread.get(at),
            AsmCode.BAD_REGION,
            "must directly follow `"
                + before.spec.name()
                + "`, as both hold the variables of threads");
      }
    }
    if (!script.segments().isEmpty()) {
      checkHeaders();
    }
  }

  /** With an address map, the script's addresses say which memory a section is in. */
  private boolean isInItsMemory(PlacedSection part, OutputSection output) {
    var map = AddressMap.of(layout.description);
    AddressMap.Base base = map.at(output.address);
    return map.bases().isEmpty()
        ? part.section.area().memory().equals(map.code())
        : base.memory().cellBits() == map.code().cellBits()
            && (part.section.kind() != Section.Kind.CODE
                || base.address() == 0
                || !part.section.attributes().permissions().execute()
                || part.section.attributes().permissions().write())
            && Long.compareUnsigned(
                    output.address + output.cells - 1 - base.address(),
                    Area.whole(base.memory()).last())
                <= 0;
  }

  private void report(OutputSection section, AsmCode code, String problem) {
    layout.findings.add(
        section.spec.place().finding(code, "section `" + section.spec.name() + "` " + problem));
  }

  private void requireWithin(OutputSection it, @Nullable Extent region, long start) {
    if (region != null
        && Long.compareUnsigned(start - region.origin, region.length) > 0
        && Long.compareUnsigned(start, region.origin) < 0) {
      report(
          it,
          AsmCode.OVERFLOW,
          "starts at %#x, below region `%s`".formatted(start, region.region.name()));
    } else if (region != null
        && Long.compareUnsigned(start - region.origin + it.cells, region.length) > 0) {
      report(
          it,
          AsmCode.OVERFLOW,
          "overflows region `%s` by %d bytes"
              .formatted(
                  region.region.name(),
                  (start - region.origin + it.cells - region.length)
                      * layout.description.code().cellBytes()));
    }
  }

  private void requireApart(
      List<OutputSection> some, ToLongFunction<OutputSection> start, String verb) {
    List<OutputSection> sorted =
        some.stream()
            .sorted((a, b) -> Long.compareUnsigned(start.applyAsLong(a), start.applyAsLong(b)))
            .toList();
    for (int at = 1; at < sorted.size() && !layout.options.allowsOverlap(); at++) {
      OutputSection before = sorted.get(at - 1);
      long address = start.applyAsLong(sorted.get(at));
      if (Long.compareUnsigned(address - start.applyAsLong(before), before.cells) < 0) {
        report(
            sorted.get(at),
            AsmCode.OVERLAP,
            "%s at %#x, where `%s` does too"
                .formatted(verb, address, before.spec.name())
                .replace(" does too", verb.equals("runs") ? " does too" : " is too"));
      }
    }
  }

  private void checkHeaders() {
    var loaded = new HashSet<OutputSection>();
    for (Script.Segment segment :
        script.segments().stream().filter(it -> it.type() == Elf.PT_LOAD).toList()) {
      OutputSection first = null;
      OutputSection last = null;
      for (OutputSection it :
          sections.stream().filter(section -> section.headers.contains(segment.name())).toList()) {
        first = first == null ? it : first;
        long distance = it.address - first.address;
        boolean isStoredElsewhere =
            it.hasContents()
                && (it.load - it.address != (first.hasContents() ? first.load - first.address : 0)
                    || distance > ImageFiles.MAX_BYTES);
        if (isStoredElsewhere
            || last != null && Long.compareUnsigned(it.address, last.address) < 0
            || it.hasContents() && loaded.contains(it)) {
          report(
              it,
              AsmCode.BAD_REGION,
              "cannot follow `%s` in the program header `%s`; give it one of its own"
                  .formatted(first.spec.name(), segment.name()));
        }
        loaded.add(it);
        last = it;
      }
    }
    sections.stream()
        .filter(it -> it.hasContents() && !loaded.contains(it))
        .forEach(
            it -> report(it, AsmCode.BAD_REGION, "has contents, but is in no PT_LOAD of PHDRS"));
  }
}
