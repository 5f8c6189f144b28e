package dev.opwright.assembler.dialects.opwright;

import dev.opwright.assembler.directives.Assignments;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.FirstWord;
import dev.opwright.assembler.gather.LabelRule;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.Syntax;

/** A label needs no colon in the first column, unless it would be a whole statement. */
final class OpwrightLabels implements LabelRule {
  @Override
  public boolean isLabel(FirstWord word) {
    if (!word.inFirstColumn) {
      return !word.isKnown()
          && word.nextWord().is("set")
          && word.nextHasOperands()
          && !word.nextStartsInstruction();
    } else if (Syntax.isDigit(word.word.first())) {
      return word.nextIsKnown();
    }
    return word.isKnown()
        ? word.isNamedLikeStatement()
        : word.nextIsKnown() || word.isAlone() || word.nextHasOperands();
  }

  /** Indented, {@code ret:nop} is two statements, and {@code ret:} alone a label. */
  @Override
  public boolean isLabelBeforeColon(FirstWord word) {
    return word.isAlone() || !word.isStatement();
  }

  @Override
  public boolean hasUnnamedLabels(boolean firstColumn) {
    return firstColumn;
  }

  /** {@code NAME set VALUE}, which is no reserved word, since many processors have it too. */
  @Override
  public Statement afterLabel(Statement statement, Context context) {
    boolean assigns =
        statement.word().is("set")
            && context.syntax.split(statement.operands()).size() == 1
            && !context.instructions.matches(statement.body())
            && context.macros.find(statement.word()) == null;
    return assigns ? statement.as(Assignments.VARIABLE) : statement;
  }

  @Override
  public boolean isMisspelling(Statement statement, String meant, Context context) {
    return true;
  }
}
