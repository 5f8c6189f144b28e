package dev.opwright.testing.vectors;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.emulator.AddressSpace;
import dev.opwright.emulator.Device;
import dev.opwright.emulator.Engine;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.Outcome;
import dev.opwright.emulator.engine.ListedState;
import dev.opwright.emulator.internal.Internals;
import dev.opwright.emulator.memory.Space;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.OutputFile;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Limbs;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Mapping;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes vectors from a description: random operands and states for each form, run by the
 * evaluator.
 */
public final class VectorMaker {
  private static final int TRIES = 20;

  /** Cells that are given after an instruction that looks at the next one. */
  private static final int FOLLOWING = 8;

  private final Processor processor;
  private final Description description;
  private final SplittableRandom random;
  private final Machine machine;
  private final List<Place> places;
  private final Map<String, Map<Long, Long>> before = new TreeMap<>();
  private final Map<String, Map<Long, Long>> after = new TreeMap<>();
  private final List<Vector.PortAccess> ports = new ArrayList<>();

  /** Whether the step has reached a peripheral, whose state no vector lists. */
  private boolean usesDevice;

  public VectorMaker(Processor processor, long seed) {
    this.processor = processor;
    this.description = processor.description();
    this.random = new SplittableRandom(seed);
    this.machine = new Machine(processor, Engine.EVALUATOR);
    this.places = ListedState.complete(processor);
    for (Mapping mapping : description.state().mappings()) {
      if (mapping.isOfDevice()) {
        ((Space) machine.memory(mapping.memory().name()))
            .watch(
                new Space.Watch(
                    mapping.address(), mapping.last(), true, true, _ -> usesDevice = true));
      }
    }
  }

  /**
   * Writes up to so many vectors for each form, and gives their number. A form that traps has none.
   */
  public long write(Path file, int perForm) {
    var bytes = new ByteArrayOutputStream();
    long count = 0;
    try (OutputStream out = VectorFile.isGzipped(file) ? new GZIPOutputStream(bytes) : bytes) {
      for (Form form : processor.forms()) {
        for (int made = 0, misses = 0; made < perForm && misses < TRIES * (made + 1); ) {
          Vector vector = form.behaviour() == null ? null : make(form);
          if (vector == null) {
            misses++;
          } else {
            out.write((VectorJson.write(vector) + "\n").getBytes(StandardCharsets.UTF_8));
            made++;
            count++;
          }
          if (bytes.size() > ImageFiles.MAX_BYTES) {
            throw FileCode.TOO_LARGE.refusal(
                file + " would be over " + (ImageFiles.MAX_BYTES >> 20) + " MiB",
                "lower --count, or end the name in .gz");
          }
        }
      }
    } catch (IOException e) {
      throw Refusal.cannot("write", file, e);
    }
    if (count == 0) {
      throw new Refusal(
          Diagnostic.ofBuild(
              VectorCode.NO_VECTORS, description.name() + " has no instruction that can run"));
    }
    OutputFile.write(file, bytes.toByteArray());
    return count;
  }

  /** Often a value at an edge, where carries and overflows are. */
  private long value(int width) {
    long edge = (random.nextBoolean() ? 0 : 1L << width - 1) + random.nextInt(-1, 2);
    return (random.nextInt(4) == 0 ? edge : random.nextLong()) & Type.mask(width);
  }

  private BigInteger wideValue(int width) {
    long[] limbs = new long[Limbs.count(width)];
    Arrays.setAll(limbs, at -> value(Limbs.width(width, at)));
    return Limbs.join(limbs, 0, limbs.length);
  }

