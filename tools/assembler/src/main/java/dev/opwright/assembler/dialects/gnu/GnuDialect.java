package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.directives.ElfSections;
import dev.opwright.assembler.directives.Functions;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.DialectSpec;
import dev.opwright.assembler.gather.DirectiveTable;
import dev.opwright.assembler.gather.FirstWord;
import dev.opwright.assembler.gather.LabelRule;
import dev.opwright.assembler.gather.MacroRule;
import dev.opwright.assembler.gather.Operators;
import dev.opwright.assembler.gather.Scoping;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.LetterEscapes;
import dev.opwright.assembler.text.Lexicon;
import dev.opwright.assembler.text.Lexicon.Feature;
import dev.opwright.assembler.text.Numerals;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** GNU as: each source is an object, labels need their colon, and directives their dot. */
public final class GnuDialect implements DialectSpec {
  private static final Lexicon LEXICON =
      new Lexicon(
          "_.$",
          "_.$",
          ';',
          new Numerals("xb", "", "", "_", true),
          new LetterEscapes("bfnrtv"),
          EnumSet.of(
              Feature.SLASH_COMMENTS,
              Feature.BLOCK_COMMENTS,
              Feature.HASH_COMMENTS,
              Feature.OPEN_CHARACTERS,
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
          .infix("+ -")
          .infix("= == != <> < <= > >=")
          .infix("&&")
          .infix("||")
          .term(". $ *", Operators.Extent.NOTHING, Operators.NEXT_ADDRESS)
          .term("sizeof", Operators.Extent.PARENTHESES, Functions.SIZE_OF)
          .term("defined", Operators.Extent.PARENTHESES, Functions.DEFINED)
          .nameSuffix("@plt");

  private static final LabelRule LABELS =
      new LabelRule() {
        @Override
        public boolean isLabel(FirstWord word) {
          return false;
        }

        @Override
        public boolean namesPrecedeDirectives() {
          return false;
        }

        @Override
        public int endOfLabel(Text line, int at, Syntax syntax) {
          return line.at(at) == '"'
              ? Math.max(at, syntax.endOfString(line.chars(), at, line.end()))
              : syntax.endOfWord(line, at);
        }
      };

  private static final Scoping SCOPING =
      new Scoping() {
        @Override
        public Reach reach(String word) {
          return Reach.PLAIN;
        }

        @Override
        public boolean isTemporary(String name) {
          return name.startsWith(".L");
        }
      };

  private static final MacroRule MACROS = new GnuMacros();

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
    return GnuDirectives.TABLE;
  }

  /** Strings side by side are one, as in C. */
  @Override
  public int @Nullable [] text(Text item, Context context) {
    if (item.first() != '"') {
      return DialectSpec.super.text(item, context);
    }
    IntStream.Builder codes = IntStream.builder();
    for (Text rest = item; !rest.isEmpty(); ) {
      int end = context.syntax.endOfString(rest.chars(), rest.start(), rest.end());
      if (end < 0) {
        return null;
      }
      Arrays.stream(context.strings.codes(rest.part(rest.start(), end))).forEach(codes);
      rest = rest.after(end);
    }
    return codes.build().toArray();
  }

  @Override
  public void start(Context context) {
    context.sections.setUsualAttributes(ElfSections::byName);
  }

  @Override
  public boolean separatesSources() {
    return true;
  }
}
