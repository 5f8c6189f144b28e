package dev.opwright.backend.machine;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.select.Code;
import dev.opwright.backend.select.MachineBlock;
import dev.opwright.backend.select.MachineFunction;
import dev.opwright.passes.dataflow.Liveness;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where each register holds a value, as ascending pairs of a start and an end. The code at index
 * {@code i} of the whole function reads at position {@code 2i} and writes at {@code 2i + 1}. A real
 * register never holds a value from one block to the next.
 */
final class LiveRanges {
  private static final int[] NEVER = {};

  private final MachineFunction function;
  private final Abi abi;
  private final int[][] ranges;
  private final IntList calls = new IntList();
  private final int length;

  /** The ends and starts found so far, descending. */
  private final @Nullable IntList[] found;

  /** For a register that is live at the place being looked at, where that ends; otherwise 0. */
  private final int[] liveUntil;

  LiveRanges(MachineFunction function, Abi abi) {
    this.function = function;
    this.abi = abi;
    int count = function.registerCount();
    found = new IntList[count];
    liveUntil = new int[count];
    IntList[] liveOut = liveOut();
    int position = 0;
    for (MachineBlock block : function.blocks) {
      position += 2 * block.size();
    }
    length = position;
    for (int index = function.blocks.size() - 1; index >= 0; index--) {
      position = scan(function.blocks.get(index), liveOut[index], position);
    }
    ranges = new int[count][];
    Arrays.setAll(ranges, register -> ascending(found[register]));
  }

  int[] of(int register) {
    return ranges[register];
  }

  /** The positions at which calls write, descending. */
  IntList calls() {
    return calls;
  }

  int length() {
    return length;
  }

  /** By block, the virtual registers that are live at its end. */
  private IntList[] liveOut() {
    var indices = new IdentityHashMap<MachineBlock, Integer>();
    function.blocks.forEach(block -> indices.put(block, indices.size()));
    List<List<Integer>> predecessors =
        Stream.<List<Integer>>generate(() -> new ArrayList<>(2)).limit(indices.size()).toList();
    var liveness = new Liveness(found.length, indices.size(), predecessors::get);
    var liveOut = new IntList[indices.size()];
    for (int index = 0; index < liveOut.length; index++) {
      MachineBlock block = function.blocks.get(index);
      liveOut[index] = new IntList();
      for (MachineBlock next : block.successors) {
        predecessors.get(Objects.requireNonNull(indices.get(next))).add(index);
      }
      for (Code code : block.code) {
        for (int input : code.inputs()) {
          liveness.read(input, index);
        }
        if (code.result() != Abi.NONE) {
          liveness.write(code.result(), index);
        }
      }
    }
    IntStream.range(Abi.LIMIT, found.length)
        .forEach(register -> liveness.solve(register, block -> liveOut[block].add(register)));
    return liveOut;
  }

  /** Walks a block backwards from its end; gives its start. */
  private int scan(MachineBlock block, IntList live, int end) {
    for (int at = 0; at < live.size(); at++) {
      liveUntil[live.get(at)] = end;
    }
    int position = end;
    for (Code code : block.code.reversed()) {
      position -= code instanceof Code.Source ? 0 : 2;
      if (code instanceof Code.Call call) {
        calls.add(position + 1);
        for (int register = 0; register < Abi.LIMIT; register++) {
          close(register, position + 1);
        }
        if (call.through() != null
            && call.through().pattern().writesEarly()
            && abi.link() != Abi.NONE) {
          add(abi.link(), position, position + 1);
        }
      } else if (code.result() != Abi.NONE) {
        boolean early = code instanceof Code.Apply apply && apply.pattern().writesEarly();
        liveUntil[code.result()] = Math.max(liveUntil[code.result()], position + 2);
        close(code.result(), early ? position : position + 1);
      }
      for (int input : code.inputs()) {
        if (liveUntil[input] == 0) {
          liveUntil[input] = position + 1;
          live.add(input);
        }
      }
    }
    for (int at = 0; at < live.size(); at++) {
      close(live.get(at), position);
    }
    return position;
  }

  private void close(int register, int start) {
    if (liveUntil[register] > start) {
      add(register, start, liveUntil[register]);
    }
    liveUntil[register] = 0;
  }

  private void add(int register, int start, int end) {
    IntList list = found[register];
    if (list == null) {
      list = new IntList();
      found[register] = list;
    }
    if (list.size() > 0 && list.last() <= end) {
      list.add(Math.min(start, list.removeLast()));
    } else {
      list.add(end);
      list.add(start);
    }
  }

  private static int[] ascending(@Nullable IntList descending) {
    if (descending == null) {
      return NEVER;
    }
    int[] range = new int[descending.size()];
    Arrays.setAll(range, at -> descending.get(range.length - 1 - at));
    return range;
  }
}
