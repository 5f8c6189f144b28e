package dev.opwright.backend.machine;

import dev.opwright.backend.code.Clobbers;
import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.MachineBlock;
import dev.opwright.backend.code.MachineFunction;
import dev.opwright.backend.derive.Abi;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where each register holds a value, as ascending pairs of a start and an end. The code at index
 * {@code i} of the whole function reads at position {@code 2i} and writes at {@code 2i + 1}. A real
 * register never holds a value from one block to the next.
 */
final class LiveRanges {
  private static final int[] NEVER = {};

  /** From a position up to the end of its code, some locations hold nothing that lasts. */
  record Barrier(int start, int end, Clobbers clobbers) {}

  private final Abi abi;
  private final long homes;
  private final java.util.function.Function<Code.Call, Clobbers> callees;
  private final int[][] ranges;
  private final List<Barrier> barriers = new ArrayList<>();
  private final int length;

  /** The ends and starts found so far, descending. */
  private final @Nullable IntList[] found;

  /** For a register that is live at the place being looked at, where that ends; otherwise 0. */
  private final int[] liveUntil;

  LiveRanges(
      MachineFunction function, Abi abi, java.util.function.Function<Code.Call, Clobbers> callees) {
    this.abi = abi;
    this.homes = Abi.maskOf(abi.homes()) | abi.floats().mask();
    this.callees = callees;
    int count = function.registerCount();
    found = new IntList[count];
    liveUntil = new int[count];
    var liveOut = new IntList[function.blocks.size()];
    Arrays.setAll(liveOut, _ -> new IntList());
    function.forEachLiveOut((register, block) -> liveOut[block].add(register));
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

  /** The calls, and the instructions that change registers which are none of their results. */
  List<Barrier> barriers() {
    return barriers;
  }

  int length() {
    return length;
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
        barriers.add(new Barrier(position + 1, position + 2, callees.apply(call)));
        for (int register = 0; register < Abi.LIMIT; register++) {
          close(register, position + 1);
        }
        if (call.through() instanceof Code.Apply apply
            && apply.pattern().writesEarly()
            && abi.link() != Abi.NONE) {
          add(abi.link(), position, position + 1);
        }
      } else if (code instanceof Code.Apply apply && (apply.pattern().clobbers() & homes) != 0) {
        barriers.add(
            new Barrier(position, position + 2, new Clobbers(apply.pattern().clobbers(), 0)));
      }
      for (int result : code.results()) {
        boolean early = code instanceof Code.Apply apply && apply.pattern().writesEarly();
        liveUntil[result] = Math.max(liveUntil[result], position + 2);
        close(result, early ? position : position + 1);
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
