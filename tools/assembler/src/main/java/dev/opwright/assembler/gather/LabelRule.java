package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;

/** How a dialect tells a label from an instruction or a directive. */
public interface LabelRule {
  /**
   * Whether a line's first word is a label, though it has no colon. This is not asked before {@code
   * =}, {@code equ} and their kin, nor of an indented word that starts a statement.
   */
  boolean isLabel(FirstWord word);

  /** Whether the colon directly after a word makes it a label, and does not end a statement. */
  default boolean isLabelBeforeColon(FirstWord word) {
    return true;
  }

  /** Whether a colon alone is a label without a name. */
  default boolean hasUnnamedLabels(boolean firstColumn) {
    return false;
  }

  /** Whether what follows a line's leading {@code >} counts as its first column. */
  default boolean hasIndentationMark() {
    return false;
  }

  /** Whether a name may stand before {@code equ} and its kin. */
  default boolean namesPrecedeDirectives() {
    return true;
  }

  /** Where a line's label or statement starts, if the line has text in its first column. */
  default int afterLineNumber(Text line) {
    return line.start();
  }

  /** Where the label that may start at a position ends; that position if none can. */
  default int endOfLabel(Text line, int at, Syntax syntax) {
    return syntax.endOfWord(line, at);
  }

  /** A statement with a label, read again where that label gives its next word another meaning. */
  default Statement afterLabel(Statement statement, Context context) {
    return statement;
  }

  /** Defines a label at the address of the next byte. */
  default Binding define(Text label, Context context) {
    return context.label(label, context.sections.here());
  }

  /** The same for the label of a structure's instance. */
  default void defineInstance(Text label, long size, Context context) {
    define(label, context).size = new Literal(size);
  }

  /**
   * Whether an unused label without a colon is taken for a misspelling of a word that is one edit
   * away. In another tool's sources, it is only if the line would then be whole.
   */
  default boolean isMisspelling(Statement statement, String meant, Context context) {
    Text corrected = Text.of("", meant + " " + statement.body());
    Macro macro = context.macros.find(meant);
    return macro != null
        ? statement.body().isEmpty() || !macro.parameters().isEmpty()
        : context.instructions.matches(corrected.after(0));
  }

  /** Whether an unused word alone on its line is an error, if it starts as a directive does. */
  default boolean refusesMarkedWords() {
    return true;
  }
}
