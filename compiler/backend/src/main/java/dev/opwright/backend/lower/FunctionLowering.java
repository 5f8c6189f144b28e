package dev.opwright.backend.lower;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.FrameNeeds;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.select.WordFunction;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.Builtin;
import dev.opwright.il.Data;
import dev.opwright.il.Function;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Compare;
import dev.opwright.il.Jump;
import dev.opwright.il.Linkage;
import dev.opwright.il.Phi;
import dev.opwright.il.Relation;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import dev.opwright.il.flow.ControlFlow;
import dev.opwright.il.flow.Dominators;
import dev.opwright.il.flow.Loops;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lowers a function in SSA form: its blocks, branches and phis. */
public final class FunctionLowering {
  private final Function function;
  private final ProgramContext linking;
  private final ControlFlow flow;
  private final Dominators dominators;
  private final Loops loops;
  private final BlockFrequencies frequencies;
  private final SharedBases bases;
  private final TreeBuilder trees;
  private final ValueWords values;
  private final CallLowering calls;
  private final Branches branches;
  private final ArgumentLowering passing;
  private final IntegerLowering integers;
  private final InstructionLowering instructions;
  private final Selections selections;

  /** The blocks whose work a selection has taken over. */
  private final BitSet absorbed = new BitSet();

  private final @Nullable StackChecks stackChecks;
  private final boolean moves;
  private final boolean general;

  /** The temporaries that loops compare with at their ends. */
  private final BitSet isBound = new BitSet();

  private final WordFunction.Block[] starts;
  private final WordFunction.Block[] ends;
  private final Instruction.@Nullable SourceLine[] lastLines;
  private final List<List<WordFunction.Block>> parts = new ArrayList<>();

  /** The block that is being lowered. */
  private int current;

  private final Set<Loops.Loop> callingLoops = new HashSet<>();

  /** The blocks that set phis on the way from one block to another. */
  private final Map<List<Integer>, WordFunction.Block> edgeBlocks = new HashMap<>();

  /** For each phi, the registers that its inputs are put in. */
  private final Map<Temp, int[]> arrivals = new HashMap<>();

  private FunctionLowering(
      Function function, Selector selector, ProgramContext linking, long outgoing) {
    Abi abi = selector.target().abi();
    this.function = function;
    this.linking = linking;
    flow = new ControlFlow(function);
    dominators = new Dominators(flow);
    loops = new Loops(flow, dominators);
    frequencies = new BlockFrequencies(function, flow, loops, this::stops);
    bases =
        new SharedBases(
            function, flow, dominators, loops, frequencies, linking, selector.target().isForSize());
    moves = movesStack(function);
    general = !abi.reloads();
    // A stack pointer that no access takes as a base has a frame pointer beside it.
    boolean usesFrame =
        moves
            || abi.reloads() && abi.frame().getFirst() < abi.units().size()
            || Builtin.SETJMP.isCalledBy(function) && abi.reloads();
    trees = new TreeBuilder(selector.target(), linking, function.name(), moves);
    calls =
        new CallLowering(selector, linking, trees, usesFrame ? abi.frame() : abi.stack(), outgoing);
    values =
        new ValueWords(
            function, trees, calls.wide(), new FloatRegisters(selector, linking, trees, calls));
    branches = new Branches(selector, trees, calls.wide());
    passing = new ArgumentLowering(selector.target(), function, linking, values, calls);
    integers = new IntegerLowering(selector, trees, values, calls);
    instructions =
        new InstructionLowering(
            selector,
            linking,
            new SoftFloats(trees, values, calls),
            integers,
            branches,
            passing,
            new BitIdioms(function, selector, values));
    selections = new Selections(function, flow, selector, values, instructions);
    stackChecks =
        linking.stackCheck(function.name()) instanceof ProgramContext.StackCheck check
            ? new StackChecks(abi, trees, calls, branches, check)
            : null;
    starts = new WordFunction.Block[flow.size()];
    ends = new WordFunction.Block[flow.size()];
    lastLines = new Instruction.SourceLine[flow.size()];
    Arrays.setAll(starts, block -> new WordFunction.Block(frequencies.of(block)));
  }

