package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.MacroRule;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.List;

/** The directives that put text in the place of a word. */
public final class Defines {
  /** {@code define NAME TEXT} or {@code define NAME(A, B) TEXT}. */
  public static final Directive DEFINE =
      Directive.of(Defines::define, Trait.VERBATIM, Trait.TAKES_NAME);

  /** {@code defarray NAME ITEM, ...}; after {@code defarray+}, the items are added. */
  public static final Directive ARRAY = Directive.of(Defines::array);

  public static final Directive UNDEFINE =
      Directive.of(
          (statement, context) -> context.substitution.undefine(context.name(statement.operands())),
          Trait.VERBATIM);

  private static final int MAX_ITEMS = 1 << 16;

  private Defines() {}

  private static Text afterPlus(Text operands) {
    return operands.first() == '+' ? operands.after(operands.start() + 1) : operands;
  }

  private static void define(Statement statement, Context context) {
    Text operands = afterPlus(statement.operands());
    Text name = context.syntax.firstWord(operands);
    if (operands.at(name.end()) != '(') {
      context.substitution.define(context.name(name), operands.after(name.end()).toString());
      return;
    }
    int end = context.syntax.endOfParentheses(operands, name.end());
    if (operands.at(end - 1) != ')') {
      throw operands.after(name.end()).mistake(AsmCode.SYNTAX, "expected `)` after the parameters");
    }
    List<String> parameters =
        context.syntax.split(operands.trimmed(name.end() + 1, end - 1)).stream()
            .map(context::name)
            .toList();
    context.substitution.define(context.name(name), parameters, operands.after(end));
  }

  private static void array(Statement statement, Context context) {
    Text operands = afterPlus(statement.operands());
    Text name = context.syntax.firstWord(operands);
    List<String> items = context.substitution.array(context.name(name));
    if (statement.operands().first() != '+') {
      items.clear();
    }
    MacroRule rule = context.dialect.macros;
    rule.split(operands.after(name.end()), context)
        .forEach(item -> items.add(rule.unwrap(item, context)));
    if (items.size() > MAX_ITEMS) {
      throw name.mistake(AsmCode.ENDLESS, "an array has up to " + MAX_ITEMS + " items");
    }
  }
}
