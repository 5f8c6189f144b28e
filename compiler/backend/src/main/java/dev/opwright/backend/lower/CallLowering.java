package dev.opwright.backend.lower;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.Code;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Passes words to functions and back. */
final class CallLowering {
  /** Where the words of a result go that there are no registers for. */
  static final String OVERFLOW = ProgramContext.RUNTIME + "results";

  /** An argument's words; a pair is a scalar of two, or an aggregate aligned like one. */
  record Passed(Node[] words, boolean isPair, boolean variadic) {}

  private final Selector selector;
  private final Target target;
  private final Abi abi;
  private final TreeBuilder trees;
  private final MemoryLowering accesses;
  private long outgoingBytes;
  private int made;

  CallLowering(Selector selector, TreeBuilder trees) {
    this.selector = selector;
    this.target = selector.target();
    this.abi = target.abi();
    this.trees = trees;
    this.accesses = new MemoryLowering(selector, trees, this);
  }

  MemoryLowering accesses() {
    return accesses;
  }

  /** The most that a call so far has put on the stack. */
  long outgoingBytes() {
    return outgoingBytes;
  }

  /** How many calls have been made so far. */
  int made() {
    return made;
  }

  Node[] runtime(String name, List<Node[]> arguments, int results) {
    List<Passed> passed =
        arguments.stream().map(it -> new Passed(it, it.length == 2, false)).toList();
    return call(trees.symbol(ProgramContext.RUNTIME + name), passed, results);
  }

  /** A word moved down by a constant; by the runtime if the processor cannot shift that way. */
  Node shiftRight(Op op, Node word, int count) {
    if (count == 0 || word.isConstant() || selector.shifts(op, count)) {
      return trees.of(op, word, count);
    }
    List<Node[]> arguments = List.of(new Node[] {word}, new Node[] {trees.constant(1L << count)});
    Node moved = runtime("upper_bits." + abi.bits(), arguments, 1)[0];
    long sign = op == Op.SAR ? 1L << (abi.bits() - 1 - count) : 0;
    return trees.of(Op.SUB, trees.of(Op.XOR, moved, sign), sign);
  }

  Node[] call(Node callee, List<Passed> arguments, int results) {
    var convention = new Convention(abi);
    var inRegisters = new LinkedHashMap<Integer, Node>();
    for (Passed argument : arguments) {
      List<Convention.Place> places =
          convention.take(argument.words.length, argument.isPair, argument.variadic);
      for (int index = 0; index < places.size(); index++) {
        Convention.Place place = places.get(index);
        if (place.register() == Abi.NONE) {
          Node at = trees.pointer(abi.stack(), target.stackBias() + place.offset());
          accesses.store(at, abi.bytes(), argument.words[index]);
        } else {
          inRegisters.put(place.register(), argument.words[index]);
        }
      }
    }
    outgoingBytes = Math.max(outgoingBytes, convention.stackBytes());
    made++;
    Node ready = callee.op() == Op.SYMBOL ? callee : trees.snapshot(callee);
    trees.add(new Statement.Call(ready, assign(inRegisters)));
    var words = new Node[results];
    for (int index = 0; index < results; index++) {
      words[index] =
          index < abi.results().size()
              ? trees.snapshot(Node.register(abi.results().get(index)))
              : accesses.load(overflow(index), abi.bytes(), false, 1)[0];
    }
    return words;
  }

  /** Does in place what the host offers as one instruction. */
  Node intrinsic(ProgramContext.Intrinsic intrinsic, List<Node> arguments) {
    switch (intrinsic) {
      case ProgramContext.Intrinsic.Output(var store) -> {
        trees.add(new Statement.Store(store.apply(arguments.getFirst())));
        return TreeBuilder.ZERO;
      }
      case ProgramContext.Intrinsic.Input(Node load) -> {
        return load.isConstant() ? load : trees.read(load);
      }
      case ProgramContext.Intrinsic.Trap(var pattern, var registers, int result, int error) -> {
        var inRegisters = new LinkedHashMap<Integer, Node>();
        arguments.forEach(word -> inRegisters.put(registers.get(inRegisters.size()), word));
        var trap = Code.Apply.of(pattern);
        trees.add(new Statement.Ready(new Code.Call("", trap, assign(inRegisters))));
        Node raw = trees.snapshot(Node.register(result));
        if (error == Abi.NONE) {
          return raw;
        }
        // The runtime expects a failure as a negative result.
        Node failed = trees.define(trees.of(Op.NE, trees.snapshot(Node.register(error)), 0));
        return trees.of(
            Op.ADD, trees.of(Op.XOR, raw, trees.of(Op.SUB, TreeBuilder.ZERO, failed)), failed);
      }
    }
  }

  void leave(Node... words) {
    var inRegisters = new LinkedHashMap<Integer, Node>();
    for (int index = 0; index < words.length; index++) {
      if (index < abi.results().size()) {
        inRegisters.put(abi.results().get(index), words[index]);
      } else {
        accesses.store(overflow(index), abi.bytes(), words[index]);
      }
    }
    trees.add(new Statement.Ready(new Code.Return(assign(inRegisters))));
  }

  private Node overflow(int index) {
    return trees.plus(trees.symbol(OVERFLOW), (long) index * abi.bytes());
  }

  /** Real registers are set last, so that they are not held while anything branches. */
  private int[] assign(Map<Integer, Node> words) {
    words.replaceAll((_, word) -> trees.isCheap(word) ? word : trees.snapshot(word));
    words.forEach((register, word) -> trees.add(new Statement.Assign(register, word)));
    return words.keySet().stream().mapToInt(Integer::intValue).toArray();
  }
}
