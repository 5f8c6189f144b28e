package dev.opwright.assembler.emit;

import dev.opwright.assembler.decide.FilePlacer;
import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.LinkedObject;
import dev.opwright.assembler.decide.PlacedFragment;
import dev.opwright.assembler.decide.PlacedSection;
import dev.opwright.assembler.object.Area;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Fixup;
import dev.opwright.assembler.object.Paging;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Span;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.Symbol;
import dev.opwright.images.dwarf.Dwarf;
import dev.opwright.isa.model.AddressMap;
import dev.opwright.isa.model.Description;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The third pass. It completes the fixups and the tails, and joins the bytes into images. */
public final class Emit {
  private final Layout layout;
  private final Resolver resolver;
  private final List<Run> runs = new ArrayList<>();
  private @Nullable Boolean usesZero;

  private Emit(Layout layout) {
    this.layout = layout;
    this.resolver = new Resolver(layout);
  }

  /** The outputs, which mean nothing if the layout's findings then have an error. */
  public static Outputs run(Layout layout) {
    var emit = new Emit(layout);
    new NameChecks(layout, emit.resolver).run();
    for (LinkedObject object : layout.objects) {
      for (Fixup fixup : object.file.fixups()) {
        emit.complete(fixup, object.fragments.get(fixup.fragment()));
      }
      object.file.requests().forEach(request -> emit.report(request, object));
    }
    emit.joinRuns();
    emit.checkBoundaries();
    layout.requests(Request.Strict.class).forEach(emit::refuseCuts);
    return new Outputs(layout, emit.resolver, emit.runs);
  }

  private void refuseCuts(Request.Strict strict) {
    for (Diagnostic finding : layout.findings.sorted()) {
      if (finding instanceof Diagnostic.AtPlace cut
          && cut.code() == AsmCode.TRUNCATED
          && strict.statements().stream().anyMatch(it -> holds(it.span(), cut.span()))) {
        layout.findings.add(
            new Diagnostic.AtPlace(
                AsmCode.OUT_OF_RANGE,
                cut.span(),
                cut.message(),
                strict.place().quoted() + " makes this an error",
                cut.related()));
      }
    }
  }

  private static boolean holds(Span outer, Span inner) {
    return outer.start() <= inner.start()
        && inner.end() <= outer.end()
        && outer.source().equals(inner.source());
  }

  /** The bytes of each section of an object that is not linked yet. */
  public static Map<PlacedSection, byte[]> contents(Layout layout) {
    var emit = new Emit(layout);
    LinkedObject object = layout.objects.getFirst();
    object
        .file
        .fixups()
        .forEach(fixup -> emit.complete(fixup, object.fragments.get(fixup.fragment())));
    object.file.requests().forEach(request -> emit.report(request, object));
    emit.joinRuns();
    // Common names have been given room in a further object, which only the real link places.
    return emit.runs.stream()
        .filter(run -> run.fragments.getFirst().object == object)
        .collect(Collectors.toMap(run -> run.fragments.getFirst().owner, run -> run.bytes));
  }

  /** The marks {@code $d} and {@code $x} of a section, where data stands among code. */
  public static List<Symbol> marks(Description description, List<PlacedSection> parts) {
    return Symbols.marks(description, parts.stream().flatMap(it -> Run.of(it).stream()).toList());
  }

  private void complete(Fixup fixup, PlacedFragment fragment) {
    if (!fragment.owner.live) {
      return;
    } else if (fixup instanceof Fixup.Field field) {
      resolver.complete(field, fragment);
    } else if (fixup instanceof Fixup.Code code) {
      resolver.complete(code, fragment);
    } else if (fixup
        instanceof Fixup.Data(_, int position, int cells, Text place, Expression value)) {
      Area area = fragment.section().area();
      area.put(
          fragment.object.bytes,
          position,
          cells,
          fragment.section().describes() && isAboutNothing(value)
              ? tombstone(fragment.section(), cells)
              : resolver.data(place, value, cells * area.memory().cellBits()));
    }
  }

