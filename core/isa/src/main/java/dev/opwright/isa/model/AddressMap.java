package dev.opwright.isa.model;

import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * Where a processor's memories lie in the one address space of ELF files and GDB, and which bits of
 * a function's address are no part of it. The code's memory starts at 0.
 *
 * @param bases where each other memory starts, the highest first
 * @param functionBits set in a function's address wherever that is data, as Thumb sets bit 0
 */
public record AddressMap(Memory code, List<Base> bases, long functionBits) {
  /** A memory, and the address of its first cell. It reaches up to the next one. */
  public record Base(Memory memory, long address) {}

  public static AddressMap of(Description description) {
    Section elf = description.section("elf");
    List<Section.Fact> facts = elf.facts("memories");
    var bases = new ArrayList<Base>();
    for (int at = 0; at + 1 < facts.size(); at += 2) {
      bases.add(
          new Base(
              description.memory(((Section.Fact.Text) facts.get(at)).value()),
              ((Section.Fact.Number) facts.get(at + 1)).value()));
    }
    bases.sort((a, b) -> Long.compareUnsigned(b.address, a.address));
    return new AddressMap(
        description.code(), List.copyOf(bases), elf.number("function_bits").orElse(0));
  }

  /** The memory that holds an address of the one space. */
  public Base at(long address) {
    for (Base base : bases) {
      if (Long.compareUnsigned(address, base.address) >= 0) {
        return base;
      }
    }
    return new Base(code, 0);
  }

  /** Where a memory starts; empty if the map leaves it out. */
  public OptionalLong baseOf(Memory memory) {
    return memory.equals(code)
        ? OptionalLong.of(0)
        : bases.stream()
            .filter(it -> it.memory.equals(memory))
            .mapToLong(Base::address)
            .findFirst();
  }

  /** An address of the one space as the processor sees it, within its own memory. */
  public long local(long address) {
    Base base = at(address);
    long offset = address - base.address;
    return Long.compareUnsigned(offset, Type.mask(base.memory.addressBits())) <= 0
        ? offset
        : address;
  }
}
