package dev.opwright.c.check;

import dev.opwright.c.codes.Warning;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Reporter;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Expression;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;
import dev.opwright.c.tree.Traits;

/** Warnings about expressions that are legal, and probably not what was meant. */
final class Lints {
  private Lints() {}

  static void checkCondition(Expression test, Reporter reporter) {
    if (test instanceof Expression.Assignment && test.at().is(Kind.ASSIGN)) {
      reporter.warn(
          Warning.PARENTHESES,
          test.at(),
          "this condition is an assignment",
          "write `==` to compare, or add parentheses");
    }
  }

  static void checkGrouping(Expression.Infix outer, Reporter reporter) {
    checkOperand(outer.at(), outer.left(), reporter);
    checkOperand(outer.at(), outer.right(), reporter);
    if (outer.at().is(Kind.AMPERSAND)
        && outer.left() instanceof Expression.Prefix not
        && not.at().is(Kind.NOT)
        && outer.right() instanceof Expression.Literal) {
      reporter.warn(Warning.PARENTHESES, not.at(), "`!` applies before `&`", "add parentheses");
    }
  }

  private static void checkOperand(Token outer, Expression operand, Reporter reporter) {
    if (!(operand instanceof Expression.Infix)) {
      return;
    }
    Kind inner = operand.at().kind();
    boolean additive = inner == Kind.PLUS || inner == Kind.MINUS;
    boolean puzzling =
        switch (outer.kind()) {
          case OR -> inner == Kind.AND;
          case SHIFT_LEFT, SHIFT_RIGHT -> additive;
          case BAR, CARET, AMPERSAND ->
              additive
                  || inner.isComparison()
                  || inner != outer.kind() && (inner == Kind.AMPERSAND || inner == Kind.CARET);
          default -> outer.kind().isComparison() && inner.isComparison();
        };
    if (puzzling) {
      reporter.warn(
          Warning.PARENTHESES,
          operand.at(),
          operand.at().quoted() + " applies before " + outer.quoted(),
          "add parentheses");
    }
  }

  static void checkDropped(Expression written, Term term, Reporter reporter) {
    if (term instanceof Term.Call call) {
      if (call.function() instanceof Symbol function
          && function.has(Traits.Flag.WARN_UNUSED_RESULT)
          && !call.type().isVoid()) {
        reporter.warn(
            Warning.UNUSED_RESULT, call.at(), "the result of `" + function.name + "` is dropped");
      }
    } else if (!hasEffect(term)
        && !written.bare().at().isFromMacro()
        && !(written.bare() instanceof Expression.Call)) {
      reporter.warn(Warning.UNUSED_VALUE, written.bare().at(), "this value is not used");
    }
  }

  /** Whether the outermost operation does anything. */
  private static boolean hasEffect(Term term) {
    return term.type().isVoid()
        || term.type().isError()
        || switch (term) {
          case Term.Assign _, Term.Modify _, Term.Call _, Term.Braced _, Term.Special _ -> true;
          case Term.Load load ->
              load.object().type().is(CType.VOLATILE)
                  || load.object() instanceof Term.Indirect(_, _, Term.Modify _);
          case Term.Convert convert -> hasEffect(convert.operand());
          case Term.Sequence sequence -> hasEffect(sequence.then());
          case Term.Logical logical -> hasEffect(logical.right());
          case Term.Choice choice -> hasEffect(choice.yes()) || hasEffect(choice.no());
          default -> false;
        };
  }

  static void checkReturned(Term value, Reporter reporter) {
    Term term = value;
    while (term.type().isPointer()
        && (term instanceof Term.Convert || term instanceof Term.Arithmetic)) {
      term =
          term instanceof Term.Convert convert
              ? convert.operand()
              : ((Term.Arithmetic) term).left();
    }
    if (term instanceof Term.AddressOf address
        && Conversions.root(address.object()) instanceof Term.Name name
        && !name.symbol().isStatic()) {
      reporter.warn(
          Warning.RETURN_LOCAL_ADDR,
          name.at(),
          name.at().quoted() + " no longer exists once the function has returned");
    }
  }
}
