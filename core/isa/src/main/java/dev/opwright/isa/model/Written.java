package dev.opwright.isa.model;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;
import java.util.Map;
import java.util.SequencedMap;
import java.util.SortedMap;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One way to write an operand. */
public sealed interface Written {
  /** A name for each of some values of the bits. */
  record Names(SortedMap<Long, String> byBits) implements Written {}

  /**
   * A set, with a name for each bit: {@code r4, r5, lr}. Any order is read, and so are ranges.
   *
   * @param printed each bit's name, in the order in which they are printed
   * @param read every name in lower case, with its bit
   */
  record Members(SequencedMap<Integer, String> printed, Map<String, Integer> read, String separator)
      implements Written {
    public String text(long bits) {
      var text = new StringJoiner(joint());
      printed.forEach(
          (bit, name) -> {
            if ((bits >>> bit & 1) != 0) {
              text.add(name);
            }
          });
      return text.toString();
    }

    /** What is printed between two members. */
    public String joint() {
      return separator.equals(",") ? ", " : separator;
    }

    /** The bits that have a name. */
    public long mask() {
      return printed.keySet().stream().mapToLong(bit -> 1L << bit).sum();
    }

    /** The members from one to another, whose names must count up; 0 if they do not. */
    public long range(int first, int last) {
      for (Map.Entry<String, Integer> name : read.entrySet()) {
        String stem = name.getKey().replaceFirst("\\d{1,9}$", "");
        long bits = 0;
        if (name.getValue() == first && stem.length() < name.getKey().length()) {
          int number = Integer.parseInt(name.getKey().substring(stem.length()));
          for (; read.get(stem + number) instanceof Integer bit; number++) {
            bits |= 1L << bit;
            if (bit == last) {
              return bits;
            }
          }
        }
      }
      return 0;
    }
  }

  /**
   * A number between two fixed texts.
   *
   * @param shown the number, from the operand's bits: its field, its value or any other formula
   * @param distance null unless the number is an offset, for which assembly may write a label
   */
  record Number(
      String before,
      Expr shown,
      Type type,
      NumberStyle style,
      String after,
      @Nullable Distance distance)
      implements Written {
    public Number(String before, Expr shown, Type type, NumberStyle style, String after) {
      this(before, shown, type, style, after, null);
    }
  }

  /**
   * A number {@code n}, read as signed, leads to {@code bias + (n << shift)} from the statement.
   */
  record Distance(long bias, int shift) {}
}
