package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.readers.syntax.BitPiece;
import dev.opwright.readers.syntax.Term;
import dev.opwright.readers.vadl.typing.Fields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** Where each bit of each field comes from: a hole, a constant, or nowhere. */
final class FieldOrigins {
  private static final int FIXED = -1;
  private static final int IGNORED = -2;

  /** A run of bits: those from {@code bits} up of a hole, or the constant {@code bits}. */
  private record Origin(int hole, long bits, int width) {}

  /** For each field, by the lowest bit of each run. */
  private final Map<Integer, NavigableMap<Integer, Origin>> origins = new HashMap<>();

  private final Map<Integer, Integer> holeWidths = new HashMap<>();

  void show(FieldBits bits, int hole) {
    holeWidths.put(hole, bits.width());
    place(bits, (low, width) -> new Origin(hole, low, width));
  }

  /** Gives bits the value that they have when they are packed. */
  void fix(FieldBits bits, long value) {
    place(bits, (low, width) -> new Origin(FIXED, value >>> low & Type.mask(width), width));
  }

  private void place(FieldBits bits, BiFunction<Integer, Integer, Origin> origin) {
    int low = bits.width();
    for (FieldBits.Run run : bits.runs()) {
      low -= run.width();
      origins
          .computeIfAbsent(run.field(), _ -> new TreeMap<>())
          .put(run.low(), origin.apply(low, run.width()));
    }
  }

  /** A field as a formula whose fields are the holes. Any other leaf stays as it is. */
  Expr field(Expr leaf) {
    return leaf instanceof Expr.Field(int field, int width)
        ? runs(field, 0, width).stream().map(this::value).reduce(Exprs::concat).orElseThrow()
        : leaf;
  }

  private Expr value(Origin origin) {
    return origin.hole < 0
        ? Exprs.constant(origin.width, origin.bits)
        : Exprs.slice(
            new Expr.Field(origin.hole, holeWidths.getOrDefault(origin.hole, 0)),
            (int) origin.bits,
            origin.width);
  }

  /** The origins of some bits of a field, the highest first. */
  private List<Origin> runs(int field, int from, int count) {
    var runs = new ArrayList<Origin>();
    NavigableMap<Integer, Origin> own =
        origins.getOrDefault(field, Collections.emptyNavigableMap());
    for (int at = from; at < from + count; at += runs.getFirst().width) {
      Map.Entry<Integer, Origin> below = own.floorEntry(at);
      int left = from + count - at;
      if (below == null || below.getKey() + below.getValue().width <= at) {
        Integer next = own.higherKey(at);
        runs.addFirst(new Origin(IGNORED, 0, next == null ? left : Math.min(left, next - at)));
      } else {
        Origin origin = below.getValue();
        int skip = at - below.getKey();
        long bits = origin.hole == FIXED ? origin.bits >>> skip : origin.bits + skip;
        runs.addFirst(new Origin(origin.hole, bits, Math.min(left, origin.width - skip)));
      }
    }
    return runs;
  }

  /** The instruction word; {@code holes} stand for the holes' bits. */
  BitPiece word(Fields format, List<Term> holes, Span span) {
    var byPosition = new TreeMap<Integer, List<Origin>>(Comparator.reverseOrder());
    for (int field = 0; field < format.fields().size(); field++) {
      int low = format.fields().get(field).type().width();
      for (Fields.Run run : format.fields().get(field).runs()) {
        low -= run.width();
        byPosition.put(run.low(), runs(field, low, run.width()));
      }
    }
    return new BitPiece.Word(
        span,
        byPosition.values().stream()
            .flatMap(List::stream)
            .<BitPiece>map(
                origin ->
                    origin.hole == IGNORED
                        ? new BitPiece.Ignored(span, origin.width)
                        : new BitPiece.Value(
                            span,
                            new Term.Computed(
                                span, value(origin), Type.unsigned(origin.width), holes),
                            null))
            .toList());
  }
}
