package dev.opwright.backend.reload;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Flags;
import dev.opwright.backend.derive.Immediate;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.derive.Port;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.backend.tree.Symbol;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The graph along which words move: from which kinds of place to which each copy leads, and how far
 * it is from any to any. A kind is one register, the near cells, other memory, or a literal.
 */
public final class Routes {
  /** The distance where there is no way. */
  public static final int FAR = 1 << 20;

  /** The symbol of the cells that lie among the variables. */
  public static final String CELLS = "__rt.cells";

  /**
   * One result of a pattern that copies, or that loads a literal.
   *
   * @param sources the kinds that it copies from
   */
  record Lane(Pattern pattern, int index, int cost, int[] sources) {
    /** What it costs at least, given a value's distance to each kind. */
    int estimate(int[] distances, boolean isLiteral) {
      int best = !copies() && isLiteral ? 0 : FAR;
      for (int source : sources) {
        best = Math.min(best, distances[source]);
      }
      return best + cost;
    }

    boolean copies() {
      return pattern.tree().op() == Op.COPY;
    }
  }

  final Target target;
  final Abi abi;
  final int units;
  final int near;
  final int memory;
  final int literal;

  /** The locations that the search may use as it likes, those that most copies touch last. */
  final int[] scratch;

  /** How many locations have their contents tracked. */
  final int tracked;

  /** The cells of memory in a word. */
  final int stride;

  /** The plain loads and stores whose address is in registers. */
  final List<Pattern> loads;

  final List<Pattern> stores;

  /** The least that it costs to reach a known address through registers. */
  final int indirect;

  private final Map<Pattern, List<Port>> groups = new IdentityHashMap<>();
  private final List<Node> cells = new ArrayList<>();

  /** The homes that may hold an operand for a moment, before its result takes its place. */
  final long lent;

  /** The registers that can be filled but never copied, so that no value is safe in them. */
  final long deadEnds;

  private final int[][] distances;
  private final List<List<Lane>> lanes = new ArrayList<>();
  private final Map<Pattern, Boolean> usable = new IdentityHashMap<>();
  private final Map<Pattern, Integer> costs = new IdentityHashMap<>();
  private final Map<Op, Boolean> loading = new EnumMap<>(Op.class);
  private final int[] traffic;
  private final int[] homeKinds;

  public Routes(Target target) {
    this.target = target;
    abi = target.abi();
    units = abi.units().size();
    lent = (target.allocatable() | Abi.maskOf(abi.frame())) & Bits.mask(units);
    near = units;
    memory = units + 1;
    literal = units + 2;
    stride = Math.max(1, abi.bits() / target.data().cellBits());
    tracked = Math.max(units, Bits.length(abi.scratch()));
    traffic = new int[tracked];
    distances = new int[literal + 1][literal + 1];
    for (int[] row : distances) {
      Arrays.fill(row, FAR);
      lanes.add(new ArrayList<>());
    }
    target.cheapestFirst(target.rules().copies()).forEach(this::file);
    target.computing(Op.CONSTANT).stream()
        .filter(it -> it.tree().arity() == 0 && it.words() == it.results().size())
        .forEach(this::file);
    loads = throughRegisters(Op.LOAD);
    stores = throughRegisters(Op.STORE);
    indirect =
        Stream.concat(loads.stream(), stores.stream()).mapToInt(target::cost).min().orElse(FAR)
            + 3 * target.unitCost();
    for (Pattern access : Stream.concat(loads.stream(), stores.stream()).toList()) {
      boolean reads = access.tree().op() == Op.LOAD;
      Node value = access.tree().children().getLast();
      int cost = target.cost(access) + 2 * target.unitCost() * abi.pointerWords();
      for (int kind :
          reads
              ? kinds(access, access.results().getFirst())
              : value.op() == Op.INPUT
                  ? kinds(access, access.inputs().get(value.number()))
                  : new int[] {literal}) {
        for (int cells : new int[] {near, memory}) {
          shorten(reads ? cells : kind, reads ? kind : cells, cost);
        }
      }
    }
    scratch =
        Abi.members(abi.scratch()).stream()
            .sorted(Comparator.comparingInt(it -> traffic[it]))
            .mapToInt(it -> it)
            .toArray();
    for (int round = 0; round < 2; round++) {
      for (int via : scratch) {
        for (int from = 0; from <= literal; from++) {
          for (int to = 0; to < literal; to++) {
            shorten(from, to, distances[from][kindOf(via)] + distances[kindOf(via)][to]);
          }
        }
      }
    }
    deadEnds =
        Abi.maskOf(
            IntStream.of(scratch)
                .filter(at -> at < units && IntStream.of(distances[at]).allMatch(it -> it >= FAR))
                .boxed()
                .toList());
    homeKinds =
        abi.homes().isEmpty() ? new int[] {kindOf(units)} : new int[] {abi.homes().getFirst()};
  }

