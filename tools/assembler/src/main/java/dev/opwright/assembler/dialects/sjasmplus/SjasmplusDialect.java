package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.directives.Functions;
import dev.opwright.assembler.directives.Placement;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.DialectSpec;
import dev.opwright.assembler.gather.DirectiveTable;
import dev.opwright.assembler.gather.LabelRule;
import dev.opwright.assembler.gather.MacroRule;
import dev.opwright.assembler.gather.Operators;
import dev.opwright.assembler.gather.Scoping;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.Lexicon;
import dev.opwright.assembler.text.Lexicon.Feature;
import dev.opwright.assembler.text.Numerals;
import dev.opwright.assembler.text.Text;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Sjasmplus: 32-bit numbers, labels in the first column, and raw output without gaps. */
public final class SjasmplusDialect implements DialectSpec {
  private static final Lexicon LEXICON =
      new Lexicon(
          "_.?!#@",
          "_.?@",
          ':',
          new Numerals("xbq", "hboqd", "$#", "_'", false),
          SjasmplusDialect::escape,
          EnumSet.of(Feature.SLASH_COMMENTS, Feature.BLOCK_COMMENTS, Feature.NESTED_COMMENTS));

  private static final Arithmetic ARITHMETIC =
      new Arithmetic(32, true, -1, -1, Arithmetic.Overflow.CUT);

  private static final Operators OPERATORS =
      new Operators()
          .prefix("+ - ~ ! abs low high")
          .andPrefix("not", Operator.NOT)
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
          .term("sizeof", Operators.Extent.PARENTHESES, Functions.SIZE_OF)
          .term("defined", Operators.Extent.PARENTHESES, Functions.DEFINED)
          .term("exist", Operators.Extent.PARENTHESES_OR_NAME, Functions.DEFINED)
          .lacking(
              "$$", Operators.Extent.REST, "there are no memory pages; use a region for each bank")
          .lacking(
              "{",
              Operators.Extent.REST,
              "memory cannot be read; use a variable that a macro keeps up to date");

  private static final LabelRule LABELS = new SjasmplusLabels();
  private static final Scoping SCOPING = new SjasmplusScoping();
  private static final MacroRule MACROS = new SjasmplusMacros();

  /** Letters count in either case, and there are no numeric escapes but {@code \0}. */
  private static int escape(Text literal, int from, IntConsumer codes) {
    int known = "\\'\"?0abdefnrtv".indexOf(Character.toLowerCase(literal.at(from)));
    codes.accept(known < 0 ? '\\' : "\\'\"?\0\7\b\177\33\f\n\r\t\13".charAt(known));
    return known < 0 ? from : from + 1;
  }

  @Override
  public Lexicon lexicon() {
    return LEXICON;
  }

  @Override
  public Operators operators() {
    return OPERATORS;
  }

  @Override
  public Arithmetic arithmetic() {
    return ARITHMETIC;
  }

  @Override
  public LabelRule labels() {
    return LABELS;
  }

  @Override
  public Scoping scoping() {
    return SCOPING;
  }

  @Override
  public MacroRule macros() {
    return MACROS;
  }

  @Override
  public DirectiveTable directives() {
    return SjasmplusDirectives.TABLE;
  }

  @Override
  public void instruction(Statement statement, Context context) {
    MultiInstructions.read(statement, context);
  }

  /** {@code "text"Z} is as with {@code dz}, and {@code "text"C} as with {@code dc}. */
  @Override
  public int @Nullable [] text(Text item, Context context) {
    char suffix = item.isEmpty() ? ' ' : item.at(item.end() - 1);
    boolean suffixed = suffix == 'Z' || suffix == 'C';
    int[] codes =
        DialectSpec.super.text(suffixed ? item.part(item.start(), item.end() - 1) : item, context);
    if (codes != null && suffix == 'C' && codes.length > 0) {
      codes[codes.length - 1] |= 0x80;
    }
    return codes != null && suffix == 'Z' ? Arrays.copyOf(codes, codes.length + 1) : codes;
  }

  @Override
  public void start(Context context) {
    Placement.phaseOf(context).mayStayOpen = true;
    // Portable sources ask for these.
    context.substitution.predefine("_SJASMPLUS", "1");
    context.substitution.predefine("__SJASMPLUS__", "1");
  }

  @Override
  public void define(String name, Text value, Context context) {
    context.substitution.define(name, value.toString());
  }

  @Override
  public boolean packsRawOutput() {
    return true;
  }
}
