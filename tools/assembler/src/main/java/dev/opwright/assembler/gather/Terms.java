package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Expression.Literal;
import dev.opwright.assembler.program.Expression.Use;
import dev.opwright.assembler.program.Name;
import dev.opwright.assembler.program.Operator;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Gives the words of an expression their meaning in the current scope. */
final class Terms {
  /** The words that {@link #isQuestion} may accept. */
  static final List<String> QUESTIONS =
      List.of("sizeof", ".sizeof", "defined", ".defined", ".def", "exist");

  private final Gather gather;

  Terms(Gather gather) {
    this.gather = gather;
  }

  Expression word(Text place, String word) {
    Expression state = gather.tests.state(word);
    if (state != null) {
      return state;
    } else if (word.equalsIgnoreCase("asmpc") && gather.syntax.is(Dialect.OPWRIGHT)) {
      return gather.sections.here();
    }
    return name(place, word.indexOf(':') < 0 ? word : word.replace("::", "."));
  }

  Expression name(Text place, String word) {
    Name name = gather.names.use(word);
    return name.definition instanceof Literal known && name.addresses == 0
        ? known
        : new Use(name, place);
  }

  static boolean isStringFunction(String word) {
    return word.equalsIgnoreCase(".strlen") || word.equalsIgnoreCase(".strat");
  }

  static boolean isQuestion(String word, boolean beforeParenthesis, Dialect dialect) {
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "sizeof", ".sizeof", ".defined", ".def" -> beforeParenthesis;
      case "defined" ->
          beforeParenthesis || dialect == Dialect.PASMO || dialect == Dialect.OPWRIGHT;
      case "exist" -> dialect == Dialect.SJASMPLUS;
      default -> false;
    };
  }

  /** Answers {@code sizeof} or {@code defined}. */
  Expression answer(String question, Text name) {
    if (question.toLowerCase(Locale.ROOT).endsWith("sizeof")) {
      return new Expression.SizeOf(new Use(gather.names.use(name.toString()), name));
    }
    long missing = gather.isDefined(name) ? 0 : 1;
    return new Literal(Operator.NOT.apply(missing, 0, gather.syntax.dialect()));
  }

  /** The numbered label that {@code 1b} or {@code 1f} means; null if it is to be a number. */
  @Nullable Expression temporary(Text written, boolean isNumber) {
    boolean marked = written.at(written.end() - 2) == '_';
    String number = written.part(written.start(), written.end() - (marked ? 2 : 1)).toString();
    if (gather.syntax.is(Dialect.PASMO)
        || !number.chars().allMatch(c -> Syntax.isDigit((char) c))) {
      return null;
    }
    boolean forward = (written.at(written.end() - 1) | 0x20) == 'f';
    if (isNumber && !gather.names.hasTemporary(number)) {
      return null;
    } else if (isNumber
        && gather.syntax.is(Dialect.SJASMPLUS)
        && !gather.instructions.isJumping()) {
      String message = written.quoted() + " is a binary number here, not the label " + number;
      gather.report(
          written.finding(AsmCode.AMBIGUOUS, message).withHelp("the label is `" + number + "_b`"));
      return null;
    }
    return use(written, gather.names.temporary(number, forward ? 1 : -1));
  }

  /** The label without a name that {@code :+}, {@code :--} and the like mean. */
  Expression unnamed(Text written) {
    int distance = written.end() - written.start() - 1;
    return use(
        written,
        gather.names.temporary("", written.at(written.start() + 1) == '+' ? distance : -distance));
  }

  /** The next label {@code ++}, or the last label {@code --}, with any number of signs. */
  Expression signs(Text written) {
    return use(
        written, gather.names.temporary(written.toString(), written.first() == '+' ? 1 : -1));
  }

  private static Expression use(Text written, @Nullable Name label) {
    if (label == null) {
      throw written.mistake(
          AsmCode.UNKNOWN_NAME, "there is no label for " + written.quoted() + " above this line");
    }
    return new Use(label, written);
  }
}
