package dev.opwright.backend.machine;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.MachineBlock;
import dev.opwright.backend.code.MachineFunction;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Keeps virtual registers on the stack, or builds them anew at each use if they are literals. */
final class Spiller {
  /** How many of the latest slots are tried for sharing. */
  private static final int SLOTS_TRIED = 48;

  private final MachineFunction function;
  private final Selector selector;
  private final Target target;
  private int firstOwn;
  private final Map<Integer, Node> places = new HashMap<>();
  private int slots;

  Spiller(MachineFunction function, Selector selector) {
    this.function = function;
    this.selector = selector;
    this.target = selector.target();
    this.firstOwn = function.registerCount();
  }

  /** Whether a register only carries a value to or from the stack. */
  boolean isOwn(int register) {
    return register >= firstOwn;
  }

  long bytes() {
    return (long) slots * target.abi().bytes();
  }

  void spill(List<Integer> registers, LiveRanges lifetimes) {
    places.clear();
    int tried = function.resumes() ? 0 : SLOTS_TRIED;
    var shared = new ArrayList<Occupancy>();
    var sharedFloats = new ArrayList<Occupancy>();
    var floatPlaces = new ArrayList<Node>();
    for (int register : registers.stream().filter(this::isFloat).toList()) {
      int slot = share(sharedFloats, tried, register, lifetimes);
      if (slot == floatPlaces.size()) {
        floatPlaces.add(floatPlace());
      }
      places.put(register, floatPlaces.get(slot));
    }
    // In the order of their numbers, the words of one value lie side by side.
    for (int register : registers.stream().filter(it -> !isFloat(it)).sorted().toList()) {
      places.put(
          register,
          function.literals.get(register) instanceof Node literal
              ? literal
              : place(slots + share(shared, tried, register, lifetimes)));
    }
    slots += shared.size();
    rewrite();
  }

  /** Takes one of the last few slots that is free while a register lives, or else a new one. */
  private static int share(List<Occupancy> shared, int tried, int register, LiveRanges lifetimes) {
    int[] range = lifetimes.of(register);
    int slot = Math.max(0, shared.size() - tried);
    while (slot < shared.size() && !shared.get(slot).isFree(range)) {
      slot++;
    }
    if (slot == shared.size()) {
      shared.add(new Occupancy(lifetimes.length()));
    }
    shared.get(slot).take(range);
    return slot;
  }

  private boolean isFloat(int register) {
    return (function.classes.getOrDefault(register, 0L) & target.floats()) != 0;
  }

  /** A new slot for a whole float register. */
  private Node floatPlace() {
    int size = target.abi().floats().bytes();
    while ((function.frame.locals() + bytes()) % size != 0) {
      slots++;
    }
    Node address = place(slots).left();
    slots += Math.ceilDiv(size, target.abi().bytes());
    return Node.sized(Op.LOAD, Node.inFloats(8 * size), address);
  }

  /** Gives each register a slot of its own, before any lifetime is known. */
  void spillApart(List<Integer> registers) {
    if (!registers.isEmpty()) {
      registers.forEach(
          it ->
              places.put(
                  it,
                  function.literals.get(it) instanceof Node literal
                      ? literal
                      : isFloat(it) ? floatPlace() : place(slots++)));
      rewrite();
      firstOwn = function.registerCount();
    }
  }

  /** Where offsets are short, the slots lie below the variables, whose place is still open. */
  private Node place(int slot) {
    long start = target.abi().reloads() ? function.frame.outgoing() : function.frame.locals();
    return Node.sized(
        Op.LOAD,
        target.bits(),
        target.above(function.frame.base(), start + (long) slot * target.abi().bytes()));
  }

  private void rewrite() {
    for (MachineBlock block : function.blocks) {
      block.code = rewritten(block);
    }
  }

  private List<Code> rewritten(MachineBlock block) {
    var out = new ArrayList<Code>(block.code.size());
    // A result is not stored until the next code has been seen, which may replace it.
    var pending = new LinkedHashMap<Integer, Integer>();
    var carriers = new HashMap<Integer, Integer>();
    int start = 0;
    while (start < block.code.size()) {
      int end = start + 1;
      while (end < block.code.size() && block.code.get(end).takesCarry()) {
        end++;
      }
      List<Code> group = block.code.subList(start, end);
      start = end;
      if (group.getFirst() instanceof Code.Source source) {
        out.add(source);
      } else if (group.size() > 1
          || group.getFirst().results().length != 1
          || !(places.get(group.getFirst().results()[0]) instanceof Node place
              && place.isLiteral())) {
        // Cells are so many that a value may stay in one up to the next call.
        if (target.abi().cells() == null) {
          carriers.keySet().retainAll(pending.keySet());
        }
        IntStream.of(group.getFirst().results()).forEach(pending::remove);
        store(pending, out);
        addCarried(group, carriers, pending, out);
        if (group.getFirst() instanceof Code.Call) {
          carriers.clear();
        }
      } else {
        // The pieces that the literal was built from go with it.
        Code user = group.getFirst();
        while (!out.isEmpty()
            && out.getLast().results().length == 1
            && out.getLast().results()[0] >= Abi.LIMIT
            && IntStream.of(user.inputs()).anyMatch(it -> it == out.getLast().results()[0])) {
          user = out.removeLast();
        }
      }
    }
    // What a branch writes on its way is never read.
    if (block.successors.size() < 2) {
      store(pending, out);
    }
    return out;
  }

  private void addCarried(
      List<Code> group,
      Map<Integer, Integer> carriers,
      Map<Integer, Integer> pending,
      List<Code> out) {
    if (group.getFirst() instanceof Code.Move(int to, int from)
        && places.containsKey(from)
        && !carriers.containsKey(from)
        && target.abi().cells() == null) {
      if (places.containsKey(to)) {
        pending.put(to, carrier(to));
        carriers.putAll(pending);
      }
      load(pending.getOrDefault(to, to), from, out);
      return;
    }
    var written = new HashSet<Integer>();
    for (Code code : group) {
      for (int input : code.inputs()) {
        if (places.containsKey(input) && !carriers.containsKey(input) && !written.contains(input)) {
          carriers.put(input, carrier(input));
          load(carriers.get(input), input, out);
        }
      }
      IntStream.of(code.results()).forEach(written::add);
    }
    for (Code code : group) {
      for (int result : code.results()) {
        if (places.containsKey(result)) {
          boolean isRead =
              group.stream()
                  .flatMapToInt(it -> IntStream.of(it.inputs()))
                  .anyMatch(it -> it == result);
          carriers.compute(result, (_, old) -> old != null && isRead ? old : carrier(result));
          pending.put(result, carriers.get(result));
        }
      }
      out.add(carriers.isEmpty() ? code : code.renamed(it -> carriers.getOrDefault(it, it)));
    }
  }

  private int carrier(int spilled) {
    return newRegister(function.classes.getOrDefault(spilled, -1L));
  }

  private int newRegister(long among) {
    return among == -1 ? function.newRegister() : function.newRegister(among);
  }

  /** A carrier that takes only some registers may be none that loads and stores take. */
  private void load(int into, int spilled, List<Code> out) {
    out.addAll(
        selector.straight(into, Objects.requireNonNull(places.get(spilled)), this::newRegister));
  }

  private void store(Map<Integer, Integer> pending, List<Code> out) {
    pending.forEach(
        (spilled, carrier) -> {
          Node place = Objects.requireNonNull(places.get(spilled));
          out.addAll(
              selector.straight(
                  Abi.NONE,
                  Node.store(place.number(), place.left(), Node.register(carrier)),
                  this::newRegister));
        });
    pending.clear();
  }
}
