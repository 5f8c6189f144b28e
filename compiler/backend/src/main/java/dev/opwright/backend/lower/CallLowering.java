package dev.opwright.backend.lower;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.AbiType;
import dev.opwright.il.Function;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Passes words to functions and back. */
final class CallLowering {
  /** Where the words of a result go that there are no registers for. */
  static final String OVERFLOW = ProgramContext.RUNTIME + "results";

  /** An argument's words; a pair is a scalar of two, or an aggregate aligned like one. */
  record Passed(Node[] words, boolean isPair, boolean variadic, int floatRegister) {
    Passed(Node[] words, boolean isPair, boolean variadic) {
      this(words, isPair, variadic, Abi.NONE);
    }
  }

  private final Selector selector;
  private final Target target;
  private final Abi abi;
  private final ProgramContext linking;
  private final TreeBuilder trees;
  private final MemoryLowering accesses;
  private final WideArithmetic wide;
  private final FrameSlots locals;
  private long outgoingBytes;
  private int made;

  /** {@code outgoing} is the room that the frame has for the arguments of calls. */
  CallLowering(
      Selector selector,
      ProgramContext linking,
      TreeBuilder trees,
      List<Integer> base,
      long outgoing) {
    this.selector = selector;
    this.target = selector.target();
    this.abi = target.abi();
    this.linking = linking;
    this.trees = trees;
    this.wide = new WideArithmetic(selector, trees, this);
    this.accesses = new MemoryLowering(selector, trees, this);
    this.locals =
        new FrameSlots(target, trees, this, base, outgoing, linking.staticFrame(trees.function));
  }

  MemoryLowering accesses() {
    return accesses;
  }

  WideArithmetic wide() {
    return wide;
  }

  FrameSlots locals() {
    return locals;
  }

  /** The most that a call so far has put on the stack. */
  long outgoingBytes() {
    return outgoingBytes;
  }

  /** How many calls have been made so far. */
  int made() {
    return made;
  }

  /**
   * Calls a helper routine, with each argument cut or filled with zeros to the size that it takes.
   */
  Node[] runtime(String name, List<Node[]> arguments) {
    Function routine =
        Objects.requireNonNull(linking.function(ProgramContext.RUNTIME + name), name);
    var passed = new ArrayList<Passed>();
    for (Function.Parameter parameter : routine.parameters()) {
      Node[] given = arguments.get(passed.size());
      Node[] words =
          WideArithmetic.filled(Convention.wordCount(abi, parameter.type(), 0), TreeBuilder.ZERO);
      System.arraycopy(given, 0, words, 0, Math.min(given.length, words.length));
      passed.add(new Passed(words, words.length == 2, false));
    }
    return call(
        trees.symbol(routine.name()),
        passed,
        false,
        routine.returns() instanceof AbiType type ? Convention.wordCount(abi, type, 0) : 0);
  }

  /** A word moved down by a constant; by the runtime if the processor cannot shift that way. */
  Node shiftRight(Op op, Node word, int count) {
    if (count == 0 || word.isConstant() || selector.shifts(op, count)) {
      return trees.of(op, word, count);
    }
    Node moved =
        runtime(
            "upper_bits." + abi.pointerBits(),
            List.of(new Node[] {word}, new Node[] {trees.constant(1L << count)}))[0];
    long sign = op == Op.SAR ? 1L << (abi.bits() - 1 - count) : 0;
    return trees.of(Op.SUB, trees.of(Op.XOR, moved, sign), sign);
  }

  /** {@code callee} is an address, as {@link TreeBuilder#address} gives it. */
  Node[] call(Node callee, List<Passed> arguments, boolean isVariadic, int results) {
    return call(callee, arguments, isVariadic, results, Convention.results(abi, results));
  }

  /** The same, with the first words of the result in some locations. */
  Node[] call(
      Node callee, List<Passed> arguments, boolean isVariadic, int results, List<Integer> from) {
    boolean isSoft = linking.isSoft(callee.op() == Op.SYMBOL ? callee.symbol().name() : "");
    var convention = new Convention(abi, isVariadic, isSoft);
    var inRegisters = new LinkedHashMap<Integer, Node>();
    var inMemory = new LinkedHashMap<Long, Node>();
    for (Passed argument : arguments) {
      List<Convention.Place> places =
          argument.floatRegister != Abi.NONE
              ? List.of(new Convention.Place(argument.floatRegister, 0))
              : convention.take(argument.words.length, argument.isPair, argument.variadic);
      for (int index = 0; index < places.size(); index++) {
        if (places.get(index).register() == Abi.NONE) {
          // In memory, a number of several bytes is in the memory's order.
          boolean turns = target.data().bigEndian() && abi.pointerWords() > 1;
          inMemory.put(
              places.get(turns ? places.size() - 1 - index : index).offset(),
              argument.words[index]);
        } else {
          inRegisters.put(places.get(index).register(), argument.words[index]);
        }
      }
    }
    Node area =
        convention.block.isEmpty() ? locals.outgoing() : locals.block(convention.stackBytes());
    inMemory.forEach((offset, word) -> accesses.store(trees.plus(area, offset), abi.bytes(), word));
    outgoingBytes =
        Math.max(outgoingBytes, convention.block.isEmpty() ? convention.stackBytes() : 0);
    put(convention.block, convention.block.isEmpty() ? new Node[0] : wide.words(area), inRegisters);
    String back = isSoft ? trees.newLabel() : "";
    put(
        isSoft ? abi.softLink() : List.of(),
        isSoft ? wide.words(trees.label(back)) : new Node[0],
        inRegisters);
    made++;
    Node ready =
        callee.op() == Op.SYMBOL
            ? callee
            : trees.address(
                Stream.of(wide.words(callee)).map(trees::snapshot).toArray(Node[]::new),
                target.description().code());
    trees.add(new Statement.Call(ready, assign(inRegisters), back));
    Node[] words = Arrays.copyOf(receive(from), results);
    for (int index = 0; index < results; index++) {
      words[index] =
          words[index] != null
              ? words[index]
              : accesses.load(overflow(index), abi.bytes(), false, 1)[0];
    }
    return words;
  }

