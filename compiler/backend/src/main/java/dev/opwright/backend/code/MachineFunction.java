package dev.opwright.backend.code;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.tree.Node;
import dev.opwright.passes.dataflow.Graph;
import dev.opwright.passes.dataflow.Liveness;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A function's instructions, as the passes from selection to layout work on them. */
public final class MachineFunction {
  public final String name;
  public final FrameNeeds frame;

  /** The entry comes first. */
  public List<MachineBlock> blocks = new ArrayList<>();

  /** The virtual registers that hold a literal, which is cheaper to build again than to reload. */
  public final Map<Integer, Node> literals = new HashMap<>();

  /** For the virtual registers that cannot take just any home, those that they can. */
  public final Map<Integer, Long> classes = new HashMap<>();

  private int registers;

  public MachineFunction(String name, FrameNeeds frame, int registers) {
    this.name = name;
    this.frame = frame;
    this.registers = registers;
  }

  public int newRegister() {
    return registers++;
  }

  /** A new one that must be among some real ones. */
  public int newRegister(long among) {
    classes.put(registers, among);
    return registers++;
  }

  public int registerCount() {
    return registers;
  }

  public Stream<Code> code() {
    return blocks.stream().flatMap(it -> it.code.stream());
  }

  /** Whether {@code longjmp} can arrive in it. */
  public boolean resumes() {
    return code().anyMatch(it -> it instanceof Code.Call call && call.resumes());
  }

  /** By a block's index, those of its successors. */
  public int[][] successors() {
    var indices = new IdentityHashMap<MachineBlock, Integer>();
    blocks.forEach(block -> indices.put(block, indices.size()));
    return blocks.stream()
        .map(
            block ->
                block.successors.stream()
                    .mapToInt(it -> Objects.requireNonNull(indices.get(it)))
                    .toArray())
        .toArray(int[][]::new);
  }

  /** Tells of each virtual register, and each block at whose end it is live. */
  public void forEachLiveOut(BiConsumer<Integer, Integer> visitor) {
    int[][] successors = successors();
    List<List<Integer>> predecessors =
        Stream.<List<Integer>>generate(() -> new ArrayList<>(2)).limit(blocks.size()).toList();
    var liveness = new Liveness(registers, blocks.size(), predecessors::get);
    for (int index = 0; index < successors.length; index++) {
      for (int next : successors[index]) {
        predecessors.get(next).add(index);
      }
      for (Code code : blocks.get(index).code) {
        for (int input : code.inputs()) {
          liveness.read(input, index);
        }
        for (int result : code.results()) {
          liveness.write(result, index);
        }
      }
    }
    IntStream.range(Abi.LIMIT, registers)
        .forEach(register -> liveness.solve(register, block -> visitor.accept(register, block)));
  }

  /** Afterwards no jump leads to an empty block, and every block can be reached. */
  public void skipEmptyBlocks() {
    for (MachineBlock block : blocks) {
      block.successors = block.successors.stream().map(MachineFunction::pastEmpty).toList();
    }
    var reached =
        new HashSet<>(Graph.<MachineBlock>postorder(blocks.subList(0, 1), it -> it.successors));
    blocks.removeIf(it -> !reached.contains(it));
  }

  private static MachineBlock pastEmpty(MachineBlock start) {
    MachineBlock block = start;
    // The bound is for loops that do nothing.
    for (int hops = 0; hops < 16 && block.successors.size() == 1 && block.size() == 0; hops++) {
      block = block.successors.getFirst();
    }
    return block;
  }
}
