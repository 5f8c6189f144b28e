package dev.opwright.backend.reload;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.tree.DoubleWords;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A block's code in terms of values: which versions each step reads and defines. A run of moves,
 * literals, and loads and stores of variables is one step, which need not cost any instruction.
 */
final class Steps {
  /** How many places in memory have their contents remembered. */
  private static final int MAX_COPIES = 12;

  /** How many codes may lie between a result and the store that gives it its home. */
  private static final int NEAR = 16;

  /** More assignments at once are hard to put in order. */
  private static final int LONGEST_RUN = 8;

  /**
   * @param code null for a run of assignments
   * @param tree that of an operation or a link, over values
   * @param inputs the values that the code reads, in its order
   * @param defines the versions of its results, and then that of a link's carry
   * @param carry the value of the carry that it takes
   */
  record Step(@Nullable Code code, Node tree, int[] inputs, List<Version> defines, int carry) {}

  final List<Step> all = new ArrayList<>();

  /** By virtual register, the versions that come into the block, and those that leave it. */
  final Map<Integer, Version> entering = new TreeMap<>();

  final Map<Integer, Version> leaving = new TreeMap<>();
  final List<Version> versions = new ArrayList<>();

  /** The source lines that start at some steps. They have no say in what the code is. */
  final Map<Integer, Code.Source> lines = new HashMap<>();

  private final Values values;
  private final Abi abi;
  private final int[] homes;
  private final int longestRun;
  private final Map<Integer, Version> current = new HashMap<>();
  private final SequencedMap<Integer, Version> copies = new LinkedHashMap<>();

  /** By place, the step that last stores in it, or that forgets what it holds. */
  private final Map<Integer, Integer> stores = new HashMap<>();

  private final Set<Integer> pinned = new HashSet<>();
  private final Set<Version> redirected = new HashSet<>();
  private @Nullable Version carry;
  private int lastCall = -1;
  private boolean inRun;

  /**
   * Unless it {@code joins} them, each assignment is a step of its own, which is sure to be done.
   */
  Steps(
      List<Code> given,
      BitSet liveIn,
      BitSet liveOut,
      int[] homes,
      Abi abi,
      Values values,
      boolean joins) {
    this.longestRun = joins ? LONGEST_RUN : 1;
    this.values = values;
    this.abi = abi;
    this.homes = homes;
    pinned.addAll(abi.stack());
    pinned.addAll(abi.frame());
    liveIn.stream().forEach(it -> entering.put(it, read(it, -1)));
    if (abi.zero() != Abi.NONE) {
      remember(abi.zero(), values.of(Node.constant(0)), -1).to = Integer.MAX_VALUE;
      copies.clear();
    }
    List<Code> code = given.stream().filter(it -> !(it instanceof Code.Source)).toList();
    int index = 0;
    for (Code each : given) {
      if (each instanceof Code.Source line) {
        lines.put(all.size(), line);
      } else {
        add(code, index++, liveOut);
      }
    }
    forgetMemory(all.size());
    // Calls and interrupts read the stack pointer unseen, so it must outlive the chain that sets
    // it.
    versions.stream()
        .filter(it -> it.from >= 0 && pinned.contains(it.home))
        .forEach(it -> it.to = Math.max(it.to, Math.min(all.size(), it.from + abi.pointerWords())));
    liveOut.stream().forEach(it -> leaving.put(it, read(it, all.size())));
  }

  private Version version(int register, int value, int from, int home) {
    var version = new Version(register, value, from, home);
    versions.add(version);
    return version;
  }

  private Version read(int register, int step) {
    Version version =
        current.computeIfAbsent(
            register,
            _ ->
                version(
                    register,
                    values.fresh(),
                    register < Abi.LIMIT && !pinned.contains(register) ? lastCall : -1,
                    homes[register]));
    version.to = Math.max(version.to, step);
    return version;
  }

