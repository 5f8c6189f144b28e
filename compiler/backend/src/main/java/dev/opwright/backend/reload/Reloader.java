package dev.opwright.backend.reload;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.MachineBlock;
import dev.opwright.backend.code.MachineFunction;
import dev.opwright.backend.code.NoWay;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.passes.dataflow.Graph;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a function's operations into instructions. Each block is searched by itself, from what the
 * block before it leaves in registers. A loop is searched several times, to find what is worth
 * keeping in registers from one round to the next.
 */
public final class Reloader {
  /** A function with more blocks than this keeps nothing in registers round its loops. */
  private static final int LARGE = 600;

  /** In eighths, how much it counts that a value leaves a block without having gone home. */
  private static final int DEBT = 6;

  private static final int DEBT_IN_LOOP = 2;

  /** A block that runs so often, each time that its function does, gets a wider search. */
  private static final double HOT = 0.9;

  private record Edge(int from, int to) {}

  private record Request(int block, Boundary entry, List<BlockSearch.Exit> exits, int debt) {}

  /** The code of all blocks and edges, for one choice of what loops start with. */
  private final class Attempt {
    final Transitions.Branched[] ends = new Transitions.Branched[blocks.size()];
    final @Nullable Boundary[] entries = new Boundary[blocks.size()];
    final Map<Edge, Contents> edges = new HashMap<>();

    double cost(BitSet loop) {
      double cost =
          loop.stream()
              .mapToDouble(it -> weight(blocks.get(it).weight) * ends[it].state().cost())
              .sum();
      for (var edge : edges.entrySet()) {
        int from = edge.getKey().from;
        int to = edge.getKey().to;
        if (edge.getValue().cost() > 0 && (loop.get(from) || loop.get(to))) {
          int jump = isCritical(from, to) ? 2 * routes.target.unitCost() : 0;
          cost +=
              weight(blocks.get(from).weight * chance(from, to)) * (edge.getValue().cost() + jump);
        }
      }
      return cost;
    }
  }

  private final Routes routes;
  private final MachineFunction function;
  private final List<MachineBlock> blocks;
  private final int[][] successors;
  private final List<List<Integer>> predecessors = new ArrayList<>();
  private final BitSet[] liveIn;
  private final BlockSearch[] searches;
  private final Map<Request, Transitions.Branched> known = new HashMap<>();

  /** By header, the blocks of each loop. */
  private final Map<Integer, BitSet> loops = new TreeMap<>();

  private Reloader(MachineFunction function, int[] homes, Routes routes, boolean joins) {
    this.routes = routes;
    this.function = function;
    function.skipEmptyBlocks();
    function.blocks =
        new ArrayList<>(
            Graph.<MachineBlock>postorder(
                    function.blocks.subList(0, 1), it -> it.successors.reversed())
                .reversed());
    blocks = List.copyOf(function.blocks);
    successors = function.successors();
    liveIn = new BitSet[blocks.size()];
    searches = new BlockSearch[blocks.size()];
    var liveOut = new BitSet[blocks.size()];
    Arrays.setAll(liveOut, _ -> new BitSet());
    function.forEachLiveOut((register, block) -> liveOut[block].set(register));
    blocks.forEach(_ -> predecessors.add(new ArrayList<>()));
    var values = new Values(routes);
    for (int index = 0; index < blocks.size(); index++) {
      for (int next : successors[index]) {
        predecessors.get(next).add(index);
      }
      BitSet live = (BitSet) liveOut[index].clone();
      for (Code code : blocks.get(index).code.reversed()) {
        IntStream.of(code.results()).forEach(live::clear);
        IntStream.of(code.inputs()).filter(it -> it >= Abi.LIMIT).forEach(live::set);
      }
      liveIn[index] = live;
      searches[index] =
          new BlockSearch(
              new Steps(
                  blocks.get(index).code, live, liveOut[index], homes, routes.abi, values, joins),
              routes,
              values,
              blocks.get(index).weight >= HOT);
    }
    for (int index = 0; index < blocks.size() && blocks.size() <= LARGE; index++) {
      findLoop(index);
    }
  }

