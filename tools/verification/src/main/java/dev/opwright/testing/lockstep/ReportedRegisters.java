package dev.opwright.testing.lockstep;

import dev.opwright.emulator.Machine;
import dev.opwright.emulator.engine.Controls;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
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
  private final Outside outside;
  private final TraceLines lines;
  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, Entry> byName = new HashMap<>();

  /** A name may be that of a whole file. */
  ReportedRegisters(Machine machine, Outside outside, List<String> names, TraceLines lines) {
    this.processor = machine.processor();
    this.controls = Internals.of(machine);
    this.state = controls.core().state;
    this.outside = outside;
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

  /** Gives -1 for a view. */
  static int slotOf(Place place) {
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

  /** Takes the value that the next step finds in a counter, a line or a peripheral's register. */
  void give(String name, long value) {
    int slot = slotOf(place(name));
    if (!outside.hasSlot(slot)) {
      throw lines.malformed("`" + name + "` is no cycle counter, input line or device register");
    }
    outside.given(slot);
    set(name, value);
  }

  void set(String name, long value) {
    Place place = place(name);
    if (place.meaning().write() == null || (value & ~Type.mask(place.width())) != 0) {
      throw lines.malformed("`%s` cannot be given the value %#x".formatted(name, value));
    }
    controls.set(place, value);
  }

  /** Takes it that the core's registers are the machine's. */
  void refresh() {
    entries.forEach(entry -> entry.value = controls.get(entry.place));
  }

  /** A register that is open, since something outside decides it, gets the core's value instead. */
  void compare(List<String> differences, Predicate<Place> isOpen) {
    for (Entry entry : entries) {
      long expected = entry.slot < 0 ? controls.get(entry.place) : state[entry.slot];
      if (expected == entry.value || outside.hasSlot(entry.slot)) {
        continue;
      } else if (entry.place.meaning().write() != null
          && (entry.value & ~Type.mask(entry.place.width())) == 0
          && isOpen.test(entry.place)) {
        controls.set(entry.place, entry.value);
      } else {
        differences.add(LockStep.difference(entry.place.name(), expected, entry.value));
      }
    }
  }
}
