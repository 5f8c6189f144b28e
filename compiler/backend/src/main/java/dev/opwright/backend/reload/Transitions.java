package dev.opwright.backend.reload;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.tree.DoubleWords;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The ways to do each step of a block, from one state. */
final class Transitions {
  /**
   * A state after a block's branch, which is taken when its comparison does not hold if negated.
   */
  record Branched(Contents state, boolean negated) {}

  private final Steps steps;
  private final Moment now;
  private final Routes routes;
  private final Values values;
  private final Placer placer;
  private final Alternatives alternatives;
  private final Pointers pointers;

  /** The uses of each tree, which are the same for every state. */
  private final Map<Object, List<Use>> uses = new HashMap<>();

  private final Map<Object, Integer> temporaries = new HashMap<>();

  Transitions(Steps steps, Moment now) {
    this.steps = steps;
    this.now = now;
    this.routes = now.routes;
    this.values = now.values;
    this.placer = new Placer(now);
    this.alternatives = new Alternatives(routes, values);
    this.pointers = new Pointers(now, placer, alternatives);
  }

  Router router() {
    return placer.router();
  }

  private Steps.Step step() {
    return steps.all.get(now.step);
  }

  /** The states after the step at hand. */
  List<Contents> after(Contents state) {
    Steps.Step step = step();
    return switch (step.code()) {
      case null -> assign(state);

      case Code.Receive(Code.Handover handover) -> List.of(receive(state, handover));
      case Code.Call call -> call(state, call);
      case Code.Return exit -> leave(state, exit);
      case Code.Link _ ->
          defined(
              placer.applyAll(state, link(now.step, 1), now.step + 1, List.of()),
              step.defines(),
              1);
      case Code.Apply apply -> {
        Use use = Use.of(apply.pattern(), step.inputs(), apply.immediates());
        for (int index = 0; index < step.defines().size(); index++) {
          use.giving(index, step.defines().get(index).value, step.defines().get(index).home);
        }
        yield defined(
            placer.applyAll(state, List.of(use), now.step + 1, List.of()), step.defines(), 1);
      }
      default ->
          defined(
              evaluate(
                  state,
                  step.tree(),
                  "",
                  now.step + 1,
                  tree -> alternatives.of(tree, valuesOf(step.defines()), homesOf(step.defines())),
                  List.of()),
              step.defines(),
              1);
    };
  }

  private static int[] valuesOf(List<Version> versions) {
    return versions.stream()
        .filter(it -> it.register != Abi.NONE)
        .mapToInt(it -> it.value)
        .toArray();
  }

  private static int[] homesOf(List<Version> versions) {
    return versions.stream()
        .filter(it -> it.register != Abi.NONE)
        .mapToInt(it -> it.home)
        .toArray();
  }

  /** Notes which of some new versions are not at home, and takes those home that must be. */
  private List<Contents> defined(List<Contents> states, List<Version> versions, int count) {
    var found = new ArrayList<Contents>();
    int step = now.step;
    now.step = now.defined = step + count;
    boolean goesOn = versions.stream().anyMatch(it -> it.register == Abi.NONE);
    for (Contents before : states) {
      int[] written =
          before.code() != null && before.code().code() instanceof Code.Apply last
              ? last.results()
              : Code.NONE;
      Contents state = before;
      for (Version version : versions) {
        boolean isHeld = before.find(version.value, ~routes.abi.scratch()) != Abi.NONE;
        state = Moment.contains(written, version.home) && !isHeld ? state : state.withAway(version);
      }
      Optional.ofNullable(
              goesOn ? state : flushed(state, it -> routes.isPinned(it.home), 0, step + count))
          .ifPresent(found::add);
    }
    now.step = now.defined = step;
    return found;
  }

  /** Takes the versions home that pass a test and that a step from some one on reads. */
  @Nullable Contents flushed(Contents start, Predicate<Version> test, long locked, int from) {
    Contents state = start;
    int step = now.step;
    now.step = Math.min(step, from);
    // To take one home may drive another out of a home that they share.
    for (int round = 0; round < 3; round++) {
      for (Version version : state == null ? new Version[0] : state.away()) {
        if (state != null
            && version.home != Abi.NONE
            && !version.isCopy
            && version.to >= from
            && test.test(version)) {
          state = placer.router().flush(state, version, locked, Placer.DEPTH);
        }
      }
    }
    now.step = step;
    return state;
  }

