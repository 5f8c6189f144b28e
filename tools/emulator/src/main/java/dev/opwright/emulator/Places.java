package dev.opwright.emulator;

import dev.opwright.emulator.engine.Core;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Place;
import java.math.BigInteger;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Reads and writes a core's registers and views from outside any instruction. */
final class Places {
  private final Core core;
  private final Runner runner;
  private final Map<Place, Integer> slots = new IdentityHashMap<>();
  private final Map<Place, Behaviour> readers = new IdentityHashMap<>();
  private final Map<Place, Behaviour> writers = new IdentityHashMap<>();

  private final Map<Place, List<Place>> limbs = new IdentityHashMap<>();

  Places(Core core, Runner runner) {
    this.core = core;
    this.runner = runner;
  }

  long get(Place place) {
    int slot = slotOf(place);
    if (slot >= 0) {
      return core.state[slot] & Type.mask(place.width());
    }
    return runner.execute(readers.computeIfAbsent(place, it -> it.meaning().reading()), 0);
  }

  void set(Place place, long value) {
    Behaviour writing = writers.computeIfAbsent(place, it -> it.meaning().writing());
    if (writing == null) {
      throw new IllegalArgumentException(place.name() + " cannot be assigned");
    }
    int slot = slotOf(place);
    if (slot >= 0 && !runner.tracesWrites()) {
      core.state[slot] = value & Type.mask(place.width());
    } else {
      runner.execute(writing, value & Type.mask(place.width()));
    }
  }

  BigInteger getWide(Place place) {
    long[] values =
        limbs.computeIfAbsent(place, Place::limbs).stream().mapToLong(this::get).toArray();
    return Limbs.join(values, 0, values.length);
  }

  void setWide(Place place, BigInteger value) {
    List<Place> parts = limbs.computeIfAbsent(place, Place::limbs);
    for (int at = 0; at < parts.size(); at++) {
      set(parts.get(at), Limbs.of(value, at));
    }
  }

  private int slotOf(Place place) {
    Integer known = slots.get(place);
    return known != null ? known : slots.computeIfAbsent(place, this::plainSlot);
  }

  /** The slot of a register that is only storage, or -1. Hosts use those for each system call. */
  private int plainSlot(Place place) {
    Expr.Read read = place.register();
    Behaviour writing = place.meaning().writing();
    return read != null
            && read.index() instanceof Expr.Const(_, long index)
            && index < read.register().count()
            && !read.register().hardwired().containsKey((int) index)
            && !core.isSensitive(read.register())
            && !core.isCounter(read.register())
            && writing != null
            && writing
                .body()
                .equals(
                    List.of(
                        new Stmt.Write(
                            read.register(), read.index(), new Expr.Local(0, place.width()))))
        ? read.register().firstSlot() + (int) index
        : -1;
  }
}
