package dev.opwright.c.syntax;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Nested scopes of names, in which a look-up takes the same time at any depth. */
public final class Scopes<T> {
  /** One declaration of a name. */
  public record Entry<T>(String name, T value, int depth, @Nullable Entry<T> hidden) {}

  private final Map<String, Entry<T>> visible = new HashMap<>();
  private final List<Entry<T>> declared = new ArrayList<>();
  private int depth;

  public void open() {
    depth++;
  }

  /** Leaves the innermost scope, and gives what it declared, in order. */
  public List<Entry<T>> close() {
    var entries = new ArrayList<Entry<T>>();
    while (!declared.isEmpty() && declared.getLast().depth() == depth) {
      Entry<T> entry = declared.removeLast();
      entries.add(entry);
      if (entry.hidden() == null) {
        visible.remove(entry.name());
      } else {
        visible.put(entry.name(), entry.hidden());
      }
    }
    depth--;
    return entries.reversed();
  }

  public int depth() {
    return depth;
  }

  public void declare(String name, T value) {
    var entry = new Entry<>(name, value, depth, visible.get(name));
    visible.put(name, entry);
    declared.add(entry);
  }

  public @Nullable T find(String name) {
    Entry<T> entry = visible.get(name);
    return entry == null ? null : entry.value();
  }

  /** Looks in the innermost scope alone. */
  public @Nullable T findHere(String name) {
    Entry<T> entry = visible.get(name);
    return entry == null || entry.depth() != depth ? null : entry.value();
  }

  public Set<String> names() {
    return visible.keySet();
  }
}