  /**
   * Afterwards the function has only patterns with real operands, calls and returns.
   *
   * @param homes by register, its location
   * @throws NoWay if the operands of an operation cannot be brought to any pattern for it
   */
  public static void apply(MachineFunction function, int[] homes, Routes routes) {
    try {
      var reloader = new Reloader(function, homes, routes, true);
      reloader.install(reloader.best());
    } catch (NoWay _) {
      // Some processors get through only with assignments joined, and some only with them apart.
      try {
        new Reloader(function, homes, routes, true).installPlain();
      } catch (NoWay _) {
        new Reloader(function, homes, routes, false).installPlain();
      }
    }
  }

  private void installPlain() {
    install(attempt(Map.of(), DEBT, true));
  }

  /**
   * What some straight code costs with each register in a home of its own; -1 if it cannot be done.
   */
  public static int cost(List<Code> code, boolean branches, Routes routes) {
    Abi abi = routes.abi;
    var liveIn = new BitSet();
    var liveOut = new BitSet();
    for (Code each : code) {
      IntStream.of(each.inputs())
          .filter(it -> !liveOut.get(it) && it >= Abi.LIMIT)
          .forEach(liveIn::set);
      IntStream.of(each.results()).filter(it -> it >= Abi.LIMIT).forEach(liveOut::set);
    }
    int[] homes =
        IntStream.range(0, Math.max(Abi.LIMIT, Math.max(liveIn.length(), liveOut.length())))
            .toArray();
    List<Integer> registers = abi.homes().stream().sorted().toList().reversed();
    for (int index = 0; Abi.LIMIT + index < homes.length; index++) {
      homes[Abi.LIMIT + index] =
          abi.cells() instanceof Abi.Cells cells && registers.size() <= (index | 1)
              ? cells.first() + cells.fixed() + index
              : registers.get((index ^ 1) % registers.size());
    }
    var values = new Values(routes);
    var search =
        new BlockSearch(
            new Steps(code, liveIn, liveOut, homes, abi, values, true), routes, values, false);
    var exit = new BlockSearch.Exit(new Boundary(List.of(), liveOut), branches ? 0.5 : 1, false);
    try {
      Contents end =
          search
              .run(
                  search.entering(new Boundary(List.of(), liveIn)),
                  branches ? List.of(exit, exit) : List.of(exit),
                  DEBT)
              .state();
      return search.onEdge(end, new Boundary(List.of(), liveOut)) instanceof Contents rest
          ? end.cost() + rest.cost()
          : -1;
    } catch (NoWay _) {
      return -1;
    }
  }

  /**
   * The code that stores some locations in the words from an address on. It then moves a stack
   * pointer's upper word down by one, if that is given, and clears the register that is kept zero.
   */
  public static List<Code> keeping(
      List<Integer> locations, Node area, int stackTop, Routes routes) {
    var code = new ArrayList<Code>();
    int[] homes =
        IntStream.range(0, Abi.LIMIT + locations.size())
            .map(it -> it < Abi.LIMIT ? it : locations.get(it - Abi.LIMIT))
            .toArray();
    int[] scratch =
        IntStream.range(Abi.LIMIT, homes.length)
            .filter(it -> routes.isScratch(homes[it]))
            .toArray();
    code.add(
        new Code.Receive(
            new Code.Handover(scratch, IntStream.of(scratch).map(it -> homes[it]).toArray())));
    var live = new BitSet();
    for (int index = 0; index < locations.size(); index++) {
      code.add(
          new Code.Operation(
              Code.NONE,
              Node.store(
                  routes.abi.bits(), wordOf(area, index, routes), Node.register(Abi.LIMIT + index)),
              false));
      live.set(Abi.LIMIT + index, !routes.isScratch(locations.get(index)));
    }
    IntStream.of(scratch).forEach(it -> homes[it] = Abi.NONE);
    if (stackTop != Abi.NONE) {
      code.add(
          new Code.Operation(
              new int[] {stackTop}, Node.of(Op.ADD, Node.register(stackTop), -1), false));
    }
    return straight(code, live, homes, routes);
  }

