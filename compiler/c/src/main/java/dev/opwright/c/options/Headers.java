package dev.opwright.c.options;

import dev.opwright.diagnostics.Source;
import org.jspecify.annotations.Nullable;

/** The headers that come with the compiler. They are searched last, and give no warnings. */
public interface Headers {

  /** The header that {@code #include <name>} names, or null. */
  @Nullable Source find(String name);
}
