package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** Finds the words that were read as labels without a colon, but are mistyped statements. */
final class Misspellings {
  private record Suspect(Binding label, Text word, Statement statement) {}

  private final List<Suspect> suspects = new ArrayList<>();

  void watch(Binding label, Statement statement) {
    if (!label.used && statement.label() instanceof Text word && !Syntax.isDigit(word.first())) {
      suspects.add(new Suspect(label, word, statement));
    }
  }

  void report(Context context) {
    if (suspects.isEmpty()) {
      return;
    }
    context.out.names().forEach(name -> name.resolved().used |= name.used);
    var known = new TreeSet<>(context.macros.names());
    context
        .processor
        .matcher()
        .templates()
        .forEach(template -> known.add(Mismatch.firstWord(template)));
    known.removeIf(it -> it.isEmpty() || context.instructions.isPlainWord(it));
    String[] words = known.toArray(String[]::new);
    for (Suspect suspect : suspects) {
      if (!suspect.label.used
          && !suspect.label.isGlobal()
          && context.findings.errorCount() < Diagnostics.MAX_KEPT) {
        check(suspect.word, suspect.statement, words, context);
      }
    }
  }

  private static void check(Text word, Statement statement, String[] known, Context context) {
    LabelRule rule = context.dialect.labels;
    String typed = word.toString();
    if (statement.body().isEmpty()
        && rule.refusesMarkedWords()
        && context.dialect.directives.isMark(word.first())) {
      context.report(
          word.finding(
                  AsmCode.UNKNOWN_INSTRUCTION,
                  word.quoted() + " is no directive, and as a label it is never used")
              .withHelp(
                  Suggestions.didYouMean(
                      typed,
                      context.dialect.directives.spellingsLike(word),
                      "if it is a label, add a colon")));
      return;
    }
    for (String meant : known) {
      // Every name of one letter is one edit away from every other.
      if (typed.length() > 1
          && !word.hasAt(word.start(), ".")
          && withinOneEdit(typed, meant)
          && rule.isMisspelling(statement, meant, context)) {
        boolean same =
            typed.equalsIgnoreCase(meant)
                && (context.macros.find(meant) == null || typed.equals(meant));
        context.report(
            word.finding(
                    AsmCode.UNKNOWN_INSTRUCTION,
                    word.quoted() + " is read as a label here, but is never used")
                .withHelp(
                    (same ? "if it is a statement, indent it; " : "did you mean `" + meant + "`? ")
                        + "if it is a label, add a colon"));
        return;
      }
    }
  }

  /**
   * Whether one letter added, dropped or changed, or two swapped, makes them equal but for case.
   */
  private static boolean withinOneEdit(String a, String b) {
    String longer = a.length() > b.length() ? a : b;
    String shorter = a.length() > b.length() ? b : a;
    int extra = longer.length() - shorter.length();
    int at = 0;
    while (extra <= 1 && at < shorter.length() && longer.regionMatches(true, at, shorter, at, 1)) {
      at++;
    }
    int rest = longer.length() - at - 1;
    return extra <= 1
        && (longer.regionMatches(true, at + 1, shorter, at + 1 - extra, rest)
            || rest < 0
            || extra == 0
                && longer.regionMatches(true, at, shorter, at + 1, 1)
                && longer.regionMatches(true, at + 1, shorter, at, 1)
                && longer.regionMatches(true, at + 2, shorter, at + 2, rest - 1));
  }
}
