package dev.opwright.testing.vectors;

import dev.opwright.emulator.AddressSpace;
import dev.opwright.emulator.Device;
import dev.opwright.emulator.Engine;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.Outcome;
import dev.opwright.emulator.Tracer;
import dev.opwright.emulator.engine.Tuning;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.state.Memory;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One machine on which vectors are run, one after the other. */
final class Bench implements Device {
  private final Machine machine;
  private final Description description;
  private final List<Vector.PortAccess> seen = new ArrayList<>();
  private final Map<String, Set<Long>> written = new HashMap<>();
  private List<Vector.PortAccess> expected = List.of();

  private @Nullable String raised;

  /** With the evaluator, it also notices writes that a vector does not list. */
  Bench(Processor processor, Engine engine) {
    this.machine = new Machine(processor, engine);
    this.description = processor.description();
    description.state().memories().stream()
        .filter(Memory::ports)
        .forEach(
            ports -> machine.memory(ports.name()).attach(0, Type.mask(ports.addressBits()), this));
    if (engine == Engine.EVALUATOR) {
      machine.trace(new WriteLog());
    }
  }

  Machine machine() {
    return machine;
  }

  private final class WriteLog implements Tracer {
    @Override
    public void executed(long address, @Nullable Instruction instruction, long cycles) {}

    @Override
    public boolean seesWrites() {
      return true;
    }

    @Override
    public void wrote(Memory memory, long address, int cells, long value) {
      for (int at = 0; at < cells && !memory.ports(); at++) {
        long cell = address + at & Type.mask(memory.addressBits());
        // A register in memory is compared under its name.
        if (description.state().mappings().stream().noneMatch(it -> it.holds(memory, cell))) {
          written.computeIfAbsent(memory.name(), _ -> new TreeSet<>()).add(cell);
        }
      }
    }
  }

  /** The memory that a key stands for. */
  static @Nullable Memory memoryOf(String key, Description description) {
    return description.state().memories().stream()
        .filter(memory -> !memory.ports() && memory.name().equalsIgnoreCase(key))
        .findFirst()
        .orElse(key.equalsIgnoreCase(Vector.RAM) ? description.code() : null);
  }

  private AddressSpace space(String key) {
    return machine.memory(Objects.requireNonNull(memoryOf(key, description)).name());
  }

  @Override
  public long read(long address, int cells) {
    long value = seen.size() < expected.size() ? expected.get(seen.size()).value() : 0;
    seen.add(new Vector.PortAccess(address, value, false));
    return value;
  }

  @Override
  public void write(long address, int cells, long value) {
    seen.add(new Vector.PortAccess(address, value, true));
  }

  /** Runs a vector whose keys are all known, and says what differs. */
  List<String> differences(Vector vector) {
    Internals.of(machine).restartWith(Tuning.EAGER);
    Internals.of(machine).clear();
    seen.clear();
    written.clear();
    expected = vector.ports();
    vector.before().registers().forEach(machine::setWide);
    vector.before().memories().forEach((key, cells) -> cells.forEach(space(key)::write));
    long start = machine.cycles();
    raised = null;
    if (vector.trap() instanceof String name) {
      Internals.of(machine)
          .offerTrap(
              name,
              () -> {
                raised = name;
                return false;
              });
    }
    Outcome outcome = machine.step();
    var found = new ArrayList<String>();
    if (outcome.fault() == null && vector.trap() != null) {
      found.add("no trap, expected `" + vector.trap() + "`");
    } else if (outcome.fault() != null && (raised == null || !raised.equals(vector.trap()))) {
      found.add(outcome.fault().message());
    } else {
      compare(vector, found);
      if (vector.cycles().isPresent() && vector.cycles().getAsLong() != outcome.cycles() - start) {
        found.add(
            "cycles is "
                + (outcome.cycles() - start)
                + ", expected "
                + vector.cycles().getAsLong());
      }
    }
    for (Vector.State state : List.of(vector.before(), vector.after())) {
      state
          .memories()
          .forEach((key, cells) -> cells.keySet().forEach(address -> space(key).write(address, 0)));
    }
    written.forEach(
        (name, addresses) -> addresses.forEach(address -> machine.memory(name).write(address, 0)));
    return found;
  }

  private void compare(Vector vector, List<String> found) {
    vector
        .after()
        .registers()
        .forEach((name, value) -> compare(name, machine.getWide(name), value, found));
    vector
        .after()
        .memories()
        .forEach(
            (key, cells) -> {
              AddressSpace space = space(key);
              cells.forEach(
                  (address, value) -> {
                    if (space.read(address) != value) {
                      compare(
                          "%s[%#x]".formatted(key, address),
                          Limbs.unsigned(space.read(address)),
                          Limbs.unsigned(value),
                          found);
                    }
                  });
              written
                  .getOrDefault(space.memory().name(), new HashSet<>())
                  .removeAll(cells.keySet());
            });
    written.forEach(
        (name, addresses) ->
            addresses.forEach(address -> compareUnlisted(vector, name, address, found)));
    var delayed = new Vector.Delayed(Internals.of(machine).delayedJump());
    if (vector.delayed() != null && !delayed.equals(vector.delayed())) {
      found.add("the delayed jump is " + delayed + ", expected " + vector.delayed());
    }
    if (!seen.equals(expected)) {
      found.add("ports saw " + seen + ", expected " + expected);
    }
  }

  /** A cell that the final state leaves out must be as it was. */
  private void compareUnlisted(Vector vector, String name, long address, List<String> found) {
    long now = machine.memory(name).read(address);
    boolean unchanged =
        vector.before().memories().entrySet().stream()
            .anyMatch(
                it ->
                    space(it.getKey()).memory().name().equals(name)
                        && Long.valueOf(now).equals(it.getValue().get(address)));
    if (!unchanged) {
      found.add("%s[%#x] was written with %#x, expected no write".formatted(name, address, now));
    }
  }

  private static void compare(
      String name, BigInteger actual, BigInteger wanted, List<String> found) {
    if (!actual.equals(wanted)) {
      found.add("%s is %#x, expected %#x".formatted(name, actual, wanted));
    }
  }
}
