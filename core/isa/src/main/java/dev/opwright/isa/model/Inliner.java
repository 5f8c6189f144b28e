package dev.opwright.isa.model;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.model.Chunk.Bits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Puts one variant of a subrule in that subrule's place: text, bits, conditions and code. */
public final class Inliner {
  /** Spellings multiply, so a variant keeps at most this many. */
  public static final int MAX_SPELLINGS = 256;

  /** Marks the slot that is being replaced, while the others move. */
  private static final int REPLACED = -1;

  private final Variant outer;
  private final int slot;
  private final Variant inner;
  private final Bits raw;

  private Inliner(Variant outer, int slot, Variant inner) {
    this.outer = outer;
    this.slot = slot;
    this.inner = inner;
    this.raw = innerBits(((Rule) outer.slots().get(slot).type()).rawBits(inner));
  }

  /** Afterwards the slots of {@code inner} stand where {@code slot} stood. */
  public static Variant inline(Variant outer, int slot, Variant inner) {
    return new Inliner(outer, slot, inner).merged();
  }

  private Variant merged() {
    var slots = new ArrayList<>(outer.slots());
    String name = slots.remove(slot).name();
    var added = new ArrayList<Slot>();
    var names = new HashSet<String>();
    slots.forEach(other -> names.add(other.name()));
    for (Slot own : inner.slots()) {
      boolean taken = names.contains(own.name());
      added.add(taken ? new Slot(name + "." + own.name(), own.type()) : own);
    }
    slots.addAll(slot, added);
    var conditions = new ArrayList<Variant.Condition>();
    for (var own : outer.conditions()) {
      conditions.add(
          new Variant.Condition(Formulas.substitute(own.formula(), this::outerField), own.text()));
    }
    for (var own : inner.conditions()) {
      conditions.add(
          new Variant.Condition(Formulas.substitute(own.formula(), this::innerField), own.text()));
    }
    return new Variant(origin(), slots, spellings(), groups(), conditions, meaning());
  }

  private Variant.Origin origin() {
    Variant.Origin own = outer.origin();
    var attributes = new LinkedHashMap<>(own.attributes());
    inner.origin().attributes().forEach(attributes::putIfAbsent);
    boolean fallback = own.fallback() || inner.origin().fallback();
    return new Variant.Origin(
        own.span(),
        fallback,
        attributes,
        own.doc(),
        own.code(),
        own.modes() & inner.origin().modes());
  }

  private int outerSlot(int old) {
    return old == slot ? REPLACED : old < slot ? old : old + inner.slots().size() - 1;
  }

  private Expr innerField(Expr leaf) {
    return leaf instanceof Expr.Field(int old, int width)
        ? new Expr.Field(old + slot, width)
        : leaf;
  }

  private Expr outerField(Expr leaf) {
    if (!(leaf instanceof Expr.Field(int old, int width))) {
      return leaf;
    }
    if (old != slot) {
      return new Expr.Field(outerSlot(old), width);
    }
    Expr value = rawBit(0);
    for (int at = 1; at < raw.width(); at++) {
      value = Exprs.concat(value, rawBit(at));
    }
    return value;
  }

  private Expr rawBit(int position) {
    int source = raw.at(position);
    if (source == Bits.COMPUTED) {
      return Objects.requireNonNull(raw.computed().get(position));
    } else if (source < 0) {
      return source == Bits.ONE ? Exprs.TRUE : Exprs.FALSE;
    }
    int from = Bits.slotOf(source);
    var field = new Expr.Field(from, inner.slots().get(from - slot).type().width());
    return Exprs.slice(field, Bits.bitOf(source), 1);
  }

  private @Nullable Meaning meaning() {
    Meaning code = outer.meaning();
    Meaning own = inner.meaning();
    if (code == null || own == null) {
      return null;
    }
    return code.withSlots(this::outerSlot, this::outerField)
        .bind(REPLACED, own.withSlots(old -> old + slot, this::innerField));
  }

  private List<Spelling> spellings() {
    var merged = new ArrayList<Spelling>();
    for (Spelling around : outer.spellings()) {
      for (Spelling within : inner.spellings()) {
        if (merged.size() < MAX_SPELLINGS) {
          merged.add(spelling(around, within));
        }
      }
    }
    return merged;
  }

  private Spelling spelling(Spelling around, Spelling within) {
    var pieces = new ArrayList<Spelling.Piece>();
    for (Spelling.Piece piece : around.pieces()) {
      if (!(piece instanceof Spelling.Hole(int old))) {
        append(pieces, piece);
      } else if (old != slot) {
        pieces.add(new Spelling.Hole(outerSlot(old)));
      } else {
        for (Spelling.Piece own : within.pieces()) {
          append(pieces, own instanceof Spelling.Hole(int at) ? new Spelling.Hole(at + slot) : own);
        }
      }
    }
    return new Spelling(pieces, around.option() != null ? around.option() : within.option());
  }

  private static void append(List<Spelling.Piece> pieces, Spelling.Piece piece) {
    if (piece instanceof Spelling.Text(String more)
        && !pieces.isEmpty()
        && pieces.getLast() instanceof Spelling.Text(String before)) {
      pieces.set(pieces.size() - 1, new Spelling.Text(before + more));
    } else {
      pieces.add(piece);
    }
  }

  private Map<String, List<Chunk>> groups() {
    var groups = new LinkedHashMap<String, List<Chunk>>();
    outer.groups().forEach((name, chunks) -> groups.put(name, chunks(chunks)));
    return groups;
  }

  private List<Chunk> chunks(List<Chunk> old) {
    var chunks = new ArrayList<Chunk>();
    for (Chunk chunk : old) {
      switch (chunk) {
        case Bits bits -> chunks.add(outerBits(bits));
        case Chunk.Loose(int of, String group) when of != slot ->
            chunks.add(new Chunk.Loose(outerSlot(of), group));
        case Chunk.Loose loose ->
            inner.group(loose.group()).forEach(own -> chunks.add(innerBits((Bits) own)));
      }
    }
    return chunks;
  }

  private Bits innerBits(Bits bits) {
    int[] sources = new int[bits.width()];
    for (int at = 0; at < sources.length; at++) {
      int source = bits.at(at);
      sources[at] =
          source < 0 ? source : Bits.sourceOf(Bits.slotOf(source) + slot, Bits.bitOf(source));
    }
    return new Bits(sources, moved(bits, this::innerField));
  }

  private static Map<Integer, Expr> moved(Bits bits, UnaryOperator<Expr> fields) {
    var computed = new HashMap<Integer, Expr>();
    bits.computed()
        .forEach((at, formula) -> computed.put(at, Formulas.substitute(formula, fields)));
    return computed;
  }

  private Bits outerBits(Bits bits) {
    int[] sources = new int[bits.width()];
    Map<Integer, Expr> computed = moved(bits, this::outerField);
    for (int at = 0; at < sources.length; at++) {
      int source = bits.at(at);
      if (source < 0) {
        sources[at] = source;
      } else if (Bits.slotOf(source) == slot) {
        int position = raw.width() - 1 - Bits.bitOf(source);
        sources[at] = raw.at(position);
        if (sources[at] == Bits.COMPUTED) {
          computed.put(at, rawBit(position));
        }
      } else {
        sources[at] = Bits.sourceOf(outerSlot(Bits.slotOf(source)), Bits.bitOf(source));
      }
    }
    return new Bits(sources, computed);
  }
}
