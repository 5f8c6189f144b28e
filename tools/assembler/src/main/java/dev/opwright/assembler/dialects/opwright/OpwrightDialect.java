package dev.opwright.assembler.dialects.opwright;

import dev.opwright.assembler.directives.Functions;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.DialectSpec;
import dev.opwright.assembler.gather.MacroRule;
import dev.opwright.assembler.gather.Mismatch;
import dev.opwright.assembler.gather.Operators;
import dev.opwright.assembler.gather.Parentheses;
import dev.opwright.assembler.gather.Scoping;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.text.LetterEscapes;
import dev.opwright.assembler.text.Lexicon;
import dev.opwright.assembler.text.Lexicon.Feature;
import dev.opwright.assembler.text.Numerals;
import java.util.EnumSet;

/** FantASM's syntax, and every common spelling of other assemblers that does not conflict. */
public final class OpwrightDialect extends DialectSpec {
  private static final Lexicon LEXICON =
      new Lexicon(
          "_.",
          "_.@",
          ':',
          new Numerals("xboq", "hboqd", "$", "_'", false),
          LetterEscapes.ALL,
          EnumSet.of(
              Feature.SLASH_COMMENTS,
              Feature.BLOCK_COMMENTS,
              Feature.STAR_COMMENTS,
              Feature.DIVISION_BY_STAR,
              Feature.SIGN_LABELS,
              Feature.COLON_IN_CHOICES,
              Feature.CONTROL_Z_ENDS,
              Feature.DESCRIBED_SPELLINGS));

  private static final Operators OPERATORS =
      new Operators()
          .prefix("+ - ~ ! < > ^ not abs low high .lobyte .hibyte .bankbyte .not .bitnot")
          .infix("* / % mod .mod")
          .infix("+ -")
          .infix("<< >> >>> shl shr .shl .shr")
          .infix("<? >?")
          .infix("< <= > >= lt le gt ge")
          .infix("= == != <> eq ne")
          .infix("& and .bitand")
          .infix("^ xor .bitxor")
          .infix("| or .bitor")
          .infix("&& .and")
          .infix("|| .or")
          .choice()
          .term("$ . asmpc", Operators.Extent.NOTHING, Operators.STATEMENT_ADDRESS)
          .term("*", Operators.Extent.NOTHING, Operators.NEXT_ADDRESS)
          .term("sizeof .sizeof", Operators.Extent.PARENTHESES, Functions.SIZE_OF)
          .term("bank .bank", Operators.Extent.PARENTHESES, Functions.BANK_OF)
          .term("defined", Operators.Extent.PARENTHESES_OR_NAME, Functions.DEFINED)
          .term(".defined .def", Operators.Extent.PARENTHESES, Functions.DEFINED)
          .term(".strlen", Operators.Extent.PARENTHESES, Functions.STRING_LENGTH)
          .term(".strat", Operators.Extent.PARENTHESES, Functions.CHARACTER_AT);

  /** To one assembler {@code @name} is local, and to another global. Whichever exists is meant. */
  private static final Scoping SCOPING =
      new Scoping() {
        @Override
        public Reach reach(String word) {
          return word.charAt(0) == '.'
              ? Reach.LOCAL
              : word.charAt(0) == '@' ? Reach.LOCAL_OR_GLOBAL : Reach.PLAIN;
        }

        @Override
        public String unmarked(String word) {
          return word.substring(1);
        }
      };

  public OpwrightDialect() {
    super(
        LEXICON,
        OPERATORS,
        Arithmetic.EXACT,
        new OpwrightLabels(),
        SCOPING,
        new MacroRule() {},
        OpwrightDirectives.TABLE);
  }

  @Override
  public void instruction(Statement statement, Context context) {
    if (!context.instructions.read(statement)
        && !context.instructions.add(Parentheses.forBrackets(statement.body(), context))) {
      throw Mismatch.explain(statement, context);
    }
  }
}