  public static WordFunction lower(Function source, Selector selector, ProgramContext linking) {
    Function function = BitCountLoops.replace(source, selector);
    var lowering = new FunctionLowering(function, selector, linking, 0);
    WordFunction lowered = lowering.lower();
    // The variables lie above the arguments of calls, whose size is only known now.
    long outgoing = lowering.calls.outgoingBytes();
    return outgoing == 0
        ? lowered
        : new FunctionLowering(function, selector, linking, outgoing).lower();
  }

  /**
   * The code that a processor starts in. It hands the stack pointer to the runtime.
   *
   * @param stackTop what the stack pointer is set to first, unless the host does that
   */
  public static WordFunction entry(
      String name, OptionalLong stackTop, Selector selector, ProgramContext linking) {
    Abi abi = selector.target().abi();
    var trees = new TreeBuilder(selector.target(), linking, name, false);
    var calls = new CallLowering(selector, linking, trees, abi.stack(), 0);
    trees.enter(new WordFunction.Block(1));
    // Nothing is known yet of the register that is to be kept zero.
    calls.receive(abi.keptZero() == Abi.NONE ? List.of() : List.of(abi.keptZero()));
    selector
        .target()
        .control()
        .preamble()
        .forEach(first -> trees.add(new Statement.Ready(Code.Apply.of(first))));
    if (linking.assembly(ProgramContext.RUNTIME + "reset.text") instanceof InlineAssembly text) {
      trees.add(
          new Statement.Ready(
              Code.Apply.of(Pattern.ofText(text.template().replace("%%", "%"), text.place()))));
    }
    stackTop.ifPresent(calls.locals()::setStack);
    Function start = Objects.requireNonNull(linking.function(ProgramContext.RUNTIME + "start"));
    calls.runtime(
        "start",
        start.parameters().isEmpty()
            ? List.of()
            : List.<Node[]>of(calls.wide().words(trees.pointer(abi.stack(), 0))));
    return new WordFunction(
        name,
        trees.blocks(),
        trees.registerCount(),
        calls.locals().needs(0, false, FrameNeeds.Kind.NAKED),
        trees.symbols);
  }

  /** Whether a function takes stack space as it runs. */
  public static boolean movesStack(Function function) {
    return function.blocks().stream()
        .anyMatch(
            block ->
                block.body().stream()
                    .anyMatch(
                        it ->
                            it instanceof Instruction.Alloc alloc
                                && !InstructionLowering.isFixed(
                                    alloc, block == function.blocks().getFirst())));
  }

  private boolean stops(dev.opwright.il.Block block) {
    return block.jump() instanceof Jump.Halt || block.body().stream().anyMatch(this::neverReturns);
  }

  private boolean neverReturns(Instruction instruction) {
    return instruction instanceof Instruction.Call call
        && call.callee() instanceof Value.Global callee
        && linking.neverReturns(callee.name());
  }

  private WordFunction lower() {
    for (Loops.Loop loop : general ? loops.all() : List.<Loops.Loop>of()) {
      for (Instruction instruction : function.blocks().get(loop.latches().getFirst()).body()) {
        if (instruction instanceof Compare(_, _, _, _, Temp bound)) {
          isBound.set(bound.id());
        }
      }
    }
    for (int index : flow.nodes()) {
      int first = trees.blocks().size();
      int callsBefore = calls.made();
      if (!absorbed.get(index)) {
        lowerBlock(index);
      }
      lastLines[index] = trees.line();
      parts.add(List.copyOf(trees.blocks().subList(first, trees.blocks().size())));
      Loops.Loop loop = calls.made() > callsBefore ? loops.innermost(index) : null;
      while (loop != null && callingLoops.add(loop)) {
        loop = loop.parent();
      }
    }
    for (int index : flow.nodes()) {
      WordFunction.Block before = beforeLoop(index);
      parts.get(flow.rank(index)).forEach(part -> part.setBeforeLoop(before));
    }
    edgeBlocks.forEach(
        (edge, block) -> {
          if (loops.innermost(edge.getFirst()) instanceof Loops.Loop loop
              && !loop.contains(edge.getLast())) {
            block.setBeforeLoop(null);
          }
        });
    Linkage linkage = function.linkage();
    FrameNeeds.Kind kind =
        linkage.is(Linkage.Attribute.NAKED)
            ? FrameNeeds.Kind.NAKED
            : linkage.is(Linkage.Attribute.INTERRUPT)
                ? FrameNeeds.Kind.INTERRUPT
                : linking.isSoft(function.name()) ? FrameNeeds.Kind.SOFT : FrameNeeds.Kind.PLAIN;
    FrameNeeds frame = calls.locals().needs(passing.home(), moves, kind);
    return new WordFunction(
        function.name(), trees.blocks(), trees.registerCount(), frame, trees.symbols);
  }

