package dev.opwright.emulator.hosts;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.Machine;
import dev.opwright.emulator.memory.Space;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Section;
import dev.opwright.isa.model.Section.Fact;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a description's section says for one host. A missing or wrong fact is a refusal. */
final class HostFacts {
  private final Machine machine;
  private final Description description;
  private final String title;
  final Section section;

  HostFacts(Machine machine, HostKind kind) {
    this.machine = machine;
    this.description = machine.processor().description();
    this.title = kind.section();
    this.section = description.section(title);
    if (kind != HostKind.BARE && !description.sections().containsKey(title)) {
      throw EmulatorCode.BAD_HOST.refusal(
          description.name() + " has no `" + title + "` section",
          "add one, as docs/hosts.md shows, or use --host bare");
    }
  }

  Refusal wrong(String key, String expected) {
    Section.Entry entry = section.entries().get(key);
    return entry == null
        ? EmulatorCode.BAD_HOST.refusal(
            "`%s` of %s lacks `%s`".formatted(title, description.name(), key),
            "give it " + expected)
        : new Refusal(
            Diagnostic.at(
                EmulatorCode.BAD_HOST, entry.span(), "`" + key + "` must be " + expected));
  }

  boolean has(String key) {
    return section.entries().containsKey(key);
  }

  List<Place> places(String key) {
    List<Place> places = section.places(key);
    if (places.isEmpty()) {
      throw wrong(key, "a register");
    }
    return places;
  }

  Place place(String key) {
    return places(key).getFirst();
  }

  /** The places of a key that the host assigns. */
  List<Place> targets(String key) {
    if (places(key).stream().anyMatch(place -> place.meaning().write() == null)) {
      throw wrong(key, "a register that can be assigned");
    }
    return places(key);
  }

  long number(String key) {
    return section.number(key).orElseThrow(() -> wrong(key, "a number"));
  }

  long number(String key, Fact fact) {
    if (fact instanceof Fact.Number(long value)) {
      return value;
    }
    throw wrong(key, "a number after each address");
  }

  /** A key's values, so many at a time. */
  List<List<Fact>> groups(String key, int size, String expected) {
    List<Fact> facts = section.facts(key);
    if (facts.size() % size != 0) {
      throw wrong(key, expected);
    }
    var groups = new ArrayList<List<Fact>>();
    for (int at = 0; at < facts.size(); at += size) {
      groups.add(facts.subList(at, at + size));
    }
    return groups;
  }

  /** Null if the key is not given. */
  Board.@Nullable Location location(String key) {
    return has(key) ? location(key, section.facts(key).getFirst()) : null;
  }

  Board.Location requiredLocation(String key) {
    if (location(key) instanceof Board.Location given) {
      return given;
    }
    throw wrong(key, "an address");
  }

  /** An address, written as a number or as a cell such as {@code io[1]}. */
  Board.Location location(String key, Fact fact) {
    if (fact instanceof Fact.Number(long address)) {
      return new Board.Location(null, address);
    }
    if (fact instanceof Fact.State(Place place)
        && place.meaning().reading().body().getFirst()
            instanceof Stmt.Load(_, var memory, Expr.Const at)) {
      return new Board.Location(memory.name(), at.value());
    }
    throw wrong(key, "an address, or a cell such as io[1]");
  }

  /** The space of a range, which must lie within it. */
  Space spaceOf(Board.Location first, long last) {
    Space space = space(first.space());
    if (Long.compareUnsigned(first.address(), last) > 0
        || Long.compareUnsigned(last, space.lastAddress()) > 0) {
      String place =
          first.address() == last
              ? "%#x".formatted(last)
              : "%#x to %#x".formatted(first.address(), last);
      throw EmulatorCode.BAD_HOST.refusal(
          "%s is not within %s, which goes from 0 to %#x"
              .formatted(place, space.memory().name(), space.lastAddress()),
          null);
    }
    return space;
  }

  /** The memory for data: that of the key {@code memory}, or the first that holds no code. */
  Space data() {
    if (has("memory")) {
      return space(section.text("memory", ""));
    }
    Memory data =
        description.state().memories().stream()
            .filter(memory -> !memory.ports() && !memory.equals(description.code()))
            .findFirst()
            .orElse(description.code());
    return space(data.name());
  }

  Space space(@Nullable String name) {
    if (name == null) {
      return data();
    }
    List<String> names = description.state().memories().stream().map(Memory::name).toList();
    if (names.stream().noneMatch(name::equalsIgnoreCase)) {
      throw EmulatorCode.BAD_HOST.refusal(
          description.name() + " has no memory `" + name + "`",
          "it has " + String.join(", ", names));
    }
    return (Space) machine.memory(name);
  }
}
