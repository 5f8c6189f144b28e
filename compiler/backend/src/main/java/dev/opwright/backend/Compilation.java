package dev.opwright.backend;

import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.backend.codes.BackendCode;
import dev.opwright.backend.derive.Intrinsics;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.emit.DataWriter;
import dev.opwright.backend.machine.Line;
import dev.opwright.backend.platform.Platform;
import dev.opwright.backend.select.Selector;
import dev.opwright.il.Data;
import dev.opwright.il.Linkage;
import dev.opwright.il.Program;
import dev.opwright.isa.Processor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** One program on its way to an object. Only what the start-up code can reach is compiled. */
final class Compilation {
  record Options(
      Role role,
      boolean optimizes,
      boolean checks,
      boolean debug,
      boolean separatesSections,
      Predicate<String> isFunction) {}

  private final PlannedProgram plan;
  private final Target target;
  private final Platform platform;
  private final boolean optimizes;
  private final List<Data> data = new ArrayList<>();
  private long stackBytes;

  /** Takes functions in SSA form. */
  Compilation(
      Program source,
      Selector selector,
      Platform platform,
      Routines runtime,
      Intrinsics intrinsics,
      Options options) {
    this.plan = new PlannedProgram(source, selector, platform, runtime, intrinsics, options);
    this.target = selector.target();
    this.platform = platform;
    this.optimizes = options.optimizes;
  }

  /** Without start-up code, it has all that the program exports. */
  ObjectFile compile(Processor processor, ObjectBuilder out) {
    var reachable = new Reachable(plan, out.sections().regions().isFloating());
    var code = new ProgramCode(plan, reachable, optimizes);
    data.addAll(reachable.data);
    data.addAll(code.variables);
    Map<String, Long> floors = plan.guard.floors(PlannedProgram.ENTRY);
    stackBytes = floors.getOrDefault(StackGuard.FLOOR, 0L);
    floors.keySet().retainAll(reachable.names);
    var frames = new TreeMap<String, Long>();
    Data area = plan.frames.lay(frames);
    frames.keySet().retainAll(reachable.names);
    data.addAll(frames.isEmpty() ? List.of() : List.of(area));
    if (dataCells() > plan.dataLimit
        || plan.role.link() != null && platform.dataStart().isPresent()) {
      requireRoom(code.lines().mapToLong(Line::cells).sum());
    }
    return new ObjectEmitter(plan, reachable, code, processor, out).emit(data, floors, frames);
  }

  /** By function, the code that {@link #compile} would write. */
  Map<String, List<Line>> lines() {
    return new ProgramCode(plan, new Reachable(plan, false), optimizes).byFunction();
  }

  /** Refuses a program that does not fit with so much code. */
  void requireRoom(long codeCells) {
    long dataCells = dataCells();
    long codeEnd = platform.codeStart() + codeCells;
    if (codeEnd > plan.codeLimit
        || (platform.dataStart().isEmpty()
                    ? codeEnd
                    : platform.dataStart().getAsLong() >> target.cellShift())
                + dataCells
            > plan.dataLimit) {
      String unit = target.cellShift() == 0 ? "bytes" : "words";
      throw BackendCode.NO_ROOM.refusal(
          "the program has %s %s of code and %s of data, which do not fit below %#x"
              .formatted(
                  codeCells,
                  unit,
                  dataCells,
                  codeEnd > plan.codeLimit ? plan.codeLimit : plan.dataLimit),
          "floating point and run-time checks take much room; --no-checks leaves the checks"
              + " out");
    }
  }

  private long dataCells() {
    boolean constantsStayInRom =
        platform.dataStart().isPresent() && !plan.fillsByStores && target.sharesMemory();
    List<Data> inRam =
        data.stream()
            .filter(
                it ->
                    !(constantsStayInRom
                        && (it.linkage().is(Linkage.Attribute.CONSTANT)
                            || !it.linkage().section().isEmpty())))
            .toList();
    return (DataWriter.size(inRam, target.abi().bytes()) + stackBytes) >> target.cellShift();
  }
}
