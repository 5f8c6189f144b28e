package dev.opwright.emulator;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.emulator.engine.Traits;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Section;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads and checks the {@code emulator} section of a description. */
final class TraitsReader {
  private TraitsReader() {}

  static Traits read(Description description) {
    Section section = description.section("emulator");
    long alignment = section.number("alignment").orElse(1);
    if (Long.bitCount(alignment) != 1) {
      throw wrong(section, "alignment", "a power of two");
    }
    List<Register> counters = registers(section, "cycle_counters");
    for (Description.Interrupt interrupt : description.events().interrupts()) {
      if (!counters.isEmpty()
          && Formulas.contains(
              interrupt.condition(),
              it -> it instanceof Expr.Read read && counters.contains(read.register()))) {
        throw wrong(section, "cycle_counters", "registers that no interrupt's condition reads");
      }
    }
    List<Register> target = registers(section, "misaligned_target");
    return new Traits(counters, alignment, target.isEmpty() ? null : target.getFirst());
  }

  private static List<Register> registers(Section section, String key) {
    var found = new ArrayList<Register>();
    for (Place place : section.places(key)) {
      Expr.Read read = place.register();
      if (read == null || read.register().count() != 1) {
        throw wrong(section, key, "a whole register that is not part of a file");
      }
      found.add(read.register());
    }
    return found;
  }

  private static Refusal wrong(Section section, String key, String expected) {
    Span place = Objects.requireNonNull(section.entries().get(key)).span();
    return new Refusal(
        Diagnostic.at(EmulatorCode.BAD_HOST, place, "`" + key + "` must be " + expected));
  }
}
