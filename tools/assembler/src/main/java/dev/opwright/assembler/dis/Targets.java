package dev.opwright.assembler.dis;

import dev.opwright.assembler.dis.Reference.Kind;
import dev.opwright.images.Relocation;
import dev.opwright.images.Section;
import dev.opwright.images.Symbol;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Form;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Names the addresses that a listing's instructions use, as {@code main+0x10}. */
public final class Targets {
  /**
   * @param isOperand whether the instruction's text shows the address
   */
  record Target(long address, String name, boolean isOperand) {}

  private final Tracker tracker;
  private final boolean isObject;
  private final int cellBytes;
  private final TreeMap<Long, Section> sections = new TreeMap<>(Long::compareUnsigned);
  private final Map<Section, TreeMap<Long, Symbol>> symbols = new IdentityHashMap<>();
  private final Map<Long, Symbol> exact = new HashMap<>();
  private Tracker.Knowledge known = new Tracker.Knowledge();

  /** In an object, every section counts from 0, so an address belongs to the one in hand. */
  public Targets(Processor processor, List<Section> all, List<Symbol> named, boolean isObject) {
    this.tracker = new Tracker(processor.description(), (_, _) -> OptionalLong.empty());
    this.isObject = isObject;
    this.cellBytes = processor.description().code().cellBytes();
    all.forEach(it -> sections.merge(it.contents().address(), it, (a, b) -> b));
    named.stream()
        .filter(Ranges::isName)
        .forEach(it -> exact.merge(it.value(), it, Targets::better));
  }

  private static Symbol better(Symbol one, Symbol other) {
    return Ranges.PREFERENCE.compare(other, one) > 0 ? other : one;
  }

  /** Must be called for each instruction, in order. */
  @Nullable Target next(Section section, Form form, byte[] bytes, int at, long address) {
    if (known.isEmpty() && !tracker.mayStartAddress(form)) {
      return null;
    }
    Tracker.Step step = tracker.step(form, form.readFields(bytes, at), address, address, known);
    known.keepUpperParts();
    if (step.calls) {
      tracker.afterCall(known);
    } else if (step.leaves) {
      known = new Tracker.Knowledge();
    }
    for (Reference reference : step.references) {
      List<Reference.Site> sites = reference.sites();
      if (!sites.isEmpty()
          && sites.getLast().place() == address
          && reference.kind() != Kind.HALVES
          && (reference.isCertain() || Program.isLarge(reference.target()))
          && (!isObject || (sites.size() == 1 && reference.isCertain()))
          && name(reference.target(), section, reference.isCertain() || sites.size() == 2)
              instanceof String name) {
        return new Target(reference.target(), name, sites.size() == 1);
      }
    }
    return null;
  }

  private boolean holds(Section section, long address) {
    long size = (section.contents().size() + section.contents().zeroFill()) / cellBytes;
    return Long.compareUnsigned(address - section.contents().address(), size) < 0;
  }

  private @Nullable String name(long address, Section from, boolean mayBeInside) {
    Map.Entry<Long, Section> below = sections.floorEntry(address);
    Section section = isObject || holds(from, address) || below == null ? from : below.getValue();
    Map.Entry<Long, Symbol> nearest =
        holds(section, address) || isObject ? symbolsOf(section).floorEntry(address) : null;
    if (nearest != null && nearest.getKey() == address) {
      return nearest.getValue().name();
    } else if (!isObject && exact.get(address) instanceof Symbol symbol) {
      return symbol.name();
    } else if (!mayBeInside) {
      return null;
    } else if (nearest != null) {
      return plus(nearest.getValue().name(), address - nearest.getKey());
    }
    return holds(section, address) && !section.name().isEmpty()
        ? plus(section.name(), address - section.contents().address())
        : null;
  }

  static String plus(String name, long offset) {
    return offset == 0
        ? name
        : name + (offset < 0 ? "-0x" : "+0x") + Long.toHexString(Math.abs(offset));
  }

  private TreeMap<Long, Symbol> symbolsOf(Section section) {
    return symbols.computeIfAbsent(
        section,
        _ -> {
          var sorted = new TreeMap<Long, Symbol>(Long::compareUnsigned);
          section.symbols().stream()
              .filter(it -> Ranges.isName(it) && holds(section, it.value()))
              .forEach(it -> sorted.merge(it.value(), it, Targets::better));
          return sorted;
        });
  }

  /**
   * Gives the stubs of a procedure linkage table names such as {@code puts@plt}: each loads its
   * target from a place that the dynamic linker fills in for that name.
   */
  public static Section withStubs(Processor processor, Section table, List<Section> all) {
    var filled = new HashMap<Long, String>();
    for (Section section : all) {
      for (Relocation relocation : section.relocations()) {
        filled.put(relocation.address(), relocation.symbol());
      }
    }
    var tracker = new Tracker(processor.description(), (_, _) -> OptionalLong.empty());
    var known = new Tracker.Knowledge();
    var symbols = new ArrayList<>(table.symbols());
    byte[] bytes = table.contents().bytes();
    for (int at = 0; at < bytes.length; ) {
      long address = table.contents().address() + at / processor.description().code().cellBytes();
      Form form = processor.decoder().form(bytes, at, bytes.length);
      if (form != null) {
        for (Reference it :
            tracker.step(form, form.readFields(bytes, at), address, address, known).references) {
          String name = filled.getOrDefault(it.target(), "");
          if (it.kind() == Kind.ACCESS && !it.sites().isEmpty() && !name.isEmpty()) {
            symbols.add(Symbol.label(name + "@plt", it.sites().getFirst().address()));
          }
        }
      }
      at += form != null ? form.length() : processor.unknownLength(bytes, at, bytes.length);
    }
    return table.withSymbols(symbols);
  }
}
