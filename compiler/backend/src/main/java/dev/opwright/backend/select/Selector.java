package dev.opwright.backend.select;

import dev.opwright.backend.code.Binding;
import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.MachineFunction;
import dev.opwright.backend.code.NoWay;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.reload.Reloader;
import dev.opwright.backend.reload.Routes;
import dev.opwright.backend.select.Cover.Applied;
import dev.opwright.backend.select.WordFunction.Statement;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.backend.tree.Symbol;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongToIntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Instruction selection for one processor. It remembers what it has worked out. */
public final class Selector {
  private static final Node FIRST = Node.register(Abi.LIMIT);
  private static final Node SECOND = Node.register(Abi.LIMIT + 2);

  private final Target target;
  private final @Nullable Routes routes;
  private final TreeMatcher matcher;
  private final Map<Integer, Optional<Code.Apply>> moves = new HashMap<>();
  private final Map<Integer, Integer> operations = new HashMap<>();
  private final Map<String, Integer> chains = new HashMap<>();

  public Selector(Target target) {
    this.target = target;
    this.routes = target.abi().reloads() ? new Routes(target) : null;
    this.matcher = new TreeMatcher(target, routes);
  }

  public Target target() {
    return target;
  }

  /** How operands move; null where instructions take them from their homes. */
  public @Nullable Routes routes() {
    return routes;
  }

  public MachineFunction select(WordFunction function) {
    return new FunctionSelector(target, routes, matcher, function).select();
  }

  /** Whether there are instructions for a tree. */
  public boolean covers(Node tree) {
    return matcher.cover(tree, TreeMatcher.Facts.NONE) != null;
  }

  /**
   * What the instructions for a tree cost, or with {@code isTest}, a branch on it; -1 if there are
   * none.
   *
   * @param isReady says which nodes are in registers
   */
  public int cost(Node tree, boolean isTest, Predicate<Node> isReady) {
    var facts =
        new TreeMatcher.Facts() {
          @Override
          public int registerOf(Node node) {
            return isReady.test(node) ? Abi.LIMIT : Abi.NONE;
          }

          @Override
          public boolean isShared(Node node) {
            return false;
          }
        };
    Cover cover = isTest ? matcher.test(tree, facts) : matcher.cover(tree, facts);
    return cover == null ? -1 : cover.cost();
  }

  public boolean branchesOn(Node comparison) {
    return matcher.test(comparison, TreeMatcher.Facts.NONE) != null;
  }

  /** An address in a memory that any registers hold. */
  public Node anyAddress(Memory memory) {
    return target.addressWords(memory) == 1
        ? FIRST
        : Node.of(Op.PAIR, FIRST, Node.register(Abi.LIMIT + 1));
  }

  /** Whether an operation works on any registers; {@code bits} is the size of an access. */
  public boolean supports(Op op, int bits) {
    Node address = anyAddress(target.data());
    return cost(
            op,
            bits,
            () ->
                op.isBinary()
                    ? Node.of(op, FIRST, SECOND)
                    : op == Op.STORE
                        ? Node.store(bits, address, SECOND)
                        : Node.sized(op, bits, op.loads() ? address : FIRST))
        >= 0;
  }

  /** What it costs to shift any register by a constant; -1 if no instructions do that. */
  public int shiftCost(Op op, int count) {
    return count == 0 ? 0 : cost(op, count, () -> Node.of(op, FIRST, count));
  }

  public boolean shifts(Op op, int count) {
    return shiftCost(op, count) >= 0;
  }

  private int cost(Op op, int number, Supplier<Node> tree) {
    return operations.computeIfAbsent(
        op.ordinal() * 128 + number,
        _ ->
            matcher.cover(tree.get(), TreeMatcher.Facts.NONE) instanceof Cover cover
                ? cover.cost()
                : -1);
  }

  public boolean callsThroughRegister() {
    return covers(Node.of(Op.CALL, anyAddress(target.description().code())));
  }

  public boolean jumpsThroughRegister() {
    return covers(Node.of(Op.JUMP, anyAddress(target.description().code())));
  }

  /** Whether one instruction gives both words of a product. */
  public boolean multipliesWide() {
    return routes != null && target.computing(Op.MUL_WIDE).stream().anyMatch(routes::isUsable);
  }

  /**
   * Whether one instruction adds an unsigned word to an address: a literal one, or one in
   * registers.
   */
  public boolean indexes(boolean literal) {
    Node index = Node.of(Op.PAIR, SECOND, Node.constant(0));
    Node base = literal ? Node.of(Symbol.of("", target.pointerBits())) : anyAddress(target.data());
    Node address = Node.of(Op.ADD_WIDE, index, base);
    return operations.computeIfAbsent(
            literal ? -1 : -2,
            _ ->
                routes != null
                        && Stream.of(
                                Node.sized(Op.LOAD, target.bits(), address),
                                Node.store(target.bits(), address, Node.register(Abi.LIMIT + 3)))
                            .allMatch(
                                tree ->
                                    target.computing(tree.op()).stream()
                                        .anyMatch(
                                            it ->
                                                routes.isUsable(it)
                                                    && it.inputs().size() < (literal ? 3 : 5)
                                                    && Binding.of(it, tree, _ -> false) != null))
                    ? 1
                    : 0)
        == 1;
  }

