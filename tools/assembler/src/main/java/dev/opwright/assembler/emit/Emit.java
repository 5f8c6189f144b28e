package dev.opwright.assembler.emit;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.program.Area;
import dev.opwright.assembler.program.Deferred;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Fragment;
import dev.opwright.assembler.program.Name;
import dev.opwright.assembler.program.Probe;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Section;
import dev.opwright.assembler.program.Tail;
import dev.opwright.assembler.program.Unit;
import dev.opwright.assembler.program.Values;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.images.Cells;
import dev.opwright.images.ImageFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The third pass. It resolves names, completes the bytes, and joins them into runs. */
public final class Emit {
  final Program program;
  final Resolver resolver;
  final List<Run> runs = new ArrayList<>();

  /** Whether a finding is about bytes whose line was not kept. */
  private boolean needsLines;

  private @Nullable Map<Fragment, List<Program.Piece>> pieces;

  private Emit(Program program) {
    this.program = program;
    this.resolver = new Resolver(program);
  }

  /** Null if there is a finding that can only be placed by a build that traces its lines. */
  public static @Nullable Outputs run(Program program) {
    var emit = new Emit(program);
    emit.checkNames();
    for (Deferred work : program.deferred) {
      if (work.fragment().section.isLive()) {
        emit.complete(work);
      }
    }
    emit.joinRuns();
    var outputs = new Outputs(emit);
    return emit.needsLines ? null : outputs;
  }

  private void checkNames() {
    for (Name name : program.settings.warnUnused ? program.names : List.<Name>of()) {
      name.resolved().used |= name.used;
    }
    for (Name name : program.names) {
      Text place = name.place;
      Expression definition = name.definition;
      if (place == null || definition == null || !name.isLive()) {
        continue;
      }
      if (!name.isLabel()) {
        resolver.checkConstant(name, place, definition);
      } else if (program.settings.warnUnused
          && !name.used
          && !name.global
          && !name.hidden
          && !name.text.equals(Outputs.ENTRY)) {
        program.findings.add(
            place.finding(AsmCode.UNUSED_LABEL, "`" + name.text + "` is never used"));
      }
    }
    for (Unit unit : program.units) {
      for (Probe probe : unit.probes) {
        if (probe instanceof Probe.Check check) {
          resolver.reportUnknownInTest(probe.place(), check.condition());
        } else if (probe instanceof Probe.Setting setting) {
          resolver.reportUnknownInTest(probe.place(), setting.target());
          setting.values().forEach(value -> resolver.reportUnknownInTest(probe.place(), value));
        }
      }
    }
  }

  private void complete(Deferred work) {
    switch (work) {
      case Deferred.Code(Fragment fragment, int position, int length, var instruction) -> {
        byte[] bytes = resolver.encode(instruction, fragment.addressAt(position), length);
        if (bytes != null) {
          System.arraycopy(bytes, 0, program.bytes, position, length);
        }
      }
      case Deferred.Data(
              Fragment fragment,
              int position,
              int width,
              Text place,
              Expression value) -> {
        Cells cells = fragment.section.area.cells();
        Values.put(
            cells,
            program.bytes,
            position,
            width,
            resolver.data(place, value, width * cells.bits()));
      }
      case Deferred.Assertion(_, Text place, Expression condition, String message) -> {
        if (resolver.value(place, condition) == 0 && resolver.succeeded()) {
          program.findings.add(Assertions.failure(program.evaluator, place, condition, message));
        }
      }
      case Deferred.Message(_, Text place, AsmCode code, List<Object> parts) -> {
        var text = new StringBuilder();
        parts.forEach(
            part ->
                text.append(
                    part instanceof Expression value
                        ? Values.show(resolver.value(place, value))
                        : part));
        program.findings.add(place.finding(code, text.toString()));
      }
      case Deferred.Save _ -> {}
    }
  }

  private void joinRuns() {
    long total = 0;
    for (Section section : program.sections) {
      if (!section.isLive()) {
        continue;
      }
      section.fragments.forEach(this::checkTail);
      for (Run run : Run.of(section)) {
        total += section.reservesOnly() ? 0 : run.cells * section.cellBytes;
        if (total > ImageFiles.MAX_BYTES && fitsRegion(run)) {
          report(
              run,
              run.place + run.cells - 1,
              AsmCode.OVERFLOW,
              "the program passes " + (ImageFiles.MAX_BYTES >> 20) + " MiB here");
          return;
        } else if (total <= ImageFiles.MAX_BYTES && fitsRegion(run)) {
          render(run);
          runs.add(run);
        }
      }
    }
  }

  private void checkTail(Fragment fragment) {
    if (fragment.tail instanceof Tail.Growing tail && tail.bytes == null) {
      tail.bytes =
          resolver.encode(
              tail.instruction,
              fragment.addressAt(fragment.to),
              (int) tail.cells * fragment.section.cellBytes);
    } else if (fragment.tail instanceof Tail.Fill fill) {
      long count = resolver.value(fill.place, fill.count);
      resolver.data(fill.place, fill.value, fill.width * fragment.section.area.memory().cellBits());
      if (count != 0 && fill.cells == 0) {
        program.findings.add(
            fill.place.finding(AsmCode.OUT_OF_RANGE, "a size cannot be " + Values.show(count)));
      }
    } else if (fragment.tail instanceof Tail.Move move) {
      long target = resolver.value(move.place, move.target);
      long last = program.areas.getFirst().last();
      if (!fragment.section.area.declared() && Long.compareUnsigned(target, last) > 0) {
        program.findings.add(
            move.place.finding(
                AsmCode.OUT_OF_RANGE,
                "%s is no address: the last is %#x".formatted(Values.show(target), last)));
      }
    } else if (fragment.tail instanceof Tail.Leb128 number) {
      resolver.value(number.place, number.value);
    } else if (fragment.tail instanceof Tail.RelocationTable table) {
      resolver.value(table.place, table.base);
    }
  }

