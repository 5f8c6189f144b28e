package dev.opwright.testing.lockstep;

import dev.opwright.emulator.Device;
import dev.opwright.emulator.Engine;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.Outcome;
import dev.opwright.emulator.Tracer;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.MappedRegisters;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.emulator.memory.Space;
import dev.opwright.images.Image;
import dev.opwright.images.Segment;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.logic.Prover;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Section;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows a core's trace on a machine, up to the first difference. */
public final class LockStep {
  private static final int HISTORY = 8;

  /**
   * How a comparison has ended.
   *
   * @param difference the report of the first one; null if all the steps agree
   */
  public record Verdict(long steps, @Nullable String difference) {}

  private final Machine machine;
  private final Description description;
  private final Controls controls;
  private final TraceLines lines;
  private final Accesses loads = new Accesses();
  private final Accesses stores = new Accesses();
  private final Accesses coreLoads = new Accesses();
  private final Accesses coreStores = new Accesses();
  private final List<String> differences = new ArrayList<>();
  private final long[] addresses = new long[HISTORY];

  /** For each of the last steps, its instruction or the words that stand for one. */
  private final Object[] history = new Object[HISTORY];

  private final Outside outside;

  /** The last step, if it was an instruction. */
  private @Nullable Instruction last;

  /** Whether the core has said where the last step leads. */
  private boolean wentNext;

  private long steps;

  /** The last instruction that has jumped to itself. */
  private OptionalLong loop = OptionalLong.empty();

  /** Whether the trace says that its run was ended on purpose. */
  private boolean stopped;

  private final Image image;

  public LockStep(Processor processor, Image image, InputStream trace, String name) {
    this.image = image;
    machine = atReset(processor, image);
    description = processor.description();
    controls = Internals.of(machine);
    lines = new TraceLines(trace, name);
    outside = new Outside(controls.core());
    controls.maskInterrupts();
    for (Space space : controls.core().spaces) {
      if (controls.registersIn(space) instanceof MappedRegisters registers) {
        registers.filterLoads((address, cell) -> fromPeripheral(space.memory(), address, cell));
      }
    }
    description.state().memories().stream()
        .filter(Memory::ports)
        .forEach(ports -> addDevice(ports, 0, Type.mask(ports.addressBits())));
    machine.trace(new Watcher());
  }

  public Machine machine() {
    return machine;
  }

  /** A machine at the image's start, unless the reset jumps elsewhere. */
  public static Machine atReset(Processor processor, Image image) {
    var machine = new Machine(processor, Engine.EVALUATOR);
    machine.load(image);
    long start = machine.pc();
    // A reset may ask the board where the image, and so its table of vectors, is.
    for (Section.Fact fact : processor.description().section("host bare").facts("image_start")) {
      if (fact instanceof Section.Fact.State(Place place)
          && place.meaning().reading().body().getFirst()
              instanceof Stmt.Load(_, var memory, Expr.Const at)) {
        long lowest =
            image.segments().stream()
                .filter(it -> it.size() > 0)
                .map(Segment::loadAddress)
                .min(Long::compareUnsigned)
                .orElse(0L);
        machine.memory(memory.name()).attach(at.value(), at.value(), new Constant(lowest));
      }
    }
    machine.reset();
    machine.jump(machine.pc() == 0 ? start : machine.pc());
    return machine;
  }

  /** Where the reset jumps while memory is empty; 0 if it leaves that to the image. */
  public static long resetAddress(Processor processor) {
    var machine = new Machine(processor, Engine.EVALUATOR);
    machine.reset();
    return machine.pc();
  }

  private record Constant(long value) implements Device {
    @Override
    public long read(long address, int cells) {
      return value;
    }

    @Override
    public void write(long address, int cells, long ignored) {}
  }

  /** Whether an access is made by the code of a register in memory, and so is on no core's bus. */
  static boolean isWithinRegister(Core core) {
    for (Space space : core.spaces) {
      if (core.registersIn(space) instanceof MappedRegisters registers && registers.isRunning()) {
        return true;
      }
    }
    return false;
  }

  private long fromPeripheral(Memory memory, long address, long own) {
    return coreLoads.find(memory, address) instanceof Accesses.Cell cell
            && outside.isPeripheral(memory, address)
        ? cell.value()
        : own;
  }

  /** Makes loads from a range give what the core has read there. */
  public void addDevice(Memory memory, long first, long last) {
    machine.memory(memory.name()).attach(first, last, new FromCore(memory));
  }

