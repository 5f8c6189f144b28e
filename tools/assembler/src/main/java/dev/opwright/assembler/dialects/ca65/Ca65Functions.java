package dev.opwright.assembler.dialects.ca65;

import dev.opwright.assembler.directives.Functions;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Operators;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.List;

/** Ca65's operators, functions and pseudo-variables. */
final class Ca65Functions {
  /** Whether a name has been used so far. */
  static final Operators.Meaning REFERENCED =
      (_, name, context) -> Functions.truth(isReferenced(name, context), context);

  static final Operators OPERATORS =
      new Operators()
          .prefix("+ - ~ < > ^ .bitnot .lobyte .hibyte .bankbyte")
          .infix("* / .mod & .bitand ^ .bitxor << .shl")
          .andInfix(">>", Operator.SHIFT_RIGHT_UNSIGNED)
          .andInfix(".shr", Operator.SHIFT_RIGHT_UNSIGNED)
          .infix("+ - | .bitor")
          .infix("= <> < <= > >=")
          .infix("&& .and")
          .andInfix(".xor", Operator.ONLY_ONE)
          .infix("|| .or")
          .prefix("! .not")
          .term("* $", Operators.Extent.NOTHING, Operators.NEXT_ADDRESS)
          .term(
              "::",
              Operators.Extent.NAME,
              (_, name, context) -> context.names.useGlobal(Functions.scoped(name, context), name))
          .term(".asize .isize", Operators.Extent.NOTHING, (_, _, _) -> new Literal(8))
          .term(".sizeof", Operators.Extent.PARENTHESES, Scopes::sizeOf)
          .term(
              ".defined .def",
              Operators.Extent.PARENTHESES,
              (_, name, context) -> Functions.truth(isDefined(name, context), context))
          .term(
              ".definedmacro",
              Operators.Extent.PARENTHESES,
              (_, name, context) ->
                  Functions.truth(context.macros.find(context.name(name)) != null, context))
          .term(".referenced .ref", Operators.Extent.PARENTHESES, REFERENCED)
          .term(
              ".ismnem .ismnemonic",
              Operators.Extent.PARENTHESES,
              (_, name, context) ->
                  Functions.truth(
                      context.processor.matcher().startsStatement(context.name(name)), context))
          .term(
              ".blank",
              Operators.Extent.PARENTHESES,
              (_, tokens, context) ->
                  Functions.truth(Ca65Macros.withoutBraces(tokens).isEmpty(), context))
          .term(
              ".const",
              Operators.Extent.PARENTHESES,
              (_, value, context) -> Functions.truth(isConstant(value, context), context))
          .term(
              ".loword",
              Operators.Extent.PARENTHESES,
              (_, value, context) -> word(context.parse(value)))
          .term(
              ".hiword",
              Operators.Extent.PARENTHESES,
              (_, value, context) ->
                  word(new Infix(Operator.SHIFT_RIGHT, context.parse(value), new Literal(16))))
          .term(
              ".min",
              Operators.Extent.PARENTHESES,
              (call, values, context) -> ofTwo(Operator.MINIMUM, call, values, context))
          .term(
              ".max",
              Operators.Extent.PARENTHESES,
              (call, values, context) -> ofTwo(Operator.MAXIMUM, call, values, context))
          .term(".strlen", Operators.Extent.PARENTHESES, Functions.STRING_LENGTH)
          .term(".strat", Operators.Extent.PARENTHESES, Functions.CHARACTER_AT)
          .lacking(".cpu .time .version", Operators.Extent.NOTHING, "define a constant with -D")
          .lacking(".addrsize .bank", Operators.Extent.PARENTHESES, "use a constant")
          .lacking(
              ".concat .ident .left .match .mid .right .sprintf .string .tcount .xmatch",
              Operators.Extent.PARENTHESES,
              "there are no functions on tokens and strings; write the result out");

  private Ca65Functions() {}

  /** The name that {@code x}, {@code scope::x} or {@code ::x} means. */
  static Binding lookUp(Text name, String suffix, Context context) {
    boolean global = name.hasAt(name.start(), "::");
    String word = Functions.scoped(global ? name.after(name.start() + 2) : name, context) + suffix;
    return global ? context.names.peekGlobal(word) : context.names.peek(word);
  }

  /** Macros and defines do not count. */
  static boolean isDefined(Text name, Context context) {
    return lookUp(name, "", context).resolved().isDefined();
  }

  static boolean isReferenced(Text written, Context context) {
    Binding name = lookUp(written, "", context);
    return name.used || name.resolved().used;
  }

  static boolean isConstant(Text value, Context context) {
    return AddressSizes.of(context).isConstant(context.parse(value), context);
  }

  private static Expression word(Expression value) {
    return new Infix(Operator.AND, value, new Literal(0xFFFF));
  }

  private static Expression ofTwo(Operator operator, Text call, Text arguments, Context context) {
    List<Text> values = context.syntax.split(arguments);
    if (values.size() != 2) {
      throw call.mistake(AsmCode.SYNTAX, "expected two values");
    }
    return new Infix(operator, context.parse(values.getFirst()), context.parse(values.getLast()));
  }
}