  private List<Contents> assign(Contents start) {
    int step = now.step;
    Contents lazy = start;
    for (Version version : step().defines()) {
      lazy = now.valueAt(start, version.home) == version.value ? lazy : lazy.withAway(version);
    }
    now.defined = step + 1;
    Contents state = flushed(lazy, it -> steps.isDue(it, step), 0, step);
    var found = new ArrayList<Contents>();
    if (state != null) {
      Optional.ofNullable(secured(state, step + 1)).ifPresent(found::add);
      Predicate<Version> isOwn =
          it -> it.from == step && it.to > step && values.literal(it.value) == null;
      Optional.ofNullable(flushed(state, isOwn, 0, step))
          .map(it -> secured(it, step + 1))
          .ifPresent(found::add);
    }
    now.defined = step;
    found.removeIf(
        each ->
            Arrays.stream(each.away())
                .anyMatch(
                    it ->
                        steps.isDue(it, step)
                            && !it.isCopy
                            && it.to >= step
                            && (it.to > step || Values.isMemory(it.home))));
    return found;
  }

  /** Saves the values whose only source is about to die. */
  private @Nullable Contents secured(Contents start, int until) {
    Contents state = start;
    for (int round = 0; round < 3; round++) {
      for (Version version : state == null ? new Version[0] : state.away()) {
        if (state != null && isLost(state, version, until)) {
          state =
              placer.router().rescue(state, version.value, until, 0, 0, Code.NONE, Placer.DEPTH);
        }
      }
    }
    return state;
  }

  boolean isLost(Contents state, Version version, int until) {
    return version.to >= until
        && !version.isCopy
        && !now.survives(state, version.value, until, 0, Code.NONE);
  }

  private Contents receive(Contents start, Code.Handover handover) {
    int[] held = start.held().clone();
    Contents state = start;
    for (int index = 0; index < handover.places().length; index++) {
      held[handover.places()[index]] = step().defines().get(index).value;
      state = state.withAway(step().defines().get(index));
    }
    return state.with(held);
  }

  private List<Goal> goals(Code.Handover handover) {
    int[] inputs = step().inputs();
    int first = inputs.length - handover.places().length;
    var goals = new ArrayList<Goal>();
    for (int index = 0; index < handover.places().length; index++) {
      goals.add(new Goal(inputs[first + index], handover.places()[index]));
    }
    if (routes.abi.keptZero() != Abi.NONE) {
      goals.add(new Goal(values.of(Node.constant(0)), routes.abi.keptZero()));
    }
    return goals;
  }

  private List<Contents> call(Contents start, Code.Call call) {
    List<Goal> goals = goals(call.arguments());
    int until = now.step + 1;
    Predicate<Version> stays =
        it -> it.to >= until && (values.literal(it.value) == null || call.resumes());
    Contents placed = placer.router().put(start, goals, 0, Placer.DEPTH);
    long taken = Abi.maskOf(goals.stream().map(Goal::location).toList());
    var found = new ArrayList<Contents>();
    for (Contents state :
        Arrays.asList(
            flushed(start, stays, 0, now.step),
            placed == null ? null : flushed(placed, stays, taken, now.step))) {
      if (state == null) {
        continue;
      }
      List<Contents> ready =
          switch (call.through()) {
            case null ->
                Optional.ofNullable(placer.router().put(state, goals, 0, Placer.DEPTH)).stream()
                    .map(it -> it.then(call, 0))
                    .toList();
            case Code.Apply apply ->
                placer.applyAll(
                    state,
                    List.of(Use.of(apply.pattern(), Code.NONE, apply.immediates())),
                    until,
                    goals);
            default ->
                placer.applyAll(
                    state, alternatives.of(step().tree(), Code.NONE, Code.NONE), until, goals);
          };
      for (Contents each : ready) {
        Contents.Emitted last = Objects.requireNonNull(each.code());
        if (Arrays.stream(each.away()).noneMatch(it -> stays.test(it) && !it.isCopy)) {
          var made =
              new Code.Call(
                  call.name(),
                  last.code() == call ? null : last.code(),
                  Code.Handover.NOTHING,
                  call.back());
          found.add(
              new Contents(
                  atCalls().held(),
                  each.away(),
                  each.cost(),
                  new Contents.Emitted(made, last.before())));
        }
      }
    }
    return found;
  }

  /** What is known at a function's entry, and after a call. */
  Contents atCalls() {
    Contents state = Contents.empty(routes.tracked);
    if (routes.abi.keptZero() != Abi.NONE) {
      state.held()[routes.abi.keptZero()] = values.of(Node.constant(0));
    }
    return state;
  }