  /** The code that loads them again. */
  public static List<Code> restoring(List<Integer> locations, Node area, Routes routes) {
    // The others need scratch registers on their way, so those come last.
    var code = new ArrayList<Code>();
    var inRegisters = new ArrayList<Integer>();
    for (int index = 0; index < locations.size(); index++) {
      if (locations.get(index) < routes.units && routes.isScratch(locations.get(index))) {
        inRegisters.add(index);
      } else if (!routes.isScratch(locations.get(index))) {
        code.addAll(restoring(List.of(index), locations, area, routes));
      }
    }
    for (int index = 0; index < locations.size(); index++) {
      if (locations.get(index) >= routes.units && routes.isScratch(locations.get(index))) {
        code.addAll(restoring(List.of(index), locations, area, routes));
      }
    }
    code.addAll(restoring(inRegisters, locations, area, routes));
    return code;
  }

  private static List<Code> restoring(
      List<Integer> indices, List<Integer> locations, Node area, Routes routes) {
    var code = new ArrayList<Code>();
    int[] places = indices.stream().mapToInt(locations::get).toArray();
    int[] homes = new int[Abi.LIMIT + places.length];
    Arrays.setAll(
        homes,
        it ->
            it < Abi.LIMIT
                ? it
                : routes.isScratch(places[it - Abi.LIMIT]) ? Abi.NONE : places[it - Abi.LIMIT]);
    for (int at = 0; at < places.length; at++) {
      code.add(
          new Code.Operation(
              new int[] {Abi.LIMIT + at},
              Node.sized(Op.LOAD, routes.abi.bits(), wordOf(area, indices.get(at), routes)),
              false));
    }
    code.add(
        new Code.Return(
            new Code.Handover(IntStream.range(Abi.LIMIT, homes.length).toArray(), places), false));
    List<Code> found =
        indices.isEmpty()
            ? List.of()
            : straight(code, new BitSet(), homes, routes).stream()
                .filter(Code.Apply.class::isInstance)
                .toList();
    if (IntStream.of(places).anyMatch(routes::isScratch)
        && found.stream()
            .flatMapToInt(it -> IntStream.of(it.results()))
            .anyMatch(it -> it >= routes.units && !Moment.contains(places, it))) {
      throw new NoWay("restoring the last cells after an interrupt, with none to spare");
    }
    return found;
  }

  private static Node wordOf(Node area, int index, Routes routes) {
    return Node.of(area.symbol().plus((long) index * routes.stride));
  }

  private static List<Code> straight(List<Code> code, BitSet live, int[] homes, Routes routes) {
    var values = new Values(routes);
    var search =
        new BlockSearch(
            new Steps(code, live, new BitSet(), homes, routes.abi, values, true),
            routes,
            values,
            true);
    Contents end = search.run(Contents.empty(routes.tracked), List.of(), DEBT).state();
    return Stream.concat(
            end.toList().stream(),
            Objects.requireNonNull(search.onEdge(end, new Boundary(List.of(), new BitSet())))
                .toList()
                .stream())
        .toList();
  }

  private void findLoop(int header) {
    var body = new BitSet();
    var pending =
        new ArrayDeque<>(predecessors.get(header).stream().filter(it -> it >= header).toList());
    while (pending.poll() instanceof Integer block) {
      if (block >= header && !body.get(block)) {
        body.set(block);
        pending.addAll(block == header ? List.of() : predecessors.get(block));
      }
    }
    if (!body.isEmpty()) {
      loops.put(header, body);
    }
  }

  private double weight(double frequency) {
    return routes.target.isForSize() ? 1 + Math.min(frequency, 8) / 64 : frequency + 0.1;
  }

