package dev.opwright.readers.vadl.typing;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names in force at one point: locals, the innermost first, and then a namespace. */
public final class Frame {
  final Namespace home;
  private final String name;
  private final @Nullable Val value;
  private final @Nullable Frame outer;

  private Frame(Namespace home, String name, @Nullable Val value, @Nullable Frame outer) {
    this.home = home;
    this.name = name;
    this.value = value;
    this.outer = outer;
  }

  public static Frame of(Namespace home) {
    return new Frame(home, "", null, null);
  }

  public Namespace home() {
    return home;
  }

  public Frame with(String added, Val meaning) {
    return new Frame(home, added, meaning, this);
  }

  @Nullable Val find(String wanted) {
    for (Frame at = this; at != null; at = at.outer) {
      if (at.name.equals(wanted)) {
        return at.value;
      }
    }
    return null;
  }

  List<String> names() {
    var names = new ArrayList<String>();
    for (Frame at = this; at.outer != null; at = at.outer) {
      names.add(at.name);
    }
    return names;
  }
}
