package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Expression;
import dev.opwright.c.syntax.Initial;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Initializer;
import dev.opwright.c.tree.Shape;
import dev.opwright.c.tree.Structure;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;
import dev.opwright.diagnostics.FileCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks the initialiser of one object, and flattens it to parts at offsets. */
final class Initializers {
  /** How many parts the ranges of one initialiser may add. */
  private static final int MAX_REPEATS = 4 << 20;

  /** An aggregate that is being filled, and the index of its next member or element. */
  private static final class Level {
    final CType type;
    final long offset;
    long index;

    Level(CType type, long offset) {
      this.type = type;
      this.offset = offset;
    }

    boolean isFull() {
      return type.shape() instanceof Shape.Array array
          ? array.length() >= 0 && index >= array.length()
          : index >= ((Structure) type.shape()).fields().size();
    }

    void advance() {
      index =
          type.shape() instanceof Structure union && union.isUnion()
              ? union.fields().size()
              : index + 1;
    }
  }

  /** A part of the object. */
  private record Slot(CType type, long offset, Structure.@Nullable Bits bits) {}

  /** A range designator: the parts made for its last element are copied to those before. */
  private record Range(long copies, long stride) {}

  private final Context context;
  private final Symbol object;
  private final List<Initializer.Part> parts = new ArrayList<>();

  /** The member that has been chosen in each union, by the union and its offset. */
  private final Map<List<Object>, Long> chosen = new HashMap<>();

  /** The bit after the last that has been given a value. */
  private long filled;

  /** The end of the last element of an array that has no length. */
  private long extent;

  private long elements;
  private long repeats;
  private boolean overlaps;

  private Initializers(Context context, Symbol object) {
    this.context = context;
    this.object = object;
  }

  /** Also completes the object's type, if that is an array without a length. */
  static Initializer check(Symbol object, Initial initial, Context context) {
    var builder = new Initializers(context, object);
    var whole = new Slot(object.type, 0, null);
    if (initial instanceof Initial.Braces braces) {
      builder.braces(whole, braces);
    } else {
      builder.whole(whole, context.expressions.check((Expression) initial));
    }
    return builder.finish(initial.at());
  }

  /** For a value that has been checked already. */
  static Initializer of(Symbol object, Term value, Context context) {
    var builder = new Initializers(context, object);
    builder.whole(new Slot(object.type, 0, null), value);
    return builder.finish(value.at());
  }

  private Initializer finish(Token at) {
    if (object.type.isArray() && !object.type.isComplete()) {
      object.type = context.typeBuilder.sized(at, object.type.target(), elements);
    } else if (extent > 0 && !object.isStatic()) {
      error(at, "only a static object can give values to a flexible array");
    } else if (extent > context.types.maxSize()) {
      context.reporter.error(CCode.TOO_LARGE, at, "this object is too large");
    }
    return new Initializer(Math.max(object.type.size(), extent), parts, overlaps);
  }

  private void error(Token at, String message) {
    context.reporter.error(CCode.BAD_INITIALIZER, at, message);
  }

  private void whole(Slot slot, Term term) {
    if (slot.type().isArray() && !takesWhole(slot.type(), term)) {
      error(
          term.at(),
          slot.type().quoted()
              + " is initialised by a list in braces"
              + (slot.type().target().isInteger() ? ", or by a string of its type" : ""));
    } else {
      store(slot, term);
    }
  }

  /** Whether a term gives all of an object, and not just its first scalar. */
  private boolean takesWhole(CType type, Term term) {
    if (term.type().isError()) {
      return !type.isArray() || !type.isComplete();
    }
    if (type.isArray()) {
      CType element = type.target();
      return term instanceof Term.Text
          ? element.isInteger()
              && !element.isBool()
              && element.size() == term.type().target().size()
          : object.isStatic()
              && known(term) != null
              && term.type().isArray()
              && context.compatibility.sameUnqualified(type, term.type());
    }
    return !type.isStructure() || type.shape() == term.type().shape();
  }

  /** The contents of a compound literal or a constant, which GNU C lets a static object copy. */
  private static @Nullable Initializer known(Term term) {
    Term source = term instanceof Term.Load load ? load.object() : term;
    if (source instanceof Term.Name name) {
      return name.symbol().name.isEmpty()
          ? name.symbol().initializer
          : name.type().isArray() ? null : StaticValues.contents(name.symbol());
    }
    return source instanceof Term.Literal literal ? literal.contents() : null;
  }

