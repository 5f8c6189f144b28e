package dev.opwright.assembler.gather;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.readers.Catalog;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Says why a statement is no instruction. */
public final class Mismatch {
  private static final int MAX_SHOWN = 8;
  private static final Pattern NO_WORD = Pattern.compile("[^\\w.]");

  private Mismatch() {}

  public static Refusal explain(Statement statement, Context context) {
    Text text = statement.body();
    Text word = statement.word();
    List<String> templates = context.processor.matcher().templates();
    String name = context.processor.description().name();
    if (word.isEmpty()) {
      return text.mistake(
          AsmCode.UNKNOWN_INSTRUCTION, text.quoted() + " is no instruction of " + name);
    } else if (!context.instructions.isMnemonic(word.toString())) {
      var known = new TreeSet<>(context.macros.names());
      known.addAll(context.dialect.directives.spellingsLike(word));
      templates.forEach(template -> known.add(firstWord(template)));
      Text next = context.syntax.firstWord(statement.operands());
      boolean mayBeLabel =
          next.isEmpty()
              ? statement.operands().isEmpty()
              : context.statements.keyword(next, next.start(), next.end()).exists()
                  || context.userDefined(next) != null;
      String asLabel =
          mayBeLabel
                      && statement.label() == null
                      && !context.dialect.directives.isMark(word.first())
                  || statement.operands().isEmpty()
              ? "if it is a label, add a colon"
              : null;
      Optional<String> extension =
          Catalog.adding(name, it -> it.matcher().startsStatement(word.toString()));
      return word.mistake(
          AsmCode.UNKNOWN_INSTRUCTION,
          word.quoted() + " is no instruction of " + name + ", and no directive or macro",
          extension.isPresent()
              ? extension.get() + " has it: use --isa " + extension.get()
              : Suggestions.didYouMean(word.toString(), known) instanceof String close
                  ? close + (asLabel == null ? "" : " " + asLabel)
                  : asLabel);
    }
    if (context.options.otherProcessor(() -> context.instructions.matches(text))
        instanceof String other) {
      return text.mistake(
          AsmCode.NO_SUCH_FORM,
          "%s needs the processor %s, which is not selected here".formatted(text.quoted(), other),
          statement.operands().isEmpty() ? "if it is a label, give it another name" : null);
    }
    Text operands = text.after(word.end());
    for (Text operand : context.syntax.split(operands)) {
      checkExpression(operand, context);
    }
    List<String> forms = templates.stream().filter(it -> word.is(firstWord(it))).toList();
    String shown =
        forms.stream().limit(MAX_SHOWN).map(it -> "`" + it + "`").collect(Collectors.joining(", "));
    String more = forms.size() > MAX_SHOWN ? " and " + (forms.size() - MAX_SHOWN) + " more" : "";
    String help = forms.isEmpty() ? null : "its forms are " + shown + more;
    if (Parentheses.asNumber(statement, context) != null) {
      help = "an operand in parentheses means memory; for a number, drop them or write `0+(...)`";
    }
    return operands.isEmpty()
        ? word.mistake(AsmCode.NO_SUCH_FORM, word.quoted() + " needs operands", help)
        : operands.mistake(
            AsmCode.NO_SUCH_FORM,
            word.quoted() + " has no form that takes " + operands.quoted(),
            help);
  }

  /** Reports an operand that is plainly meant as an expression, but is malformed. */
  private static void checkExpression(Text operand, Context context) {
    boolean plain =
        operand.toString().chars().allMatch(c -> "#@[]{}!:".indexOf(c) < 0)
            || operand.first() == '#' && !context.processor.matcher().uses('#');
    if (plain
        && !operand.isEmpty()
        && !context.processor.matcher().uses(operand.at(operand.end() - 1))) {
      context.parser.check(operand);
    }
  }

  static String firstWord(String template) {
    return NO_WORD.split(template, 2)[0];
  }
}
