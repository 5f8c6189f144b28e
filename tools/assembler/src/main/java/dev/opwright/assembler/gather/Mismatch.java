package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Suggestions;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Says why a statement is no instruction. */
final class Mismatch {
  private static final int MAX_SHOWN = 8;
  private static final Pattern NO_WORD = Pattern.compile("[^\\w.]");

  private final Gather gather;
  private final Habits habits;

  Mismatch(Gather gather, Habits habits) {
    this.gather = gather;
    this.habits = habits;
  }

  Refusal explain(Text text, Text word) {
    List<String> templates = gather.program.processor.matcher().templates();
    String name = gather.program.description.name();
    if (word.isEmpty()) {
      return text.mistake(
          AsmCode.UNKNOWN_INSTRUCTION, text.quoted() + " is no instruction of " + name);
    } else if (!gather.instructions.isMnemonic(word.toString())) {
      var known = new TreeSet<>(gather.macros.names());
      known.addAll(gather.statements.spellingsLike(word));
      templates.forEach(template -> known.add(firstWord(template)));
      boolean alone = word.end() == text.end();
      Optional<String> extension = Extensions.having(word.toString(), name);
      return word.mistake(
          AsmCode.UNKNOWN_INSTRUCTION,
          word.quoted() + " is no instruction of " + name + ", and no directive or macro",
          extension.isPresent()
              ? extension.get() + " has it: use --isa " + extension.get()
              : Suggestions.didYouMean(word.toString(), known) instanceof String close
                  ? close
                  : alone ? "if it is a label, add a colon" : null);
    }
    Text operands = text.after(word.end());
    for (Text operand : gather.syntax.split(operands)) {
      checkExpression(operand);
    }
    List<String> forms = templates.stream().filter(it -> word.is(firstWord(it))).toList();
    String shown =
        forms.stream().limit(MAX_SHOWN).map(it -> "`" + it + "`").collect(Collectors.joining(", "));
    String more = forms.size() > MAX_SHOWN ? " and " + (forms.size() - MAX_SHOWN) + " more" : "";
    String help = forms.isEmpty() ? null : "its forms are " + shown + more;
    if (habits.asNumber(text, operands) != null) {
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
  private void checkExpression(Text operand) {
    boolean plain = operand.toString().chars().allMatch(c -> "#@[]{}!:".indexOf(c) < 0);
    if (plain
        && !operand.isEmpty()
        && !gather.program.processor.matcher().uses(operand.at(operand.end() - 1))) {
      gather.parser.check(operand);
    }
  }

  private static String firstWord(String template) {
    return NO_WORD.split(template, 2)[0];
  }
}
