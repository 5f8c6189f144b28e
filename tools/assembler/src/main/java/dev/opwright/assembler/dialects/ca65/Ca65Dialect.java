package dev.opwright.assembler.dialects.ca65;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.DialectSpec;
import dev.opwright.assembler.gather.FirstWord;
import dev.opwright.assembler.gather.LabelRule;
import dev.opwright.assembler.gather.Scoping;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.ld65.Configuration;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.text.Lexicon;
import dev.opwright.assembler.text.Numerals;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.encode.Match;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Ca65: each source is an object, whose addresses only the linker knows, unless it has an origin.
 */
public final class Ca65Dialect extends DialectSpec {
  private static final Lexicon LEXICON =
      new Lexicon("_", "_.@", '\n', new Numerals("x", "h", "$", "_", false), null, Set.of());

  private static final Arithmetic ARITHMETIC =
      new Arithmetic(64, true, 1, 1, Arithmetic.Overflow.ERROR);

  private static final LabelRule LABELS =
      new LabelRule() {
        @Override
        public boolean isLabel(FirstWord word) {
          return word.inFirstColumn
              && word.word.first() != '.'
              && !Syntax.isDigit(word.word.first())
              && (word.isKnown()
                  ? word.isNamedLikeStatement()
                  : word.nextIsKnown() || word.isAlone() || word.nextHasOperands());
        }

        @Override
        public boolean hasUnnamedLabels(boolean firstColumn) {
          return true;
        }
      };

  /** A cheap local label lasts from one ordinary name to the next, through macros too. */
  private static final Scoping SCOPING =
      new Scoping() {
        @Override
        public Reach reach(String word) {
          return word.charAt(0) == '@' ? Reach.OF_LABEL : Reach.PLAIN;
        }

        @Override
        public boolean constantsHoldLocals() {
          return true;
        }
      };

  private final @Nullable Configuration configuration;

  public Ca65Dialect() {
    this(null);
  }

  public Ca65Dialect(@Nullable Configuration configuration) {
    super(
        LEXICON,
        Ca65Functions.OPERATORS,
        ARITHMETIC,
        LABELS,
        SCOPING,
        new Ca65Macros(),
        Ca65Directives.TABLE);
    this.configuration = configuration;
  }

  @Override
  public void instruction(Statement statement, Context context) {
    Text text = Features.of(context).withBrackets(statement, context);
    if (context.instructions.match(text) instanceof Match match) {
      context.instructions.addLine(sized(context.instructions.parse(text, match, null), context));
    } else {
      super.instruction(statement, context);
    }
  }

  @Override
  public void add(Instruction instruction, Context context) {
    super.add(sized(instruction, context), context);
  }

  private static Instruction sized(Instruction instruction, Context context) {
    return AddressSizes.of(context).narrow(Features.of(context).cut(instruction), context);
  }

  @Override
  public void start(Context context) {
    Segments.start(configuration, context);
  }

  @Override
  public boolean separatesSources() {
    return true;
  }

  @Override
  public boolean originMovesBytes() {
    return false;
  }
}