  private final class FromCore implements Device {
    private final Memory memory;

    FromCore(Memory memory) {
      this.memory = memory;
    }

    @Override
    public long read(long address, int cells) {
      long value = 0;
      for (int at = 0; at < cells; at++) {
        if (coreLoads.find(memory, address + at) instanceof Accesses.Cell cell) {
          value |= cell.value() << Accesses.shift(memory, at, cells);
        } else if (coreLoads.cells.isEmpty() && !isWithinRegister(controls.core())) {
          differences.add(
              "%s[%#x]: expected a load from this device, actual none"
                  .formatted(memory.name(), address + at));
        }
      }
      return value;
    }

    @Override
    public void write(long address, int cells, long value) {}
  }

  private final class Watcher implements Tracer {
    @Override
    public void executed(long address, @Nullable Instruction instruction, long cycles) {
      history[(int) (steps % HISTORY)] = instruction == null ? "(illegal)" : instruction;
      last = instruction;
    }

    @Override
    public boolean seesWrites() {
      return true;
    }

    @Override
    public void wrote(Memory memory, long address, int cells, long value) {
      if (!isWithinRegister(controls.core())) {
        stores.add(memory, address, cells, value);
      }
    }

    @Override
    public void loaded(Memory memory, long address, int cells, long value) {
      if (!isWithinRegister(controls.core())) {
        loads.add(memory, address, cells, value);
      }
    }
  }

  /** Throws a {@link Refusal} for a trace that is damaged, cut short or empty. */
  public Verdict run() throws IOException {
    List<String> words = lines.next();
    if (words.isEmpty() || !words.getFirst().equalsIgnoreCase("trace")) {
      throw lines.malformed("a trace starts with `trace` and the registers that it reports");
    }
    var registers = new ReportedRegisters(machine, outside, words.subList(1, words.size()), lines);
    for (words = lines.next(); !words.isEmpty(); words = lines.next()) {
      if (words.getFirst().equalsIgnoreCase("end")) {
        stopped = words.getLast().equalsIgnoreCase("stopped");
        if (words.size() != (stopped ? 3 : 2) || !words.get(1).equals(Long.toString(steps))) {
          throw lines.malformed("expected `end " + steps + "`, the number of steps above");
        } else if (steps == 0) {
          throw lines.malformed("the trace has no steps");
        } else if (!lines.next().isEmpty()) {
          throw lines.malformed("the trace goes on after `end`");
        }
        return new Verdict(steps, null);
      } else if (words.getFirst().equalsIgnoreCase("set")) {
        set(words, registers);
        continue;
      }
      step(words, registers);
      steps++;
      if (!differences.isEmpty()) {
        return new Verdict(steps, report("step " + steps + " differs"));
      }
    }
    throw lines.malformed("the trace is cut short: its last line must be `end` and a count");
  }

  /**
   * After a {@link #run} whose steps all agree, reports a core that has stopped short of the
   * program's end; null if it has not. This runs the machine on.
   */
  public @Nullable String earlyEnd() {
    if (stopped || stores.cells.stream().anyMatch(this::mayStopTheBench)) {
      return null;
    }
    String lastSteps = report("the core stops after step " + steps);
    String next = machine.symbols().describe(machine.pc());
    coreLoads.cells.clear();
    Ending ending =
        Ending.ahead(
            machine,
            () -> {
              stores.cells.clear();
              loads.cells.clear();
              return machine.step().fault() == null
                  && !controls.isWaiting()
                  && differences.isEmpty();
            });
    if (ending == null || ending.steps() == 0 || loop.equals(OptionalLong.of(ending.address()))) {
      return null;
    }
    return lastSteps
        + "expected %s more steps, from %s to the loop at %s\n"
            .formatted(ending.steps(), next, machine.symbols().describe(ending.address()))
        + "if the run was stopped on purpose, write `end %s stopped`\n".formatted(steps);
  }

  /** A testbench may end the run at a store to a device, which lies outside the image. */
  private boolean mayStopTheBench(Accesses.Cell cell) {
    return cell.memory().ports()
        || (cell.memory().equals(description.code())
            && !holds(image, cell.memory(), cell.address()));
  }

  /** Whether an image has a cell at an address of the code memory. */
  public static boolean holds(Image image, Memory code, long address) {
    return image.segments().stream()
        .anyMatch(
            it ->
                Long.compareUnsigned(address - it.loadAddress(), it.size() / code.cellBytes()) < 0);
  }