  /**
   * For such an address, 0 as with GNU ld, unless its lines would then be taken for real code's.
   */
  private long tombstone(Section section, int bytes) {
    if (usesZero == null) {
      usesZero =
          layout.sections.stream()
              .filter(PlacedSection::isLoaded)
              .flatMap(it -> it.fragments.stream())
              .anyMatch(it -> it.address == 0 && it.cells() > 0);
    }
    return usesZero && bytes >= 4 && section.title().equals(Dwarf.LINE) ? -1 : 0;
  }

  /** Whether an address is in code that the program does not hold. */
  private boolean isAboutNothing(Expression value) {
    layout.evaluator.evaluate(value);
    return layout.evaluator.fault() == null && !layout.evaluator.isFinal();
  }

  private void report(Request request, LinkedObject object) {
    if (request
            instanceof
            Request.Assertion(
                Text place,
                int fragment,
                Expression condition,
                AsmCode code,
                String message)
        && object.fragments.get(fragment).owner.live) {
      if (resolver.value(place, condition) == 0 && resolver.succeeded()) {
        layout.findings.add(Assertions.failure(layout.evaluator, place, condition, code, message));
      }
    } else if (request
            instanceof Request.Message(Text place, int fragment, AsmCode code, List<Object> parts)
        && object.fragments.get(fragment).owner.live) {
      var text = new StringBuilder();
      parts.forEach(
          part ->
              text.append(
                  part instanceof Expression value
                      ? Arithmetic.show(resolver.value(place, value))
                      : part));
      layout.findings.add(place.finding(code, text.toString()));
    }
  }

  private void joinRuns() {
    long total = 0;
    for (PlacedSection part : layout.sections) {
      if (!part.live) {
        continue;
      }
      for (PlacedFragment fragment : part.fragments) {
        if (fragment.encoding == null && fragment.tail() instanceof Tail tail) {
          check(tail, fragment);
        }
      }
      for (Run run : Run.of(part)) {
        if (part.isLoaded() && !isScriptedElsewhere(run) && !wraps(run) && !fitsRegion(run)) {
          continue;
        }
        total += part.section.reservesOnly() ? 0 : run.cells * part.section.cellBytes();
        if (total > ImageFiles.MAX_BYTES) {
          layout.findings.add(
              run.finding(
                  run.place + run.cells - 1,
                  AsmCode.OVERFLOW,
                  "the program passes " + (ImageFiles.MAX_BYTES >> 20) + " MiB here"));
          return;
        }
        render(run);
        runs.add(run);
      }
    }
  }

  private void checkBoundaries() {
    List<Request.Boundary> boundaries = layout.requests(Request.Boundary.class);
    var homes = new HashMap<PlacedFragment, Run>();
    for (Run run : boundaries.isEmpty() || layout.findings.hasErrors() ? List.<Run>of() : runs) {
      run.fragments.forEach(fragment -> homes.put(fragment, run));
    }
    for (Request.Boundary boundary : boundaries) {
      PlacedFragment first = layout.location(boundary.start());
      if (homes.get(first) instanceof Run run) {
        int width = run.section.cellBytes();
        int from = (int) (first.place + boundary.start().offset() - run.place) * width;
        int to =
            (int) (layout.location(boundary.end()).place + boundary.end().offset() - run.place)
                * width;
        if (layout
                .processor
                .encoder()
                .clashWithNext(
                    run.bytes,
                    from,
                    to,
                    run.bytes.length,
                    first.address + boundary.start().offset())
            instanceof String reason) {
          layout.findings.add(boundary.place().finding(AsmCode.OUT_OF_RANGE, reason));
        }
      }
    }
  }

