package dev.opwright.passes.dataflow;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/**
 * Where variables are live, for a function too large for a set at every block. It follows one
 * variable at a time back from its reads, so the cost is that of the answer. Blocks and variables
 * are numbered from 0.
 *
 * <p>Report the reads and writes block by block, in the order of the code. Then {@link #solve}.
 */
public final class Liveness {
  private static final int[] NONE = {0};

  private final IntFunction<? extends List<Integer>> predecessors;

  // By variable: a count, and then so many blocks.
  private final int[][] readers;
  private final int[][] writers;

  // By block: the latest solving for which that holds there.
  private final int[] written;
  private final int[] liveIn;
  private final int[] liveOut;
  private final int[] pending;
  private int solving;

  /** A function with no reads and no writes yet. */
  public Liveness(int variables, int blocks, IntFunction<? extends List<Integer>> predecessors) {
    this.predecessors = predecessors;
    readers = new int[variables][];
    writers = new int[variables][];
    Arrays.fill(readers, NONE);
    Arrays.fill(writers, NONE);
    written = new int[blocks];
    liveIn = new int[blocks];
    liveOut = new int[blocks];
    pending = new int[blocks];
  }

  /** Notes that a block reads a variable. */
  public void read(int variable, int block) {
    if (!endsWith(writers[variable], block)) {
      readers[variable] = with(readers[variable], block);
    }
  }

  /** Notes that a block assigns a variable. */
  public void write(int variable, int block) {
    writers[variable] = with(writers[variable], block);
  }

  /** The blocks that read a variable before they assign it. */
  public int[] readers(int variable) {
    return blocksOf(readers[variable]);
  }

  /** The blocks that assign a variable. */
  public int[] writers(int variable) {
    return blocksOf(writers[variable]);
  }

  /** Tells the visitor of each block at whose end a variable is live. */
  public void solve(int variable, IntConsumer visitor) {
    solving++;
    int count = 0;
    for (int at = 1; at <= writers[variable][0]; at++) {
      written[writers[variable][at]] = solving;
    }
    for (int at = 1; at <= readers[variable][0]; at++) {
      pending[count++] = readers[variable][at];
      liveIn[readers[variable][at]] = solving;
    }
    while (count > 0) {
      List<Integer> before = predecessors.apply(pending[--count]);
      for (int at = 0; at < before.size(); at++) {
        int block = before.get(at);
        if (liveOut[block] != solving) {
          liveOut[block] = solving;
          visitor.accept(block);
        }
        if (written[block] != solving && liveIn[block] != solving) {
          liveIn[block] = solving;
          pending[count++] = block;
        }
      }
    }
  }

  /** Whether the variable that was solved last is live on entry to a block. */
  public boolean isLiveIn(int block) {
    return solving > 0 && liveIn[block] == solving;
  }

  private static int[] blocksOf(int[] list) {
    return Arrays.copyOfRange(list, 1, list[0] + 1);
  }

  private static boolean endsWith(int[] list, int block) {
    return list[0] > 0 && list[list[0]] == block;
  }

  private static int[] with(int[] list, int block) {
    if (endsWith(list, block)) {
      return list;
    }
    int[] longer = list[0] + 1 == list.length ? Arrays.copyOf(list, 2 * list.length) : list;
    longer[++longer[0]] = block;
    return longer;
  }
}