  private List<Contents> leave(Contents state, Code.Return exit) {
    List<Goal> goals = goals(exit.values());
    if (!exit.jumps()) {
      return Optional.ofNullable(placer.router().put(state, goals, 0, Placer.DEPTH)).stream()
          .map(it -> it.then(exit, 0))
          .toList();
    }
    // The way back is handed over last.
    int words = routes.target.addressWords(routes.target.description().code());
    int first = exit.values().places().length - routes.abi.pointerWords();
    Node low = values.leaf(goals.get(first).value());
    Node way = words == 1 ? low : DoubleWords.of(low, values.leaf(goals.get(first + 1).value()));
    goals.subList(first, first + routes.abi.pointerWords()).clear();
    return placer.applyAll(
        state, alternatives.of(Node.of(Op.JUMP, way), Code.NONE, Code.NONE), now.step + 1, goals);
  }

  /** The uses for so many links from one on. */
  private List<Use> link(int first, int count) {
    return uses.computeIfAbsent(
        List.of(first, count),
        _ -> {
          Steps.Step low = steps.all.get(first);
          Steps.Step last = steps.all.get(first + count - 1);
          List<Version> results = definedBy(first, count);
          Node tree = low.tree();
          if (count == 2) {
            Node right =
                tree.op().shifts()
                    ? tree.right()
                    : DoubleWords.of(tree.right(), last.tree().right());
            tree = Node.of(tree.op(), Node.of(Op.PAIR, tree.left(), last.tree().left()), right);
          }
          boolean carries =
              !last.defines().isEmpty() && last.defines().getLast().register == Abi.NONE;
          Node next = carries ? steps.all.get(first + count).tree() : tree;
          boolean isSigned = next.op() == Op.CARRY && next.number() == 1;
          List<Use> found =
              new ArrayList<>(
                  alternatives.links(
                      tree,
                      count == 2,
                      valuesOf(results),
                      homesOf(results),
                      low.carry(),
                      carries ? last.defines().getLast().value : Values.NONE,
                      isSigned));
          found.removeIf(
              it ->
                  carries
                      && !accepts(
                          first + count,
                          isSigned
                              ? it.pattern().flags().less()
                              : it.pattern().flags().carryOut()));
          return found;
        });
  }

  /** Whether a step can take its carry from a flag. */
  private boolean accepts(int step, int flag) {
    if (steps.all.get(step).tree().op() == Op.CARRY) {
      return routes.target.onFlag(flag) != null || routes.target.onFlag(flag ^ 1) != null;
    }
    return routes.target.links(steps.all.get(step).tree().op()).stream()
        .anyMatch(it -> it.flags().carryIn() == flag);
  }

  private List<Version> definedBy(int first, int count) {
    return steps.all.subList(first, first + count).stream()
        .flatMap(it -> it.defines().stream())
        .filter(it -> it.register != Abi.NONE || it.from == first + count - 1)
        .toList();
  }

  /** The states after this step and the next, where both are links that one pattern does. */
  List<Contents> afterTwo(Contents state) {
    if (!(step().code() instanceof Code.Link low)
        || now.step + 1 == steps.all.size()
        || !(steps.all.get(now.step + 1).code() instanceof Code.Link high)
        || high.position() == 0
        || high.op() != low.op()
        || low.op() == Op.SHR
        || high.results().length != low.results().length
        || low.results().length > 0 && Moment.contains(high.inputs(), low.results()[0])
        || routes.abi.pointerWords() != 2) {
      return List.of();
    }
    List<Version> results = definedBy(now.step, 2);
    int until = now.step + 2;
    var found = new ArrayList<>(placer.applyAll(state, link(now.step, 2), until, List.of()));
    if (low.position() == 0
        && results.size() == 2
        && values.offset(results.getFirst().value) instanceof Values.Offset wanted) {
      int a = values.ofLeaf(step().tree().left());
      int b = values.ofLeaf(steps.all.get(now.step + 1).tree().left());
      for (Contents moved :
          pointers.moved(
              state,
              a,
              b,
              wanted.by() - values.base(a, b).by(),
              until,
              routes.isPinned(results.getFirst().home) && pointers.lacksCarry(),
              false)) {
        Optional.ofNullable(secured(moved, until))
            .filter(it -> results.stream().allMatch(own -> it.find(own.value, 0) != Abi.NONE))
            .ifPresent(found::add);
      }
    }
    return defined(found, results, 2);
  }

