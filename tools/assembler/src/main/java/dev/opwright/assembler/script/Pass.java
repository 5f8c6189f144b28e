package dev.opwright.assembler.script;

import dev.opwright.assembler.decide.Addresses;
import dev.opwright.assembler.decide.PlacedSection;
import dev.opwright.assembler.object.Area;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.isa.state.Memory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Goes through a script once, with the sizes that instructions have so far. */
final class Pass {
  private final Values values;
  private final Addresses addresses;
  private final Memory memory;
  private final Set<Script.Step> idle;

  /** The last section that is in no region. */
  private @Nullable OutputSection lastLoose;

  /**
   * Where the next such section starts. As in GNU ld, an empty section moves that only by way of a
   * later assignment, which sets it to the address that has been {@link #passed}.
   */
  private long nextLoose;

  private long passed;
  private byte @Nullable [] filler;

  Pass(Values values, Addresses addresses, Memory memory, Set<Script.Step> idle) {
    this.values = values;
    this.addresses = addresses;
    this.memory = memory;
    this.idle = idle;
  }

  void run(Script.Step step) {
    switch (step) {
      case Script.Assignment it when !idle.contains(it) -> assign(it);
      case Script.Check it when values.number(it.condition()) == 0 ->
          values.findings.add(it.place().finding(AsmCode.ASSERTION, it.message()));
      case Script.Region it -> {
        Extent region = Objects.requireNonNull(values.regions.get(it.name()));
        long used = region.next - region.origin;
        region.origin = values.number(it.origin());
        region.length = values.number(it.length());
        region.next = region.origin + used;
      }
      case Script.Filler it ->
          filler =
              Arrays.copyOfRange(
                  ByteBuffer.allocate(Long.BYTES).putLong(values.number(it.value())).array(),
                  Long.BYTES - it.bytes(),
                  Long.BYTES);
      case Script.Datum it -> datum(it, Objects.requireNonNull(values.open));
      case Script.Inputs it ->
          Objects.requireNonNull(values.open)
              .taken
              .getOrDefault(it, List.of())
              .forEach(this::place);
      default -> {}
    }
  }

  private void assign(Script.Assignment it) {
    Values.Value value = values.of(it.value());
    OutputSection open = values.open;
    if (open == null) {
      passed = it.name().equals(".") ? value.value() : passed;
      nextLoose = passed;
    }
    if (!it.name().equals(".")) {
      values.symbols.put(
          it.name(),
          value.isAddress() || open == null
              ? value
              : new Values.Value(open.address + value.value(), true, open));
    } else if (open == null) {
      values.dot = value.value();
    } else {
      long target = value.isAddress() ? value.value() : open.address + value.value();
      if (Long.compareUnsigned(target, values.dot) < 0) {
        values.fault(
            it.place(),
            AsmCode.OVERFLOW,
            "would move back, from %#x to %#x".formatted(values.dot, target));
      } else {
        skipTo(target, open);
      }
    }
  }

  private void skipTo(long address, OutputSection open) {
    if (filler != null && address != values.dot) {
      open.patches.add(new OutputSection.Patch(values.dot, address - values.dot, filler));
    }
    values.dot = address;
  }

  private void datum(Script.Datum it, OutputSection open) {
    int cells = Math.ceilDiv(it.bytes(), memory.cellBytes());
    long value = values.number(it.value());
    byte[] bytes = new byte[cells * memory.cellBytes()];
    Area.whole(memory).put(bytes, 0, cells, value);
    if (!Arithmetic.EXACT.fits(value, cells * memory.cellBits())) {
      values.findings.add(Arithmetic.EXACT.tooWide(it.place(), value, cells * memory.cellBits()));
    }
    open.patches.add(new OutputSection.Patch(values.dot, cells, bytes));
    values.dot += cells;
  }

  private void place(PlacedSection part) {
    OutputSection open = Objects.requireNonNull(values.open);
    long end = addresses.placeFrom(part, values.dot);
    skipTo(part.start, open);
    values.dot = end;
    part.loadDistance = open.spec.noLoad() ? 0 : open.load - open.address;
  }

  void place(OutputSection it) {
    Script.Location at = it.spec.location();
    Extent region = it.region;
    long outside = values.dot;
    long asked = at.alignment() == null ? 1 : values.number(at.alignment());
    it.alignment =
        it.parts.stream()
            .mapToLong(part -> addresses.alignment(part.section))
            .reduce(Math.max(it.leastAlignment, asked), Math::max);
    long free =
        at.address() != null
            ? values.number(at.address())
            : region != null ? region.next : nextLoose;
    it.address = Values.aligned(free, at.address() != null ? asked : it.alignment);
    OutputSection last = region != null ? region.last : lastLoose;
    if (at.load() != null) {
      it.load = values.number(at.load());
    } else if (it.loadRegion instanceof Extent other && other != region) {
      it.load =
          at.alignsLoadWithInput()
              ? other.next + it.address - free
              : Values.aligned(other.next, asked);
    } else {
      it.load =
          it.address
              + (last == null || at.address() != null || it.loadRegion != null
                  ? 0
                  : last.load - last.address);
    }
    values.dot = it.address;
    values.open = it;
    filler = null;
    it.patches.clear();
    it.spec.steps().forEach(this::run);
    it.orphans.forEach(this::place);
    values.open = null;
    it.cells = values.dot - it.address;
    if (it.isIdle()) {
      boolean hasSymbols =
          it.spec.steps().stream()
              .anyMatch(step -> step instanceof Script.Assignment && !idle.contains(step));
      values.dot = hasSymbols ? it.address : outside;
      // Sections that are not loaded are given the address 0.
      passed = hasSymbols || at.address() != null && it.address != 0 ? it.address : passed;
      return;
    }
    values.dot = it.isThreadZeros() ? it.address : values.dot;
    passed = values.dot;
    nextLoose = values.dot;
    if (region != null) {
      region.next = values.dot;
      region.last = it;
    } else {
      lastLoose = it;
    }
    if (it.loadRegion instanceof Extent other
        && other != region
        && (it.hasContents() || at.alignsLoadWithInput())) {
      other.next = it.load + (it.isThreadZeros() ? 0 : it.cells);
    }
  }
}
