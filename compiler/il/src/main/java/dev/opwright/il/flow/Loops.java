package dev.opwright.il.flow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The natural loops and how they nest. A cycle with several entries is not one. */
public final class Loops {
  /** One loop. */
  public final class Loop {
    private final int header;
    private final List<Integer> latches;
    private final List<Integer> ownBlocks = new ArrayList<>();
    private @Nullable Loop parent;
    private int depth;
    private int number;
    private int nested;
    private int numbered;

    private Loop(int header, List<Integer> latches) {
      this.header = header;
      this.latches = latches;
    }

    /** The block through which the loop is entered. */
    public int header() {
      return header;
    }

    /** The blocks that jump back to the header. */
    public List<Integer> latches() {
      return latches;
    }

    /** The blocks outside that jump to the header. */
    public List<Integer> entries() {
      return flow.predecessors(header).stream().filter(block -> !contains(block)).toList();
    }

    /** The blocks that lie in no inner loop, in reverse postorder. */
    public List<Integer> ownBlocks() {
      return Collections.unmodifiableList(ownBlocks);
    }

    public @Nullable Loop parent() {
      return parent;
    }

    /** Whether a block lies in this loop or in one inside it. */
    public boolean contains(int block) {
      Loop inner = innermost[block];
      return inner != null && inner.number >= number && inner.number <= number + nested;
    }
  }

  private final ControlFlow flow;
  private final @Nullable Loop[] innermost;
  private final List<Loop> all = new ArrayList<>();

  public Loops(ControlFlow flow, Dominators dominators) {
    this.flow = flow;
    innermost = new Loop[flow.size()];
    int[] collapsedInto = IntStream.range(0, flow.size()).toArray();
    for (int header : flow.nodes().reversed()) {
      if (flow.startsCycle(header)) {
        List<Integer> latches =
            flow.predecessors(header).stream()
                .filter(block -> dominators.dominates(header, block))
                .toList();
        if (!latches.isEmpty()) {
          collect(new Loop(header, latches), collapsedInto);
        }
      }
    }
    int roots = 0;
    for (Loop loop : all.reversed()) {
      Loop outer = loop.parent;
      if (outer == null) {
        loop.number = roots;
        roots += loop.nested + 1;
      } else {
        loop.depth = outer.depth + 1;
        loop.number = outer.number + 1 + outer.numbered;
        outer.numbered += loop.nested + 1;
      }
    }
    for (int block : flow.nodes()) {
      if (innermost[block] instanceof Loop loop) {
        loop.ownBlocks.add(block);
      }
    }
  }

  /** Walks back from the latches. A loop that is already found counts as its header alone. */
  private void collect(Loop loop, int[] collapsedInto) {
    all.add(loop);
    innermost[loop.header] = loop;
    var pending = new ArrayDeque<>(loop.latches);
    while (!pending.isEmpty()) {
      int block = pending.pop();
      while (collapsedInto[block] != block) {
        collapsedInto[block] = collapsedInto[collapsedInto[block]];
        block = collapsedInto[block];
      }
      if (block == loop.header) {
        continue;
      }
      collapsedInto[block] = loop.header;
      if (innermost[block] instanceof Loop inner) {
        inner.parent = loop;
        loop.nested += inner.nested + 1;
      } else {
        innermost[block] = loop;
      }
      pending.addAll(flow.predecessors(block));
    }
  }

  /** Every loop, the inner before the outer. */
  public List<Loop> all() {
    return Collections.unmodifiableList(all);
  }

  public @Nullable Loop innermost(int block) {
    return innermost[block];
  }

  /** How many loops hold a block. */
  public int depth(int block) {
    return innermost[block] instanceof Loop loop ? loop.depth + 1 : 0;
  }
}
