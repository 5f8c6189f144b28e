package dev.opwright.emulator.engine;

import dev.opwright.emulator.memory.Fault;
import dev.opwright.emulator.memory.Peripheral;
import dev.opwright.emulator.memory.Space;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.Mapping;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The registers that lie in one memory. An access to their cells runs their code. */
public final class MappedRegisters implements Peripheral {
  /** A register's code may use the memory that it is in, but not without end. */
  private static final int MAX_DEPTH = 16;

  /** One mapping, with its code. Writes to a value that cannot be assigned have no effect. */
  public static final class Entry {
    public final Mapping mapping;
    private @Nullable Behaviour reading;
    private @Nullable Behaviour writing;

    private Entry(Mapping mapping) {
      this.mapping = mapping;
    }

    public Behaviour reading() {
      if (reading == null) {
        reading = mapping.place().meaning().reading();
      }
      return reading;
    }

    public Behaviour writing() {
      if (writing == null) {
        writing =
            Objects.requireNonNullElse(
                mapping.place().meaning().writing(), new Behaviour(List.of(), 1));
      }
      return writing;
    }
  }

  private final Core core;
  private final Space space;
  private final TreeMap<Long, Entry> entries = new TreeMap<>(Long::compareUnsigned);
  private int depth;
  private @Nullable LongBinaryOperator filter;

  MappedRegisters(Core core, Space space, List<Mapping> mappings) {
    this.core = core;
    this.space = space;
    for (Mapping mapping : mappings) {
      if (mapping.memory().index() == space.memory().index()) {
        entries.put(mapping.address(), new Entry(mapping));
      }
    }
    // Neighbours share one range, which keeps the space's map short.
    long first = 0;
    for (Entry entry : entries.values()) {
      Mapping mapping = entry.mapping;
      first =
          mapping.address() == 0 || at(mapping.address() - 1) == null ? mapping.address() : first;
      if (mapping.last() == space.lastAddress() || at(mapping.last() + 1) == null) {
        space.pin(first, mapping.last(), this);
      }
    }
  }

  /** What answers for a cell; null if no register does. */
  public @Nullable Entry at(long address) {
    Map.Entry<Long, Entry> found = entries.floorEntry(address);
    return found != null && address - found.getKey() < found.getValue().mapping.cells()
        ? found.getValue()
        : null;
  }

  /** What a register's cell would read as, without the effects that reading has. Devices give 0. */
  public long peek(long address) {
    Entry entry = Objects.requireNonNull(at(address));
    var code =
        new Behaviour(
            Stmt.flatMap(
                entry.reading().body(),
                it ->
                    it instanceof Stmt.Store
                        ? List.of()
                        : it instanceof Stmt.Load load
                                && !(load.address() instanceof Expr.Const at
                                    && core.spaces[load.memory().index()].isStorage(at.value()))
                            ? List.of(
                                new Stmt.Set(load.local(), Exprs.constant(load.local().width(), 0)))
                            : List.of(it)),
            entry.reading().locals());
    var execution = new Execution(core, null);
    long[] before = core.state.clone();
    long value = execution.run(code, 0);
    System.arraycopy(before, 0, core.state, 0, before.length);
    return value >>> shift(entry, (int) (address - entry.mapping.address()), 1)
        & Type.mask(space.memory().cellBits());
  }

  /** Whether the code of one of them is under way. */
  public boolean isRunning() {
    return depth > 0;
  }

  /** Passes the address and the value of each cell that the evaluator loads through a function. */
  public void filterLoads(LongBinaryOperator function) {
    filter = function;
  }

  @Override
  public long read(long address, int cells) {
    long value = unfiltered(address, cells);
    for (int at = 0; filter != null && depth == 0 && at < cells; at++) {
      int shift = space.codec().shiftOf(at, cells);
      long own = value >>> shift & Type.mask(space.memory().cellBits());
      value ^= (own ^ filter.applyAsLong(address + at & space.lastAddress(), own)) << shift;
    }
    return value;
  }

  private long unfiltered(long address, int cells) {
    Entry entry = Objects.requireNonNull(at(address));
    int offset = (int) (address - entry.mapping.address());
    if (offset + cells <= entry.mapping.cells()) {
      return run(entry.reading(), 0) >>> shift(entry, offset, cells);
    }
    long value = 0;
    for (int at = 0; at < cells; at++) {
      value |=
          space.load(address + at & space.lastAddress(), 1) << space.codec().shiftOf(at, cells);
    }
    return value;
  }

  @Override
  public void write(long address, int cells, long value) {
    Entry entry = Objects.requireNonNull(at(address));
    int offset = (int) (address - entry.mapping.address());
    int cellBits = space.memory().cellBits();
    if (offset + cells > entry.mapping.cells()) {
      for (int at = 0; at < cells; at++) {
        space.store(
            address + at & space.lastAddress(),
            1,
            value >>> space.codec().shiftOf(at, cells) & Type.mask(cellBits));
      }
      return;
    }
    int shift = shift(entry, offset, cells);
    long mask = Type.mask(cells * cellBits) << shift;
    long others = cells == entry.mapping.cells() ? 0 : run(entry.reading(), 0) & ~mask;
    run(entry.writing(), others | value << shift & mask);
  }

  /** Where some of a register's cells start among its bits. */
  public int shift(Entry entry, int offset, int cells) {
    return space.memory().cellBits()
        * (space.memory().bigEndian() ? entry.mapping.cells() - offset - cells : offset);
  }

  private long run(Behaviour code, long carried) {
    if (depth == MAX_DEPTH) {
      throw new Fault(
          Fault.Kind.BAD_ACCESS,
          "a register that is mapped into "
              + space.memory().name()
              + " reaches itself through that memory",
          null);
    }
    depth++;
    try {
      return new Execution(core, core.writes).run(code, carried);
    } finally {
      depth--;
    }
  }
}
