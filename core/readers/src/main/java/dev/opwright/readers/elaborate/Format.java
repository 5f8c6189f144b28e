package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.SlotType;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One instruction word, divided into named fields. Bits in no field are ignored. */
record Format(String name, int width, Map<String, Field> fields) {
  /** The most bits of one instruction. */
  static final int MAX_BITS = 1024;

  /**
   * A field.
   *
   * @param positions of its bits in the word, its highest first
   */
  record Field(@Nullable SlotType type, List<Integer> positions) {}

  static Format of(Declaration.Format declared, Terms terms, Function<Term, SlotType> slotTypes) {
    int named = declared.type() instanceof Term.Name name ? Builtins.widthIn(name.text()) : 0;
    int width =
        named > 64 && named <= MAX_BITS ? named : terms.type(declared.type(), Scope.EMPTY).width();
    var fields = new LinkedHashMap<String, Field>();
    var taken = new BitSet();
    boolean complete = true;
    for (Declaration.FormatField field : declared.fields()) {
      complete &=
          terms.mistakes.succeeds(
              () -> {
                List<Integer> positions = positions(field, width, taken, terms);
                SlotType type = field.type() == null ? null : slotTypes.apply(field.type());
                add(field.name(), new Field(type, positions), fields);
              });
    }
    if (!complete) {
      throw new Mistakes.AlreadyReported();
    }
    if (taken.cardinality() < width) {
      taken.flip(0, width);
      terms.mistakes.report(
          declared.name().span(),
          IsaCode.UNDECLARED_BITS,
          "format `%s` leaves %s undeclared".formatted(declared.name().text(), describe(taken)),
          "give them a field, or name them _ to ignore them");
    }
    return new Format(declared.name().text(), width, fields);
  }

  private static void add(Term.Name name, Field field, Map<String, Field> fields) {
    if (field.type != null && field.type.width() != field.positions.size()) {
      throw IsaCode.WIDTH.refusal(
          name.span(),
          "`%s` has %s bits here, but %s has %s"
              .formatted(
                  name.text(), field.positions.size(), field.type.name(), field.type.width()),
          "change the positions or the type");
    }
    if (!name.text().equals("_")) {
      Operators.checkedWidth(field.positions.size(), Long.SIZE, name.span());
      if (fields.put(name.text(), field) != null) {
        throw IsaCode.DUPLICATE.refusal(
            name.span(),
            "field `" + name.text() + "` stands twice",
            "list all its bits in one place, with commas");
      }
    }
  }

  private static List<Integer> positions(
      Declaration.FormatField field, int width, BitSet taken, Terms terms) {
    var positions = new ArrayList<Integer>();
    for (Term term : field.positions()) {
      Term first = term instanceof Term.Range range ? range.first() : term;
      Term last = term instanceof Term.Range range ? range.last() : term;
      int high = terms.within(first, Scope.EMPTY, 0, width - 1, "bit of this format");
      int low = terms.within(last, Scope.EMPTY, 0, width - 1, "bit of this format");
      Span span = term.span();
      if (low > high) {
        throw IsaCode.MISUSE.refusal(
            span, "a range of bits runs from high to low", "write " + low + ".." + high);
      }
      for (int bit = high; bit >= low; bit--) {
        if (taken.get(bit)) {
          throw IsaCode.DUPLICATE.refusal(
              span, "bit " + bit + " is in two fields", "give each bit to one field");
        }
        taken.set(bit);
        positions.add(bit);
      }
    }
    return positions;
  }

  /** As in "bits 14..12, 7". */
  static String describe(BitSet bits) {
    var runs = new ArrayList<String>();
    for (int high = bits.length() - 1;
        high >= 0;
        high = bits.previousSetBit(bits.previousClearBit(high))) {
      int low = bits.previousClearBit(high) + 1;
      runs.add(high == low ? Integer.toString(high) : high + ".." + low);
    }
    return (bits.cardinality() == 1 ? "bit " : "bits ") + String.join(", ", runs);
  }
}
