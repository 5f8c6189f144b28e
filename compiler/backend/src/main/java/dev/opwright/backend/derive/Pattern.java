package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.model.Spelling;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tree, and the instructions that compute it. The root of a branch is its comparison.
 *
 * @param results all the words that it writes; the tree's value is in the first {@code words}
 * @param clobbers the flags that it changes
 * @param writesEarly whether a result is written while inputs are still to be read
 * @param stride how another of its results follows from an input, as in an auto-increment
 * @param condition what the branch that must follow tests, as an index into {@link
 *     Control#conditions}; -1 if it needs none
 */
public record Pattern(
    Node tree,
    List<Step> steps,
    List<Port> inputs,
    List<Port> results,
    int words,
    List<Immediate> immediates,
    long clobbers,
    boolean writesEarly,
    Flags flags,
    @Nullable Stride stride,
    int condition,
    Cost cost) {
  /** The results, lowest first, are the inputs plus a constant. */
  public record Stride(List<Integer> results, List<Integer> inputs, long by) {}

  /** Instructions with no operands. */
  static Pattern plain(List<Step> steps, long clobbers, Cost cost) {
    return new Pattern(
        Node.constant(0),
        steps,
        List.of(),
        List.of(),
        0,
        List.of(),
        clobbers,
        false,
        Flags.UNKNOWN,
        null,
        -1,
        cost);
  }

  /** Stands for all the patterns that have some shape. */
  public static Pattern shaped(Node tree) {
    return plain(List.of(), 0, Cost.NOTHING).withTree(tree);
  }

  /** Assembly with no operands. */
  public static Pattern ofText(String text, @Nullable Span place) {
    return plain(
        List.of(Step.ofText(List.of(new Spelling.Text(text)), List.of(), place)), 0, Cost.NOTHING);
  }

  /** Whether it loads from a literal pool. */
  public boolean usesPool() {
    return steps.stream().anyMatch(it -> it.slots().stream().anyMatch(Step.Pool.class::isInstance));
  }

  public int cells() {
    int cells = 0;
    for (Step step : steps) {
      cells += step.cells();
    }
    return cells;
  }

  /** The input that a result overwrites, or -1. */
  public int tied(int result) {
    for (int index = 0; index < inputs.size(); index++) {
      if (inputs.get(index).isSameAs(results.get(result))) {
        return index;
      }
    }
    return -1;
  }

  /** The operand that names the target of a jump, a call or a branch. */
  public Destination destination() {
    for (Step step : steps) {
      if (step.destination() instanceof Destination destination) {
        return destination;
      }
    }
    throw new IllegalStateException(tree + " has no target");
  }

  public List<Port> ports() {
    return Stream.concat(inputs.stream(), results.stream()).toList();
  }

  /** Equal for patterns that take the same registers and constants. */
  String operands() {
    var text = new StringBuilder();
    List<Port> ports = ports();
    for (Port port : ports) {
      int first = 0;
      while (ports.get(first).group() != port.group()) {
        first++;
      }
      text.append(first)
          .append('.')
          .append(port.part())
          .append(':')
          .append(port.registers())
          .append(' ');
    }
    return text.append(immediates).append(words).append(writesEarly).toString();
  }

  /** The same, with two inputs numbered the other way round. */
  Pattern exchanged() {
    UnaryOperator<Step.Filler> swap =
        it ->
            it instanceof Step.Register(boolean isResult, int index, var names) && !isResult
                ? new Step.Register(false, 1 - index, names)
                : it;
    return new Pattern(
        Node.BOTTOM_UP.rewrite(
            tree, it -> it.op() == Op.INPUT ? Node.leaf(Op.INPUT, 1 - it.value()) : it),
        steps.stream().map(it -> it.withFillers(swap)).toList(),
        inputs.reversed().stream().toList(),
        results,
        words,
        immediates,
        clobbers,
        writesEarly,
        flags,
        null,
        condition,
        cost);
  }

  Pattern withTree(Node other) {
    return new Pattern(
        other,
        steps,
        inputs,
        results,
        words,
        immediates,
        clobbers,
        writesEarly,
        flags,
        stride,
        condition,
        cost);
  }

  Pattern with(Flags others, @Nullable Stride otherStride) {
    return new Pattern(
        tree,
        steps,
        inputs,
        results,
        words,
        immediates,
        clobbers,
        writesEarly,
        others,
        otherStride,
        condition,
        cost);
  }

  /** The same, to be followed by a branch. */
  Pattern testing(int other, Cost branch) {
    return new Pattern(
        tree,
        steps,
        inputs,
        results,
        0,
        immediates,
        clobbers,
        writesEarly,
        flags,
        stride,
        other,
        cost.plus(branch));
  }

  /** The same, after a pattern that has no operands. */
  Pattern after(Pattern first) {
    List<Step> all = Stream.concat(first.steps.stream(), steps.stream()).toList();
    return new Pattern(
        tree,
        all,
        inputs,
        results,
        words,
        immediates,
        clobbers | first.clobbers,
        writesEarly,
        flags,
        stride,
        condition,
        cost.plus(first.cost));
  }

  /** The same, followed by a pattern that has no inputs. Its results, if any, are the value. */
  Pattern then(Pattern last) {
    List<Step> all = Stream.concat(steps.stream(), last.steps.stream()).toList();
    boolean gives = !last.results.isEmpty();
    List<Port> own =
        last.results.stream()
            .map(it -> Port.of(it.group() + 4 * Abi.LIMIT, it.part(), it.choices()))
            .toList();
    return new Pattern(
        tree,
        all,
        inputs,
        gives ? own : results,
        gives ? last.words : words,
        immediates,
        clobbers | last.clobbers,
        writesEarly,
        Flags.UNKNOWN,
        null,
        condition,
        cost.plus(last.cost));
  }

  @Override
  public String toString() {
    return steps.stream().map(Step::toString).collect(Collectors.joining("; "));
  }
}
