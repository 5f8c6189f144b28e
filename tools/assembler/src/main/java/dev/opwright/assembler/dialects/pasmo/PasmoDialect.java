package dev.opwright.assembler.dialects.pasmo;

import dev.opwright.assembler.directives.Assignments;
import dev.opwright.assembler.directives.Blocks;
import dev.opwright.assembler.directives.Conditions;
import dev.opwright.assembler.directives.Control;
import dev.opwright.assembler.directives.Data;
import dev.opwright.assembler.directives.Functions;
import dev.opwright.assembler.directives.Messages;
import dev.opwright.assembler.directives.OwnDirectives;
import dev.opwright.assembler.directives.Placement;
import dev.opwright.assembler.directives.Repeats;
import dev.opwright.assembler.directives.Reservations;
import dev.opwright.assembler.directives.Tests;
import dev.opwright.assembler.directives.Visibility;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.DialectSpec;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.DirectiveTable;
import dev.opwright.assembler.gather.FirstWord;
import dev.opwright.assembler.gather.LabelRule;
import dev.opwright.assembler.gather.MacroRule;
import dev.opwright.assembler.gather.Mismatch;
import dev.opwright.assembler.gather.Operators;
import dev.opwright.assembler.gather.Parentheses;
import dev.opwright.assembler.gather.Scoping;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.LetterEscapes;
import dev.opwright.assembler.text.Lexicon;
import dev.opwright.assembler.text.Numerals;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Pasmo: unsigned 16-bit numbers, loose prefix operators, and labels in any column. */
public final class PasmoDialect extends DialectSpec {
  private static final Lexicon LEXICON =
      new Lexicon(
          "_.?@$",
          "_.?@",
          '\n',
          new Numerals("x", "hboqd", "$#&", "$", false),
          new LetterEscapes("anrt"),
          Set.of());

  private static final Arithmetic ARITHMETIC =
      new Arithmetic(16, false, -1, -1, Arithmetic.Overflow.CUT);

  private static final Operators OPERATORS =
      new Operators()
          .infix("* / % mod << >> shl shr")
          .infix("+ -")
          .infix("= == != <> < <= > >= eq ne lt le gt ge")
          .prefix("+ - ~ ! not")
          .infix("& and")
          .infix("| or xor ^")
          .infix("&&")
          .infix("||")
          .prefix("high low")
          .choice()
          .term("$", Operators.Extent.NOTHING, Operators.STATEMENT_ADDRESS)
          .term(
              "nul",
              Operators.Extent.REST,
              (_, rest, context) -> Functions.truth(rest.isEmpty(), context))
          .term("sizeof", Operators.Extent.PARENTHESES, Functions.SIZE_OF)
          .term("defined", Operators.Extent.PARENTHESES_OR_NAME, Functions.DEFINED);

  private static final DirectiveTable DIRECTIVES =
      DirectiveTable.withMarks(".!")
          .add("org", Directive.of(PasmoDialect::origin, Trait.TAKES_LABEL, Trait.NEUTRAL))
          .add("db defb defm", Data.BYTES)
          .add("dw defw", Data.WORDS)
          .add("ds defs", Reservations.SPACE)
          .add("incbin", Data.BINARY)
          .add("equ", Assignments.CONSTANT)
          .add("defl =", Assignments.VARIABLE)
          .add("local", Visibility.LOCAL)
          .add("proc", Blocks.PROCEDURE)
          .add("endp", Blocks.END_PROCEDURE)
          .add("public", Visibility.GLOBAL)
          .add("if", Conditions.IF)
          .add("ifdef", Conditions.IF_DEFINED)
          .add("ifndef", Conditions.IF_UNDEFINED)
          .add("else", Conditions.ELSE)
          .add("endif", Conditions.END_IF)
          .add("macro", Repeats.MACRO.doing(PasmoDialect::macro))
          .add("rept", Repeats.REPEAT)
          .add("irp", Repeats.FOR_EACH)
          .add("endm", Repeats.END)
          .add("exitm", Repeats.EXIT_INNERMOST)
          .add("include", Control.INCLUDE)
          .add("end", Control.END_OF_SOURCE)
          .add(".shift", Directive.lacking("use `irp` over the arguments"))
          .add("assert", Messages.ASSERT)
          .add("endtest", Tests.END_TEST)
          .addMarked(OwnDirectives.TABLE)
          .build();

  /** Any word that is not reserved is a label, in any column. */
  private static final LabelRule LABELS =
      new LabelRule() {
        @Override
        public boolean isLabel(FirstWord word) {
          return word.isKnown()
              ? word.isNamedLikeStatement()
              : !Syntax.isDigit(word.word.first())
                  && (word.nextIsKnown() || word.isAlone() || word.nextHasOperands());
        }

        @Override
        public int afterLineNumber(Text line) {
          int at = line.start();
          while (Syntax.isDigit(line.at(at))) {
            at++;
          }
          return line.at(at) <= ' ' ? line.skipSpace(at) : line.start();
        }
      };

  private static final Scoping SCOPING =
      new Scoping() {
        @Override
        public Reach reach(String word) {
          return Reach.PLAIN;
        }

        @Override
        public String key(String name) {
          return name.replace("$", "");
        }

        @Override
        public boolean meansNumberedLabel(Text written, boolean isNumber, Context context) {
          return false;
        }
      };

  private static final MacroRule MACROS =
      new MacroRule() {
        @Override
        public boolean argumentsAreOptional() {
          return true;
        }

        @Override
        public void replaceWithin(
            Text word, Function<String, @Nullable String> values, Rewriting rewriting) {
          if (values.apply(word.toString().replace("$", "")) instanceof String value) {
            rewriting.replace(word.start(), word.end(), value);
          }
        }
      };

  public PasmoDialect() {
    super(LEXICON, OPERATORS, ARITHMETIC, LABELS, SCOPING, MACROS, DIRECTIVES);
  }

  /** In a macro that another defines, we would replace the outer one's parameters too. */
  private static void macro(Statement statement, Context context) {
    Repeats.MACRO.run(statement, context);
    Text name =
        statement.label() instanceof Text label
            ? label
            : context.syntax.firstWord(statement.operands());
    for (Text line : Objects.requireNonNull(context.macros.find(name)).lines()) {
      if (line.origin().rewritten() != null) {
        throw line.after(line.start())
            .mistake(
                AsmCode.UNSUPPORTED,
                "pasmo does not replace an outer macro's parameters in a macro within it",
                "define this macro outside the other");
      }
    }
  }

  /** A label before {@code org} gets the new address. */
  private static void origin(Statement statement, Context context) {
    Placement.ORIGIN.run(statement, context);
    if (statement.label() instanceof Text label) {
      context.label(label, context.sections.here());
    }
  }

  @Override
  public void instruction(Statement statement, Context context) {
    if (!context.instructions.read(statement)
        && !context.instructions.add(Parentheses.forBrackets(statement.body(), context))
        && !Parentheses.addAsNumber(statement, context)) {
      throw Mismatch.explain(statement, context);
    }
  }
}
