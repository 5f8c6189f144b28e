package dev.opwright.assembler.dialects.ca65;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Expression.Prefix;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.isa.encode.Candidate;
import dev.opwright.isa.encode.Match;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Chooses between an instruction's short and long forms as ca65 does, which reads a source once: by
 * an operand's value if that is a constant, and otherwise by what is declared of its names.
 */
final class AddressSizes implements Context.State {
  /** The most terms that are looked at, through the constants that an operand names. */
  private static final int MAX_TERMS = 1000;

  private enum Size {
    CONSTANT,
    SHORT,
    LONG
  }

  /** The names that are declared to be in the first page. */
  final Set<Binding> declaredShort = new HashSet<>();

  /** What each constant was defined as. The evaluator replaces that by its value. */
  final Map<Binding, Expression> definitions = new HashMap<>();

  private int terms;

  static AddressSizes of(Context context) {
    return context.state(AddressSizes.class, AddressSizes::new);
  }

  Instruction narrow(Instruction instruction, Context context) {
    List<Candidate> all = instruction.candidates();
    if (all.getFirst().shortest() == all.getLast().shortest()) {
      return instruction;
    }
    for (Candidate candidate : all) {
      if (candidate.form() == null) {
        return instruction;
      }
    }
    terms = 0;
    Size size = largest(List.of(instruction.arguments()), context);
    if (size == Size.CONSTANT) {
      return instruction;
    }
    int length = (size == Size.SHORT ? all.getFirst() : all.getLast()).shortest();
    Match chosen = instruction.match().onlyOfLength(length);
    return new Instruction(instruction.place(), chosen, instruction.arguments(), null);
  }

  /** Whether ca65 would know the value now: it knows distances too, though they are not short. */
  boolean isConstant(Expression expression, Context context) {
    terms = 0;
    boolean plain = size(expression, context) == Size.CONSTANT;
    context.evaluator.decide(expression);
    return context.evaluator.hasValue()
        && (plain
            || context.evaluator.addresses(expression) == 0 && !(expression instanceof Prefix));
  }

  /** The size of a name's address; 0 if nothing is known of it yet. */
  int bytesOf(Binding name, Context context) {
    terms = 0;
    Size size = size(name, context);
    if (size != Size.CONSTANT) {
      return size == Size.SHORT ? 1 : name.resolved().isDefined() ? 2 : 0;
    }
    long value = context.evaluator.decide(new Use(name.name, null));
    return value >>> 8 == 0 ? 1 : 2;
  }

  private Size largest(List<Expression> parts, Context context) {
    Size largest = Size.CONSTANT;
    for (Expression part : parts) {
      Size size = size(part, context);
      largest = size.compareTo(largest) > 0 ? size : largest;
    }
    return largest;
  }

  private Size size(Expression expression, Context context) {
    if (++terms > MAX_TERMS) {
      context.evaluator.decide(expression);
      return context.evaluator.hasValue() ? Size.CONSTANT : Size.LONG;
    } else if (expression instanceof Use use) {
      return size(context.evaluator.binding(use.name()), context);
    } else if (expression instanceof Position at) {
      Segments segments = Segments.of(context);
      return segments.isAbsolute(at)
          ? Size.CONSTANT
          : segments.isShort(context.sections.sectionOf(at)) ? Size.SHORT : Size.LONG;
    }
    Size size = largest(expression.parts(), context);

    return size == Size.LONG && expression instanceof Prefix prefix && prefix.operator().takesByte()
        ? Size.SHORT
        : size;
  }

  private Size size(Binding written, Context context) {
    for (Binding name = written; name != null; name = name.outer) {
      if (declaredShort.contains(name)) {
        return Size.SHORT;
      } else if (name.value instanceof Expression value) {
        return size(definitions.getOrDefault(name, value), context);
      }
    }
    return Size.LONG;
  }
}
