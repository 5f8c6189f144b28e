package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.directives.Functions;
import dev.opwright.assembler.directives.Placement;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.DialectSpec;
import dev.opwright.assembler.gather.Operators;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Prefix;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Lexicon;
import dev.opwright.assembler.text.Lexicon.Feature;
import dev.opwright.assembler.text.Numerals;
import dev.opwright.assembler.text.Text;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sjasmplus: 32-bit numbers, labels in the first column, and raw output without gaps. */
public final class SjasmplusDialect extends DialectSpec {
  private static final Lexicon LEXICON =
      new Lexicon(
          "_.?!#@",
          "_.?@",
          ':',
          new Numerals("xbq", "hboqd", "$#", "_'", false),
          SjasmplusDialect::escape,
          EnumSet.of(
              Feature.SLASH_COMMENTS,
              Feature.BLOCK_COMMENTS,
              Feature.NESTED_COMMENTS,
              Feature.PLAIN_COLONS));

  private static final Arithmetic ARITHMETIC =
      new Arithmetic(32, true, -1, -1, Arithmetic.Overflow.CUT, true);

  private static final Operators OPERATORS =
      new Operators()
          .prefix("+ - ~ ! abs low high")
          .andPrefix("not", Operator.NOT)
          .andPrefix("u16", Operator.LOW_WORD)
          .withSignsAfterWords()
          .infix("* / % mod")
          .infix("+ -")
          .infix("<< >> >>> shl shr")
          .infix("<? >?")
          .infix("< <= > >=")
          .infix("= == != <>")
          .infix("& and")
          .infix("^ xor")
          .infix("| or")
          .infix("&&")
          .infix("||")
          .term("$", Operators.Extent.NOTHING, Operators.STATEMENT_ADDRESS)
          .term(
              "sizeof",
              Operators.Extent.PARENTHESES_OR_NAME,
              (_, name, context) -> LabelSizes.of(context).sizeOf(name, context))
          .term("pair", Operators.Extent.PARENTHESES, SjasmplusDialect::pair)
          .term("defined", Operators.Extent.PARENTHESES, Functions.DEFINED)
          .term(
              "exist",
              Operators.Extent.PARENTHESES_OR_NAME,
              (_, name, context) -> Existence.exists(name, context))
          .lacking(
              "norel",
              Operators.Extent.NAME,
              "subtract a label of the block, and add its address as a number")
          .term("$$ $$$ $$$$", Operators.Extent.ATTACHED_NAME, LabelPages::term)
          .term("{", Operators.Extent.BRACES, MemoryReads::read);

  public SjasmplusDialect() {
    super(
        LEXICON,
        OPERATORS,
        ARITHMETIC,
        new SjasmplusLabels(),
        new SjasmplusScoping(),
        new SjasmplusMacros(),
        SjasmplusDirectives.TABLE);
  }

  /** Letters count in either case, and there are no numeric escapes but {@code \0}. */
  private static int escape(Text literal, int from, IntConsumer codes) {
    int known = "\\'\"?0abdefnrtv".indexOf(Character.toLowerCase(literal.at(from)));
    codes.accept(known < 0 ? '\\' : "\\'\"?\0\7\b\177\33\f\n\r\t\13".charAt(known));
    return known < 0 ? from : from + 1;
  }

  private static Expression pair(Text call, Text arguments, Context context) {
    List<Text> bytes = context.syntax.split(arguments);
    if (bytes.size() != 2) {
      throw call.mistake(AsmCode.SYNTAX, "expected a high byte and a low one");
    }
    Expression high = new Prefix(Operator.LOW, context.parse(bytes.getFirst()));
    Expression low = new Prefix(Operator.LOW, context.parse(bytes.getLast()));
    return new Infix(Operator.OR, new Infix(Operator.SHIFT_LEFT, high, new Literal(8)), low);
  }

  @Override
  public void instruction(Statement statement, Context context) {
    InstructionLists.read(statement, context);
  }

  @Override
  public boolean readsLikeItsShape(Text statement, int wordEnd, Context context) {
    return !OperandSpellings.hasOtherSpelling(statement.after(wordEnd));
  }

  /** {@code ..} joins strings. One character between apostrophes is a number. */
  @Override
  public int @Nullable [] text(Text item, Context context) {
    if (item.first() != '"' && item.first() != '\'') {
      return null;
    } else if (item.first() == '"' && context.strings.isString(item)) {
      return context.strings.codes(item);
    }
    IntStream.Builder joined = IntStream.builder();
    for (Text rest = item; ; rest = rest.after(rest.start() + 2)) {
      int end = context.syntax.endOfString(rest.chars(), rest.start(), rest.end());
      if (end < 0) {
        return null;
      }
      int[] codes = context.strings.codes(rest.part(rest.start(), end));
      // A Z after the quote is as with `dz`, and a C as with `dc`.
      char suffix = rest.at(end);
      if (suffix == 'C' && codes.length > 0) {
        codes[codes.length - 1] |= 0x80;
      }
      Arrays.stream(suffix == 'Z' ? Arrays.copyOf(codes, codes.length + 1) : codes).forEach(joined);
      boolean isNumber =
          rest == item && end == item.end() && item.first() == '\'' && codes.length == 1;
      rest = rest.after(suffix == 'Z' || suffix == 'C' ? end + 1 : end);
      if (!rest.hasAt(rest.start(), "..")) {
        return rest.isEmpty() && !isNumber ? joined.build().toArray() : null;
      }
    }
  }

  @Override
  public void start(Context context) {
    Placement.phaseOf(context).mayStayOpen = true;
    context.names.setLastLabel(SjasmplusDirectives.NO_LABEL);
    Predefined.defineAll(context);
    Devices.start(context);
  }

  @Override
  public void define(String name, Text value, Context context) {
    context.substitution.define(name, value.toString());
  }

  @Override
  public boolean packsRawOutput() {
    return true;
  }

  @Override
  public boolean forecastsLaterNames() {
    return true;
  }
}
