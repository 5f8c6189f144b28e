package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Derives the patterns that only move words: each result is the input of the same index. They are
 * the edges of the graph along which operands are brought to where an instruction wants them.
 */
final class Copies {
  private static final int MAX_LANES = 4;

  private Copies() {}

  static List<Pattern> of(Survey survey, Computations computations, Proofs proofs) {
    var found = new ArrayList<Pattern>();
    for (Opcode opcode : computations.straight) {
      Effects effects = opcode.effects();
      List<Integer> results = effects.results();
      if (results.isEmpty()
          || results.size() > MAX_LANES
          || effects.touchesMemory()
          || effects.mayTrap()) {
        continue;
      }
      var leaves = new PatternBuilder(opcode, proofs);
      for (int result : results) {
        if (effects.written(result) instanceof Expr.Field(int source, int width)
            && Fields.isPort(source)
            && width == survey.bits) {
          leaves.input(source);
        }
      }
      if (leaves.pattern(Node.of(Op.COPY, Node.leaf(Op.INPUT, 0)), results) instanceof Pattern copy
          && copy.inputs().size() == results.size()) {
        found.add(copy.with(computations.flags(opcode, results, Flags.UNKNOWN), null));
      }
    }
    return found;
  }

  /**
   * Copies of the pairs that no instruction copies, but one adds to another pair: the other is
   * cleared first. That is how many processors read their stack pointer.
   */
  static List<Pattern> byAdding(
      List<Pattern> copies, List<Pattern> computing, List<Pattern> links) {
    long readable = 0;
    for (Pattern copy : copies) {
      readable |= copy.inputs().stream().mapToLong(Port::registers).reduce(0, (a, b) -> a | b);
    }
    var found = new ArrayList<Pattern>();
    for (Pattern sum : links) {
      if (sum.tree().op() != Op.ADD
          || sum.inputs().size() != 4
          || sum.tied(0) != 0
          || sum.flags().carryIn() != Flags.NONE
          || (sum.inputs().get(2).registers() & ~readable) == 0
          || sum.results().getFirst().choices().length != 1) {
        continue;
      }
      int low = sum.results().getFirst().choices()[0];
      for (Pattern load : computing) {
        if (load.tree().op() == Op.IMMEDIATE
            && load.words() == 2
            && Abi.holds(load.results().getFirst().registers(), low)) {
          var zero = new Step.Text(load.immediates().getFirst().text(0));
          var steps = new ArrayList<Step>();
          load.steps()
              .forEach(
                  it ->
                      steps.add(
                          it.withFillers(
                              own ->
                                  own instanceof Step.Constant
                                      ? zero
                                      : named(own, sum.results()))));
          sum.steps()
              .forEach(
                  it ->
                      steps.add(
                          it.withFillers(
                              own ->
                                  own
                                              instanceof
                                              Step.Register(boolean isResult, int index, var names)
                                          && !isResult
                                          && index >= 2
                                      ? new Step.Register(false, index - 2, names)
                                      : named(own, sum.results()))));
          found.add(
              new Pattern(
                  Node.of(Op.COPY, Node.leaf(Op.INPUT, 0)),
                  steps,
                  List.copyOf(sum.inputs().subList(2, 4)),
                  sum.results(),
                  2,
                  List.of(),
                  sum.clobbers() | load.clobbers(),
                  true,
                  Flags.UNKNOWN,
                  null,
                  -1,
                  sum.cost().plus(load.cost())));
        }
      }
    }
    return found;
  }

