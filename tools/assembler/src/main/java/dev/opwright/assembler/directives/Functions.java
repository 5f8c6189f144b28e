package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Operators;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.List;

/** Functions in expressions that several dialects have. */
public final class Functions {
  /** The size of a structure, or of a labelled line of data. */
  public static final Operators.Meaning SIZE_OF =
      (_, name, context) ->
          new Expression.SizeOf(
              new Use(context.out.use(context.names.peek(scoped(name, context))).name, name));

  public static final Operators.Meaning BANK_OF =
      (_, address, context) -> new Expression.BankOf(context.parse(address));

  public static final Operators.Meaning DEFINED =
      (_, name, context) -> truth(Conditions.isDefined(name, context), context);

  public static final Operators.Meaning STRING_LENGTH =
      (_, string, context) -> new Literal(codes(string, context).length);

  public static final Operators.Meaning CHARACTER_AT = Functions::characterAt;

  private Functions() {}

  /** True or false, as the dialect's logical operators give it. */
  public static Expression truth(boolean holds, Context context) {
    return new Literal(context.dialect.arithmetic.apply(Operator.NOT, holds ? 0 : 1, 0));
  }

  /** A name whose scopes may be joined by {@code ::}. */
  public static String scoped(Text name, Context context) {
    return name.toString().contains("::") ? name.toString().replace("::", ".") : context.name(name);
  }

  private static int[] codes(Text string, Context context) {
    if (!context.strings.isString(string)) {
      throw string.mistake(AsmCode.SYNTAX, "expected a string");
    }
    return context.strings.codes(string);
  }

  private static Expression characterAt(Text call, Text arguments, Context context) {
    List<Text> given = context.syntax.split(arguments);
    if (given.size() != 2) {
      throw call.mistake(AsmCode.SYNTAX, "expected a string and an index");
    }
    int[] codes = codes(given.getFirst(), context);
    long index = context.decide(given.getLast(), call);
    if (index < 0 || index >= codes.length) {
      throw given.getLast().mistake(AsmCode.OUT_OF_RANGE, "expected an index within the string");
    }
    return new Literal(codes[(int) index]);
  }
}