  private void store(Slot slot, Term term) {
    CType type = slot.type();
    if (term.type().isError()) {
      elements = Math.max(elements, 1);
    } else if (type.isArray() && term instanceof Term.Text text) {
      string(slot, text);
    } else if (object.isStatic()
        && !type.isScalar()
        && takesWhole(type, term)
        && known(term) instanceof Initializer contents) {
      clear(slot);
      for (Initializer.Part part : contents.parts()) {
        add(
            part.with(
                slot.offset() + part.offset(),
                part.value() == null ? null : settled(part.value())));
      }
      if (term.type().shape() instanceof Shape.Array array) {
        grow(slot.type(), slot.offset(), array.length());
      }
    } else {
      Term value =
          context.conversions.assigned(
              context.conversions.value(term),
              type,
              slot.type() == object.type && !object.name.isEmpty()
                  ? object.at.quoted()
                  : "this part of the object");
      if (slot.bits() != null) {
        context.conversions.checkFit(value, slot.bits().width(), value);
      }
      add(new Initializer.Part(slot.offset(), type.size(), slot.bits(), settled(value)));
    }
  }

  private Term settled(Term value) {
    if (!object.isStatic()) {
      return value;
    }
    return StaticValues.of(value) instanceof Term constant
        ? constant
        : context.error(
            CCode.NOT_CONSTANT, value.at(), "the initialiser of a static object must be constant");
  }

  private void string(Slot slot, Term.Text text) {
    var array = (Shape.Array) slot.type().shape();
    long length = array.length() < 0 ? text.units().length + 1L : array.length();
    if (text.units().length > length) {
      context.reporter.warn(
          Warning.EXCESS_INITIALIZERS,
          text.at(),
          "this string is longer than " + slot.type().quoted());
    }
    clear(slot);
    grow(slot.type(), slot.offset(), length);
    add(
        new Initializer.Part(
            slot.offset(),
            Math.min(length, text.units().length + 1L) * array.element().size(),
            null,
            text));
  }

  /** Notes that an array has at least so many elements, if its type does not say. */
  private void grow(CType array, long offset, long length) {
    if (!array.isComplete()) {
      extent = Math.max(extent, offset + length * array.target().size());
      elements = array == object.type ? Math.max(elements, length) : elements;
    }
  }

  private void add(Initializer.Part part) {
    long first = part.offset() * 8 + (part.bits() == null ? 0 : part.bits().skip());
    overlaps |= first < filled;
    filled =
        Math.max(filled, first + (part.bits() == null ? part.size() * 8 : part.bits().width()));
    parts.add(part);
  }

  /** Drops whatever an earlier designator gave to a slot. */
  private void clear(Slot slot) {
    if (slot.offset() * 8 < filled && slot.type().size() > 0) {
      add(new Initializer.Part(slot.offset(), slot.type().size(), null, null));
    }
  }

  private void braces(Slot slot, Initial.Braces braces) {
    List<Initial.Item> items = braces.items();
    if (slot.type().isError()) {
      return;
    }
    if (slot.type().isScalar()) {
      scalar(slot, braces);
      return;
    }
    clear(slot);
    var levels = new ArrayList<Level>(List.of(new Level(slot.type(), slot.offset())));
    for (Initial.Item item : items) {
      Term term =
          item.value() instanceof Expression expression
              ? context.expressions.check(expression)
              : null;
      if (item == items.getFirst()
          && item.designators().isEmpty()
          && term instanceof Term.Text
          && slot.type().isArray()
          && takesWhole(slot.type(), term)) {
        store(slot, term);
        excess(slot.type(), items.subList(1, items.size()));
        return;
      }
      var ranges = new ArrayList<Range>(0);
      if (!item.designators().isEmpty() && !designate(levels, item.designators(), ranges)) {
        return;
      }
      int first = parts.size();
      if (!fill(levels, item.value(), term)) {
        excess(slot.type(), List.of(item));
      }
      for (Range range : ranges.reversed()) {
        repeat(item.value().at(), first, range);
      }
    }
  }

  private void scalar(Slot slot, Initial.Braces braces) {
    List<Initial.Item> items = braces.items();
    if (items.isEmpty()) {
      store(slot, context.integer(braces.at(), 0));
    } else if (!items.getFirst().designators().isEmpty()) {
      error(
          items.getFirst().designators().getFirst().at(),
          slot.type().quoted() + " has no members or elements");
    } else if (items.getFirst().value() instanceof Initial.Braces inner) {
      scalar(slot, inner);
    } else {
      store(slot, context.expressions.check((Expression) items.getFirst().value()));
    }
    excess(slot.type(), items.subList(Math.min(1, items.size()), items.size()));
  }

  private void excess(CType type, List<Initial.Item> items) {
    if (!items.isEmpty()) {
      context.reporter.warn(
          Warning.EXCESS_INITIALIZERS,
          items.getFirst().value().at(),
          type.quoted() + " has no room for this value");
    }
  }

