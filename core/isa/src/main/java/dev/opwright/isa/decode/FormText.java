package dev.opwright.isa.decode;

import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** One spelling of a form, laid out for fast printing. */
final class FormText {
  /** Operands up to this wide have their names in an array. */
  private static final int MAX_TABLE_BITS = 6;

  private record Hole(
      String before,
      int slot,
      Operand operand,
      boolean hasNames,
      @Nullable String[] names,
      Written.@Nullable Number number) {}

  private final Hole[] holes;
  private final String tail;
  private final int cells;

  private final boolean trims;

  FormText(Form form, Spelling spelling, boolean verbatim) {
    var found = new ArrayList<Hole>();
    var text = new StringBuilder();
    for (Spelling.Piece piece : spelling.pieces()) {
      switch (piece) {
        case Spelling.Text(String literal) -> text.append(literal);
        case Spelling.Hole(int slot) -> {
          Operand operand = form.operand(slot);
          found.add(
              new Hole(
                  text.toString(),
                  slot,
                  operand,
                  operand.written().stream().anyMatch(way -> !(way instanceof Written.Number)),
                  names(operand),
                  operand.number()));
          text.setLength(0);
        }
      }
    }
    this.holes = found.toArray(new Hole[0]);
    this.tail = verbatim ? text.toString() : text.toString().stripTrailing();
    this.trims = !verbatim && tail.isEmpty();
    this.cells = form.cells();
  }

  private static @Nullable String[] names(Operand operand) {
    @Nullable String[] names = new String[1 << Math.min(operand.width(), MAX_TABLE_BITS)];
    for (int bits = 0; bits < names.length; bits++) {
      names[bits] = operand.nameOf(bits);
    }
    return names;
  }

  void append(StringBuilder out, long[] values, long address) {
    int start = out.length();
    for (Hole hole : holes) {
      long bits = values[hole.slot];
      String name =
          bits >= 0 && bits < hole.names.length
              ? hole.names[(int) bits]
              : hole.hasNames ? hole.operand.nameOf(bits) : null;
      Written.Number number = hole.number;
      out.append(hole.before);
      if (name != null || number == null) {
        out.append(name);
      } else {
        long shown = Formulas.evaluate(number.shown(), bits, address, address + cells);
        out.append(number.before());
        number.style().append(out, shown, number.type());
        out.append(number.after());
      }
    }
    out.append(tail);
    // The last operand's name may be empty.
    while (trims && out.length() > start && out.charAt(out.length() - 1) == ' ') {
      out.setLength(out.length() - 1);
    }
  }
}
