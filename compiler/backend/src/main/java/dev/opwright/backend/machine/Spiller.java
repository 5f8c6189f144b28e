package dev.opwright.backend.machine;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Target;
import dev.opwright.backend.select.Code;
import dev.opwright.backend.select.MachineBlock;
import dev.opwright.backend.select.MachineFunction;
import dev.opwright.backend.select.Selector;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.HashMap;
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
    for (int register : registers) {
      if (function.literals.get(register) instanceof Node literal) {
        places.put(register, literal);
        continue;
      }
      int[] range = lifetimes.of(register);
      int slot = Math.max(0, shared.size() - tried);
      while (slot < shared.size() && !shared.get(slot).isFree(range)) {
        slot++;
      }
      if (slot == shared.size()) {
        shared.add(new Occupancy(lifetimes.length()));
      }
      shared.get(slot).take(range);
      places.put(register, place(slots + slot));
    }
    slots += shared.size();
    rewrite();
  }

  /** Gives each register a slot of its own, before any lifetime is known. */
  void spillApart(List<Integer> registers) {
    if (!registers.isEmpty()) {
      registers.forEach(
          it ->
              places.put(
                  it,
                  function.literals.get(it) instanceof Node literal ? literal : place(slots++)));
      rewrite();
      firstOwn = function.registerCount();
    }
  }

  private Node place(int slot) {
    long offset = function.frame.locals() + (long) slot * target.abi().bytes();
    return Node.sized(Op.LOAD, target.bits(), target.above(function.frame.base(), offset));
  }

  private void rewrite() {
    for (MachineBlock block : function.blocks) {
      block.code = rewritten(block);
    }
  }

  private List<Code> rewritten(MachineBlock block) {
    var out = new ArrayList<Code>(block.code.size());
    // A result is not stored until the next code has been seen, which may replace it.
    int pending = Abi.NONE;
    int carrier = Abi.NONE;
    for (Code code : block.code) {
      if (code instanceof Code.Source) {
        out.add(code);
        continue;
      } else if (places.get(code.result()) instanceof Node place && place.isLiteral()) {
        continue;
      }
      var carriers = new HashMap<Integer, Integer>(4);
      if (pending != Abi.NONE) {
        carriers.put(pending, carrier);
        if (code.result() != pending) {
          store(pending, carrier, out);
        }
      }
      pending = places.containsKey(code.result()) ? code.result() : Abi.NONE;
      if (pending != Abi.NONE && IntStream.of(code.inputs()).noneMatch(it -> it == code.result())) {
        carriers.put(pending, function.newRegister());
      }
      addCarried(code, carriers, out);
      carrier = carriers.getOrDefault(pending, Abi.NONE);
    }
    // What a branch writes on its way is never read.
    if (pending != Abi.NONE && block.successors.size() < 2) {
      store(pending, carrier, out);
    }
    return out;
  }

  private void addCarried(Code code, Map<Integer, Integer> carriers, List<Code> out) {
    if (code instanceof Code.Move(int to, int from)
        && places.containsKey(from)
        && !carriers.containsKey(from)) {
      load(carriers.getOrDefault(to, to), from, out);
      return;
    }
    for (int input : code.inputs()) {
      if (places.containsKey(input) && !carriers.containsKey(input)) {
        int fresh = function.newRegister();
        carriers.put(input, fresh);
        load(fresh, input, out);
      }
    }
    out.add(carriers.isEmpty() ? code : code.renamed(it -> carriers.getOrDefault(it, it)));
  }

  private void load(int into, int spilled, List<Code> out) {
    out.addAll(
        selector.straight(
            into, Objects.requireNonNull(places.get(spilled)), function::newRegister));
  }

  private void store(int spilled, int from, List<Code> out) {
    Node address = Objects.requireNonNull(places.get(spilled)).left();
    out.addAll(
        selector.straight(
            Abi.NONE,
            Node.store(target.bits(), address, Node.register(from)),
            function::newRegister));
  }
}
