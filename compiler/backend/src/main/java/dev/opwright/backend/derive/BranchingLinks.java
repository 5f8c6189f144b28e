package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The last links that branch over a step by one. They add a zero for less than an addition with a
 * carry costs; where there is no such addition, a plain one follows them.
 */
record BranchingLinks(List<Pattern> computing, List<Pattern> copies, Control control) {
  List<Pattern> after(List<Pattern> links) {
    var found = new ArrayList<Pattern>();
    for (Op op : List.of(Op.ADD, Op.SUB)) {
      List<Flags> own =
          links.stream().filter(it -> it.tree().op() == op).map(Pattern::flags).toList();
      boolean takesCarry = own.stream().anyMatch(it -> it.carryIn() != Flags.NONE);
      List<Pattern> steps =
          computing.stream().map(it -> byOne(it, op)).filter(Objects::nonNull).toList();
      steps = steps.isEmpty() && !takesCarry ? withLoadedOne(op) : steps;
      for (int carry :
          own.stream()
              .mapToInt(Flags::carryOut)
              .distinct()
              .filter(it -> it != Flags.NONE)
              .toArray()) {
        for (Pattern one : steps) {
          if (over(one, carry, !takesCarry) instanceof Pattern branch) {
            var flags = new Flags(carry, Flags.NONE, Flags.NONE, Flags.NONE, Flags.NONE);
            Pattern link = one.after(branch).with(flags, null);
            found.add(link.withTree(Node.of(op, Node.leaf(Op.INPUT, 0), 0)));
            for (Pattern plain :
                takesCarry || one.results().size() > 1 ? List.<Pattern>of() : computing) {
              Optional.ofNullable(followedBy(link, plain, op)).ifPresent(found::add);
            }
          }
        }
      }
    }
    return found;
  }

  /**
   * What passes over a step unless a flag holds: a branch, or perhaps the opposite one and a jump.
   */
  private @Nullable Pattern over(Pattern one, int flag, boolean mayJump) {
    int count = one.steps().size();
    var saved = new Cost(-one.cost().cycles() * 3 / 4, 0);
    if (branchOn(flag ^ 1) instanceof Pattern branch) {
      return Pattern.plain(skipping(branch, count), 0, branch.cost().plus(saved));
    } else if (mayJump && branchOn(flag) instanceof Pattern branch && !control.jumps().isEmpty()) {
      Pattern jump = control.jumps().getFirst();
      return Pattern.plain(skipping(jump, count), 0, jump.cost().plus(saved))
          .after(Pattern.plain(skipping(branch, jump.steps().size()), 0, branch.cost()));
    }
    return null;
  }

  private @Nullable Pattern branchOn(int flag) {
    return control.conditions().stream()
        .filter(it -> it.flag() == flag)
        .map(it -> it.branches().getFirst())
        .findFirst()
        .orElse(null);
  }

  private static List<Step> skipping(Pattern transfer, int steps) {
    return transfer.steps().stream().map(it -> it.skipping(steps)).toList();
  }

  /**
   * Steps for a processor whose sums take no constant. The other operand is their second result.
   */
  private List<Pattern> withLoadedOne(Op op) {
    long step = op == Op.ADD ? 1 : -1;
    var found = new ArrayList<Pattern>();
    for (Pattern sum : computing) {
      if (sum.tree().op() != Op.ADD
          || sum.inputs().size() != 2
          || sum.results().size() != 1
          || sum.tree().left().op() != Op.INPUT
          || sum.tree().right().op() != Op.INPUT
          || sum.tied(0) != sum.tree().left().number()
          || sum.results().getFirst().isMemory()) {
        continue;
      }
      for (Pattern load : computing) {
        if (load.tree().op() == Op.IMMEDIATE
            && load.results().size() == 1
            && load.immediates().size() == 1
            && load.immediates().getFirst().holds(Node.constant(step))) {
          Optional.ofNullable(
                  summing(sum, load, new Step.Text(load.immediates().getFirst().text(step))))
              .ifPresent(found::add);
        }
      }
    }
    return found;
  }