  /**
   * What a carry chain costs; -1 if the processor cannot do it.
   *
   * @param test what is branched on afterwards, if anything
   */
  public int cost(List<Statement.Link> links, @Nullable Node test) {
    var numbers = new IdentityHashMap<Node, Node>();
    var code = new ArrayList<Code>();
    var key = new StringBuilder(String.valueOf(test));
    int stride = links.size() + 1 & -2;
    for (Statement.Link link : links) {
      int at = Abi.LIMIT + code.size();
      Node left = standIn(link.tree().left(), at, numbers);
      Node right = standIn(link.tree().right(), at + stride, numbers);
      int[] results = link.result() == Abi.NONE ? Code.NONE : new int[] {at + 2 * stride};
      code.add(new Code.Link(link.tree().op(), results, left, right, code.size()));
      key.append(link.tree().op()).append(left).append(right).append(results.length);
    }
    return chains.computeIfAbsent(key.toString(), _ -> trial(code, test));
  }

  private static Node standIn(Node word, int register, Map<Node, Node> known) {
    return word.isConstant()
        ? word
        : word.isLiteral()
            ? Node.constant(0x55)
            : known.computeIfAbsent(word, _ -> Node.register(register));
  }

  private int trial(List<Code> links, @Nullable Node test) {
    if (routes != null) {
      Optional.ofNullable(test)
          .ifPresent(it -> links.add(new Code.Operation(Code.NONE, it, false)));
      return Reloader.cost(links, test != null, routes);
    } else if (links.size() != 2
        || test != null
        || links.stream().anyMatch(it -> it.results().length == 0)) {
      return -1;
    }
    List<Node> trees =
        links.stream()
            .map(Code.Link.class::cast)
            .map(it -> Node.of(it.op(), it.left(), it.right()))
            .toList();
    return matcher.chain(trees.getFirst(), trees.getLast(), TreeMatcher.Facts.NONE)
            instanceof List<Applied> covers
        ? covers.getFirst().cost() + covers.getLast().cost()
        : -1;
  }

  /** The instruction that copies one real register to another. */
  public Code.@Nullable Apply move(int to, int from) {
    return moves
        .computeIfAbsent(
            to * Abi.LIMIT + from,
            _ ->
                Optional.ofNullable(matcher.move(to, from))
                    .map(
                        cover -> {
                          int[] inputs =
                              Arrays.stream(cover.inputs())
                                  .mapToInt(it -> ((Cover.Held) it).register())
                                  .toArray();
                          return new Code.Apply(
                              cover.pattern(), new int[] {to}, inputs, cover.immediates());
                        }))
        .orElse(null);
  }

  /** The one instruction that adds a real register to another; null if there is none. */
  public Code.@Nullable Apply addTo(int to, int from) {
    return matcher.alone(to, Node.of(Op.ADD, Node.register(to), Node.register(from)))
            instanceof Applied cover
        ? new Code.Apply(
            cover.pattern(),
            new int[] {to},
            Arrays.stream(cover.inputs()).mapToInt(it -> ((Cover.Held) it).register()).toArray(),
            cover.immediates())
        : null;
  }

  /**
   * The code of a tree without comparisons.
   *
   * @param result where its value goes, or {@link Abi#NONE} if it has none
   * @param registers gives a virtual register among some real ones, or with -1, among all
   */
  public List<Code> straight(int result, Node tree, LongToIntFunction registers) {
    var code = new ArrayList<Code>();
    var emitter =
        new Emitter(target, routes) {
          @Override
          int newRegister(long among) {
            return registers.applyAsInt(among);
          }

          @Override
          void add(Code more) {
            code.add(more);
          }

          @Override
          void choose(Cover.Chosen chosen, int into) {
            throw new NoWay(tree);
          }
        };
    TreeMatcher.Facts none = TreeMatcher.Facts.NONE;
    Cover cover =
        result == Abi.NONE ? matcher.cover(tree, none) : matcher.coverInto(result, tree, none);
    if (cover == null) {
      throw new NoWay(tree);
    } else if (result == Abi.NONE) {
      code.add(emitter.last((Applied) cover, false));
    } else {
      emitter.into(result, cover);
    }
    return code;
  }

  /**
   * The same once registers are allocated, with at most one to spare. Null if that is too few.
   *
   * @param scratch a register that may be changed, or {@link Abi#NONE}
   */
  public @Nullable List<Code> late(int result, Node tree, int scratch) {
    int[] next = {Abi.LIMIT};
    long[] allowed = {-1};
    List<Code> code =
        straight(
            result,
            tree,
            among -> {
              allowed[0] &= among;
              return next[0]++;
            });
    var renamed = new ArrayList<Code>();
    int inScratch = Abi.NONE;
    for (Code one : code) {
      for (int input : one.inputs()) {
        if (input >= Abi.LIMIT ? input != inScratch : input == scratch && inScratch != Abi.NONE) {
          return null;
        }
      }
      for (int written : one.results()) {
        if (written >= Abi.LIMIT && (!Abi.holds(allowed[0], scratch) || one.results().length > 1)) {
          return null;
        }
        inScratch = written >= Abi.LIMIT ? written : inScratch;
      }
      renamed.add(one.renamed(register -> register >= Abi.LIMIT ? scratch : register));
    }
    return renamed;
  }
}