  private @Nullable Vector make(Form form) {
    long[] fields = new long[form.operandCount()];
    Arrays.setAll(fields, slot -> value(form.operand(slot).width()));
    if (!form.allows(fields)) {
      return null;
    }
    before.clear();
    after.clear();
    ports.clear();
    usesDevice = false;
    Internals.of(machine).clear();
    for (Memory memory : description.state().memories()) {
      machine
          .memory(memory.name())
          .attach(0, Type.mask(memory.addressBits()), new Recorder(memory));
    }
    Map<Long, Long> code = place(form, fields);
    places.forEach(place -> Internals.of(machine).setWide(place, wideValue(place.width())));
    // The state decides the modes, and so what the bytes are.
    Instruction instruction = machine.instructionAt(machine.pc());
    if (instruction == null || instruction.form() != form) {
      return null;
    }
    Map<String, BigInteger> registers = registers();
    long start = machine.cycles();
    Outcome outcome = machine.step();
    code.keySet()
        .forEach(
            address ->
                cells(after, description.code()).put(address, machine.memory().read(address)));
    // After a jump to a misaligned address the fault comes a step later than on hardware.
    long alignment = description.section("emulator").number("alignment").orElse(1);
    return outcome.fault() != null || usesDevice || machine.pc() % alignment != 0
        ? null
        : new Vector(
            instruction.text(),
            new Vector.State(registers, before),
            new Vector.State(registers(), after),
            OptionalLong.of(outcome.cycles() - start),
            ports);
  }

  /** Puts the instruction in RAM, with the counter at it, and gives its cells. */
  private Map<Long, Long> place(Form form, long[] fields) {
    Memory memory = description.code();
    boolean looksOn =
        form.variant().origin().fallback()
            || Stmt.all(Objects.requireNonNull(form.behaviour()).body()).stream()
                .anyMatch(stmt -> stmt == Stmt.Control.SKIP || stmt == Stmt.Control.PREFIX);
    int cells = form.cells() + (looksOn ? FOLLOWING : 0);
    int unit = Integer.highestOneBit(description.instructions().unitBits() / memory.cellBits());
    // Few pages, since the machine keeps each one that it has used.
    long mask =
        Type.mask(
            Math.min(20, Math.min(memory.addressBits(), description.state().counter().width())));
    long address = random.nextLong(Math.max(1, mask - cells)) & -unit;
    AddressSpace space = machine.memory();
    space.ram(address, Math.min(mask, address + cells - 1));
    space.writeBytes(address, form.toBytes(fields));
    var placed = new LinkedHashMap<Long, Long>();
    for (int at = 0; at < cells; at++) {
      if (at >= form.cells()) {
        space.write(address + at, random.nextLong());
      }
      placed.put(address + at & mask, space.read(address + at));
    }
    cells(before, memory).putAll(placed);
    machine.jump(address);
    return placed;
  }

  private Map<String, BigInteger> registers() {
    var values =
        new LinkedHashMap<>(
            Map.of(description.state().counter().name(), Limbs.unsigned(machine.pc())));
    places.forEach(place -> values.put(place.name(), Internals.of(machine).getWide(place)));
    return values;
  }

  private Map<Long, Long> cells(Map<String, Map<Long, Long>> state, Memory memory) {
    String key =
        memory.equals(Bench.memoryOf(Vector.RAM, description)) ? Vector.RAM : memory.name();
    return state.computeIfAbsent(key, _ -> new TreeMap<>(Long::compareUnsigned));
  }

  /** Stands for a whole space: a cell gets a random value when it is first touched. */
  private final class Recorder implements Device {
    private final Memory memory;

    Recorder(Memory memory) {
      this.memory = memory;
    }

    private long touch(long address) {
      long first = cells(before, memory).computeIfAbsent(address, _ -> value(memory.cellBits()));
      return cells(after, memory).computeIfAbsent(address, _ -> first);
    }

    private int shift(int position, int cells) {
      return memory.cellBits() * (memory.bigEndian() ? cells - 1 - position : position);
    }

    @Override
    public long read(long address, int cells) {
      long value = 0;
      if (memory.ports()) {
        value = value(cells * memory.cellBits());
        ports.add(new Vector.PortAccess(address, value, false));
      }
      for (int at = 0; at < cells && !memory.ports(); at++) {
        value |= touch(address + at & Type.mask(memory.addressBits())) << shift(at, cells);
      }
      return value;
    }

    @Override
    public void write(long address, int cells, long value) {
      if (memory.ports()) {
        ports.add(new Vector.PortAccess(address, value, true));
      }
      for (int at = 0; at < cells && !memory.ports(); at++) {
        long cell = address + at & Type.mask(memory.addressBits());
        touch(cell);
        cells(after, memory).put(cell, value >>> shift(at, cells) & Type.mask(memory.cellBits()));
      }
    }
  }
}