  private Version define(int register, int value, int step) {
    Version version = version(register, value, step, homes[register]);
    current.put(register, version);
    return version;
  }

  private Node overValues(Node tree, int step) {
    return tree.mapLeaves(
        it -> it.op() == Op.REGISTER ? values.leaf(read(it.number(), step).value) : it);
  }

  /** Whether a version must be at home when its step ends. */
  boolean isDue(Version version, int step) {
    return version.to == step && Values.isMemory(version.home) && !version.isCopy
        || pinned.contains(version.home);
  }

  /** The variable that an operation loads or stores whole; {@link Abi#NONE} if it does not. */
  private int variable(Code code, Op op) {
    return code instanceof Code.Operation(_, _, Node tree, boolean isVolatile)
            && !isVolatile
            && tree.op() == op
            && tree.number() == abi.bits()
            && tree.left().op() == Op.SYMBOL
            && (op == Op.LOAD || tree.right().arity() == 0)
        ? values.at(tree.left())
        : Abi.NONE;
  }

  private void add(List<Code> block, int index, BitSet liveOut) {
    Code code = block.get(index);
    int loaded = variable(code, Op.LOAD);
    int stored = variable(code, Op.STORE);
    if (code instanceof Code.Move
        || loaded != Abi.NONE
        || stored != Abi.NONE
        || code instanceof Code.Operation it && it.tree().isLiteral()) {
      assign(code, loaded, stored);
      return;
    }
    inRun = false;
    int step = all.size();
    Node tree =
        switch (code) {
          case Code.Operation it -> overValues(it.tree(), step);
          case Code.Link it ->
              Node.of(it.op(), overValues(it.left(), step), overValues(it.right(), step));
          case Code.Call(_, Code.Operation through, _, _) -> overValues(through.tree(), step);
          default -> Node.constant(0);
        };
    int[] inputs = IntStream.of(code.inputs()).map(it -> read(it, step).value).toArray();
    int taken = Values.NONE;
    if (code.takesCarry() && carry != null) {
      carry.to = step;
      taken = carry.value;
    }
    var defines = new ArrayList<Version>();
    for (int result : code.results()) {
      defines.add(define(result, valueOf(block, index, tree, step), step));
      redirect(defines.getLast(), block, index, liveOut);
    }
    if (code instanceof Code.Link
        && next(block, index) instanceof Code following
        && following.takesCarry()) {
      carry = version(Abi.NONE, values.fresh(), step, Abi.NONE);
      defines.add(carry);
    }
    if (code instanceof Code.Call || code instanceof Code.Apply || tree.op() == Op.STORE) {
      forgetMemory(step);
    }
    if (code instanceof Code.Call) {
      lastCall = step;
      current.keySet().removeIf(it -> it < Abi.LIMIT && !pinned.contains(it));
    }
    all.add(new Step(code, tree, inputs, defines, taken));
  }

  private static @Nullable Code next(List<Code> block, int index) {
    return index + 1 < block.size() ? block.get(index + 1) : null;
  }

  /** A pair plus a constant is numbered as that, so that a pointer which has moved on is known. */
  private int valueOf(List<Code> block, int index, Node tree, int step) {
    if (!(block.get(index) instanceof Code.Link link)
        || abi.pointerWords() != 2
        || link.position() > 1) {
      return values.fresh();
    }
    int first = index - link.position();
    Code after = next(block, first + 1);
    if (!(next(block, first) instanceof Code.Link high
            && high.position() == 1
            && high.op() == link.op())
        || after != null && after.takesCarry()
        || link.op() != Op.ADD && link.op() != Op.SUB) {
      return values.fresh();
    }
    Node low = link.position() == 0 ? tree : all.getLast().tree;
    Node top =
        link.position() == 1
            ? tree
            : Node.of(link.op(), overValues(high.left(), step), overValues(high.right(), step));
    Node by = DoubleWords.of(low.right(), top.right());
    if (!by.isConstant()
        || high.results().length == 0
        || block.get(first).results().length == 0
        || Moment.contains(high.inputs(), block.get(first).results()[0])) {
      return values.fresh();
    }
    return values
        .plus(
            values.ofLeaf(low.left()),
            values.ofLeaf(top.left()),
            link.op() == Op.ADD ? by.value() : -by.value())[link.position()];
  }