  /** The constant goes to the other operand. If that is in memory, the word goes there instead. */
  private @Nullable Pattern summing(Pattern sum, Pattern load, Step.Text constant) {
    int tied = sum.tied(0);
    Port word = sum.results().getFirst();
    Port other = sum.inputs().get(1 - tied);
    Port loaded = other.isMemory() ? word : other;
    if ((loaded.registers() & ~load.results().getFirst().registers()) != 0) {
      return null;
    }
    Pattern first = Pattern.plain(List.of(), 0, Cost.NOTHING);
    if (other.isMemory()) {
      first =
          copies.stream()
              .filter(
                  it ->
                      it.results().size() == 1
                          && it.results().getFirst().isMemory()
                          && (word.registers() & ~it.inputs().getFirst().registers()) == 0
                          && it.immediates().toString().equals(sum.immediates().toString()))
              .findFirst()
              .orElse(null);
      if (first == null) {
        return null;
      }
    }
    var steps = new ArrayList<>(first.steps());
    for (Step step : load.steps()) {
      steps.add(
          step.withFillers(
              it ->
                  it instanceof Step.Constant
                      ? constant
                      : asResult(it, _ -> other.isMemory() ? 0 : 1)));
    }
    for (Step step : sum.steps()) {
      steps.add(
          step.withFillers(
              it -> asResult(it, own -> own.isResult() || own.index() == tied ? 0 : 1)));
    }
    return new Pattern(
        sum.tree(),
        steps,
        List.of(word),
        List.of(word, other),
        1,
        sum.immediates(),
        sum.clobbers() | load.clobbers() | first.clobbers(),
        true,
        Flags.UNKNOWN,
        null,
        -1,
        sum.cost().plus(load.cost()).plus(first.cost()));
  }

  private static Step.Filler asResult(Step.Filler filler, ToIntFunction<Step.Register> index) {
    return filler instanceof Step.Register own
        ? new Step.Register(true, index.applyAsInt(own), own.names())
        : filler;
  }

  /** A pattern as one that steps a word in place, up for ADD and down for SUB; or null. */
  private static @Nullable Pattern byOne(Pattern pattern, Op op) {
    Node tree = pattern.tree();
    long step = (op == Op.ADD) == (tree.op() == Op.ADD) ? 1 : -1;
    if (tree.op() != Op.ADD && tree.op() != Op.SUB
        || pattern.inputs().size() != 1
        || pattern.results().size() != 1
        || pattern.tied(0) != 0
        || tree.left().op() != Op.INPUT) {
      return null;
    } else if (tree.right().is(step)) {
      return pattern;
    } else if (tree.right().op() != Op.IMMEDIATE
        || pattern.immediates().size() != 1
        || !pattern.immediates().getFirst().holds(Node.constant(step))) {
      return null;
    }
    var text = new Step.Text(pattern.immediates().getFirst().text(step));
    return new Pattern(
        tree,
        pattern.steps().stream()
            .map(it -> it.withFillers(own -> own instanceof Step.Constant ? text : own))
            .toList(),
        pattern.inputs(),
        pattern.results(),
        1,
        List.of(),
        pattern.clobbers(),
        false,
        Flags.UNKNOWN,
        null,
        -1,
        pattern.cost());
  }

  /** A link that steps a register, and then a plain sum or difference in that register. */
  private static @Nullable Pattern followedBy(Pattern link, Pattern plain, Op op) {
    Node tree = plain.tree();
    if (tree.op() != op
        || tree.left().op() != Op.INPUT
        || tree.right().arity() > 0
        || plain.results().size() != 1
        || plain.tied(0) != tree.left().number()
        || link.results().getFirst().isMemory()
        || plain.results().getFirst().registers() != link.results().getFirst().registers()) {
      return null;
    }
    List<Step> first =
        link.steps().stream()
            .map(
                it ->
                    it.withFillers(
                        own ->
                            own instanceof Step.Register(_, _, var names)
                                ? new Step.Register(true, 0, names)
                                : own))
            .toList();
    Pattern whole = plain.after(Pattern.plain(first, link.clobbers(), link.cost()));
    return new Pattern(
        tree,
        whole.steps(),
        whole.inputs(),
        whole.results(),
        1,
        whole.immediates(),
        whole.clobbers(),
        true,
        link.flags(),
        null,
        -1,
        whole.cost());
  }
}
