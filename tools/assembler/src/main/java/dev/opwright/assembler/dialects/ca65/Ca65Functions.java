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
import dev.opwright.isa.encode.Match;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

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
          .term("* $", Operators.Extent.NOTHING, (term, _, context) -> here(term, context))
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
          .term(".bank", Operators.Extent.PARENTHESES, Functions.BANK_OF)
          .term(
              ".addrsize",
              Operators.Extent.PARENTHESES,
              (_, name, context) ->
                  new Literal(AddressSizes.of(context).bytesOf(lookUp(name, "", context), context)))
          .term(
              ".time",
              Operators.Extent.NOTHING,
              (_, _, _) -> new Literal(Instant.now().getEpochSecond()))
          .term(
              ".version", Operators.Extent.NOTHING, (_, _, _) -> new Literal(Ca65Functions.VERSION))
          .term(
              ".cpu",
              Operators.Extent.NOTHING,
              (_, _, context) -> new Literal(instructionSets(context)));

  /** What ca65 2.18 and 2.19 say. */
  private static final int VERSION = 0x320;

  private Ca65Functions() {}

  /** Ca65 writes a bit branch byte by byte, so the address advances through its two operands. */
  private static Expression here(Text term, Context context) {
    Expression start = context.sections.here();
    List<Match.Argument> arguments = context.instructions.currentArguments();
    return arguments.size() == 2 && context.processor.description().includes("6502")
        ? new Infix(
            Operator.ADD, start, new Literal(term.start() < arguments.getLast().start() ? 1 : 2))
        : start;
  }

  /** The bits that the package {@code cpu} names. */
  private static int instructionSets(Context context) {
    String name = context.options.processor().toLowerCase(Locale.ROOT);
    return (context.processor.description().includes("6502") ? 2 : 1)
        | (name.equals("6502x")
            ? 4
            : name.equals("65sc02") ? 8 : context.options.isSelected("65c02") ? 8 | 16 : 0);
  }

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
