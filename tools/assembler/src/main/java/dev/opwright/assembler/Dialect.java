package dev.opwright.assembler;

import dev.opwright.isa.Processor;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** A way to read source where assemblers disagree; docs/dialects.md lists the differences. */
public enum Dialect {
  /** Every common spelling that does not conflict with another. */
  OPWRIGHT,
  PASMO,
  SJASMPLUS,
  GNU,
  CA65;

  /** The dialect of a name, in any letter case. */
  public static Optional<Dialect> named(String name) {
    return Arrays.stream(values()).filter(it -> it.name().equalsIgnoreCase(name)).findFirst();
  }

  /** The dialect that a processor's description names, or else ours. */
  public static Dialect of(Processor processor) {
    return named(processor.description().section("assembly").text("dialect", "")).orElse(OPWRIGHT);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
