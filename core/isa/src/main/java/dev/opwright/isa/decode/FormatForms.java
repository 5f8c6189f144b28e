package dev.opwright.isa.decode;

import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.cache.RecordCodec.Adapter;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.BitField;
import dev.opwright.isa.model.Chunk.Bits;
import dev.opwright.isa.model.Modes;
import dev.opwright.isa.model.NumberStyle;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Slot;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.model.Written;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.DecisionTree.Chosen;
import dev.opwright.isa.tree.Grammar;
import dev.opwright.isa.tree.Transform;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the forms of a grammar whose variants return values, and whose formats print them. */
public final class FormatForms implements Forms.Maker {
  public static final Adapter<FormatForms> ADAPTER =
      new Adapter<>(FormatForms.class, it -> List.of(it.tree), it -> new FormatForms(it.get(0)));

  /** What is printed for an instruction whose values no format lists. */
  private static final String NO_FORMAT = "N/A";

  private final DecisionTree tree;
  private final Map<Set<String>, Grammar.Format> formats = new HashMap<>();

  public FormatForms(DecisionTree tree) {
    this.tree = tree;
    tree.formats().forEach(format -> formats.put(format.keySet(), format));
  }

  @Override
  public Form make(List<Integer> choices) {
    var builder = new Builder();
    List<Chosen> chosen = tree.chosen(choices);
    chosen.forEach(builder::add);
    return builder.form(chosen.getFirst().alternative().variant().span());
  }

  /** What a variant returned: a text or bits. */
  private record Returned(Span span, @Nullable String text, @Nullable BitField bits) {}

  private final class Builder implements Specifiers.Sink {

    private final Map<String, Returned> returned = new LinkedHashMap<>();
    private final BitSet fixed = new BitSet();
    private final BitSet ones = new BitSet();
    private final List<Slot> slots = new ArrayList<>();
    private final List<BitField> fields = new ArrayList<>();
    private final List<Spelling.Piece> pieces = new ArrayList<>();
    private List<Grammar.Value> values = List.of();
    private boolean contradicts;
    private int end;

    void add(Chosen one) {
      Alternative chosen = one.alternative();
      int start = one.start();
      Span span = chosen.variant().span();
      for (int at = 0; at < chosen.mask().length(); at++) {
        if (chosen.mask().get(at)) {
          contradicts |= fixed.get(start + at) && ones.get(start + at) != chosen.pattern().get(at);
          fixed.set(start + at);
          ones.set(start + at, chosen.pattern().get(at));
        }
      }
      end = Math.max(end, one.end());
      BitField bits = chosen.returned();
      if (bits != null) {
        var moved = BitField.contiguous(start + bits.position(0), bits.width());
        returned.put(one.key(), new Returned(span, null, moved));
      } else if (chosen.variant().returns() instanceof Grammar.Returns.Text(String text, _)) {
        returned.put(one.key(), new Returned(span, text, null));
      }
    }

    Form form(Span span) {
      Grammar.Format format = formats.get(returned.keySet());
      if (format == null) {
        text(NO_FORMAT);
      } else {
        values = format.values();
        Specifiers.expand(format, this);
      }
      returned.forEach(
          (key, value) -> {
            if (value.bits != null && !fields.contains(value.bits)) {
              var field = new Expr.Field(0, value.bits.width());
              addSlot(key, value.span, value.bits, number(field, 'X', 1));
            }
          });
      Bits stored = stored();
      var variant =
          new Variant(
              new Variant.Origin(span, false, Map.of(), "", null, Modes.ALWAYS),
              slots,
              List.of(new Spelling(pieces, null)),
              Map.of("", List.of(stored)),
              contradicts ? List.of(new Variant.Condition(Exprs.FALSE, "false")) : List.of(),
              null);
      return Form.verbatim(variant, stored, fields);
    }

    private Bits stored() {
      int[] sources = new int[Math.ceilDiv(end, 8) * 8];
      Arrays.fill(sources, Bits.IGNORED);
      for (int slot = fields.size() - 1; slot >= 0; slot--) {
        BitField field = fields.get(slot);
        for (int at = 0; at < field.width(); at++) {
          sources[field.position(at)] = Bits.sourceOf(slot, field.width() - 1 - at);
        }
      }
      fixed.stream().forEach(at -> sources[at] = ones.get(at) ? Bits.ONE : Bits.ZERO);
      return new Bits(sources);
    }

    private Returned value(int position) {
      return Objects.requireNonNull(returned.get(values.get(position).key().text()));
    }

    @Override
    public void text(String text) {
      pieces.add(new Spelling.Text(text));
    }

    @Override
    public @Nullable String textOf(int value) {
      return value(value).text;
    }

    @Override
    public void fill(int position, char letter, int digits) {
      Returned value = value(position);
      if (value.bits == null) {
        return;
      }
      if ("xXdsfc".indexOf(letter) < 0) {
        text(String.valueOf(letter));
        return;
      }
      Expr shown = new Expr.Field(0, value.bits.width());
      for (var strategy : values.get(position).strategies()) {
        shown = strategy.apply(shown);
      }
      pieces.add(new Spelling.Hole(slots.size()));
      addSlot(
          values.get(position).key().text(), value.span, value.bits, number(shown, letter, digits));
    }

    private void addSlot(String key, Span span, BitField bits, Written.Number number) {
      int width = bits.width();
      Type type = Type.unsigned(width);
      var field = new Expr.Field(0, width);
      var read = List.<Stmt>of(new Stmt.Set(new Expr.Local(0, width), field));
      var operand =
          new Operand(
              key,
              span,
              List.of(new Operand.Field(key, type, 0)),
              width,
              type,
              new Meaning(List.of(), read, null, 1),
              field,
              Exprs.TRUE,
              List.of(number),
              null,
              null);
      slots.add(new Slot(key, operand));
      fields.add(bits);
    }
  }

  private static Written.Number number(Expr value, char letter, int digits) {
    int width = value.width();
    int leadingByte = (width - 1) / 8 * 8;
    Expr shown =
        switch (letter) {
          case 'c' -> Exprs.slice(value, leadingByte, width - leadingByte);
          case 'f' ->
              Transform.REVERSE_BYTES.apply(
                  width > 32 ? Exprs.slice(value, 0, 32) : Exprs.resize(value, 32, false));
          default -> value;
        };
    NumberStyle.Notation notation =
        switch (letter) {
          case 'x' -> NumberStyle.Notation.HEX;
          case 'X' -> NumberStyle.Notation.UPPER_HEX;
          case 'c' -> NumberStyle.Notation.CHARACTER;
          case 's' -> NumberStyle.Notation.CHARACTERS;
          case 'f' -> NumberStyle.Notation.SINGLE_FLOAT;
          default -> NumberStyle.Notation.DECIMAL;
        };
    boolean signed = letter == 'd' && Transform.isSigned(width);
    Type type = signed ? Type.signed(width) : Type.unsigned(shown.width());
    return new Written.Number("", shown, type, new NumberStyle(notation, false, "", digits), "");
  }
}
