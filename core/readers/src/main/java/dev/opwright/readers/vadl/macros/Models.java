package dev.opwright.readers.vadl.macros;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The models, syntax types and instruction sets that a file or an instruction set knows. */
public final class Models {
  final Map<String, Fragment.Model> models = new HashMap<>();
  final Map<String, SyntaxType> types = new HashMap<>();
  final Map<String, Models> sets = new HashMap<>();

  /** This scope and then those that it sees, the nearest first. */
  private final Set<Models> visible = new LinkedHashSet<>();

  Models(List<Models> around) {
    visible.add(this);
    around.forEach(outer -> visible.addAll(outer.visible));
  }

  <T> @Nullable T find(Function<Models, Map<String, T>> table, String name) {
    for (Models scope : visible) {
      T found = table.apply(scope).get(name);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  int reach() {
    return visible.size();
  }

  List<String> modelNames() {
    return visible.stream().flatMap(scope -> scope.models.keySet().stream()).sorted().toList();
  }

  /** Whether a name is that of a model or a syntax type, which no later stage sees. */
  public boolean defines(String name) {
    return models.containsKey(name) || types.containsKey(name);
  }

  /** Makes what another file defines known here: all of it, or one name. */
  void adopt(Models other, @Nullable String name) {
    adopt(other.models, models, name);
    adopt(other.types, types, name);
    adopt(other.sets, sets, name);
  }

  private static <T> void adopt(Map<String, T> from, Map<String, T> to, @Nullable String name) {
    if (name == null) {
      to.putAll(from);
    } else if (from.containsKey(name)) {
      to.put(name, from.get(name));
    }
  }
}