  private boolean fitsRegion(Run run) {
    Area area = run.section.area;
    String range =
        area.declared()
            ? "region `%s` (%#x to %#x)"
                .formatted(area.region().name(), area.region().address(), area.last())
            : "the memory, which ends at %#x".formatted(area.last());
    if (!area.holds(run.place)) {
      report(
          run,
          run.place,
          AsmCode.OVERFLOW,
          "address %#x is outside %s".formatted(run.place, range));
      return false;
    }
    long over = run.cells - 1 - (area.last() - run.place);
    if (Long.compareUnsigned(run.cells - 1, area.last() - run.place) > 0) {
      String unit = area.memory().cellBits() == 8 ? "byte" : "cell";
      report(
          run,
          area.last() + 1,
          AsmCode.OVERFLOW,
          "this overflows %s, by %d %s%s in all"
              .formatted(range, over, unit, over == 1 ? "" : "s"));
      return false;
    }
    return true;
  }

  private void render(Run run) {
    if (run.section.reservesOnly()) {
      requireZeros(run);
      return;
    }
    run.bytes = new byte[(int) run.cells * run.section.cellBytes];
    int at = 0;
    for (Fragment fragment : run.fragments) {
      System.arraycopy(program.bytes, fragment.from, run.bytes, at, fragment.to - fragment.from);
      at += fragment.to - fragment.from;
      if (fragment.tail != null) {
        int length = (int) fragment.tail.cells * run.section.cellBytes;
        renderTail(program, fragment, run.bytes, at, length);
        at += length;
      }
    }
  }

  private void requireZeros(Run run) {
    for (Fragment fragment : run.fragments) {
      int at = fragment.from;
      while (at < fragment.to && program.bytes[at] == 0) {
        at++;
      }
      if (at < fragment.to
          || fragment.tail instanceof Tail.Fill fill
              && program.evaluator.evaluate(fill.value) != 0) {
        report(
            run,
            fragment.place + fragment.cellsBefore(at),
            AsmCode.BAD_REGION,
            "section `" + run.section.name + "` only reserves room, so this value would be lost");
        return;
      }
    }
  }

  /** Writes a tail, or as many whole values of it as fit, into zeroed bytes. */
  static void renderTail(Program program, Fragment fragment, byte[] out, int from, int length) {
    Cells cells = fragment.section.area.cells();
    switch (fragment.tail) {
      case Tail.Growing tail when tail.bytes != null ->
          System.arraycopy(tail.bytes, 0, out, from, Math.min(length, tail.bytes.length));
      case Tail.Fill fill ->
          repeat(cells, program.evaluator.evaluate(fill.value), fill.width, out, from, length);
      case Tail.Align align when align.value != null ->
          repeat(cells, align.value, 1, out, from, length);
      case Tail.Align _
          when fragment.section.kind == Section.Kind.CODE
              && fragment.section.area.memory().equals(program.description.code()) ->
          program.encodings.pad(out, from, from + length);
      case Tail.Leb128 number ->
          System.arraycopy(
              Values.leb128(program.evaluator.evaluate(number.value), number.signed, length),
              0,
              out,
              from,
              length);
      case Tail.RelocationTable table -> {
        long base = program.evaluator.evaluate(table.base);
        for (int index = 0; index < length / (2 * cells.bytes()); index++) {
          Values.put(
              cells,
              out,
              from + 2 * cells.bytes() * index,
              2,
              program.relocations.get(index) - base);
        }
      }
      case null, default -> {}
    }
  }

  static void repeat(Cells cells, long value, int width, byte[] out, int from, int length) {
    for (int at = 0;
        value != 0 && at + width * cells.bytes() <= length;
        at += width * cells.bytes()) {
      Values.put(cells, out, from + at, width, value);
    }
  }

  /** The line that gave the cell at a place in a run; null if lines were not kept. */
  @Nullable Text lineAt(Run run, long place) {
    needsLines |= !program.tracing;
    if (pieces == null) {
      pieces = program.pieces.stream().collect(Collectors.groupingBy(Program.Piece::fragment));
    }
    for (Fragment fragment : run.fragments) {
      long offset = place - fragment.place;
      if (offset >= 0 && offset < fragment.cells()) {
        for (Program.Piece piece : pieces.getOrDefault(fragment, List.of())) {
          if (piece.isTail() || offset < fragment.cellsBefore(piece.to())) {
            return piece.place();
          }
        }
      }
    }
    return null;
  }

  void report(Run run, long place, AsmCode code, String message) {
    Text line = lineAt(run, place);
    program.findings.add(
        line == null ? Diagnostic.ofBuild(code, message) : line.finding(code, message));
  }
}
