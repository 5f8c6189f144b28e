package dev.opwright.readers.elaborate;

import dev.opwright.diagnostics.Span;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Slot;
import dev.opwright.isa.model.SlotType;
import dev.opwright.isa.model.Spelling;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Template;
import dev.opwright.readers.syntax.Term;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The slots that the templates of one variant or alias declare, and its spellings over them. */
final class Holes {
  private static final int MAX_SLOTS = 64;

  final List<Slot> slots = new ArrayList<>();
  final List<Span> places = new ArrayList<>();
  final List<Spelling> spellings = new ArrayList<>();
  private final Map<String, SlotType> declaredTypes = new HashMap<>();
  private final Rules rules;
  private final Terms terms;
  private final Scope scope;
  private final Map<String, Format.Field> formatFields;

  /** {@code formatFields} give a type to holes that have none. */
  Holes(
      Rules rules, List<Template> templates, Map<String, Format.Field> formatFields, Scope scope) {
    this.rules = rules;
    this.terms = rules.terms;
    this.scope = scope;
    this.formatFields = formatFields;
    for (Template template : templates) {
      spellings.add(spelling(template));
    }
  }

  int indexOf(String name) {
    for (int slot = 0; slot < slots.size(); slot++) {
      if (slots.get(slot).name().equals(name)) {
        return slot;
      }
    }
    return -1;
  }

  /** The scope in which each slot's name means what {@code whole} gives. */
  Scope scope(BiFunction<Integer, SlotType, Value> whole) {
    return scope(scope, whole);
  }

  Scope scope(Scope outer, BiFunction<Integer, SlotType, Value> whole) {
    Scope inner = outer;
    for (int slot = 0; slot < slots.size(); slot++) {
      SlotType type = slots.get(slot).type();
      inner =
          inner.with(slots.get(slot).name(), new Value.Slot(slot, type, whole.apply(slot, type)));
    }
    return inner;
  }

  private Spelling spelling(Template template) {
    var pieces = new ArrayList<Spelling.Piece>();
    var shown = new BitSet();
    boolean complete = true;
    for (Template.Part part : template.parts()) {
      Spelling.Piece piece =
          part instanceof Template.Hole hole
              ? terms.mistakes.attempt(() -> piece(hole))
              : new Spelling.Text(((Template.Literal) part).text());
      if (piece == null) {
        complete = false;
      } else if (piece instanceof Spelling.Text(String more)
          && !pieces.isEmpty()
          && pieces.getLast() instanceof Spelling.Text(String before)) {
        pieces.set(pieces.size() - 1, new Spelling.Text(before + more));
      } else {
        pieces.add(piece);
      }
      if (piece instanceof Spelling.Hole(int slot)) {
        shown.set(slot);
      }
    }
    if (!complete) {
      throw new Mistakes.AlreadyReported();
    }
    if (shown.cardinality() < slots.size()) {
      throw IsaCode.MISSING.refusal(
          template.span(),
          "this spelling leaves out `" + slots.get(shown.nextClearBit(0)).name() + "`",
          "show every operand, or make the short spelling an alias");
    }
    return new Spelling(
        pieces, template.option() == null ? null : option(template.option(), terms));
  }

  static String option(Term.Name name, Terms terms) {
    var plain = new Term.Name(name.span(), name.text().replace("!", ""));
    Value value = terms.constant(plain, Scope.EMPTY);
    if (!(value instanceof Value.Declared(Declaration.Option _))
        && !terms.globals.modeNames().contains(plain.text())) {
      throw Conversions.notA("an option", value, name.span());
    }
    return name.text();
  }

  private Spelling.Piece piece(Template.Hole hole) {
    if (!(hole.value() instanceof Term.Name name)) {
      return new Spelling.Text(constantText(hole, scope, rules));
    }
    if (indexOf(name.text()) >= 0) {
      checkRepeat(hole, slots.get(indexOf(name.text())));
      return new Spelling.Hole(indexOf(name.text()));
    }
    SlotType type = typeOf(hole, name);
    if (type == null) {
      return new Spelling.Text(constantText(hole, scope, rules));
    }
    if (!spellings.isEmpty() || slots.size() == MAX_SLOTS) {
      throw IsaCode.MISUSE.refusal(
          name.span(),
          "`"
              + name.text()
              + "` is not among the first spelling's operands, or is past the limit of "
              + MAX_SLOTS,
          "give every spelling the same operands");
    }
    declaredTypes.put(name.text(), type);
    if (!hole.style().isEmpty()) {
      if (!(type instanceof Operand operand) || operand.number() == null) {
        throw IsaCode.MISUSE.refusal(
            name.span(), "`" + name.text() + "` is not written as a number", "leave out the style");
      }
      type = rules.operands.styled(operand, hole.style(), name.span());
    }
    slots.add(new Slot(name.text(), type));
    places.add(name.span());
    return new Spelling.Hole(slots.size() - 1);
  }

  /** A slot has one type and one style, which only its first hole need give. */
  private void checkRepeat(Template.Hole hole, Slot slot) {
    SlotType declared = declaredTypes.get(slot.name());
    Span span = hole.value().span();
    boolean sameStyle =
        hole.style().isEmpty()
            || (declared instanceof Operand operand
                && rules.operands.styled(operand, hole.style(), span) == slot.type());
    if (!sameStyle || (hole.type() != null && rules.slotType(hole.type(), scope) != declared)) {
      throw IsaCode.MISUSE.refusal(
          span,
          "`" + slot.name() + "` has another type or style in its first hole",
          "write {" + slot.name() + "}, or make this spelling an alias");
    }
  }

  /** For a hole that passes a value on, and declares nothing. */
  static void refuseType(Template.Hole hole) {
    if (hole.type() instanceof Term type) {
      throw IsaCode.MISUSE.refusal(
          type.span(),
          "this hole declares no operand, so it has no type",
          "leave the type out, or cast the value");
    }
  }

  /** Null if the hole is no slot, but text that a loop or a constant gives. */
  private @Nullable SlotType typeOf(Template.Hole hole, Term.Name name) {
    if (hole.type() != null) {
      return rules.slotType(hole.type(), scope);
    }
    Format.Field field = formatFields.get(name.text());
    if (scope.find(name.text()) != null) {
      return null;
    }
    if (field != null) {
      return field.type() != null
          ? field.type()
          : rules.operands.plain(Type.unsigned(field.positions().size()), name.span());
    }
    Value global = terms.globals.find(name);
    if (global instanceof Value.Int
        || global instanceof Value.Text
        || global instanceof Value.Broken) {
      return null;
    }
    throw IsaCode.UNKNOWN_NAME.refusal(
        name.span(),
        "`" + name.text() + "` has no type, and is no field of the format",
        Suggestions.didYouMean(
            name.text(), formatFields.keySet(), "give it one, as in {" + name.text() + ": u8}"));
  }

  /** The text of a hole that is no slot. A loop's variable shows the word that it stands for. */
  static String constantText(Template.Hole hole, Scope scope, Rules rules) {
    Value.Deferred origin = Terms.origin(hole.value(), scope);
    boolean word = origin.term() instanceof Term.Name || origin.term() instanceof Term.Member;
    if (word && origin.term() != hole.value()) {
      return origin.term().span().text();
    }
    Span span = hole.value().span();
    Value value = rules.terms.constant(hole.value(), scope);
    return value instanceof Value.Text(String text)
        ? text
        : rules
            .operands
            .style(hole.style(), null, span)
            .format(Conversions.integer(value, span).longValue(), Type.signed(64));
  }
}
