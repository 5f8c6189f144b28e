package dev.opwright.assembler.elf;

import dev.opwright.assembler.object.Definition;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Modified;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Expression.Prefix;
import dev.opwright.assembler.object.Expression.SizeOf;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.Name;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Operator;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.encode.Candidate;
import dev.opwright.isa.encode.Encoding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells which values of an object are the same wherever its sections lie. */
final class Dependences {
  private static final int MAX_DEPTH = 200;

  /**
   * Two addresses that differ in high and low bits, by a multiple of any instruction's alignment.
   */
  private static final long NEAR = 0x10;

  private static final long FAR = 0x2D5B_2D70;

  private final ObjectFile object;
  private final Processor processor;
  private final int[] wholes;

  /** By the index of a name. */
  private final @Nullable Dependence[] known;

  /**
   * Statements that share their candidates are closed alike, if their numbers are. An address is
   * null.
   */
  private record Question(Object candidates, List<@Nullable Long> numbers) {}

  private final Map<Question, Boolean> closed = new HashMap<>();

  /** {@code wholes} has, for each section, the first of those that are written as one. */
  Dependences(ObjectFile object, Processor processor, int[] wholes) {
    this.object = object;
    this.processor = processor;
    this.wholes = wholes.clone();
    this.known = new Dependence[object.symbols().size()];
  }

  /** What a name stands for: itself, or the nearest definition in an outer scope. */
  Definition resolved(Name name) {
    Definition it = object.symbols().get(name.index());
    while (it.value() == null && it.outer() instanceof Name outer) {
      it = object.symbols().get(outer.index());
    }
    return it;
  }

  int sectionOf(int fragment) {
    return wholes[object.fragments().get(fragment).section()];
  }

  Dependence of(Expression expression) {
    return of(expression, 0);
  }

  /**
   * As {@link #of}, but another name for a weak one stands for this object's definition of that.
   */
  Dependence ofDefinition(Expression value) {
    return of(
        value instanceof Use use && resolved(use.name()).value() instanceof Position at
            ? at
            : value);
  }

  private Dependence of(Expression expression, int depth) {
    return switch (expression) {
      case Position at -> Dependence.on(sectionOf(at.fragment()), null);
      case Literal _ -> Dependence.NONE;
      case Use use ->
          known[use.name().index()] instanceof Dependence found
              ? found
              : of(resolved(use.name()), depth);
      case SizeOf size ->
          resolved(size.of().name()).size() instanceof Literal ? Dependence.NONE : Dependence.OTHER;
      case Prefix(var operator, var of)
          when operator == Operator.PLUS || operator == Operator.NEGATE ->
          operator == Operator.PLUS ? of(of, depth) : of(of, depth).negated();
      case Infix(var operator, var left, var right)
          when operator == Operator.ADD || operator == Operator.SUBTRACT ->
          of(left, depth)
              .plus(operator == Operator.ADD ? of(right, depth) : of(right, depth).negated());
      case Modified it
          when it.modifier().looksAtLabel()
              || it.modifier().usesAddress() && Formulas.usesAddress(it.modifier().formula()) ->
          isDistance(it, depth) ? Dependence.NONE : Dependence.OTHER;
      default ->
          expression.parts().stream().allMatch(it -> of(it, depth).isNone())
              ? Dependence.NONE
              : Dependence.OTHER;
    };
  }

  private Dependence of(Definition name, int depth) {
    if (name.value() == null || name.linkage() == Linkage.WEAK) {
      return Dependence.on(-1, name.name());
    }
    Dependence found = known[name.name().index()];
    if (found == null) {
      known[name.name().index()] = Dependence.OTHER;
      found = depth > MAX_DEPTH ? Dependence.OTHER : of(name.value(), depth + 1);
      found =
          name.value() instanceof Position at
              ? Dependence.on(sectionOf(at.fragment()), name.name())
              : found;
      known[name.name().index()] = found;
    }
    return found;
  }

  /** Whether a modifier only measures from its instruction to a place in the same section. */
  private boolean isDistance(Modified use, int depth) {
    int section = sectionOf(use.site().fragment());
    Dependence.Base base = of(use.of(), depth).single();
    if (base == null || base.section() != section) {
      return false;
    } else if (use.modifier().looksAtLabel()
        && !(base.name() != null
            && resolved(base.name()).modifierArgument() instanceof Expression there
            && of(there, depth + 1).single() instanceof Dependence.Base other
            && other.section() == section)) {
      return false;
    }
    LongUnaryOperator at =
        address ->
            Formulas.evaluate(
                use.modifier().formula(), new long[] {address, address}, address, address);
    return at.applyAsLong(NEAR) == at.applyAsLong(far(processor));
  }

  static long far(Processor processor) {
    return FAR & Type.mask(processor.description().code().addressBits());
  }

  /** Whether an instruction's bytes are the same wherever its section lies. */
  boolean isClosed(Instruction instruction, int fragment) {
    Expression[] arguments = instruction.arguments();
    var all = new ArrayList<Dependence>(arguments.length);
    var numbers = new ArrayList<@Nullable Long>(arguments.length);
    for (Expression argument : arguments) {
      Dependence on = of(argument);
      if (!on.isNone()
          && !(on.single() instanceof Dependence.Base base
              && base.section() == sectionOf(fragment))) {
        return false;
      }
      all.add(on);
      numbers.add(
          !on.isNone() ? null : (Long) (argument instanceof Literal(long value) ? value : 0));
    }
    return closed.computeIfAbsent(
        new Question(instruction.candidates().key(), numbers), _ -> isClosed(instruction, all));
  }

  /** The same, given that its operands depend on nothing but its own section. */
  private boolean isClosed(Instruction instruction, List<Dependence> all) {
    for (Candidate candidate : instruction.candidates()) {
      for (int at = 0; at < all.size(); at++) {
        if (candidate.form() != null
            && candidate.target(at) instanceof Candidate.Target.Slot(_, var number)
            && (Formulas.usesAddress(number.shown())
                    || number.distance() != null && !all.get(at).isNone())
                == all.get(at).isNone()) {
          return false;
        }
      }
    }
    if (instruction.candidates().stream().allMatch(it -> it.form() != null)) {
      return true;
    }
    // What an alias does with its operands shows only in its bytes.
    return IntStream.of(0, Integer.MAX_VALUE)
        .allMatch(
            atLeast -> {
              byte[] near = sample(instruction, all, NEAR, atLeast);
              return Arrays.equals(near, sample(instruction, all, far(processor), atLeast))
                  && (near != null || all.stream().allMatch(Dependence::isNone));
            });
  }

  private byte @Nullable [] sample(
      Instruction instruction, List<Dependence> all, long address, int atLeast) {
    long[] values =
        IntStream.range(0, all.size())
            .mapToLong(
                at ->
                    !all.get(at).isNone()
                        ? address + NEAR
                        : instruction.arguments()[at] instanceof Literal(long value) ? value : 0)
            .toArray();
    return processor.encoder().encode(instruction.match(), values, address, atLeast)
            instanceof Encoding.Bytes(byte[] bytes)
        ? bytes
        : null;
  }
}
