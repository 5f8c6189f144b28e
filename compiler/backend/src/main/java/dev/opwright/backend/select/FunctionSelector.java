package dev.opwright.backend.select;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.MachineBlock;
import dev.opwright.backend.code.MachineFunction;
import dev.opwright.backend.code.NoWay;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.reload.Routes;
import dev.opwright.backend.select.Cover.Applied;
import dev.opwright.backend.select.WordFunction.Block;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Selects the instructions of one function. Literals are built outside loops where that pays. */
final class FunctionSelector extends Emitter {
  /** With fewer registers than this, keeping literals in them costs more than it saves. */
  private static final int PLENTY_OF_REGISTERS = 8;

  /** More literals than this before one loop would only be spilled. */
  private static final int MAX_HOISTED = 64;

  private static final int MAX_INHERITED = 8;

  private final Target target;
  private final @Nullable Routes routes;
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

  FunctionSelector(
      Target target, @Nullable Routes routes, TreeMatcher matcher, WordFunction source) {
    super(target, routes);
    this.target = target;
    this.routes = routes;
    this.matcher = matcher;
    this.source = source;
    this.folding = new UseCounts(source);
    this.function = new MachineFunction(source.name(), source.frame(), source.registers());
    this.keepsLiterals =
        routes == null && Long.bitCount(target.allocatable()) >= PLENTY_OF_REGISTERS;
    this.block = source.blocks().getFirst();
    this.current = startOf(block);
  }

  MachineFunction select() {
    var entries = new IdentityHashMap<Block, Integer>();
    source
        .blocks()
        .forEach(it -> it.successors().forEach(next -> entries.merge(next, 1, Integer::sum)));
    // A block with one way in has the literals of the block before it at hand.
    var inherited = new IdentityHashMap<Block, Map<Object, Integer>>();
    for (Block each : source.blocks()) {
      block = each;
      enter(startOf(each));
      nearby.clear();
      nearby.putAll(inherited.getOrDefault(each, Map.of()));
      each.body().forEach(this::select);
      List<MachineBlock> next = each.successors().stream().map(this::startOf).toList();
      current.taken = each.taken();
      if (each.condition() instanceof Node condition && condition.op() == Op.CARRY) {
        add(new Code.Operation(Code.NONE, condition, false));
      } else if (each.condition() instanceof Node jump && jump.op() == Op.JUMP) {
        forget();
        add(last((Applied) cover(jump), false));
        current.labels = each.labels();
      } else if (each.condition() instanceof Node condition) {
        forget();
        Cover.Test test = required(matcher.test(condition, folding), condition);
        add(last(test.branch(), false));
        next = test.negated() ? next.reversed() : next;
        current.taken = test.negated() ? 1 - each.taken() : each.taken();
      }
      current.successors = next;
      ends.put(each, current);
      for (Block after : each.successors()) {
        if (entries.getOrDefault(after, 0) == 1 && nearby.size() <= MAX_INHERITED) {
          inherited.put(after, Map.copyOf(nearby));
        }
      }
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
      case Statement.Read(int register, Node load) when routes != null ->
          add(operation((Applied) cover(load), new int[] {register}, true));
      case Statement.Read(int register, Node load) -> into(register, cover(load));
      case Statement.Store(Node store, boolean isVolatile) ->
          add(last((Applied) cover(store), isVolatile));
      case Statement.Chain chain -> chain(folding.liveLinks(chain));
      case Statement.Product(int[] results, Node left, Node right) ->
          add(
              new Code.Operation(
                  results, Node.of(Op.MUL_WIDE, leaf(cover(left)), leaf(cover(right))), false));
      case Statement.Given given -> given(given);
      case Statement.Call(Node callee, Code.Handover arguments, String back) -> {
        boolean direct = callee.op() == Op.SYMBOL && callee.symbol().offset() == 0;
        Code through =
            direct
                ? null
                : last((Applied) cover(Node.of(back.isEmpty() ? Op.CALL : Op.JUMP, callee)), false);
        add(new Code.Call(direct ? callee.symbol().name() : "", through, arguments, back));
        nearby.clear();
      }
      case Statement.Ready(Code code) -> {
        line = code instanceof Code.Source mark ? mark : line;
        if (code instanceof Code.Call) {
          nearby.clear();
        }
        add(code);
      }
    }
  }