  private double chance(int from, int to) {
    double taken = blocks.get(from).taken;
    return successors[from].length != 2 ? 1 : successors[from][0] == to ? taken : 1 - taken;
  }

  private boolean isCritical(int from, int to) {
    return successors[from].length > 1 && predecessors.get(to).size() > 1;
  }

  private Attempt best() {
    Attempt plain = attempt(Map.of(), DEBT, false);
    if (loops.isEmpty()) {
      return plain;
    }
    var chosen = new HashMap<Integer, Boundary>();
    var costs = new HashMap<Integer, Double>();
    loops.forEach((header, body) -> costs.put(header, plain.cost(body)));
    // A first try pays nothing for what it leaves in registers; each later one starts from the
    // last.
    Attempt last = attempt(null, 0, false);
    for (int round = 0; round < 3; round++) {
      var offers = new HashMap<Integer, Boundary>();
      for (int header : loops.keySet()) {
        Boundary offer = fromLatch(last, header);
        Boundary before = last.entries[header];
        offers.put(header, round == 1 && before != null ? offer.keeping(before::has) : offer);
      }
      Attempt next = attempt(offers, DEBT_IN_LOOP, false);
      loops.forEach(
          (header, body) -> {
            if (next.cost(body) < Objects.requireNonNull(costs.get(header))) {
              costs.put(header, next.cost(body));
              chosen.put(header, offers.get(header));
            }
          });
      last = next;
    }
    var all = new BitSet();
    all.set(0, blocks.size());
    Attempt mixed = attempt(chosen, DEBT_IN_LOOP, false);
    return Stream.of(plain, mixed, last)
        .min(Comparator.comparingDouble(it -> it.cost(all)))
        .orElseThrow();
  }

  /** What the most frequent way back to a loop's header has in registers that the loop uses. */
  private Boundary fromLatch(Attempt attempt, int header) {
    int latch =
        predecessors.get(header).stream()
            .filter(it -> it >= header)
            .max(Comparator.comparingDouble(it -> blocks.get(it).weight))
            .orElseThrow();
    var used = new BitSet();
    var assigned = new BitSet();
    Objects.requireNonNull(loops.get(header)).stream()
        .forEach(
            block ->
                blocks
                    .get(block)
                    .code
                    .forEach(
                        code -> {
                          IntStream.of(code.inputs()).forEach(used::set);
                          IntStream.of(code.results()).forEach(assigned::set);
                        }));
    Boundary offer =
        searches[latch]
            .offered(attempt.ends[latch].state(), liveIn[header])
            .keeping(it -> it.register() == Abi.NONE || used.get(it.register()));
    return new Boundary(
        offer.entries().stream()
            .map(
                it ->
                    new Boundary.Entry(
                        it.location(),
                        it.register(),
                        it.literal(),
                        it.register() != Abi.NONE && assigned.get(it.register())))
            .toList(),
        offer.live());
  }

  /**
   * @param headers what loops start with; null to let their ends ignore that
   * @param isPlain whether every block starts with all values at home
   */
  private Attempt attempt(
      @Nullable Map<Integer, Boundary> headers, int debtInLoop, boolean isPlain) {
    var attempt = new Attempt();
    var inLoop = new BitSet();
    loops.values().forEach(inLoop::or);
    for (int index = 0; index < blocks.size(); index++) {
      int block = index;
      if (isPlain || predecessors.get(index).stream().anyMatch(it -> it >= block)) {
        attempt.entries[index] =
            headers != null && headers.get(index) instanceof Boundary given
                ? given
                : new Boundary(List.of(), liveIn[index]);
      }
    }
    for (int index = 0; index < blocks.size(); index++) {
      int block = index;
      Boundary entry =
          attempt.entries[index] instanceof Boundary given ? given : joined(attempt, index);
      attempt.entries[index] = entry;
      List<BlockSearch.Exit> exits =
          IntStream.of(successors[index])
              .mapToObj(
                  to ->
                      new BlockSearch.Exit(
                          headers == null && to <= block ? null : expected(attempt, block, to),
                          chance(block, to),
                          isCritical(block, to)))
              .toList();
      attempt.ends[index] =
          known.computeIfAbsent(
              new Request(index, entry, exits, inLoop.get(index) ? debtInLoop : DEBT),
              it -> searches[block].run(searches[block].entering(entry), exits, it.debt));
    }
    for (int from = 0; from < blocks.size(); from++) {
      for (int to : successors[from]) {
        if (!(searches[from].onEdge(
                attempt.ends[from].state(), Objects.requireNonNull(attempt.entries[to]))
            instanceof Contents code)) {
          throw new NoWay("a move between two places");
        }
        attempt.edges.put(new Edge(from, to), code);
      }
    }
    return attempt;
  }