  /**
   * For a processor with no move: an operation whose other operand is the constant or the register
   * zero.
   */
  static List<Pattern> byIdentity(List<Pattern> computing, int zero) {
    var found = new ArrayList<Pattern>();
    for (Pattern pattern : computing) {
      Node tree = pattern.tree();
      if (!List.of(Op.ADD, Op.SUB, Op.OR, Op.XOR).contains(tree.op())
          || tree.left().op() != Op.INPUT
          || tree.left().number() != 0
          || pattern.results().size() != 1
          || pattern.tied(0) >= 0
          || pattern.ports().stream().anyMatch(Port::isMemory)) {
        continue;
      }
      boolean byConstant =
          tree.right().op() == Op.IMMEDIATE
              && pattern.immediates().getFirst().holds(Node.constant(0));
      if (byConstant
          || tree.right().op() == Op.INPUT
              && pattern.inputs().size() == 2
              && Abi.holds(pattern.inputs().getLast().registers(), zero)) {
        UnaryOperator<Step.Filler> change =
            it ->
                it instanceof Step.Constant
                    ? new Step.Text(pattern.immediates().getFirst().text(0))
                    : it instanceof Step.Register own && !own.isResult() && own.index() == 1
                        ? named(it, List.of(Port.fixed(zero)))
                        : it;
        found.add(
            new Pattern(
                Node.of(Op.COPY, tree.left()),
                pattern.steps().stream().map(it -> it.withFillers(change)).toList(),
                List.of(pattern.inputs().getFirst()),
                pattern.results(),
                1,
                List.of(),
                pattern.clobbers(),
                pattern.writesEarly(),
                pattern.flags(),
                null,
                -1,
                pattern.cost()));
      }
    }
    return found;
  }

  /** An operand as one register or pair, by whichever of its words it is named. */
  private static Step.Filler named(Step.Filler filler, List<Port> words) {
    return filler instanceof Step.Register(_, _, var names)
        ? new Step.Text(
            words.stream()
                .map(it -> names.get(it.choices()[0]))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow())
        : filler;
  }

  /** For a processor that loads no constant outright: it fills the low bits of any register. */
  static List<Pattern> constantsFromAnything(List<Pattern> patterns) {
    var found = new ArrayList<Pattern>();
    for (Pattern pattern : patterns) {
      Node tree = pattern.tree();
      if (pattern.writesEarly()
          || pattern.results().size() != 1
          || tree.arity() != 2
          || tree.right().op() != Op.IMMEDIATE) {
        continue;
      }
      if (tree.op() == Op.AND
          && tree.left().op() == Op.INPUT
          && pattern.immediates().getFirst().holds(Node.constant(0))) {
        found.add(onItself(pattern, Node.constant(0), List.of()));
      } else if (tree.op() == Op.OR
          && tree.left().hasConstant(Op.AND)
          && tree.left().left().op() == Op.INPUT) {
        long kept = tree.left().right().value();
        int seam = Long.numberOfTrailingZeros(kept);
        if (seam > 0 && kept == -1L << seam) {
          found.add(
              onItself(pattern, Node.sized(Op.LOW_BITS, seam, tree.right()), pattern.immediates()));
        }
      }
    }
    return found;
  }

  /** The same instructions with the result as every input, and zero for a dropped immediate. */
  private static Pattern onItself(Pattern pattern, Node tree, List<Immediate> immediates) {
    UnaryOperator<Step.Filler> change =
        filler ->
            switch (filler) {
              case Step.Register(_, _, var names) -> new Step.Register(true, 0, names);
              case Step.Constant(int index) when immediates.isEmpty() ->
                  new Step.Text(pattern.immediates().get(index).text(0));
              default -> filler;
            };
    long shared = pattern.inputs().getFirst().registers();
    Port result = pattern.results().getFirst();
    return new Pattern(
        tree,
        pattern.steps().stream().map(step -> step.withFillers(change)).toList(),
        List.of(),
        List.of(
            Port.of(
                result.group(),
                0,
                IntStream.of(result.choices()).filter(it -> Abi.holds(shared, it)).toArray())),
        1,
        immediates,
        pattern.clobbers(),
        false,
        Flags.UNKNOWN,
        null,
        -1,
        pattern.cost());
  }
}
