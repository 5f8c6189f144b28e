package dev.opwright.assembler.dialects.acme;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.DialectSpec;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.FirstWord;
import dev.opwright.assembler.gather.LabelRule;
import dev.opwright.assembler.gather.MacroRule;
import dev.opwright.assembler.gather.Operators;
import dev.opwright.assembler.gather.Scoping;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.LetterEscapes;
import dev.opwright.assembler.text.Lexicon;
import dev.opwright.assembler.text.Lexicon.Feature;
import dev.opwright.assembler.text.Numerals;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.model.Description;
import java.util.EnumSet;
import java.util.List;

/** ACME: pseudo opcodes after {@code !}, blocks in braces, and macros that take values. */
public final class AcmeDialect extends DialectSpec {
  private static final Lexicon LEXICON =
      new Lexicon(
          "_",
          "_.@",
          ':',
          new Numerals("xb", "", "$", "", false),
          new LetterEscapes("nrt"),
          EnumSet.of(Feature.SLASH_COMMENTS, Feature.PLAIN_COLONS, Feature.SIGN_LABELS));

  /** Those of the statements of a test. {@link ValueParser} reads all other expressions. */
  private static final Operators OPERATORS =
      new Operators()
          .prefix("-")
          .andPrefix("!", Operator.COMPLEMENT)
          .infix("* / % mod")
          .infix("+ -")
          .infix("<< >> >>>")
          .prefix("< > ^")
          .infix("< <= > >=")
          .infix("!= <>")
          .infix("= ==")
          .infix("& and")
          .infix("xor")
          .infix("| or")
          .term("*", Operators.Extent.NOTHING, Operators.STATEMENT_ADDRESS);

  /** Any word that is no mnemonic is a label, in any column. */
  private static final LabelRule LABELS =
      new LabelRule() {
        @Override
        public boolean isLabel(FirstWord word) {
          return !word.isMnemonic() && word.directive() == null;
        }

        @Override
        public boolean isLabelBeforeColon(FirstWord word) {
          return isLabel(word);
        }

        /** {@code name+2 = 1} forces the size of the name's address. */
        @Override
        public int endOfLabel(Text line, int at, Syntax syntax) {
          int end = syntax.endOfWord(line, at);
          return end > at
                  && line.at(end) == '+'
                  && "123".indexOf(line.at(end + 1)) >= 0
                  && line.at(line.skipSpace(end + 2)) == '='
              ? end + 2
              : end;
        }

        /**
         * A colon only separates statements, so a mnemonic before one is no label, and a label may
         * follow.
         */
        @Override
        public Statement afterLabel(Statement statement, Context context) {
          if (!statement.hasColon() || !(statement.label() instanceof Text word)) {
            return statement;
          }
          int next = word.chars().indexOf(':', word.end()) + 1;
          return context.instructions.isMnemonic(word.toString())
              ? new Statement(null, false, word, word.end(), null, next)
              : new Statement(word, true, word.part(next, next), next, null, next);
        }

        @Override
        public Binding define(Text label, Context context) {
          return Symbols.of(context).label(label, context);
        }

        /** ACME only warns of an indented label, which a lone misspelt mnemonic would be. */
        @Override
        public boolean isMisspelling(Statement statement, String meant, Context context) {
          return statement.label() instanceof Text label
              && !label.startsLine()
              && Character.isLetter(label.first())
              && LabelRule.super.isMisspelling(statement, meant, context);
        }

        @Override
        public boolean refusesMarkedWords() {
          return false;
        }
      };

  public AcmeDialect() {
    super(
        LEXICON,
        OPERATORS,
        new Arithmetic(64, true, 1, 1, Arithmetic.Overflow.ERROR),
        LABELS,
        _ -> Scoping.Reach.PLAIN,
        new MacroRule() {
          @Override
          public boolean repeatsHaveLocals() {
            return false;
          }
        },
        AcmeDirectives.TABLE);
  }

  /** Beside instructions, these are the statements that start with no word. */
  @Override
  public void instruction(Statement statement, Context context) {
    Text body = statement.body();
    int signs = context.syntax.endOfSigns(body.chars(), body.start(), body.end());
    int word = context.syntax.endOfWord(body, body.start() + 1);
    if (body.first() == '+' && context.syntax.startsName(body.at(body.start() + 1))) {
      AcmeMacros.of(context).call(body, context);
    } else if (signs > body.start()) {
      Symbols.of(context).label(body.part(body.start(), signs), context);
      if (signs < body.end()) {
        // The rest of the line is a statement of its own, which may open a block.
        Text rest =
            body.part(
                signs,
                statement.next() >= 0 && context.nextLine() instanceof Text more
                    ? more.end()
                    : body.end());
        context.unread(rest);
      }
    } else if (body.first() == '!'
        && directives.find(body.part(body.start(), word).toString()) instanceof Directive numbers) {
      // The reader takes only words with a letter for directives, so `!16` is read as `!le16`.
      var rewriting =
          new Rewriting(
              body.part(
                  body.start(),
                  statement.next() >= 0 && context.nextLine() instanceof Text more
                      ? more.end()
                      : body.end()));
      rewriting.replace(
          body.start(),
          word,
          numbers == directives.find("!by")
              ? "!by "
              : "!le" + body.part(body.start() + 1, word) + " ");
      context.unread(rewriting.result());
    } else if (body.first() == '}') {
      throw body.part(body.start(), body.start() + 1)
          .mistake(AsmCode.UNBALANCED, "this `}` has no `{` before it");
    } else {
      AcmeInstructions.read(statement, context);
    }
  }

  @Override
  public void define(String name, Text value, Context context) {
    Symbols.of(context)
        .assign(Text.of("-D", name), ValueParser.parse(value, context), false, context);
  }

  @Override
  public List<String> plainWords(Description description) {
    return description.section("acme").texts("plain_words");
  }

  @Override
  public boolean allowsOverlap() {
    return true;
  }
}
