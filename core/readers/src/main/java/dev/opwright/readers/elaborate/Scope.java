package dev.opwright.readers.elaborate;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The local names at one point, the innermost first. Top-level names are in {@link Globals}. */
final class Scope {
  static final Scope EMPTY = new Scope("", new Value.Nothing(), null);

  private final String name;
  private final Value value;
  private final @Nullable Scope outer;

  private Scope(String name, Value value, @Nullable Scope outer) {
    this.name = name;
    this.value = value;
    this.outer = outer;
  }

  Scope with(String added, Value meaning) {
    return new Scope(added, meaning, this);
  }

  @Nullable Value find(String wanted) {
    for (Scope at = this; at != null; at = at.outer) {
      if (at.name.equals(wanted)) {
        return at.value;
      }
    }
    return null;
  }

  List<String> names() {
    var names = new ArrayList<String>();
    for (Scope at = this; at.outer != null; at = at.outer) {
      names.add(at.name);
    }
    return names;
  }
}