  /** The block before the outermost loop around this one that makes no calls. */
  private WordFunction.@Nullable Block beforeLoop(int block) {
    WordFunction.Block found = null;
    for (Loops.Loop loop = loops.innermost(block);
        loop != null && !callingLoops.contains(loop);
        loop = loop.parent()) {
      int above = dominators.immediate(loop.header());
      WordFunction.Block before = ends[above];
      if (loop.entries().size() == 1) {
        before = edgeBlocks.getOrDefault(List.of(above, loop.header()), before);
      }
      found = before.weight() < frequencies.of(block) ? before : found;
    }
    return found;
  }

  /** A block that the optimiser has made goes on with the line of the one above it. */
  private Instruction.@Nullable SourceLine firstLine(int index) {
    List<Instruction> body = function.blocks().get(index).body();
    return !body.isEmpty() && body.getFirst() instanceof Instruction.SourceLine own
        ? own
        : index == 0 ? null : lastLines[dominators.immediate(index)];
  }

  private void lowerBlock(int index) {
    dev.opwright.il.Block block = function.blocks().get(index);
    current = index;
    trees.enter(starts[index]);
    ends[index] = starts[index];
    trees.locate(firstLine(index));
    if (index == 0) {
      passing.enter();
      if (stackChecks != null) {
        stackChecks.onEntry();
      }
    }
    for (Phi phi : block.phis()) {
      Node[] words =
          IntStream.of(arrivals(phi))
              .mapToObj(it -> trees.snapshot(Node.register(it)))
              .toArray(Node[]::new);
      if (isInFloatRegister(phi)) {
        values.defineFloat(phi.result(), phi.result().type(), words[0]);
      } else {
        values.define(phi.result(), words);
      }
    }
    for (String base : bases.startingIn(index)) {
      trees.keepBase(base, () -> dominators.dominates(index, current));
    }
    for (int at = 0; at < block.body().size(); at++) {
      Instruction instruction = block.body().get(at);
      if (stackChecks != null
          && instruction instanceof Instruction.Alloc alloc
          && !InstructionLowering.isFixed(alloc, index == 0)) {
        stackChecks.beforeGrowing(values.pointer(alloc.size()));
      }
      instructions.lower(block.body().subList(at, block.body().size()), index == 0);
      if (instruction instanceof BinaryOp sum && isBound.get(sum.result().id())) {
        values.pin(sum.result());
      }
      if (neverReturns(instruction) && block.jump().targets().isEmpty()) {
        return;
      }
    }
    switch (block.jump()) {
      case Jump.Branch branch when branch.ifTrue() != branch.ifFalse() -> branch(index, branch);
      case Jump.Table table -> table(index, table);
      case Jump.Return(Value value) -> passing.leave(value);
      case Jump.Halt _ when function.linkage().is(Linkage.Attribute.NAKED) -> {}
      case Jump.Halt _ -> calls.runtime("halt", List.of());
      default -> goTo(index, block.jump().targets().getFirst());
    }
  }

  private boolean isInFloatRegister(Phi phi) {
    return values.floats.hold(phi.result().type()) && values.needed(phi.result()) > 0;
  }

  private int[] arrivals(Phi phi) {
    return arrivals.computeIfAbsent(
        phi.result(),
        result ->
            IntStream.generate(trees::newRegister)
                .limit(isInFloatRegister(phi) ? 1 : values.needed(result))
                .toArray());
  }

