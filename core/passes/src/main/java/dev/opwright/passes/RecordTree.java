package dev.opwright.passes;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the children of plain records by looking into their components. */
final class RecordTree<T> implements Tree<T> {
  private final Class<T> nodeType;
  private final ClassValue<RecordLayout> layouts =
      new ClassValue<>() {
        @Override
        protected RecordLayout computeValue(Class<?> type) {
          return new RecordLayout(type, nodeType);
        }
      };

  private final PlainRecords plain;

  RecordTree(Class<T> nodeType) {
    this.nodeType = nodeType;
    this.plain = new PlainRecords(nodeType, layouts);
  }

  @Override
  @SuppressWarnings("unchecked") // A plain record's children are declared as nodes.
  public List<? extends T> children(T node) {
    List<?> found = plain.children(node);
    return found != null ? (List<T>) found : collected(node);
  }

  @Override
  @SuppressWarnings("unchecked") // A copy has the node's own class.
  public T withChildren(T node, List<T> children) {
    Object copy = plain.withChildren(node, children);
    return (T) (copy != null ? copy : replaceComponents(node, children.iterator()));
  }

  private List<T> collected(T node) {
    List<T> children = new ArrayList<>();
    if (node instanceof Record) {
      collectComponents(layouts.get(node.getClass()), node, children);
    }
    return children;
  }

  /** The record's name, and those of its components that hold no child. */
  @Override
  public String label(T node) {
    if (!(node instanceof Record)) {
      return node.toString();
    }
    RecordLayout layout = layouts.get(node.getClass());
    StringJoiner data = new StringJoiner(", ", "[", "]").setEmptyValue("");
    for (int i = 0; i < layout.size(); i++) {
      Object value = layout.get(node, i);
      List<T> held = new ArrayList<>();
      collect(value, held);
      if (held.isEmpty()) {
        data.add(layout.name(i) + "=" + value);
      }
    }
    return node.getClass().getSimpleName() + data;
  }

  private void collectComponents(RecordLayout layout, Object record, List<T> found) {
    for (int component : layout.holders()) {
      collect(layout.get(record, component), found);
    }
  }

  private void collect(@Nullable Object value, List<T> found) {
    if (nodeType.isInstance(value)) {
      found.add(nodeType.cast(value));
    } else if (value instanceof List<?> || value instanceof Set<?>) {
      for (Object element : (Collection<?>) value) {
        collect(element, found);
      }
    } else if (value instanceof Map<?, ?> map) {
      for (Object element : map.values()) {
        collect(element, found);
      }
    } else if (value instanceof Optional<?> optional) {
      collect(optional.orElse(null), found);
    } else if (value instanceof Record) {
      collectComponents(layouts.get(value.getClass()), value, found);
    }
  }

  /** Mirrors {@link #collect}. Whatever holds no changed child is returned as it is. */
  private @Nullable Object replace(@Nullable Object value, Iterator<T> children) {
    if (nodeType.isInstance(value)) {
      return children.next();
    } else if (value instanceof List<?> list) {
      List<@Nullable Object> copy = new ArrayList<>(list.size());
      return replaceAll(list, copy, children) ? Collections.unmodifiableList(copy) : list;
    } else if (value instanceof Set<?> set) {
      LinkedHashSet<@Nullable Object> copy = new LinkedHashSet<>();
      return replaceAll(set, copy, children) ? Collections.unmodifiableSequencedSet(copy) : set;
    } else if (value instanceof Map<?, ?> map) {
      return replaceValues(map, children);
    } else if (value instanceof Optional<?> optional && optional.isPresent()) {
      Object element = replace(optional.get(), children);
      return element == optional.get() ? optional : Optional.ofNullable(element);
    }
    return value instanceof Record ? replaceComponents(value, children) : value;
  }

  private boolean replaceAll(
      Collection<?> old, Collection<@Nullable Object> copy, Iterator<T> children) {
    boolean changed = false;
    for (Object element : old) {
      Object replacement = replace(element, children);
      changed |= replacement != element;
      copy.add(replacement);
    }
    return changed;
  }

  private <K> Map<K, ?> replaceValues(Map<K, ?> map, Iterator<T> children) {
    List<@Nullable Object> values = new ArrayList<>(map.size());
    if (!replaceAll(map.values(), values, children)) {
      return map;
    }
    LinkedHashMap<K, @Nullable Object> copy = new LinkedHashMap<>();
    for (K key : map.keySet()) {
      copy.put(key, values.get(copy.size()));
    }
    if (map instanceof SortedMap<K, ?> sorted) {
      TreeMap<K, @Nullable Object> sortedCopy = new TreeMap<>(sorted.comparator());
      sortedCopy.putAll(copy);
      return Collections.unmodifiableNavigableMap(sortedCopy);
    }
    return Collections.unmodifiableSequencedMap(copy);
  }

  private Object replaceComponents(Object record, Iterator<T> children) {
    RecordLayout layout = layouts.get(record.getClass());
    @Nullable Object[] components = new Object[layout.size()];
    boolean changed = false;
    for (int i = 0; i < components.length; i++) {
      Object old = layout.get(record, i);
      components[i] = layout.mayHold(i) ? replace(old, children) : old;
      changed |= components[i] != old;
    }
    return changed ? layout.construct(components) : record;
  }
}
