package dev.opwright.testing.lockstep;

import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The registers that a trace reports, with the values that the core has last given them. */
final class ReportedRegisters {
  private static final class Entry {
    final Place place;

    /** Where the machine keeps it, or -1 for a view. */
    final int slot;

    long value;

    Entry(Place place, int slot) {
      this.place = place;
      this.slot = slot;
    }
  }

  private final Processor processor;
  private final Controls controls;
  private final long[] state;
  private final TraceLines lines;
  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, Entry> byName = new HashMap<>();

  /** A name may be that of a whole file. */
  ReportedRegisters(Machine machine, List<String> names, TraceLines lines) {
    this.processor = machine.processor();
    this.controls = Internals.of(machine);
    this.state = controls.core().state;
    this.lines = lines;
    for (String name : names) {
      Optional<Register> file =
          processor.description().state().registers().stream()
              .filter(it -> it.isFile() && it.declaredName().equalsIgnoreCase(name))
              .findFirst();
      if (file.isEmpty()) {
        add(place(name));
      }
      for (int index = 0; file.isPresent() && index < file.get().count(); index++) {
        if (!file.get().hardwired().containsKey(index)) {
          add(place(processor.stateNames().nameOf(file.get(), index)));
        }
      }
    }
  }

  private Place place(String name) {
    Place place = processor.stateNames().find(name);
    if (place == null) {
      throw lines.malformed(processor.description().name() + " has no register `" + name + "`");
    } else if (place.width() > Long.SIZE) {
      throw lines.malformed("`" + name + "` has over 64 bits; report views of its parts");
    }
    return place;
  }

  private static int slotOf(Place place) {
    return place.register() instanceof Expr.Read(var register, Expr.Const index)
        ? register.firstSlot() + (int) index.value()
        : -1;
  }

  private void add(Place place) {
    if (find(place) == null) {
      var entry = new Entry(place, slotOf(place));
      entry.value = controls.get(place);
      entries.add(entry);
    }
  }

  private @Nullable Entry find(Place place) {
    int slot = slotOf(place);
    return entries.stream()
        .filter(it -> slot < 0 ? it.place.name().equals(place.name()) : it.slot == slot)
        .findFirst()
        .orElse(null);
  }

  void report(String name, long value) {
    Entry entry = byName.get(name);
    if (entry == null) {
      entry = find(place(name));
      if (entry == null) {
        throw lines.malformed("`" + name + "` is not among the registers of the first line");
      }
      byName.put(name, entry);
    }
    entry.value = value;
  }

  void compare(List<String> differences) {
    for (Entry entry : entries) {
      long expected = entry.slot < 0 ? controls.get(entry.place) : state[entry.slot];
      if (expected != entry.value) {
        differences.add(LockStep.difference(entry.place.name(), expected, entry.value));
      }
    }
  }
}