  /** Puts a value into the next slot, going into aggregates whose braces are left out. */
  private boolean fill(List<Level> levels, Initial value, @Nullable Term term) {
    while (true) {
      while (levels.getLast().isFull()) {
        if (levels.size() == 1) {
          return false;
        }
        levels.removeLast();
        levels.getLast().advance();
      }
      Level level = levels.getLast();
      Slot slot = current(level);
      if (term == null) {
        braces(slot, (Initial.Braces) value);
      } else if (takesWhole(slot.type(), term)) {
        store(slot, term);
      } else if (slot.type().isComplete() && slot.type().size() == 0) {
        excess(slot.type(), List.of(new Initial.Item(List.of(), value)));
      } else {
        levels.add(new Level(slot.type(), slot.offset()));
        continue;
      }
      level.advance();
      return true;
    }
  }

  private Slot current(Level level) {
    if (level.type.shape() instanceof Shape.Array array) {
      grow(level.type, level.offset, level.index + 1);
      return new Slot(array.element(), level.offset + level.index * array.element().size(), null);
    }
    var structure = (Structure) level.type.shape();
    if (structure.isUnion()
        && !Objects.equals(
            chosen.put(List.of(structure, level.offset), level.index), level.index)) {
      clear(new Slot(level.type, level.offset, null));
    }
    Structure.Field field = structure.fields().get((int) level.index);
    return new Slot(field.type(), level.offset + field.offset(), field.bits());
  }

  /** Moves to the slot that designators name; false after an error. */
  private boolean designate(
      List<Level> levels, List<Initial.Designator> designators, List<Range> ranges) {
    levels.subList(1, levels.size()).clear();
    for (Initial.Designator designator : designators) {
      if (designator != designators.getFirst()) {
        descend(levels);
      }
      CType type = levels.getLast().type;
      Token at = designator.at();
      if (designator.first() != null && type.isArray()) {
        if (!element(levels.getLast(), designator.first(), designator.last(), ranges)) {
          return false;
        }
      } else if (designator.first() == null && type.shape() instanceof Structure structure) {
        if (structure.indexOf(at.text()) < 0) {
          context.expressions.noMember(type, structure, at);
          return false;
        }
        member(levels, at.text());
      } else {
        if (!type.isError()) {
          error(
              at,
              type.quoted() + (designator.first() == null ? " has no members" : " is no array"));
        }
        return false;
      }
    }
    return true;
  }

  private void descend(List<Level> levels) {
    Slot slot = current(levels.getLast());
    levels.add(new Level(slot.type(), slot.offset()));
  }

  private void member(List<Level> levels, String name) {
    var structure = (Structure) levels.getLast().type.shape();
    levels.getLast().index = structure.indexOf(name);
    if (structure.fields().get(structure.indexOf(name)).name() == null) {
      descend(levels);
      member(levels, name);
    }
  }

  private boolean element(
      Level level, Expression from, @Nullable Expression to, List<Range> ranges) {
    Term.Whole first = context.expressions.constant(from, "an index");
    Term.Whole last = to == null ? first : context.expressions.constant(to, "an index");
    if (first == null || last == null) {
      return false;
    }
    var array = (Shape.Array) level.type.shape();
    long length =
        array.length() >= 0
            ? array.length()
            : context.types.maxSize() / Math.max(1, array.element().size());
    if (first.value() < 0 || last.value() < first.value() || last.value() >= length) {
      error(
          from.at(),
          (to == null ? "this index is outside " : "this range is empty, or outside ")
              + level.type.quoted());
      return false;
    }
    if (to != null) {
      // What the range overwrites may lie before its last element.
      if ((level.offset + first.value() * array.element().size()) * 8 < filled) {
        filled = Math.max(filled, (level.offset + (last.value() + 1) * array.element().size()) * 8);
      }
      ranges.add(new Range(last.value() - first.value(), array.element().size()));
    }
    level.index = last.value();
    return true;
  }

  private void repeat(Token at, int first, Range range) {
    var originals = new ArrayList<Initializer.Part>();
    for (int i = first; i < parts.size(); i++) {
      Initializer.Part part = parts.get(i);
      Term value = part.value();
      if (!object.isStatic()
          && value != null
          && !value.isConstant()
          && !(value instanceof Term.Text)) {
        // The value is computed once.
        Term.Name kept = context.temporary(at, value.type());
        parts.set(i, part.with(part.offset(), new Term.Assign(kept.type(), at, kept, value)));
        value = new Term.Load(kept.type(), at, kept);
      }
      if (overlaps || !(value instanceof Term.Whole zero && zero.value() == 0)) {
        originals.add(part.with(part.offset(), value));
      }
    }
    repeats += Math.min(range.copies(), MAX_REPEATS + 1L) * originals.size();
    if (repeats > MAX_REPEATS) {
      throw context.reporter.fatal(
          FileCode.TOO_LARGE,
          at,
          "the ranges of this initialiser give over 4 million values",
          null);
    }
    for (long copy = range.copies(); copy > 0 && !originals.isEmpty(); copy--) {
      for (Initializer.Part part : originals) {
        parts.add(part.with(part.offset() - copy * range.stride(), part.value()));
      }
    }
  }
}
