package dev.opwright.emulator;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.emulator.engine.Traits;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Section;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads and checks the {@code emulator} section of a description. */
final class TraitsReader {
  private static final int MAX_CONDITION = 20_000;

  private TraitsReader() {}

  static Traits read(Description description) {
    Section section = description.section("emulator");
    long alignment = section.number("alignment").orElse(1);
    if (Long.bitCount(alignment) != 1) {
      throw wrong(section, "alignment", "a power of two");
    }
    List<Register> counters = registers(section, "cycle_counters");
    for (Register register : description.state().registers()) {
      if (register.kind() == Register.Kind.CYCLES) {
        counters.add(register);
      }
    }
    for (Description.Interrupt interrupt : description.events().interrupts()) {
      if (!counters.isEmpty()
          && Formulas.contains(
              interrupt.condition(),
              it -> it instanceof Expr.Read read && counters.contains(read.register()))) {
        throw wrong(section, "cycle_counters", "registers that no interrupt's condition reads");
      }
    }
    if (!counters.isEmpty()
        && description.events().timers().stream()
            .flatMap(it -> Stream.of(it.condition(), it.due()))
            .anyMatch(
                it ->
                    Formulas.contains(
                        it,
                        part ->
                            part instanceof Expr.Read read
                                && counters.contains(read.register())))) {
      throw wrong(section, "cycle_counters", "registers that no timer's `when` or `at` reads");
    }
    int dataAlignment = (int) section.number("data_alignment").orElse(1);
    if (Integer.bitCount(dataAlignment) != 1) {
      throw wrong(section, "data_alignment", "a power of two");
    }
    List<Register> target = registers(section, "misaligned_target");
    List<Register> faulted = registers(section, "fault_address");
    Behaviour permits = null;
    for (Section.Fact fact : section.facts("permits")) {
      permits = ((Section.Fact.Test) fact).behaviour();
    }
    if (permits != null
        && !Stmt.all(permits.body()).stream()
            .allMatch(it -> it instanceof Stmt.Set || it instanceof Stmt.If)) {
      throw wrong(section, "permits", "a function that only reads registers");
    }
    return new Traits(
        counters,
        alignment,
        dataAlignment,
        target.isEmpty() ? null : target.getFirst(),
        faulted.isEmpty() ? null : faulted.getFirst(),
        protectedWhile(section, permits != null),
        permits);
  }

  private static Expr protectedWhile(Section section, boolean hasFunction) {
    for (Place place : section.places("protected")) {
      Expr condition =
          Formulas.after(
              place.meaning().reading().body(), new Expr.Local(0, place.width()), MAX_CONDITION);
      if (condition == null || place.width() != 1 || !hasFunction) {
        throw wrong(section, "protected", "a condition on registers, beside a function `permits`");
      }
      return condition;
    }
    return Exprs.TRUE;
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
