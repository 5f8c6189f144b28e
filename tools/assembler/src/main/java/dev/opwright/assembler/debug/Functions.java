package dev.opwright.assembler.debug;

import dev.opwright.assembler.debug.LineRows.Row;
import dev.opwright.assembler.debug.LineRows.Sequence;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Operator;
import dev.opwright.images.Symbol;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Finds the functions among an object's labels, and their sizes. */
final class Functions {
  private static final Comparator<Position> IN_ORDER =
      Comparator.comparingInt(Position::fragment).thenComparingLong(Position::offset);

  private Functions() {}

  /**
   * Makes a function of each global label of an instruction. In a source that then has none, as in
   * one that exports nothing, every label of an instruction is one, unless it is local to another.
   */
  static void mark(List<Binding> names, List<Sequence> sequences) {
    Set<Position> instructions =
        sequences.stream()
            .flatMap(it -> it.rows().stream())
            .filter(Row::isStatement)
            .map(Row::at)
            .collect(Collectors.toSet());
    List<Binding> labels =
        names.stream()
            .filter(it -> it.kind == Symbol.Kind.LABEL && !it.hidden && !it.temporary)
            .filter(it -> it.value instanceof Position at && instructions.contains(at))
            .toList();
    boolean tells =
        labels.stream().anyMatch(Binding::isGlobal)
            || names.stream().anyMatch(it -> it.kind == Symbol.Kind.FUNCTION);
    Set<String> taken = names.stream().map(Binding::text).collect(Collectors.toSet());
    for (Binding label : labels) {
      int dot = label.text().lastIndexOf('.');
      boolean isInner = dot == 0 || dot > 0 && taken.contains(label.text().substring(0, dot));
      if (label.isGlobal() || !tells && !isInner) {
        label.kind = Symbol.Kind.FUNCTION;
      }
    }
  }

  /** The functions in some sequences. One that has no size gets one, up to the next. */
  static List<Binding> measure(ObjectBuilder out, ObjectFile object, List<Sequence> sequences) {
    var bySection = new HashMap<Integer, TreeMap<Position, Sequence>>();
    sequences.forEach(
        it ->
            bySection
                .computeIfAbsent(it.section(), _ -> new TreeMap<>(IN_ORDER))
                .put(it.start(), it));
    var bounds = new IdentityHashMap<Sequence, TreeSet<Position>>();
    var functions = new LinkedHashMap<Binding, TreeSet<Position>>();
    for (Binding name : out.names()) {
      if (name.kind == Symbol.Kind.FUNCTION
          && name.value instanceof Position start
          && bySection.get(object.fragments().get(start.fragment()).section())
              instanceof TreeMap<Position, Sequence> near
          && near.floorEntry(start) instanceof Map.Entry<Position, Sequence> holder
          && IN_ORDER.compare(start, holder.getValue().end()) < 0) {
        TreeSet<Position> own =
            bounds.computeIfAbsent(holder.getValue(), _ -> new TreeSet<>(IN_ORDER));
        own.addAll(List.of(start, holder.getValue().end()));
        functions.put(name, own);
      }
    }
    functions.forEach(
        (name, own) -> {
          if (name.size == null && name.value instanceof Position start) {
            name.size =
                new Infix(Operator.SUBTRACT, Objects.requireNonNull(own.higher(start)), start);
          }
        });
    return List.copyOf(functions.keySet());
  }
}
