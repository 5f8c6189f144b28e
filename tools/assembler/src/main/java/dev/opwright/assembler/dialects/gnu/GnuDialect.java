package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.directives.ElfSections;
import dev.opwright.assembler.directives.Functions;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.DialectSpec;
import dev.opwright.assembler.gather.Operators;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.Lexicon;
import dev.opwright.assembler.text.Lexicon.Feature;
import dev.opwright.assembler.text.Numerals;
import dev.opwright.assembler.text.Text;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/** GNU as: each source is an object, labels need their colon, and directives their dot. */
public final class GnuDialect extends DialectSpec {
  private static final Lexicon LEXICON =
      new Lexicon(
          "_.$",
          "_.$",
          ';',
          new Numerals("xb", "", "", "_", true),
          new GnuEscapes(),
          EnumSet.of(
              Feature.SLASH_COMMENTS,
              Feature.BLOCK_COMMENTS,
              Feature.HASH_COMMENTS,
              Feature.OPEN_CHARACTERS,
              Feature.DOLLAR_LABELS,
              Feature.QUOTED_NAMES));

  private static final Arithmetic ARITHMETIC =
      new Arithmetic(64, true, -1, 1, Arithmetic.Overflow.ERROR_BEYOND_WORD);

  private static final Operators OPERATORS =
      new Operators()
          .prefix("+ - ~ !")
          .infix("* / % <<")
          .andInfix(">>", Operator.SHIFT_RIGHT_UNSIGNED)
          .infix("& ^ |")
          .andInfix("!", Operator.OR_NOT)
          .andInfix("!!", Operator.XOR)
          .infix("+ -")
          .infix("= == != <> < <= > >=")
          .infix("&&")
          .infix("||")
          .term(". $ *", Operators.Extent.NOTHING, (_, _, context) -> GnuSections.dot(context))
          .lacking("[", Operators.Extent.REST, "group with parentheses")
          .lacking(
              ".sizeof. .startof.",
              Operators.Extent.PARENTHESES,
              "use `__start_NAME` and `__stop_NAME`")
          .looseModifiers()
          .term("sizeof", Operators.Extent.PARENTHESES, Functions.SIZE_OF)
          .term("defined", Operators.Extent.PARENTHESES, Functions.DEFINED)
          .nameSuffix("@plt");

  private static final GnuLabels LABELS = new GnuLabels();

  public GnuDialect() {
    super(LEXICON, OPERATORS, ARITHMETIC, LABELS, LABELS, new GnuMacros(), GnuDirectives.TABLE);
  }

  @Override
  public void instruction(Statement statement, Context context) {
    GnuInstructions.of(context).read(statement);
  }

  @Override
  public int @Nullable [] text(Text item, Context context) {
    return item.first() == '"' ? GnuData.joined(item, context) : super.text(item, context);
  }

  @Override
  public void start(Context context) {
    context.sections.setUsualAttributes(ElfSections::byName);
    GnuSections.of(context);
    Architecture.of(context);
  }

  @Override
  public boolean writeGivenLines(Context context) {
    return GnuLines.finish(context);
  }

  @Override
  public boolean separatesSources() {
    return true;
  }
}
