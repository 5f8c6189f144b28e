package dev.opwright.isa.tree;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.logic.Circuit;
import dev.opwright.isa.logic.Diagrams;
import dev.opwright.isa.model.BitField;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The exact set of bit strings that a variant matches: constants, guard and subrules together. */
final class MatchedBits {
  /** A recursive rule is followed over this many bits. */
  private static final int HORIZON = 256;

  /** Where a rule's bits are in the instruction: from an offset on, or at gathered positions. */
  private record Window(int offset, List<Integer> gathered) {
    static final Window WHOLE = new Window(0, List.of());

    int position(int own) {
      return gathered.isEmpty() ? offset + own : gathered.get(own);
    }
  }

  private record Visit(int rule, Window window) {}

  final Diagrams sets = new Diagrams();
  private final DecisionTree tree;
  private final Map<Visit, Integer> known = new HashMap<>();
  private final BitSet active = new BitSet();

  MatchedBits(DecisionTree tree) {
    this.tree = tree;
  }

  int of(Alternative alternative) {
    return of(alternative, Window.WHOLE);
  }

  private int of(Alternative alternative, Window window) {
    int set = Diagrams.ALL;
    for (int at = alternative.mask().length() - 1; at >= 0; at--) {
      if (alternative.mask().get(at)) {
        int bit = sets.variable(window.position(at));
        set = sets.and(alternative.pattern().get(at) ? bit : sets.not(bit), set);
      }
    }
    Grammar.Guard guard = alternative.variant().guard();
    var circuit =
        new Circuit(sets, leaf -> bits(guard.fields().get(((Expr.Field) leaf).slot()), window));
    set = sets.and(set, circuit.bits(guard.formula())[0]);
    for (Alternative.Call call : alternative.calls()) {
      set = sets.and(set, ofRule(call.rule(), windowOf(call, window)));
    }
    return set;
  }

  private int[] bits(BitField field, Window window) {
    return IntStream.range(0, field.width())
        .map(bit -> sets.variable(window.position(field.position(field.width() - 1 - bit))))
        .toArray();
  }

  private static Window windowOf(Alternative.Call call, Window outer) {
    BitField bits = call.gathered();
    return bits == null
        ? new Window(outer.offset + call.offset(), List.of())
        : new Window(
            0,
            IntStream.range(0, bits.width())
                .mapToObj(at -> outer.position(bits.position(at)))
                .toList());
  }

  private int ofRule(int rule, Window window) {
    boolean recursive = active.get(rule);
    if (recursive && window.offset >= HORIZON) {
      return Diagrams.NONE;
    }
    var visit = new Visit(rule, window);
    // A visit that is still under way is left recursion, which is reported elsewhere.
    Integer earlier = known.putIfAbsent(visit, Diagrams.NONE);
    if (earlier != null) {
      return earlier;
    }
    active.set(rule);
    int set = Diagrams.NONE;
    for (Alternative alternative : tree.rules().get(rule).alternatives()) {
      set = sets.or(set, of(alternative, window));
    }
    active.set(rule, recursive);
    known.put(visit, set);
    return set;
  }
}