  /**
   * Does a tree by one pattern, or first loads an operand, or first moves a pointer to its address.
   *
   * @param purpose tells apart the uses that one tree has at one step
   */
  private List<Contents> evaluate(
      Contents state,
      Node tree,
      String purpose,
      int until,
      Function<Node, List<Use>> binder,
      List<Goal> also) {
    List<Use> direct = uses.computeIfAbsent(now.step + purpose + tree, _ -> binder.apply(tree));
    var found = new ArrayList<>(placer.applyAll(state, direct, until, also));
    int before = now.kept.size();
    Node access =
        tree.op() == Op.STORE || tree.op().loads()
            ? tree
            : tree.children().stream().filter(it -> it.op().loads()).findFirst().orElse(null);
    if (access != null && access != tree) {
      int loaded = temporaries.computeIfAbsent(now.step, _ -> values.fresh());
      Node rest =
          tree.withChildren(
              tree.children().stream()
                  .map(it -> it == access ? Node.register(loaded) : it)
                  .toList());
      List<Contents> halves =
          evaluate(
              state,
              access,
              "load",
              now.step,
              it -> alternatives.of(it, new int[] {loaded}, new int[] {Abi.NONE}),
              List.of());
      now.kept.add(loaded);
      for (Contents half : best(halves)) {
        found.addAll(
            placer.applyAll(
                half,
                uses.computeIfAbsent(now.step + purpose + rest, _ -> binder.apply(rest)),
                until,
                also));
      }
    }
    now.kept.subList(before, now.kept.size()).clear();
    if (access != null
        && access.left().hasConstant(Op.ADD_WIDE)
        && access.left().left().op() == Op.PAIR) {
      Node base = access.left().left();
      int low = values.ofLeaf(base.left());
      int high = values.ofLeaf(base.right());
      long by = access.left().right().value();
      int[] moved = values.plus(low, high, by);
      Node plain =
          access.with(
              Node.of(Op.PAIR, values.leaf(moved[0]), values.leaf(moved[1])),
              access.arity() == 2 ? access.right() : null);
      Node whole =
          access == tree
              ? plain
              : tree.withChildren(
                  tree.children().stream().map(it -> it == access ? plain : it).toList());
      // The pointer itself may be lost on the way, unless it is needed later or as another operand.
      whole.forEachLeaf(
          it -> {
            if (it.op() == Op.REGISTER) {
              now.kept.add(it.number());
            }
          });
      boolean isLast = !now.isNeeded(low, until) && !now.isNeeded(high, until);
      List<Contents> ready =
          best(
              pointers.moved(
                  state,
                  low,
                  high,
                  by,
                  isLast && until > now.step && state.away().length <= 2 ? until : now.step,
                  found.isEmpty(),
                  true));
      now.kept.subList(before, now.kept.size()).clear();
      for (Contents each : ready) {
        found.addAll(
            placer.applyAll(
                each,
                uses.computeIfAbsent(now.step + purpose + whole, _ -> binder.apply(whole)),
                until,
                also));
      }
    }
    return found;
  }

  private List<Contents> best(List<Contents> states) {
    return states.stream()
        .sorted(Comparator.comparingInt(it -> now.score(it, steps.all.size(), 4)))
        .limit(2)
        .toList();
  }

  /** The states after the branch that ends a block. */
  List<Branched> branch(Contents state) {
    Node tree = step().tree();
    var found = new ArrayList<Branched>();
    if (tree.op() == Op.CARRY) {
      onFlags(state, step().carry(), found);
      return found;
    }
    int until = now.step + 1;
    for (boolean negated : new boolean[] {false, true}) {
      evaluate(state, negated ? tree.negated() : tree, "", until, alternatives::tests, List.of())
          .forEach(it -> found.add(new Branched(it, negated)));
      Node test = negated ? tree.negated() : tree;
      if ((test.op() == Op.EQ || test.op() == Op.LT)
          && test.right().is(0)
          && test.left().op() == Op.REGISTER) {
        int value = test.left().number();
        int truth = values.truth(value, test.op() == Op.LT) ^ (negated ? 1 : 0);
        onFlags(state, truth, found);
        placer
            .applyAll(state, alternatives.flagging(value, test.op() == Op.LT), until, List.of())
            .forEach(it -> onFlags(it, truth, found));
      }
    }
    return found;
  }

  private void onFlags(Contents start, int truth, List<Branched> found) {
    Contents state = secured(start, now.step + 1);
    for (int unit = 0; state != null && unit < routes.units; unit++) {
      for (int opposite = 0;
          opposite < 2 && (state.held()[unit] & -2) == (truth & -2);
          opposite++) {
        if (routes.target.onFlag(2 * unit + (state.held()[unit] ^ truth ^ opposite))
            instanceof Pattern branch) {
          found.add(
              new Branched(
                  state.then(Code.Apply.of(branch), routes.target.cost(branch)), opposite == 1));
        }
      }
    }
  }
}