  /** A result whose only use is to be stored in a variable soon has its home there. */
  private void redirect(Version version, List<Code> block, int index, BitSet liveOut) {
    var touched = new HashSet<Integer>();
    int place = Abi.NONE;
    for (int at = index + 1;
        at < block.size() && !liveOut.get(version.register) && version.register >= Abi.LIMIT;
        at++) {
      Code code = block.get(at);
      int stored = variable(code, Op.STORE);
      boolean uses = Moment.contains(code.inputs(), version.register);
      if (place == Abi.NONE && uses && stored != Abi.NONE && !touched.contains(stored)) {
        place = stored;
      } else if (uses
          || place == Abi.NONE
              && (at > index + NEAR
                  || !(code instanceof Code.Link
                      || stored != Abi.NONE
                      || variable(code, Op.LOAD) != Abi.NONE))) {
        return;
      } else if (Moment.contains(code.results(), version.register) || at > index + 4 * NEAR) {
        break;
      }
      touched.add(stored != Abi.NONE ? stored : variable(code, Op.LOAD));
    }
    if (place != Abi.NONE
        && block.stream()
            .skip(index + 4L * NEAR)
            .noneMatch(it -> Moment.contains(it.inputs(), version.register))) {
      version.home = place;
      redirected.add(version);
      forget(place, version.from);
    }
  }

  private void assign(Code code, int loaded, int stored) {
    // What a load finds must be there since the step before, so that cannot be the store's.
    int earliest =
        stores.getOrDefault(Math.max(loaded, stored), -2)
            + (stored != Abi.NONE ? 1 : copies.containsKey(loaded) ? 0 : 2);
    boolean goesOn = inRun && all.getLast().defines.size() < longestRun;
    for (int last = Math.max(earliest, all.size() - (goesOn ? 1 : 0)); all.size() <= last; ) {
      all.add(new Step(null, Node.constant(0), Code.NONE, new ArrayList<>(), Values.NONE));
    }
    inRun = true;
    int step = all.size() - 1;
    List<Version> defines = all.getLast().defines;
    if (stored != Abi.NONE) {
      Node source = ((Code.Operation) code).tree().right();
      Version own = source.isLiteral() ? null : read(source.number(), step);
      int value = own == null ? values.of(source) : own.value;
      forget(stored, step);
      stores.put(stored, step);
      if (!redirected.contains(own)) {
        defines.add(version(Abi.NONE, value, step, stored));
      }
      defines.add(remember(stored, value, step));
    } else if (loaded != Abi.NONE) {
      Version copy =
          copies.get(loaded) instanceof Version known
              ? known
              : remember(loaded, values.fresh(), step - 1);
      defines.add(define(code.results()[0], copy.value, step));
    } else {
      int value =
          code instanceof Code.Move move
              ? read(move.source(), step).value
              : values.of(((Code.Operation) code).tree());
      defines.add(define(code.results()[0], value, step));
    }
  }

  private Version remember(int location, int value, int from) {
    if (copies.size() == MAX_COPIES) {
      stores.put(copies.firstEntry().getKey(), all.size() - 1);
      forget(copies.firstEntry().getKey(), all.size() - 1);
    }
    Version copy = version(Abi.NONE, value, from, location);
    copy.isCopy = true;
    copies.put(location, copy);
    return copy;
  }

  private void forget(int location, int step) {
    if (copies.remove(location) instanceof Version copy) {
      copy.to = step;
    }
  }

  private void forgetMemory(int step) {
    copies.values().forEach(it -> it.to = step);
    copies.clear();
  }
}
