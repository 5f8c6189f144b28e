package dev.opwright.assembler.gather;

import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import dev.opwright.readers.Locator;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the bundled extension that has an instruction which the processor in use lacks. */
final class Extensions {
  /** Bundled descriptions never change, and loading one takes longer than most builds. */
  private static final Map<String, Processor> LOADED = new ConcurrentHashMap<>();

  private Extensions() {}

  /** An extension's name continues that of its base. */
  static Optional<String> having(String word, String base) {
    return Locator.BUNDLED.stream()
        .filter(
            name -> name.startsWith(base) && Locator.BUNDLED.contains(base) && !name.equals(base))
        .sorted(Comparator.comparingInt(String::length))
        .filter(
            name ->
                LOADED.computeIfAbsent(name, Descriptions::load).matcher().startsStatement(word))
        .findFirst();
  }
}
