package dev.opwright.passes.dataflow;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.opwright.passes.lattice.SetLattice;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LivenessTest {
  /** One variable on random graphs, against the general solver. */
  @Test
  void agreesWithDataflow() {
    var random = new Random(1);
    for (int round = 0; round < 300; round++) {
      List<Integer> blocks = IntStream.range(0, 1 + random.nextInt(12)).boxed().toList();
      Graph<Integer> graph =
          Graph.of(
              blocks,
              _ -> random.ints(random.nextInt(3), 0, blocks.size()).boxed().distinct().toList());
      var liveness =
          new Liveness(1, blocks.size(), block -> List.copyOf(graph.predecessors(block)));
      // What each block does first: 0 reads, 1 writes, and anything else neither.
      int[] first = random.ints(blocks.size(), 0, 5).toArray();
      for (int block : blocks) {
        if (first[block] == 1) {
          liveness.write(0, block);
        }
        if (first[block] <= 1) {
          liveness.read(0, block);
          liveness.write(0, block);
        }
      }
      var sets = new SetLattice(1);
      Solution<Integer, BitSet> expected =
          Dataflow.backward(graph, sets, Merge.UNION)
              .solve(
                  (block, after) ->
                      first[block] == 0 ? sets.top() : first[block] == 1 ? sets.bottom() : after);
      var liveOut = new ArrayList<Integer>();
      liveness.solve(0, liveOut::add);
      assertEquals(
          blocks.stream().filter(it -> expected.out(it).get(0)).toList(),
          liveOut.stream().sorted().toList());
      blocks.forEach(block -> assertEquals(expected.in(block).get(0), liveness.isLiveIn(block)));
    }
  }

  @Test
  void postorderPutsSuccessorsFirstAndSurvivesDepth() {
    Map<String, List<String>> edges =
        Map.of("a", List.of("b", "c"), "b", List.of("c", "a"), "c", List.of(), "d", List.of("a"));
    assertEquals(List.of("c", "b", "a"), Graph.<String>postorder(List.of("a"), edges::get));
    assertEquals(
        100_001,
        Graph.<Integer>postorder(List.of(0), it -> it < 100_000 ? List.of(it + 1) : List.of())
            .size());
  }
}
