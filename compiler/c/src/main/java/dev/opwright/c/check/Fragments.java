package dev.opwright.c.check;

import dev.opwright.c.preprocess.Lexer;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Parser;
import dev.opwright.c.syntax.TypeName;
import dev.opwright.c.syntax.TypeOrExpression;
import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Checks pieces of C that are the compiler's own, such as what a built-in function means. */
final class Fragments {
  private Fragments() {}

  private static TypeOrExpression parse(
      Token at, String text, Map<String, CType> types, Context context) {
    types.forEach((name, type) -> context.names.declare(name, new Binding.Typedef(at, type)));
    return Parser.fragment(
        Lexer.tokensAt(at, text, context.spellings, context.reporter),
        types.keySet(),
        context.reporter);
  }

  static CType type(Token at, String text, Map<String, CType> types, Context context) {
    context.openScope();
    CType type = context.typeBuilder.typeName((TypeName) parse(at, text, types, context));
    context.closeScope();
    return type;
  }

  /**
   * In the text, {@code a}, {@code b} and so on are the operands, each evaluated once beforehand.
   */
  static Term expression(
      Token at, String text, Map<String, CType> types, List<Term> operands, Context context) {
    context.openScope();
    context.reporter.mute(true);
    var effects = new ArrayList<Term>();
    for (int i = 0; i < operands.size(); i++) {
      Term operand = operands.get(i);
      String name = Character.toString('a' + i);
      if (operand.isConstant() && !text.contains(name + " = ")) {
        context.names.declare(name, new Binding.Constant(at, operand));
      } else {
        Term.Name copy = context.temporary(at, operand.type());
        effects.add(new Term.Assign(copy.type(), at, copy, operand));
        context.names.declare(name, new Binding.Entity(at, copy.symbol()));
      }
    }
    Term result =
        context.expressions.value(
            ((TypeOrExpression.Of) parse(at, text, types, context)).expression());
    context.reporter.mute(false);
    context.closeScope();
    return Context.after(effects, result);
  }
}
