package dev.opwright.readers.vadl.translate;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.readers.vadl.typing.Graph;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** Some bits of an instruction's fields: for each field's number, a mask that is not zero. */
record FieldBits(SortedMap<Integer, Long> masks) {
  static final FieldBits NONE = new FieldBits(new TreeMap<>());

  /** Bits of one field that lie side by side. */
  record Run(int field, int low, int width) {}

  /** The bits that some values depend on. */
  static FieldBits of(Graph graph, List<Expr> values) {
    var masks = new TreeMap<Integer, Long>();
    var pending = new ArrayDeque<>(values);
    graph.needed(values).forEach(local -> pending.addAll(graph.node(local).inputs()));
    while (!pending.isEmpty()) {
      Expr expr = pending.remove();
      switch (expr) {
        case Expr.Field(int field, int width) -> masks.put(field, Type.mask(width));
        case Expr.Slice(Expr.Field field, int low, int width) ->
            masks.merge(field.slot(), Type.mask(width) << low, (a, b) -> a | b);
        default -> pending.addAll(expr.children());
      }
    }
    return new FieldBits(masks);
  }

  static FieldBits of(int field, long mask) {
    return new FieldBits(new TreeMap<>(Map.of(field, mask)));
  }

  FieldBits plus(FieldBits other) {
    var all = new TreeMap<>(masks);
    other.masks.forEach((field, mask) -> all.merge(field, mask, (a, b) -> a | b));
    return new FieldBits(all);
  }

  FieldBits minus(FieldBits other) {
    var rest = new TreeMap<>(masks);
    other.masks.forEach(
        (field, mask) ->
            rest.computeIfPresent(field, (_, own) -> (own & ~mask) == 0 ? null : own & ~mask));
    return new FieldBits(rest);
  }

  boolean isEmpty() {
    return masks.isEmpty();
  }

  boolean meets(FieldBits other) {
    return !minus(other).equals(this);
  }

  int width() {
    return masks.values().stream().mapToInt(Long::bitCount).sum();
  }

  /** In the order in which they are packed, the highest first. */
  List<Run> runs() {
    var runs = new ArrayList<Run>();
    masks.forEach(
        (field, mask) -> {
          for (long rest = mask; rest != 0; ) {
            int above = Long.numberOfLeadingZeros(rest);
            int width = Long.numberOfLeadingZeros(~(rest << above));
            runs.add(new Run(field, 64 - above - width, width));
            rest &= Type.mask(64 - above - width);
          }
        });
    return runs;
  }

  /** These bits as one value, from the values of their fields. */
  Expr pack(IntFunction<Expr> fields) {
    return runs().stream()
        .map(run -> Exprs.slice(fields.apply(run.field), run.low, run.width))
        .reduce(Exprs::concat)
        .orElseThrow();
  }

  /** A value that needs only these bits, as a formula of them packed into field 0. */
  Expr overPacked(Graph graph, Expr value) {
    var placement = new FieldOrigins();
    placement.show(this, 0);
    return graph.substitute(value, placement::field);
  }
}
