package dev.opwright.assembler.gather;

import dev.opwright.isa.Processor;
import java.util.Map;
import java.util.Set;

/**
 * What a reading of the sources takes as given, though only a later line can show it. If one turns
 * out wrong, the sources are read again.
 *
 * @param processor the one that was asked for, or the extension of it that {@code !opt} names
 * @param usedNames the names that are used below a line that asks whether they are
 * @param forecasts the values that lines need before they are defined
 */
public record Premises(Processor processor, Set<String> usedNames, Map<Object, Long> forecasts) {
  /**
   * Among the used names, comes before the processor that sources start with, if that is another.
   */
  public static final String ASKED_FOR = "processor asked for: ";

  public Premises(Processor processor, Set<String> usedNames) {
    this(processor, usedNames, Map.of());
  }

  public Premises withProcessor(Processor other) {
    return new Premises(other, usedNames, forecasts);
  }

  public Premises withUsedNames(Set<String> names) {
    return new Premises(processor, names, forecasts);
  }
}
