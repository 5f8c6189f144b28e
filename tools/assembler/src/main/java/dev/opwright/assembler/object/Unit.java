package dev.opwright.assembler.object;

import dev.opwright.assembler.text.Text;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A body that is placed apart from the program: a module, a library or a test. */
public final class Unit {
  /** The kinds of body. */
  public enum Kind {
    MODULE,
    LIBRARY,
    TEST;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public final Kind kind;
  public final String name;
  public final Text opening;
  public final @Nullable Unit outer;

  public Unit(Kind kind, String name, Text opening, @Nullable Unit outer) {
    this.kind = kind;
    this.name = name;
    this.opening = opening;
    this.outer = outer;
  }
}
