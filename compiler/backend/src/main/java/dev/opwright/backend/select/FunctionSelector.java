package dev.opwright.backend.select;

import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.Cover.Applied;
import dev.opwright.backend.select.WordFunction.Block;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Selects the instructions of one function. Literals are built outside loops where that pays. */
final class FunctionSelector extends Emitter {
  /** With fewer registers than this, keeping literals in them costs more than it saves. */
  private static final int PLENTY_OF_REGISTERS = 14;

  /** More literals than this before one loop would only be spilled. */
  private static final int MAX_HOISTED = 64;

  private final TreeMatcher matcher;
  private final WordFunction source;
  private final UseCounts folding;
  private final MachineFunction function;
  private final boolean keepsLiterals;
  private final Map<Block, MachineBlock> starts = new IdentityHashMap<>();
  private final Map<Block, MachineBlock> ends = new IdentityHashMap<>();

  /** By the block at whose end they are built, the registers of literals. */
  private final Map<Block, Map<Object, Integer>> hoisted = new IdentityHashMap<>();

  private final Map<Object, Integer> nearby = new HashMap<>();
  private Block block;
  private MachineBlock current;
  private Code.@Nullable Source line;

  FunctionSelector(Target target, TreeMatcher matcher, WordFunction source) {
    super(target);
    this.matcher = matcher;
    this.source = source;
    this.folding = new UseCounts(source);
    this.function = new MachineFunction(source.name(), source.frame(), source.registers());
    this.keepsLiterals = Long.bitCount(target.allocatable()) >= PLENTY_OF_REGISTERS;
    this.block = source.blocks().getFirst();
    this.current = startOf(block);
  }

  MachineFunction select() {
    for (Block each : source.blocks()) {
      block = each;
      enter(startOf(each));
      nearby.clear();
      each.body().forEach(this::select);
      List<MachineBlock> next = each.successors().stream().map(this::startOf).toList();
      if (each.condition() instanceof Node condition) {
        forget();
        Cover.Test test = required(matcher.test(condition, folding), condition);
        add(last(test.branch()));
        next = test.negated() ? next.reversed() : next;
        current.taken = test.negated() ? 1 - each.taken() : each.taken();
      }
      current.successors = next;
      ends.put(each, current);
    }
    return function;
  }

  private MachineBlock startOf(Block of) {
    return starts.computeIfAbsent(of, _ -> new MachineBlock(of.weight()));
  }

  private void enter(MachineBlock next) {
    current = next;
    function.blocks.add(next);
  }

  private void select(Statement statement) {
    forget();
    switch (statement) {
      case Statement.Define(Node value) -> {
        if (folding.needsRegister(value)) {
          folding.computed(value, computed(cover(value)));
        }
      }
      case Statement.Assign(int register, Node value) -> {
        if (folding.isRead(register)) {
          into(register, required(matcher.coverInto(register, value, folding), value));
        }
      }
      case Statement.Read(int register, Node load) -> into(register, cover(load));
      case Statement.Store(Node store) -> add(last((Applied) cover(store)));
      case Statement.Call(Node callee, int[] arguments) -> {
        boolean direct = callee.op() == Op.SYMBOL && callee.symbol().offset() == 0;
        add(
            direct
                ? new Code.Call(callee.symbol().name(), null, arguments)
                : new Code.Call("", last((Applied) cover(Node.of(Op.CALL, callee))), arguments));
        nearby.clear();
      }
      case Statement.Ready(Code code) -> {
        line = code instanceof Code.Source mark ? mark : line;
        add(code);
      }
    }
  }

  private Cover cover(Node tree) {
    return required(matcher.cover(tree, folding), tree);
  }

  private static <T> T required(@Nullable T cover, Node tree) {
    if (cover == null) {
      throw new Selector.NoWay(tree);
    }
    return cover;
  }

  @Override
  int newRegister() {
    return function.newRegister();
  }

  @Override
  void add(Code code) {
    current.code.add(code);
  }

  @Override
  void choose(Cover.Chosen chosen, int result) {
    Code.Apply branch = last(chosen.test().branch());
    boolean negated = chosen.test().negated();
    // The result may be one of the operands.
    int truth = newRegister();
    into(truth, negated ? chosen.zero() : chosen.one());
    add(branch);
    var other = new MachineBlock(current.weight / 2);
    var join = new MachineBlock(current.weight);
    current.successors = List.of(join, other);
    other.successors = List.of(join);
    enter(other);
    Optional.ofNullable(line).ifPresent(this::add);
    new Aside(other.code).into(truth, negated ? chosen.one() : chosen.zero());
    enter(join);
    Optional.ofNullable(line).ifPresent(this::add);
    add(new Code.Move(result, truth));
  }

  @Override
  int literal(Cover.Literal literal) {
    if (!keepsLiterals) {
      return super.literal(literal);
    }
    Object key = literal.node().literal();
    if (block.beforeLoop() instanceof Block before) {
      Map<Object, Integer> built = hoisted.computeIfAbsent(before, _ -> new HashMap<>());
      if (built.containsKey(key) || built.size() < MAX_HOISTED) {
        MachineBlock end = Objects.requireNonNull(ends.get(before));
        return built.computeIfAbsent(
            key,
            _ -> build(literal, end.code.subList(0, end.code.size() - end.successors.size() / 2)));
      }
    }
    return nearby.computeIfAbsent(key, _ -> build(literal, current.code));
  }

  private int build(Cover.Literal literal, List<Code> out) {
    int register = new Aside(out).computed(literal.how());
    function.literals.put(register, literal.node());
    return register;
  }

  /** Emits a literal somewhere else than at the end of the current block. */
  private final class Aside extends Emitter {
    private final List<Code> out;

    Aside(List<Code> out) {
      super(FunctionSelector.this.target());
      this.out = out;
    }

    @Override
    int newRegister() {
      return function.newRegister();
    }

    @Override
    void add(Code code) {
      out.add(code);
    }

    @Override
    void choose(Cover.Chosen chosen, int result) {
      throw new IllegalStateException("no literal is built by branching");
    }
  }
}