  private static void put(List<Integer> places, Node[] words, Map<Integer, Node> into) {
    for (int index = 0; index < places.size(); index++) {
      into.put(places.get(index), words[index]);
    }
  }

  /**
   * Reads the locations in which a caller or a callee has left values, before anything changes
   * them.
   */
  Node[] receive(List<Integer> places) {
    int[] inScratch =
        places.stream().filter(it -> Abi.holds(abi.scratch(), it)).mapToInt(it -> it).toArray();
    var registers = new HashMap<Integer, Integer>();
    IntStream.of(inScratch).forEach(it -> registers.put(it, trees.newRegister()));
    if (inScratch.length > 0) {
      trees.add(
          new Statement.Ready(
              new Code.Receive(
                  new Code.Handover(
                      IntStream.of(inScratch).map(it -> registers.getOrDefault(it, it)).toArray(),
                      inScratch))));
    }
    return places.stream()
        .map(
            it ->
                registers.get(it) instanceof Integer own
                    ? Node.register(own)
                    : trees.snapshot(Node.register(it)))
        .toArray(Node[]::new);
  }

  /** Does in place what the host offers as one instruction. */
  Node intrinsic(ProgramContext.Intrinsic intrinsic, List<Node[]> arguments) {
    switch (intrinsic) {
      case ProgramContext.Intrinsic.Output(var store) -> {
        trees.add(new Statement.Store(store.apply(arguments.getFirst()[0]), true));
        return TreeBuilder.ZERO;
      }
      case ProgramContext.Intrinsic.Input(Node load) -> {
        return load.isConstant() ? load : trees.read(load);
      }
      case ProgramContext.Intrinsic.CodeByte() -> {
        Memory code = target.description().code();
        return trees.read(
            Node.sized(
                Op.LOAD, Node.inSpace(8, code.index()), trees.address(arguments.getFirst(), code)));
      }
      case ProgramContext.Intrinsic.Trap(var pattern, var registers, int result, int error) -> {
        var inRegisters = new LinkedHashMap<Integer, Node>();
        arguments.forEach(words -> inRegisters.put(registers.get(inRegisters.size()), words[0]));
        trees.add(
            new Statement.Ready(
                new Code.Call("", Code.Apply.of(pattern), assign(inRegisters), "")));
        Node[] raw = receive(error == Abi.NONE ? List.of(result) : List.of(result, error));
        if (error == Abi.NONE) {
          return raw[0];
        }
        // The runtime expects a failure as a negative result.
        Node failed = trees.define(trees.of(Op.NE, raw[1], 0));
        return trees.of(
            Op.ADD, trees.of(Op.XOR, raw[0], trees.of(Op.SUB, TreeBuilder.ZERO, failed)), failed);
      }
    }
  }

  /** {@code way} is the address that a soft call gave to go back to; none after any other call. */
  void leave(Node[] way, Node... words) {
    leave(way, Convention.results(abi, words.length), words);
  }

  void leave(Node[] way, List<Integer> places, Node[] words) {
    var inRegisters = new LinkedHashMap<Integer, Node>();
    put(places, words, inRegisters);
    for (int index = places.size(); index < words.length; index++) {
      accesses.store(overflow(index), abi.bytes(), words[index]);
    }
    put(way.length == 0 ? List.of() : abi.softLink(), way, inRegisters);
    trees.add(new Statement.Ready(new Code.Return(assign(inRegisters), way.length > 0)));
  }

  private Node overflow(int index) {
    return trees.plus(trees.symbol(OVERFLOW), (long) index * abi.bytes());
  }

  /** Real registers are set last, so that they are not held while anything branches. */
  Code.Handover assign(Map<Integer, Node> words) {
    words.replaceAll(
        (_, word) ->
            trees.isCheap(word) && !abi.reloads() || word.arity() == 0
                ? word
                : trees.snapshot(word));
    IntStream.Builder registers = IntStream.builder();
    words.forEach(
        (place, word) -> {
          boolean isKept = word.op() == Op.REGISTER && word.number() >= Abi.LIMIT;
          int register =
              !Abi.holds(abi.scratch(), place)
                  ? place
                  : isKept ? word.number() : trees.newRegister();
          if (!isKept || register != word.number()) {
            trees.add(new Statement.Assign(register, word));
          }
          registers.add(register);
        });
    return new Code.Handover(
        registers.build().toArray(), words.keySet().stream().mapToInt(it -> it).toArray());
  }
}
