package dev.opwright.passes.dataflow;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.opwright.passes.NoFixedPointException;
import dev.opwright.passes.lattice.SetLattice;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DataflowTest {
  private static final SetLattice SETS = new SetLattice(16);

  private static BitSet set(long bits) {
    return BitSet.valueOf(new long[] {bits});
  }

  /** Edges are arbitrary, so the graphs include irreducible ones and unreachable nodes. */
  @Property(seed = "1", tries = 400)
  void agreesWithNaiveIteration(@ForAll long seed, @ForAll boolean forward, @ForAll Merge merge) {
    var random = new Random(seed);
    int size = 1 + random.nextInt(16);
    List<Integer> nodes = IntStream.range(0, size).boxed().toList();
    Graph<Integer> graph =
        Graph.of(nodes, _ -> random.ints(random.nextInt(4), 0, size).boxed().toList());
    int[] gen = random.ints(size, 0, 16).map(bit -> 1 << bit).toArray();
    int[] keep = random.ints(size, 0, 16).map(bit -> ~(1 << bit)).toArray();
    int neutral = merge == Merge.UNION ? 0 : 0xFFFF;
    int[] entering = new int[size];
    int[] leaving = IntStream.generate(() -> neutral).limit(size).toArray();
    for (int round = 0; round <= size; round++) {
      for (int node : nodes) {
        int state = node == 0 ? 0x0F0F : neutral;
        for (int source : forward ? graph.predecessors(node) : graph.successors(node)) {
          state = merge == Merge.UNION ? state | leaving[source] : state & leaving[source];
        }
        entering[node] = state;
        leaving[node] = state & keep[node] | gen[node];
      }
    }
    Solution<Integer, BitSet> solution =
        (forward ? Dataflow.forward(graph, SETS, merge) : Dataflow.backward(graph, SETS, merge))
            .boundary(set(0x0F0F), List.of(0))
            .solve((node, state) -> SETS.join(SETS.meet(state, set(keep[node])), set(gen[node])));
    for (int node : nodes) {
      assertEquals(set((forward ? entering : leaving)[node]), solution.in(node));
      assertEquals(set((forward ? leaving : entering)[node]), solution.out(node));
    }
  }

  @Test
  void visitsEachNodeOfALongChainOnce() {
    int size = 100_000;
    Graph<Integer> chain =
        Graph.of(
            IntStream.range(0, size).boxed().toList(),
            node -> node + 1 < size ? List.of(node + 1) : List.<Integer>of());
    var solution =
        Dataflow.backward(chain, SETS, Merge.UNION).boundary(set(5)).solve((_, state) -> state);
    assertEquals(set(5), solution.in(0));
    assertEquals(size, solution.iterations());
  }

  @Test
  void failsWhenStatesNeverSettle() {
    var loop =
        Dataflow.forward(Graph.of(List.of(0), _ -> List.of(0)), SETS, Merge.UNION).bound(100);
    assertThrows(
        NoFixedPointException.class, () -> loop.solve((_, state) -> set(state.isEmpty() ? 1 : 0)));
  }
}
