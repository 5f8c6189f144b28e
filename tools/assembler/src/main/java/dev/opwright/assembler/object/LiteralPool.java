package dev.opwright.assembler.object;

import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Values that instructions load from nearby, and that are still to be placed. */
public final class LiteralPool {
  /** A value's label, and its distance from the pool's start. */
  public record Entry(Use address, long offset) {}

  private record Waiting(Binding label, Text place, Expression value, int cells) {}

  private record Key(Expression value, int cells) {}

  private final ObjectBuilder out;
  private final Map<Key, Entry> entries = new HashMap<>();
  private final List<Waiting> waiting = new ArrayList<>();
  private long cells;
  private long alignment = 1;

  public LiteralPool(ObjectBuilder out) {
    this.out = out;
  }

  /** The entry for a value of so many cells. Equal values share one. */
  public Entry entry(Text place, Expression value, int width) {
    return entries.computeIfAbsent(
        new Key(withoutPlaces(value), width),
        _ -> {
          Binding label =
              out.name(out.keepsStatements() ? ".Lliteral" + out.names().size() : "literal");
          label.hidden = true;
          waiting.add(new Waiting(label, place, value, width));
          long multiple = Integer.lowestOneBit(width);
          alignment = Math.max(alignment, multiple);
          long offset = cells + multiple - 1 & -multiple;
          cells = offset + width;
          return new Entry(new Use(out.use(label).name, place), offset);
        });
  }

  private static Expression withoutPlaces(Expression value) {
    return switch (value) {
      case Use use -> new Use(use.name(), null);
      case Infix(var operator, var left, var right) ->
          new Infix(operator, withoutPlaces(left), withoutPlaces(right));
      default -> value;
    };
  }

  public boolean isEmpty() {
    return waiting.isEmpty();
  }

  /** Its size so far. */
  public long cells() {
    return cells;
  }

  /** Where it starts, if it is placed at an address. */
  public long startAt(long address) {
    return address + alignment - 1 & -alignment;
  }

  /** Writes the entries here, and is empty again. */
  public void place() {
    long multiple = alignment;
    for (Waiting it : waiting) {
      multiple = Math.max(multiple, Integer.lowestOneBit(it.cells));
      if (multiple > 1) {
        out.align(new Tail.Align(it.place, multiple, multiple, new Tail.Padding.Value(0, 1)));
      }
      out.define(it.label, it.place, out.sections().here(), Symbol.Kind.CONSTANT);
      out.value(it.place, it.value, it.cells);
      multiple = 1;
    }
    entries.clear();
    waiting.clear();
    cells = 0;
    alignment = 1;
  }
}