  /** Where no address fits in registers or in an instruction, those through a pointer in cells. */
  private List<Pattern> throughRegisters(Op op) {
    List<Pattern> found = throughPorts(op, false);
    boolean isDirect =
        IntStream.range(0, units)
            .anyMatch(it -> (op == Op.LOAD ? distances[memory][it] : distances[it][memory]) < FAR);
    return found.isEmpty() && !isDirect ? throughPorts(op, true) : found;
  }

  private List<Pattern> throughPorts(Op op, boolean inCells) {
    return target.computing(op).stream()
        .filter(
            it ->
                it.tree().number() == abi.bits()
                    && !it.inputs().isEmpty()
                    && it.tree().left().op() != Op.IMMEDIATE)
        .filter(it -> it.stride() == null && (op == Op.LOAD || it.tree().right().arity() == 0))
        .filter(
            it ->
                Node.BOTTOM_UP.nodes(it.tree().left()).stream()
                    .noneMatch(node -> node.op().loads()))
        .filter(
            it ->
                it.ports().stream()
                    .allMatch(
                        port ->
                            port.isMemory()
                                ? inCells
                                : (port.registers() & (abi.scratch() | target.allocatable())) != 0))
        .toList();
  }

  private void file(Pattern pattern) {
    for (int index = 0; index < pattern.results().size(); index++) {
      var lane =
          new Lane(
              pattern,
              index,
              target.cost(pattern),
              pattern.tree().op() == Op.COPY
                  ? kinds(pattern, pattern.inputs().get(index))
                  : Code.NONE);
      for (int to : kinds(pattern, pattern.results().get(index))) {
        lanes.get(to).add(lane);
        for (int from :
            lane.copies()
                ? kinds(pattern, pattern.inputs().get(index))
                : pattern.tree().isConstant() ? new int[0] : new int[] {literal}) {
          shorten(from, to, target.cost(pattern));
          traffic[to < units ? to : from < units ? from : 0] +=
              to < units == from < units ? to < units ? 1 : 0 : 4;
        }
      }
    }
  }

  private void shorten(int from, int to, int cost) {
    distances[from][to] = Math.min(distances[from][to], cost);
  }

  private int[] kinds(Pattern pattern, Port port) {
    if (!port.isMemory()) {
      return port.choices();
    }
    Immediate address = pattern.immediates().get(port.address());
    boolean hasNear = abi.cells() instanceof Abi.Cells cells && cells.near() > 0;
    return IntStream.of(near, memory)
        .filter(
            it ->
                it == near ? hasNear && address.holds(cell(0)) : address.holds(addressOf(1 << 16)))
        .toArray();
  }

  /** The address of a cell, by its number. */
  Node cell(int number) {
    while (cells.size() <= number) {
      cells.add(addressOf(cells.size()));
    }
    return cells.get(number);
  }

  /** One port for each operand of a pattern, those without a choice first. */
  List<Port> groups(Pattern pattern) {
    return groups.computeIfAbsent(
        pattern,
        _ -> {
          var found = new ArrayList<Port>();
          for (Port port : pattern.ports()) {
            if (found.stream().noneMatch(it -> it.group() == port.group())) {
              found.add(port.choices().length == 1 ? 0 : found.size(), port);
            }
          }
          return found;
        });
  }

