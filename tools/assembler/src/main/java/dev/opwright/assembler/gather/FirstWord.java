package dev.opwright.assembler.gather;

import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.text.Text;
import org.jspecify.annotations.Nullable;

/** The first word of a line and what follows it, as a {@link LabelRule} sees them. */
public final class FirstWord {
  public final Text word;
  public final boolean inFirstColumn;

  private final Text line;
  private final Context context;
  private final Statements.Keyword first;
  private final Statements.Keyword second;
  private final int next;
  private final int nextEnd;

  FirstWord(Text line, Text word, boolean inFirstColumn, Context context) {
    this.line = line;
    this.word = word;
    this.inFirstColumn = inFirstColumn;
    this.context = context;
    int after = line.skipSpace(word.end());
    next = line.at(after) == ':' ? line.skipSpace(after + 1) : after;
    nextEnd = context.statements.endOfFirstWord(line, next);
    first = context.statements.keyword(line, word.start(), word.end());
    second = context.statements.keyword(line, next, nextEnd);
  }

  public @Nullable Directive directive() {
    return first.directive();
  }

  /** Whether it is a directive with this trait. */
  public boolean has(Trait trait) {
    return first.has(trait);
  }

  public boolean isMnemonic() {
    return first.mnemonic();
  }

  public boolean isMacro() {
    return context.macros.find(word) != null;
  }

  /** Whether it is a mnemonic, a directive, a macro or a structure. */
  public boolean isKnown() {
    return first.exists() || context.userDefined(word) != null;
  }

  /** Whether it is an instruction by itself. */
  public boolean isInstruction() {
    return context.instructions.matches(word);
  }

  /** Whether it is an instruction together with what follows. */
  public boolean startsInstruction() {
    return context.instructions.matches(
        line.trimmed(word.start(), context.syntax.endOfStatement(line, next)));
  }

  /** Whether nothing but a colon or a comment follows. */
  public boolean isAlone() {
    return endsAt(next);
  }

  public Text nextWord() {
    return line.part(next, nextEnd);
  }

  public boolean nextIsKnown() {
    return nextEnd > next && (second.exists() || context.userDefined(nextWord()) != null);
  }

  public boolean nextStartsInstruction() {
    return context.instructions.matches(
        line.trimmed(next, context.syntax.endOfStatement(line, next)));
  }

  public boolean nextIsMnemonic() {
    return second.mnemonic();
  }

  public boolean nextHas(Trait trait) {
    return second.has(trait);
  }

  /** Whether the next word is followed by operands, and so cannot itself be one. */
  public boolean nextHasOperands() {
    int at = line.skipSpace(nextEnd);
    return nextEnd > next
        && at > nextEnd
        && !endsAt(at)
        && (context.syntax.isWord(line.at(at)) || "\"'($#%".indexOf(line.at(at)) >= 0);
  }

  /**
   * Whether a known word in the first column is a label all the same: {@code size} alone, which as
   * a directive needs operands, or {@code sub} in {@code sub ld a,b}.
   */
  public boolean isNamedLikeStatement() {
    if (!inFirstColumn || isMacro()) {
      return false;
    } else if (isAlone()
        && !isMnemonic()
        && directive() != null
        && Character.isLetter(word.first())) {
      // A short word is more likely a directive whose operands were forgotten.
      return !has(Trait.ALONE) && word.end() - word.start() > 4;
    }
    return nextHasOperands()
        && (nextIsMnemonic() || nextHas(Trait.DATA))
        && !has(Trait.TAKES_NAME)
        && !startsInstruction();
  }

  /** Whether it can be a whole statement, as {@code ret} is in {@code ret:nop}. */
  public boolean isStatement() {
    return has(Trait.ALONE) && (has(Trait.CONDITIONAL) || has(Trait.CLOSES_BODY))
        || isMacro()
        || isInstruction();
  }

  public Context context() {
    return context;
  }

  private boolean endsAt(int at) {
    return at >= line.end() || context.syntax.startsComment(line, at);
  }
}