  /** All operands are ready before the first link, since nothing may come between links. */
  private void chain(List<Statement.Link> links) {
    var code = new ArrayList<Code>();
    if (routes != null) {
      for (Statement.Link link : links) {
        int[] results = link.result() == Abi.NONE ? Code.NONE : new int[] {link.result()};
        code.add(
            new Code.Link(
                link.tree().op(),
                results,
                leaf(cover(link.tree().left())),
                leaf(cover(link.tree().right())),
                code.size()));
      }
    } else if (links.size() == 1) {
      into(links.getFirst().result(), cover(links.getFirst().tree()));
    } else if (!links.isEmpty()) {
      Node first = links.getFirst().tree();
      List<Applied> covers = required(matcher.chain(first, links.getLast().tree(), folding), first);
      List<int[]> inputs = covers.stream().map(this::inputs).toList();
      for (int index = 0; index < 2; index++) {
        code.add(finish(covers.get(index), inputs.get(index), Abi.NONE));
      }
      for (int index = 0; index < 2; index++) {
        if (links.get(index).result() != Abi.NONE) {
          code.add(new Code.Move(links.get(index).result(), code.get(index).results()[0]));
        }
      }
    }
    // One link is an operation like any other.
    if (code.size() == 1
        && code.getFirst() instanceof Code.Link link
        && link.results().length == 1) {
      into(link.results()[0], cover(Node.of(link.op(), link.left(), link.right())));
    } else {
      code.forEach(this::add);
    }
  }

  private void given(Statement.Given given) {
    Cover[] inputs = Stream.of(given.inputs()).map(this::cover).toArray(Cover[]::new);
    var applied = new Applied(given.pattern(), given.immediates(), inputs, 0);
    int[] results = given.results();
    Code.Apply code =
        routes != null
            ? new Code.Apply(given.pattern(), results, inputs(applied), given.immediates())
            : finish(applied, inputs(applied), Abi.NONE);
    add(code);
    for (int index = 0; index < results.length && routes == null; index++) {
      if (folding.isRead(results[index])) {
        add(new Code.Move(results[index], code.results()[index]));
      }
    }
  }

  private Cover cover(Node tree) {
    return required(matcher.cover(tree, folding), tree);
  }

  private static <T> T required(@Nullable T cover, Node tree) {
    if (cover == null) {
      throw new NoWay(tree);
    }
    return cover;
  }

  @Override
  int newRegister(long among) {
    return among == -1 ? function.newRegister() : function.newRegister(among);
  }

  @Override
  void add(Code code) {
    current.code.add(code);
    if (target.floats() != 0) {
      noteFloats(code);
    }
  }

  /**
   * A register is one for floats if it is given one. Its first assignment comes before its uses.
   */
  private void noteFloats(Code code) {
    for (int index = 0; index < code.results().length; index++) {
      long source =
          switch (code) {
            case Code.Apply apply -> apply.pattern().results().get(index).registers();
            case Code.Move(_, int from) ->
                from < Abi.LIMIT ? 1L << from : function.classes.getOrDefault(from, 0L);
            default -> 0;
          };
      if ((source & target.floats()) != 0 && code.results()[index] >= Abi.LIMIT) {
        function.classes.putIfAbsent(code.results()[index], target.floats());
      }
    }
  }

  @Override
  void choose(Cover.Chosen chosen, int result) {
    Code branch = last(chosen.test().branch(), false);
    boolean negated = chosen.test().negated();
    // The result may be one of the operands.
    int truth = function.newRegister();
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
            _ ->
                build(
                    literal,
                    end.code.subList(0, end.code.size() - (end.successors.size() > 1 ? 1 : 0))));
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
      super(target, routes);
      this.out = out;
    }

    @Override
    int newRegister(long among) {
      return FunctionSelector.this.newRegister(among);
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
