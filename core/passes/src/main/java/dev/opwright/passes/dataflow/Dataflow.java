package dev.opwright.passes.dataflow;

import dev.opwright.passes.NoFixedPointException;
import dev.opwright.passes.lattice.Lattice;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable dataflow problem, and its worklist solver.
 *
 * <pre>{@code
 * Dataflow.backward(graph, new SetLattice(variables), Merge.UNION).solve(liveBefore)
 * }</pre>
 */
public final class Dataflow<N, S> {
  private static final int DEFAULT_BOUND = 10_000_000;

  /** Null nodes stand for those into which nothing flows. */
  private record Boundary<N, S>(S state, @Nullable List<N> nodes) {}

  private final Graph<N> graph;
  private final Lattice<S> lattice;
  private final Merge merge;
  private final boolean forward;
  private final @Nullable Boundary<N, S> boundary;
  private final int bound;

  private Dataflow(
      Graph<N> graph,
      Lattice<S> lattice,
      Merge merge,
      boolean forward,
      @Nullable Boundary<N, S> boundary,
      int bound) {
    this.graph = graph;
    this.lattice = lattice;
    this.merge = merge;
    this.forward = forward;
    this.boundary = boundary;
    this.bound = bound;
  }

  /** States flow along the edges. The boundary state is bottom unless one is given. */
  public static <N, S> Dataflow<N, S> forward(Graph<N> graph, Lattice<S> lattice, Merge merge) {
    return new Dataflow<>(graph, lattice, merge, true, null, DEFAULT_BOUND);
  }

  /** States flow against the edges. The boundary state is bottom unless one is given. */
  public static <N, S> Dataflow<N, S> backward(Graph<N> graph, Lattice<S> lattice, Merge merge) {
    return new Dataflow<>(graph, lattice, merge, false, null, DEFAULT_BOUND);
  }

  /** Sets the state that enters the nodes without predecessors (backward: without successors). */
  public Dataflow<N, S> boundary(S state) {
    return new Dataflow<>(graph, lattice, merge, forward, new Boundary<>(state, null), bound);
  }

  /** Sets the state that enters exactly these nodes. Use this when an entry can be in a loop. */
  public Dataflow<N, S> boundary(S state, Collection<? extends N> nodes) {
    return new Dataflow<>(
        graph, lattice, merge, forward, new Boundary<>(state, List.copyOf(nodes)), bound);
  }

  /** Sets the most sweeps over the worklist, which is ten million otherwise. */
  public Dataflow<N, S> bound(int sweeps) {
    return new Dataflow<>(graph, lattice, merge, forward, boundary, sweeps);
  }

  /**
   * The least solution for {@link Merge#UNION}, the greatest for {@link Merge#INTERSECTION}.
   *
   * @throws NoFixedPointException if states still change at the bound
   */
  public Solution<N, S> solve(Transfer<? super N, S> transfer) {
    Flow<N> flow = new Flow<>(graph, forward);
    Boundary<N, S> start = boundary == null ? new Boundary<>(lattice.bottom(), null) : boundary;
    List<N> named = start.nodes();
    BitSet entries = named == null ? flow.withoutSources() : flow.numbers(named);
    int[] order = flow.reversePostorder(entries);
    int[] rank = new int[order.length];
    for (int i = 0; i < order.length; i++) {
      rank[order[i]] = i;
    }
    S neutral = merge == Merge.UNION ? lattice.bottom() : lattice.top();
    List<S> entering = new ArrayList<>(Collections.nCopies(order.length, neutral));
    List<S> leaving = new ArrayList<>(entering);

    // Sweeping the worklist in reverse postorder settles an acyclic graph in one visit per node.
    BitSet pending = new BitSet();
    pending.set(0, order.length);
    long iterations = 0;
    for (int sweep = 0; !pending.isEmpty(); sweep++) {
      if (sweep >= bound) {
        throw new NoFixedPointException("dataflow", bound);
      }
      for (int at = pending.nextSetBit(0); at >= 0; at = pending.nextSetBit(at + 1)) {
        pending.clear(at);
        int node = order[at];
        S state = entries.get(node) ? start.state() : null;
        for (int source : flow.sources(node)) {
          state = state == null ? leaving.get(source) : merged(state, leaving.get(source));
        }
        entering.set(node, state == null ? neutral : state);
        S result = transfer.apply(flow.node(node), entering.get(node));
        iterations++;
        if (!lattice.equal(result, leaving.set(node, result))) {
          for (int target : flow.targets(node)) {
            pending.set(rank[target]);
          }
        }
      }
    }
    return forward
        ? new Solution<>(flow.byNode(entering), flow.byNode(leaving), iterations)
        : new Solution<>(flow.byNode(leaving), flow.byNode(entering), iterations);
  }

  private S merged(S left, S right) {
    return merge == Merge.UNION ? lattice.join(left, right) : lattice.meet(left, right);
  }
}
