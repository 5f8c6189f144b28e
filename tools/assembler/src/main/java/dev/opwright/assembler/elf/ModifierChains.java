package dev.opwright.assembler.elf;

import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Modified;
import dev.opwright.assembler.object.Expression.Prefix;
import dev.opwright.assembler.object.Operator;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.UnaryOp;
import dev.opwright.isa.logic.Prover;
import dev.opwright.isa.model.Description.Modifier;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes one modifier of several, so that {@code lo8(-(gs(x)))} is one relocation against {@code x}.
 */
final class ModifierChains {
  private static final long[] PROBES = {0, 2, 0x1234_5678, -0x0765_4328, 0x5A5A_A5A4, 0xFFFE};

  private ModifierChains() {}

  /** {@code outer} of the negated argument. */
  static Modifier negating(Modifier outer) {
    return of(outer, "-", Exprs.unary(UnaryOp.NEGATE, new Expr.Field(0, 64)), Exprs.TRUE);
  }

  /** {@code outer} of what {@code inner} gives. */
  static Modifier of(Modifier outer, Modifier inner) {
    return of(outer, inner.name(), inner.formula(), inner.condition());
  }

  private static Modifier of(Modifier outer, String name, Expr argument, Expr condition) {
    UnaryOperator<Expr> apply =
        formula ->
            Formulas.substitute(
                formula,
                leaf -> leaf instanceof Expr.Field field && field.slot() == 0 ? argument : leaf);
    return new Modifier(
        outer.name() + " " + name,
        apply.apply(outer.formula()),
        Exprs.and(apply.apply(outer.condition()), condition),
        false);
  }

  /** Only such modifiers can be chained: they depend on nothing but their argument. */
  static boolean isPure(Modifier modifier) {
    return !modifier.looksAtLabel() && !Formulas.usesAddress(modifier.formula());
  }

  /** The same value, as one modifier of an address that is added. */
  static Expression joined(Expression value, Dependences dependences) {
    if (!(value instanceof Modified(Modifier outer, Expression of, var site)) || !isPure(outer)) {
      return value;
    } else if (of instanceof Modified(Modifier inner, Expression rest, _) && isPure(inner)) {
      return joined(new Modified(of(outer, inner), rest, site), dependences);
    } else if (of instanceof Prefix(var operator, Expression rest)
        && operator == Operator.NEGATE
        && !dependences.of(of).isPerThread()) {
      return joined(new Modified(negating(outer), rest, site), dependences);
    }
    return dependences.of(of).negated().single() == null
        ? value
        : new Modified(negating(outer), new Prefix(Operator.NEGATE, of), site);
  }

  /**
   * Whether a relocation's modifier gives what the source's does, as that of {@code pm} does for
   * {@code gs}.
   */
  static boolean agree(@Nullable Modifier own, Modifier written) {
    if (own == null || own.equals(written) || !isPure(own) || !isPure(written)) {
      return written.equals(own);
    }
    return Arrays.stream(PROBES)
            .allMatch(
                it ->
                    Formulas.evaluate(own.formula(), it, 0, 0)
                        == Formulas.evaluate(written.formula(), it, 0, 0))
        && (own.formula().equals(written.formula())
            || Prover.equal(own.formula(), written.formula(), Exprs.TRUE));
  }
}
