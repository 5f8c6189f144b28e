package dev.opwright.testing.lockstep;

import dev.opwright.emulator.Machine;
import dev.opwright.emulator.Tracer;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.ListedState;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.images.Image;
import dev.opwright.isa.StateNames;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a machine's steps as a core would, for {@link LockStep} to follow. */
public final class TraceWriter implements Tracer {
  private final Machine machine;
  private final Controls controls;
  private final Core core;
  private final Outside outside;
  private final Consumer<String> lines;

  /** Has the memory that the reader of the trace has. */
  private final Machine reader;

  /** The registers that the reader has, by slot, and its counter. */
  private final long[] known;

  private long knownAddress;
  private final List<Place> listed = new ArrayList<>();
  private final long[] reported;

  /** For each slot the place that is exactly it, if its name is not that of a view. */
  private final Map<Integer, Place> places = new TreeMap<>();

  private final StringBuilder items = new StringBuilder();
  private final StringBuilder settings = new StringBuilder();
  private final Accesses stores = new Accesses();
  private long[] before;
  private long address;
  private long stepsBefore = -1;
  private boolean served;
  private boolean hasLooped;
  private boolean slotOfLoop;
  private long steps;

  /** The machine must be about to run the image. */
  public TraceWriter(Machine machine, Image image, Consumer<String> lines) {
    this.machine = machine;
    this.controls = Internals.of(machine);
    this.core = controls.core();
    this.outside = new Outside(core);
    this.lines = lines;
    this.reader = LockStep.atReset(machine.processor(), image);
    this.known = Internals.of(reader).core().state.clone();
    this.knownAddress = reader.pc();
    this.before = known;
    StateNames names = machine.processor().stateNames();
    for (Register register : core.description().state().registers()) {
      for (int index = 0; index < register.count(); index++) {
        String name =
            register.limb() == null
                ? names.nameOf(register, index)
                : register.name() + (register.isFile() ? index : "");
        if (names.find(name) instanceof Place place && place.register() != null) {
          places.put(register.firstSlot() + index, place);
          if (register.limb() != null && register.kind() == Register.Kind.VISIBLE) {
            listed.add(place);
          }
        }
      }
    }
    ListedState.of(machine.processor()).stream()
        .filter(
            place ->
                place.width() <= Long.SIZE && !outside.hasSlot(ReportedRegisters.slotOf(place)))
        .forEach(listed::add);
    reported = listed.stream().mapToLong(Internals.of(reader)::get).toArray();
    lines.accept(
        listed.stream().map(it -> " " + it.name()).collect(Collectors.joining("", "trace", "")));
  }

  /** Writes the last line, which tells of a run that was stopped before the program's end. */
  public void finish(boolean stopped) {
    lines.accept("end " + steps + (stopped && !hasLooped && !served ? " stopped" : ""));
  }

  @Override
  public boolean seesWrites() {
    return true;
  }

  @Override
  public void starting() {
    if (core.steps == stepsBefore) {
      return; // A prefix has begun this step.
    }
    stepsBefore = core.steps;
    served = false;
    address = machine.pc();
    before = core.state.clone();
    items.setLength(0);
    stores.cells.clear();
  }

  @Override
  public void served(String trap) {
    served = true;
  }

  @Override
  public void loaded(Memory memory, long at, int cells, long value) {
    if (!LockStep.isWithinRegister(core)) {
      items.append(access(memory, at, cells, '?', value));
      for (int position = 0; position < cells; position++) {
        long cell = at + position & Type.mask(memory.addressBits());
        if (stores.find(memory, cell) == null) {
          teach(
              memory,
              cell,
              value >>> Accesses.shift(memory, position, cells) & Type.mask(memory.cellBits()));
        }
      }
    }
  }

  @Override
  public void wrote(Memory memory, long at, int cells, long value) {
    if (!LockStep.isWithinRegister(core)) {
      items.append(access(memory, at, cells, '=', value));
      stores.add(memory, at, cells, value);
    }
  }

  private static String access(Memory memory, long at, int cells, char mark, long value) {
    return " "
        + memory.name()
        + "["
        + Long.toHexString(at)
        + (cells == 1 ? "" : "," + Integer.toHexString(cells))
        + "]"
        + mark
        + Long.toHexString(value);
  }

  private boolean isPlain(Memory memory, long cell) {
    return !memory.ports()
        && core.description().state().mappings().stream().noneMatch(it -> it.holds(memory, cell));
  }

  /** Tells the reader of a cell that a host or a device has changed. */
  private void teach(Memory memory, long cell, long value) {
    if (isPlain(memory, cell) && reader.memory(memory.name()).read(cell) != value) {
      reader.memory(memory.name()).write(cell, value);
      settings.append(access(memory, cell, 1, '=', value));
    }
  }

  @Override
  public void executed(long at, @Nullable Instruction instruction, long cycles) {
    Memory code = core.description().code();
    if (instruction != null) {
      int cells = instruction.form().cells();
      // The instruction may have stored into itself.
      for (long cell = at; cell != at + cells; cell++) {
        if (stores.find(code, cell) == null) {
          teach(
              code,
              cell & Type.mask(code.addressBits()),
              machine.memory().read(cell & Type.mask(code.addressBits())));
        }
      }
    }
    if (core.steps != stepsBefore && !served) {
      step(Long.toHexString(address), instruction == null ? "" : " # " + instruction.text());
    }
  }

  @Override
  public void interrupted(long at, String name, long cycles) {
    // A hook that takes a fault of memory comes here too. The reader has no unmapped memory.
    if (!served
        && core.description().events().interrupts().stream()
            .anyMatch(it -> it.name().equals(name))) {
      var head = new StringBuilder("interrupt " + name);
      places.forEach(
          (slot, place) -> {
            if (outside.hasSlot(slot) && (before[slot] != 0 || known[slot] != 0)) {
              head.append(item(place, '?', before[slot]));
            }
          });
      step(head.toString(), "");
    }
  }

  private static String item(Place place, char mark, long value) {
    return " " + place.name() + mark + Long.toHexString(value & Type.mask(place.width()));
  }

  private void step(String head, String comment) {
    boolean isChanged = false;
    for (Map.Entry<Integer, Place> place : places.entrySet()) {
      if (before[place.getKey()] != known[place.getKey()] && !outside.hasSlot(place.getKey())) {
        settings.append(item(place.getValue(), '=', before[place.getKey()]));
        isChanged = true;
      }
    }
    if (address != knownAddress) {
      settings.append(" next=").append(Long.toHexString(address));
    }
    if (!settings.isEmpty()) {
      lines.accept("set" + settings);
      settings.setLength(0);
    }
    for (int at = 0; at < reported.length; at++) {
      Place place = listed.get(at);
      long value = controls.get(place);
      int slot = ReportedRegisters.slotOf(place);
      if (slot >= 0 ? core.state[slot] != before[slot] : isChanged || value != reported[at]) {
        items.append(item(place, '=', value));
      }
      reported[at] = value;
    }
    for (Accesses.Cell cell : stores.cells) {
      if (isPlain(cell.memory(), cell.address())) {
        reader.memory(cell.memory().name()).write(cell.address(), cell.value());
      }
    }
    System.arraycopy(core.state, 0, known, 0, known.length);
    knownAddress = machine.pc();
    // The step after a delayed jump to itself is still in that loop.
    boolean loops = Ending.leadsTo(machine, address);
    hasLooped = loops || slotOfLoop;
    slotOfLoop = loops && controls.delayedJump().isPresent();
    lines.accept(head + items + " next=" + Long.toHexString(knownAddress) + comment);
    steps++;
  }
}
