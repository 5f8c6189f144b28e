package dev.opwright.backend.machine;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.select.Code;
import dev.opwright.backend.select.MachineBlock;
import dev.opwright.backend.select.MachineFunction;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where each register holds a value, as ascending pairs of a start and an end. The code at index
 * {@code i} of the whole function reads at position {@code 2i} and writes at {@code 2i + 1}. A real
 * register never holds a value from one block to the next.
 */
final class Lifetimes {
  private static final int[] NEVER = {};

  private final MachineFunction function;
  private final Abi abi;
  private final int[][] ranges;
  private final Ints calls = new Ints();
  private final int length;

  /** The ends and starts found so far, descending. */
  private final @Nullable Ints[] found;

  /** For a register that is live at the place being looked at, where that ends; otherwise 0. */
  private final int[] liveUntil;

  Lifetimes(MachineFunction function, Abi abi) {
    this.function = function;
    this.abi = abi;
    int count = function.registerCount();
    found = new Ints[count];
    liveUntil = new int[count];
    Ints[] liveOut = liveOut();
    int position = 0;
    for (MachineBlock block : function.blocks) {
      position += 2 * block.code.size();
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
  Ints calls() {
    return calls;
  }

  int length() {
    return length;
  }

  /** Follows each register back from where it is read, so the cost is that of the answer. */
  private Ints[] liveOut() {
    int blockCount = function.blocks.size();
    var indices = new IdentityHashMap<MachineBlock, Integer>();
    function.blocks.forEach(block -> indices.put(block, indices.size()));
    Ints[] predecessors = lists(blockCount);
    Ints[] readers = lists(found.length);
    Ints[] writers = lists(found.length);
    for (int index = 0; index < blockCount; index++) {
      MachineBlock block = function.blocks.get(index);
      for (MachineBlock next : block.successors) {
        predecessors[Objects.requireNonNull(indices.get(next))].add(index);
      }
      for (Code code : block.code) {
        for (int input : code.inputs()) {
          if (!endsWith(writers[input], index) && !endsWith(readers[input], index)) {
            readers[input].add(index);
          }
        }
        if (code.result() != Abi.NONE && !endsWith(writers[code.result()], index)) {
          writers[code.result()].add(index);
        }
      }
    }
    Ints[] liveOut = lists(blockCount);
    int[] writes = new int[blockCount];
    for (int register = Abi.LIMIT; register < found.length; register++) {
      for (int at = 0; at < writers[register].size(); at++) {
        writes[writers[register].get(at)] = register;
      }
      for (Ints pending = readers[register]; pending.size() > 0; ) {
        Ints before = predecessors[pending.removeLast()];
        for (int at = 0; at < before.size(); at++) {
          int block = before.get(at);
          if (!endsWith(liveOut[block], register)) {
            liveOut[block].add(register);
            if (writes[block] != register) {
              pending.add(block);
            }
          }
        }
      }
    }
    return liveOut;
  }

  private static Ints[] lists(int count) {
    var lists = new Ints[count];
    Arrays.setAll(lists, _ -> new Ints());
    return lists;
  }

  private static boolean endsWith(Ints list, int item) {
    return list.size() > 0 && list.last() == item;
  }

  /** Walks a block backwards from its end; gives its start. */
  private int scan(MachineBlock block, Ints live, int end) {
    for (int at = 0; at < live.size(); at++) {
      liveUntil[live.get(at)] = end;
    }
    int position = end;
    for (Code code : block.code.reversed()) {
      position -= 2;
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
    Ints list = found[register];
    if (list == null) {
      list = new Ints();
      found[register] = list;
    }
    if (list.size() > 0 && list.last() <= end) {
      list.add(Math.min(start, list.removeLast()));
    } else {
      list.add(end);
      list.add(start);
    }
  }

  private static int[] ascending(@Nullable Ints descending) {
    if (descending == null) {
      return NEVER;
    }
    int[] range = new int[descending.size()];
    Arrays.setAll(range, at -> descending.get(range.length - 1 - at));
    return range;
  }
}
