package dev.opwright.assembler.gather;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.encode.Matcher;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rewrites the brackets of a statement that matches no template as it stands. */
public final class Parentheses {
  private Parentheses() {}

  /** With parentheses for square brackets, unless the templates have those. */
  public static Text forBrackets(Text text, Context context) {
    var rewriting = new Rewriting(text);
    for (int at = text.start(); at < text.end(); at = context.syntax.step(text, at)) {
      if ((text.at(at) == '[' || text.at(at) == ']') && !context.processor.matcher().uses('[')) {
        rewriting.replace(at, at + 1, text.at(at) == '[' ? "(" : ")");
      }
    }
    return rewriting.result();
  }

  /** The statement with its last operand's parentheses taken as grouping; null if that is none. */
  public static @Nullable Text asNumber(Statement statement, Context context) {
    Text operands = statement.operands();
    Text last = operands.isEmpty() ? operands : context.syntax.split(operands).getLast();
    Matcher matcher = context.processor.matcher();
    Predicate<String> isRegister =
        word ->
            !word.isEmpty()
                && !Syntax.isDigit(word.charAt(0))
                && matcher.spells(word)
                && !matcher.startsStatement(word);
    if (last.first() != '('
        || Stream.of(last.toString().split("[^\\w$#.]+")).anyMatch(isRegister)) {
      return null;
    }
    var rewriting = new Rewriting(statement.body());
    rewriting.replace(last.start(), last.start(), " 0+");
    Text rewritten = rewriting.result();
    return context.instructions.matches(rewritten) ? rewritten : null;
  }

  /**
   * Adds {@code and (1<<3)} as an instruction with a number; false if the statement is not such.
   */
  public static boolean addAsNumber(Statement statement, Context context) {
    Text number = asNumber(statement, context);
    if (number != null) {
      context.report(
          statement
              .operands()
              .finding(
                  AsmCode.AMBIGUOUS,
                  "the parentheses look like memory, but this instruction takes a number"));
    }
    return number != null && context.instructions.add(number);
  }
}