  /** What a block will start with, as far as that is decided when one before it is searched. */
  private @Nullable Boundary expected(Attempt attempt, int from, int to) {
    return attempt.entries[to] instanceof Boundary given
        ? given
        : predecessors.get(to).stream()
                    .anyMatch(it -> it < from && blocks.get(it).weight >= blocks.get(from).weight)
                && predecessors.get(to).size() == 2
            ? offer(attempt, predecessors.get(to).getFirst(), to).keeping(Boundary.Entry::isAway)
            : null;
  }

  private Boundary offer(Attempt attempt, int from, int to) {
    return searches[from].offered(attempt.ends[from].state(), liveIn[to]);
  }

  /** What all ways into a block have in registers, and what the most frequent has only there. */
  private Boundary joined(Attempt attempt, int block) {
    List<Integer> before = predecessors.get(block);
    if (before.isEmpty()) {
      return new Boundary(List.of(), liveIn[block]);
    }
    List<Boundary> offers =
        before.stream()
            .sorted(Comparator.comparingDouble(it -> -blocks.get(it).weight * chance(it, block)))
            .map(it -> offer(attempt, it, block))
            .toList();
    var entries = new ArrayList<Boundary.Entry>();
    for (Boundary.Entry entry : offers.getFirst().entries()) {
      boolean isAway = offers.stream().anyMatch(it -> it.isAway(entry.register()));
      long others =
          offers.stream().filter(it -> it.has(entry) || it.isAway(entry.register())).count();
      boolean isFirst = entries.stream().noneMatch(it -> it.register() == entry.register());
      if (offers.stream().allMatch(it -> it.has(entry))
          || entry.isAway() && isFirst && (before.size() == 2 || 2 * others > before.size())) {
        entries.add(
            new Boundary.Entry(entry.location(), entry.register(), entry.literal(), isAway));
      }
    }
    return new Boundary(entries, liveIn[block]);
  }

  private void install(Attempt attempt) {
    for (int index = 0; index < blocks.size(); index++) {
      blocks.get(index).code = attempt.ends[index].state().toList();
    }
    for (int from = 0; from < blocks.size(); from++) {
      MachineBlock block = blocks.get(from);
      var next = new ArrayList<>(block.successors);
      for (int side = 0; side < next.size(); side++) {
        int to = successors[from][side];
        List<Code> code = Objects.requireNonNull(attempt.edges.get(new Edge(from, to))).toList();
        if (next.size() == 1) {
          block.code.addAll(code);
        } else if (predecessors.get(to).size() == 1) {
          next.get(side).code.addAll(0, code);
        } else if (!code.isEmpty()) {
          var between = new MachineBlock(block.weight * chance(from, to));
          between.code = code;
          between.successors = List.of(next.set(side, between));
          function.blocks.add(between);
        }
      }
      block.successors = next;
    }
    for (int index = 0; index < blocks.size(); index++) {
      if (attempt.ends[index].negated()) {
        blocks.get(index).successors = blocks.get(index).successors.reversed();
        blocks.get(index).taken = 1 - blocks.get(index).taken;
      }
    }
  }
}
