package dev.opwright.emulator.engine;

import dev.opwright.emulator.memory.Fault;
import dev.opwright.emulator.memory.Space;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.decode.Decoder;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes the instruction at an address of the code memory. */
public final class Fetcher {
  /** No instruction is longer. */
  private static final int MAX_BYTES = 128;

  private static final long[] NO_FIELDS = {};

  private final Processor processor;
  private final Core core;
  private final Decoder decoder;
  private final Space space;
  private final int cellBytes;
  private final long counterMask;
  private final Routine illegal;

  private final Map<Form, Shape> shapes = new IdentityHashMap<>();

  /** A form's routine, and how many cells decide that it is this form. */
  private record Shape(@Nullable Routine routine, int extent) {}

  /** The setting of the modes that it decodes under. */
  final int setting;

  public Fetcher(Processor processor, Core core, int setting) {
    this.setting = setting;
    this.core = core;
    this.processor = processor;
    this.decoder = processor.decoder(setting);
    this.space = core.code();
    this.cellBytes = space.memory().cellBytes();
    this.counterMask = Type.mask(processor.description().state().counter().width());
    this.illegal = Routine.illegal(core);
  }

  /** The bytes from an address on, as far as they are in RAM or ROM. */
  private byte[] bytesAt(long address) {
    int most = MAX_BYTES / cellBytes;
    int cells = space.window().isReadable(address, most) ? most : 0;
    while (cells < most && space.isStorage(address + cells & space.lastAddress())) {
      cells++;
    }
    return space.readBytes(address, cells);
  }

  public @Nullable Instruction instructionAt(long address) {
    byte[] bytes = bytesAt(address & space.lastAddress());
    return decoder.decode(bytes, 0, bytes.length, address);
  }

  /** The address after the instruction at an address. */
  public long after(long address) {
    byte[] bytes = bytesAt(address & space.lastAddress());
    Form form = decoder.form(bytes, 0, bytes.length);
    return address + (form == null ? unknownCells(bytes) : form.cells()) & counterMask;
  }

  /** What it costs to skip the cells from one address to another. */
  public long skipCycles(long from, long to) {
    return processor.skipCycles(to - from & counterMask);
  }

  private int unknownCells(byte[] bytes) {
    return Math.max(1, processor.unknownLength(bytes, 0, bytes.length) / cellBytes);
  }

  /** Throws a {@link Fault} where nothing can be fetched, or the instruction has no behaviour. */
  Op fetch(long address) {
    byte[] bytes = bytesAt(address & space.lastAddress());
    if (bytes.length == 0) {
      throw outside(address);
    } else if (!space.isExecutable(address & space.lastAddress())) {
      throw new Fault(
          Fault.Access.FETCH,
          address,
          "cannot fetch code from memory that is not executable",
          "put it in `.text` or in a section with the flag `x`, or map it with PROT_EXEC");
    } else if ((address & core.traits.alignment() - 1) != 0) {
      throw new Fault(
          Fault.Kind.BAD_ACCESS,
          "cannot fetch code from an address that is no multiple of " + core.traits.alignment(),
          null);
    }
    Form form = decoder.form(bytes, 0, bytes.length);
    if (form == null && unknownCells(bytes) > bytes.length / cellBytes) {
      throw outside(address + bytes.length / cellBytes);
    } else if (form == null) {
      long next = address + unknownCells(bytes) & counterMask;
      return new Op(address, next, null, NO_FIELDS, illegal, bytes.length / cellBytes);
    }
    Shape shape = shapes.computeIfAbsent(form, this::shapeOf);
    if (shape.routine == null) {
      throw new Fault(
          Fault.Kind.NO_BEHAVIOUR,
          "the description does not say what this instruction does",
          "give `" + form + "` a behaviour in braces");
    }
    long next = address + form.cells() & counterMask;
    return new Op(address, next, form, form.readFields(bytes, 0), shape.routine, shape.extent);
  }

  private static Fault outside(long address) {
    return new Fault(
        Fault.Access.FETCH, address, "cannot fetch code from outside RAM and ROM", null);
  }

  private Shape shapeOf(Form form) {
    return new Shape(Routine.of(form, core), Math.ceilDiv(form.lookahead(), cellBytes));
  }
}