  /** Something other than the processor has changed its state. */
  private void set(List<String> words, ReportedRegisters registers) {
    coreStores.cells.clear();
    for (String word : words.subList(1, words.size())) {
      int mark = markOf(word);
      long value = lines.hex(word, mark + 1, word.length());
      if (word.charAt(mark) == '?') {
        throw lines.malformed("`set` takes no `" + word + "`; write = for ?");
      } else if (word.charAt(mark - 1) == ']') {
        access(word, mark, value);
      } else if (isNext(word)) {
        machine.jump(value);
      } else {
        registers.set(word.substring(0, mark), value);
      }
    }
    coreStores.cells.forEach(this::write);
    registers.refresh();
    last = null;
  }

  private void write(Accesses.Cell cell) {
    machine.memory(cell.memory().name()).write(cell.address(), cell.value());
  }

  private static boolean isNext(String word) {
    return word.regionMatches(true, 0, "next=", 0, "next=".length());
  }

  private int markOf(String word) {
    int mark = Math.max(word.indexOf('='), word.indexOf('?'));
    if (mark < 1) {
      throw lines.malformed("`" + word + "` is neither NAME=VALUE nor an access to memory");
    }
    return mark;
  }

  private void step(List<String> words, ReportedRegisters registers) {
    boolean interrupts = words.getFirst().equalsIgnoreCase("interrupt") && words.size() > 1;
    long address = interrupts ? machine.pc() : lines.hex(words.get(0), 0, words.get(0).length());
    if (address != machine.pc() && !wentNext) {
      followBranch(address);
    }
    coreLoads.cells.clear();
    coreStores.cells.clear();
    outside.startLine();
    OptionalLong next = OptionalLong.empty();
    for (int at = interrupts ? 2 : 1; at < words.size(); at++) {
      String word = words.get(at);
      int mark = markOf(word);
      long value = lines.hex(word, mark + 1, word.length());
      if (word.charAt(mark - 1) == ']') {
        access(word, mark, value);
      } else if (word.charAt(mark) == '?') {
        registers.give(word.substring(0, mark), value);
      } else if (isNext(word)) {
        if (next.isPresent()) {
          throw lines.malformed("a step has one `next`");
        }
        next = OptionalLong.of(value);
      } else {
        registers.report(word.substring(0, mark), value);
      }
    }
    loads.cells.clear();
    stores.cells.clear();
    last = null;
    wentNext = next.isPresent();
    outside.startStep();
    addresses[(int) (steps % HISTORY)] = machine.pc();
    history[(int) (steps % HISTORY)] = "(not run)";
    if (address != machine.pc()) {
      differences.add(difference("address", machine.pc(), address));
    } else if (interrupts ? interrupt(words.get(1)) : execute()) {
      if (next.isPresent() && next.getAsLong() != machine.pc() && !followBranch(next.getAsLong())) {
        differences.add(difference("next address", machine.pc(), next.getAsLong()));
      }
      if (!interrupts && Ending.leadsTo(machine, address)) {
        loop = OptionalLong.of(address);
      }
      compareAccesses();
      registers.compare(differences, place -> isOpen(it -> it.valueOf(place)));
    }
  }

  private List<Outside.Possibility> possibilities() {
    return last == null ? List.of() : outside.possibilities(last, loads, coreLoads);
  }

  /** Whether a result of the last step depends on something outside that the core has not given. */
  private boolean isOpen(Function<Outside.Possibility, @Nullable Object> result) {
    return possibilities().stream().map(result).distinct().count() > 1;
  }

  /** Goes to an address if something outside may have led the last step there. */
  private boolean followBranch(long address) {
    boolean follows =
        isOpen(this::targetOf) && possibilities().stream().anyMatch(it -> targetOf(it) == address);
    if (follows) {
      machine.jump(address);
    }
    return follows;
  }

  private long targetOf(Outside.Possibility step) {
    return step.skips && machine.instructionAt(step.target) instanceof Instruction skipped
        ? step.target + skipped.form().cells()
        : step.target;
  }