  private Node addressOf(int number) {
    Abi.Cells cells = abi.cells();
    int count = cells == null ? 0 : cells.near();
    return cells != null && number < count
        ? Node.constant(Bits.extend(cells.address() + (long) number * stride, abi.pointerBits()))
        : Node.of(
            Symbol.of(CELLS, Math.min(abi.pointerBits(), target.data().addressBits()))
                .plus((long) (number - count) * stride));
  }

  int kindOf(int location) {
    return location < units
        ? location
        : abi.cells() instanceof Abi.Cells cells && location - units < cells.near() ? near : memory;
  }

  /** Whether a location is the stack pointer's or the frame pointer's. */
  boolean isPinned(int location) {
    return abi.stack().contains(location) || abi.frame().contains(location);
  }

  /** Whether a pattern's operands can come from their homes, or it names a pinned register. */
  public boolean isUsable(Pattern pattern) {
    return usualCost(pattern) < FAR
        || usable.computeIfAbsent(
            pattern,
            _ ->
                pattern.inputs().stream()
                        .anyMatch(it -> IntStream.of(it.choices()).anyMatch(this::isPinned))
                    && pattern.results().stream()
                        .skip(pattern.words())
                        .allMatch(it -> (it.registers() & abi.scratch()) != 0));
  }

  /** Whether a pattern takes an operand from memory, at an address that it computes. */
  public boolean loadsOperand(Pattern pattern) {
    return pattern.tree().children().stream().anyMatch(Routes::loads);
  }

  private static boolean loads(Node tree) {
    return tree.op().loads() || tree.children().stream().anyMatch(Routes::loads);
  }

  /** Whether some pattern for an operation or a comparison takes an operand through a pointer. */
  public boolean takesLoads(Op op) {
    return loading.computeIfAbsent(
        op,
        _ ->
            op.isBinary()
                && (op.compares()
                        ? Stream.of(Op.EQ, Op.NE, Op.ULT)
                            .flatMap(it -> target.branching(it).stream())
                        : target.computing(op).stream())
                    .anyMatch(it -> loadsOperand(it) && !it.inputs().isEmpty()));
  }

  boolean isScratch(int location) {
    return Abi.holds(abi.scratch(), location);
  }

  int distance(int fromKind, int toKind) {
    return distances[fromKind][toKind];
  }

  List<Lane> into(int kind) {
    return lanes.get(kind);
  }

  /** How much other moves need a location: it is best filled last. */
  int traffic(int location) {
    return location < tracked ? traffic[location] : 0;
  }

  /** What a pattern costs with all its operands at home; {@link #FAR} or more if they cannot be. */
  public int usualCost(Pattern pattern) {
    return costs.computeIfAbsent(pattern, this::costAtHome);
  }

  private int costAtHome(Pattern pattern) {
    int cost = target.cost(pattern);
    for (Port input : pattern.inputs()) {
      cost += nearest(pattern, input, true);
    }
    for (int index = 0; index < pattern.results().size(); index++) {
      Port result = pattern.results().get(index);
      cost +=
          index < pattern.words()
              ? nearest(pattern, result, false)
              : result.isMemory() && pattern.flags().carryIn() != Flags.NONE
                      || (result.registers() & abi.scratch()) != 0
                  ? 0
                  : FAR;
    }
    return cost;
  }

  private int nearest(Pattern pattern, Port port, boolean inwards) {
    int best = FAR;
    for (int kind : kinds(pattern, port)) {
      for (int home : homeKinds) {
        int way = inwards ? distances[home][kind] : distances[kind][home];
        best =
            Math.min(
                best,
                kind == home || Abi.holds(target.allocatable(), kind) && kind < units
                    ? 0
                    : kind >= units || isScratch(kind) ? way / 2 + way / FAR * FAR : FAR);
      }
    }
    return best;
  }

  /** A location as a mask, which is empty if its contents are not tracked. */
  long bit(int location) {
    return location < tracked ? 1L << location : 0;
  }

  long mask(List<Goal> goals) {
    long mask = 0;
    for (Goal goal : goals) {
      mask |= bit(goal.location());
    }
    return mask;
  }
}