  /** Sets the inputs of a block's phis, and goes there. */
  private void goTo(int from, int to) {
    List<Phi> phis = function.blocks().get(to).phis();
    Set<Value> own = phis.stream().map(Phi::result).collect(Collectors.toSet());
    // A phi's old value is read before its new one is set, so that both can share a register.
    for (Phi phi :
        phis.stream().sorted(Comparator.comparing(it -> !own.contains(it.from(from)))).toList()) {
      int[] registers = arrivals(phi);
      Type type = phi.result().type();
      Node[] words =
          isInFloatRegister(phi)
              ? new Node[] {values.floating(phi.from(from), type)}
              : values.low(phi.from(from), type, registers.length);
      for (int word = 0; word < registers.length; word++) {
        trees.add(new Statement.Assign(registers[word], words[word]));
      }
    }
    trees.current().end(null, List.of(starts[to]));
  }

  private void branch(int from, Jump.Branch branch) {
    IntegerLowering.Comparison test = condition(from, branch.condition());
    if (selections.of(from, branch, test)
        instanceof Selections.Choice(int join, var arms, var words)) {
      arms.forEach(absorbed::set);
      for (Phi phi : function.blocks().get(join).phis()) {
        IntStream.of(arrivals(phi))
            .forEach(
                it ->
                    trees.add(
                        new Statement.Assign(it, Objects.requireNonNull(words.get(phi.result())))));
      }
      trees.current().end(null, List.of(starts[join]));
      return;
    }
    List<Integer> targets = List.of(branch.ifTrue(), branch.ifFalse());
    List<WordFunction.Block> edges =
        targets.stream()
            .map(
                to ->
                    function.blocks().get(to).phis().isEmpty()
                        ? starts[to]
                        : new WordFunction.Block(frequencies.of(from, to)))
            .toList();
    branches.decide(
        test,
        edges.get(0),
        edges.get(1),
        frequencies.of(from, branch.ifTrue()) / frequencies.of(from));
    for (int side = 0; side < 2; side++) {
      if (edges.get(side) != starts[targets.get(side)]) {
        edgeBlocks.put(List.of(from, targets.get(side)), edges.get(side));
        trees.enter(edges.get(side));
        goTo(from, targets.get(side));
      }
    }
  }

  private void table(int from, Jump.Table table) {
    var labels = new LinkedHashMap<Integer, String>();
    table
        .targets()
        .forEach(
            to -> labels.put(to, ProgramContext.CASE + from + "." + to + "." + function.name()));
    Scalar entry =
        Scalar.integer(
            linking.label("").bits() < 32 ? Math.min(4, trees.bits / 8) : trees.bits / 8);
    String name = ProgramContext.RUNTIME + "cases." + from + "." + function.name();
    linking.define(
        new Data(
            name,
            Linkage.LOCAL.with(Linkage.Attribute.CONSTANT),
            entry.alignment(),
            table.entries().stream()
                .<Data.Item>map(
                    it -> new Data.Address(entry, Objects.requireNonNull(labels.get(it)), 0))
                .toList()));
    Node offset =
        trees.of(
            Op.SHL,
            values.low(table.index(), Type.W, 1)[0],
            Long.numberOfTrailingZeros(entry.size()));
    Node goal =
        calls.accesses()
            .load(trees.of(Op.ADD, offset, trees.symbol(name)), (int) entry.size(), true, 1)[0];
    List<WordFunction.Block> edges =
        labels.keySet().stream()
            .map(to -> new WordFunction.Block(frequencies.of(from) / labels.size()))
            .toList();
    trees.current().jump(Node.of(Op.JUMP, goal), edges, List.copyOf(labels.values()));
    var next = edges.iterator();
    for (int to : labels.keySet()) {
      trees.enter(next.next());
      edgeBlocks.put(List.of(from, to), trees.current());
      goTo(from, to);
    }
  }

  private IntegerLowering.Comparison condition(int block, Value condition) {
    for (Instruction instruction : function.blocks().get(block).body().reversed()) {
      if (instruction instanceof Instruction.Compare compare
          && compare.result().equals(condition)) {
        if (!compare.type().isFloat()) {
          return integers.comparison(compare);
        }
        if (values.low(condition, Type.W, 1)[0] instanceof Node test && test.op().compares()) {
          return new IntegerLowering.Comparison(
              test.op(), new Node[] {trees.define(test.left())}, new Node[] {test.right()});
        }
      }
    }
    var unused = new Temp(0, Type.W, "");
    return integers.comparison(
        new Instruction.Compare(unused, Relation.NE, Type.W, condition, Value.of(0)));
  }
}