  /** Reads {@code mem[ADDRESS,CELLS]}, which ends before the mark. */
  private void access(String word, int mark, long value) {
    int open = word.indexOf('[');
    int comma = word.indexOf(',');
    for (Memory memory : description.state().memories()) {
      if (open == memory.name().length() && word.regionMatches(true, 0, memory.name(), 0, open)) {
        boolean counted = comma > open && comma < mark;
        long address = lines.hex(word, open + 1, counted ? comma : mark - 1);
        long cells = counted ? lines.hex(word, comma + 1, mark - 1) : 1;
        if (cells < 1
            || cells > Long.SIZE / memory.cellBits()
            || (address & ~Type.mask(memory.addressBits())) != 0
            || (value & ~Type.mask((int) cells * memory.cellBits())) != 0) {
          throw lines.malformed("`" + word + "` has an address, size or value out of range");
        }
        (word.charAt(mark) == '=' ? coreStores : coreLoads)
            .add(memory, address, (int) cells, value);
        return;
      }
    }
    throw lines.malformed("`" + word + "` names no memory of " + description.name());
  }

  private boolean execute() {
    Outcome outcome = machine.step();
    if (controls.isWaiting()) {
      // The core decides when a wait ends.
      machine.jump(machine.pc());
    }
    if (outcome.fault() != null) {
      differences.add("expected no step: " + outcome.fault().message());
    }
    return outcome.fault() == null;
  }

  private boolean interrupt(String name) {
    Description.Interrupt interrupt =
        description.events().interrupts().stream()
            .filter(it -> it.name().equalsIgnoreCase(name))
            .findFirst()
            .orElseThrow(
                () -> lines.malformed(description.name() + " has no interrupt `" + name + "`"));
    history[(int) (steps % HISTORY)] = "interrupt " + interrupt.name();
    if (Prover.example(withOpenLines(interrupt.condition())) == null) {
      differences.add("expected no interrupt: the registers do not allow it");
      return false;
    } else if (controls.holdsInterrupts()) {
      differences.add("expected no interrupt: the instruction before holds it off for one step");
      return false;
    }
    controls.execute(interrupt.behaviour(), 0);
    return true;
  }

  /** A condition in the present state, with input lines and peripherals left unknown. */
  private Expr withOpenLines(Expr condition) {
    Expr known = Formulas.mapChildren(condition, this::withOpenLines);
    return known instanceof Expr.Read(var register, Expr.Const index)
            && (register.kind() == Register.Kind.VISIBLE || register.kind() == Register.Kind.HIDDEN)
        ? Exprs.constant(
            register.width(), controls.core().state[register.firstSlot() + (int) index.value()])
        : known;
  }

  private void compareAccesses() {
    for (Accesses.Cell cell : stores.cells) {
      if (coreStores.find(cell.memory(), cell.address()) instanceof Accesses.Cell actual
          && actual.value() != cell.value()
          && isOpen(it -> it.stores.find(cell.memory(), cell.address()))) {
        write(actual);
      } else {
        compare("store to ", cell, coreStores);
      }
    }
    for (Accesses.Cell cell : coreStores.cells) {
      if (stores.find(cell.memory(), cell.address()) == null) {
        differences.add("store to %s: expected none, actual %#x".formatted(cell, cell.value()));
      }
    }
    // A core need not report loads, and may load more than it uses.
    for (int at = 0; at < loads.cells.size() && !coreLoads.cells.isEmpty(); at++) {
      compare("load from ", loads.cells.get(at), coreLoads);
    }
  }

  private void compare(String what, Accesses.Cell expected, Accesses reported) {
    Accesses.Cell actual = reported.find(expected.memory(), expected.address());
    if (actual != null && actual.value() != expected.value()) {
      differences.add(difference(what + expected, expected.value(), actual.value()));
    } else if (actual == null
        && description.state().mappings().stream()
            .noneMatch(it -> it.holds(expected.memory(), expected.address()))) {
      differences.add(
          "%s%s: expected %#x, actual none".formatted(what, expected, expected.value()));
    }
  }

  static String difference(String what, long expected, long actual) {
    return "%s: expected %#x, actual %#x".formatted(what, expected, actual);
  }

  private String report(String title) {
    var text = new StringBuilder(lines.place() + ": " + title + "\n");
    for (long step = Math.max(0, steps - HISTORY); step < steps; step++) {
      long address = addresses[(int) (step % HISTORY)];
      text.append(step == steps - 1 ? "> " : "  ")
          .append(
              "%-8s  %s"
                  .formatted(machine.symbols().describe(address), history[(int) (step % HISTORY)]))
          .append(machine.symbols().line(address).map(line -> "  (" + line + ")").orElse(""))
          .append('\n');
    }
    differences.forEach(line -> text.append(line).append('\n'));
    return text.toString();
  }
}