  private void check(Tail tail, PlacedFragment fragment) {
    Area area = fragment.section().area();
    switch (tail) {
      case Tail.Growing _ when fragment.tailCells == 0 -> {}
      case Tail.Growing growing ->
          fragment.encoding =
              resolver.encode(growing.instruction(), fragment.tailAddress(), fragment.tailBytes());
      case Tail.Fill(Text place, Expression times, Expression value, int width) -> {
        long count = resolver.value(place, times);
        resolver.data(place, value, width * area.memory().cellBits());
        if (count != 0 && fragment.tailCells == 0) {
          layout.findings.add(
              place.finding(AsmCode.OUT_OF_RANGE, "a size cannot be " + Arithmetic.show(count)));
        }
      }
      case Tail.Move(Text place, _, Expression address) -> {
        long target = resolver.value(place, address);
        if (!area.declared() && !area.holds(target)) {
          layout.findings.add(
              place.finding(
                  AsmCode.OUT_OF_RANGE,
                  "%s is no address: the last is %#x"
                      .formatted(Arithmetic.show(target), area.last())));
        }
      }
      case Tail.Leb128 _ when fragment.section().describes() -> {}
      case Tail.Leb128(Text place, Expression value, _) -> resolver.value(place, value);
      case Tail.RelocationTable(Text place, Expression base) -> resolver.value(place, base);
      case Tail.Align _ -> {}
    }
  }

  /**
   * A script places other memories at their addresses in the map, and checks their bounds itself.
   */
  private boolean isScriptedElsewhere(Run run) {
    // The areas of a configuration may lie beyond the addresses, as the tiles of a cartridge do.
    return layout.placer() instanceof FilePlacer
        || layout.placer() != null
            && AddressMap.of(layout.description).at(run.place).address() != 0;
  }

  /** Whether all its bytes find a page, some perhaps by starting their slot again. */
  private static boolean wraps(Run run) {
    return run.paging != null
        && !run.paging.wrapping().isEmpty()
        && run.paging.cut(run.place, (int) run.cells).stream().mapToLong(Paging.Part::length).sum()
            == run.cells;
  }

  private boolean fitsRegion(Run run) {
    Area area = run.section.area();
    if (area.holds(run.place)
        && Long.compareUnsigned(run.cells - 1, area.last() - run.place) <= 0) {
      return true;
    }
    String range =
        area.declared()
            ? "region `%s` (%#x to %#x)".formatted(area.name(), area.address(), area.last())
            : "the memory, which ends at %#x".formatted(area.last());
    long over = run.cells - 1 - (area.last() - run.place);
    String unit = area.memory().cellBits() == 8 ? "byte" : "cell";
    layout.findings.add(
        area.holds(run.place)
            ? run.finding(
                area.last() + 1,
                AsmCode.OVERFLOW,
                "this overflows %s, by %d %s%s in all"
                    .formatted(range, over, unit, over == 1 ? "" : "s"))
            : run.finding(
                run.place,
                AsmCode.OVERFLOW,
                "address %#x is outside %s".formatted(run.place, range)));
    return false;
  }

  private void render(Run run) {
    if (run.section.reservesOnly()) {
      requireZeros(run);
      return;
    }
    run.bytes = new byte[(int) run.cells * run.section.cellBytes()];
    int at = 0;
    for (PlacedFragment placed : run.fragments) {
      int length = placed.fragment.to() - placed.fragment.from();
      System.arraycopy(placed.object.bytes, placed.fragment.from(), run.bytes, at, length);
      if (placed.tailCells > 0) {
        Tails.render(layout, placed, run.bytes, at + length, placed.tailBytes());
      }
      at += length + placed.tailBytes();
    }
  }

  private void requireZeros(Run run) {
    for (PlacedFragment placed : run.fragments) {
      int at = placed.fragment.from();
      while (at < placed.fragment.to() && placed.object.bytes[at] == 0) {
        at++;
      }
      if (at < placed.fragment.to()
          || placed.tail() instanceof Tail.Fill fill
              && layout.evaluator.evaluate(fill.value()) != 0) {
        layout.findings.add(
            run.finding(
                placed.place + placed.cellsBefore(at),
                AsmCode.BAD_REGION,
                "section `"
                    + run.section.name()
                    + "` only reserves room, so this value would be lost"));
        return;
      }
    }
  }
}
