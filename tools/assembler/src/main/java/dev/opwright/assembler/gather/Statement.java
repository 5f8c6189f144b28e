package dev.opwright.assembler.gather;

import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * A label, a first word and operands, any of which may be missing.
 *
 * @param body all but the label, without space at its ends
 * @param wordEnd where the first word of the body ends
 * @param next where the line's next statement starts, or -1
 */
public record Statement(
    @Nullable Text label,
    boolean hasColon,
    Text body,
    int wordEnd,
    @Nullable Directive directive,
    int next) {
  public Text word() {
    return body.part(body.start(), wordEnd);
  }

  public Text operands() {
    return body.after(wordEnd);
  }

  /** Whether the first word is this, apart from letter case and a leading mark. */
  public boolean says(String word) {
    int length = wordEnd - body.start();
    return length - word.length() <= 1
        && length >= word.length()
        && body.hasAt(wordEnd - word.length(), word)
        && (length == word.length() || !Character.isLetter(body.first()));
  }

  /** Whether it is a directive with this trait. */
  public boolean has(Trait trait) {
    return directive != null && directive.has(trait);
  }

  /** With its label. */
  public Text whole() {
    return label == null ? body : body.trimmed(label.start(), Math.max(label.end(), body.end()));
  }

  /** The same with only the operands before a position. */
  public Statement upTo(int end) {
    return new Statement(label, hasColon, body.part(body.start(), end), wordEnd, directive, next);
  }

  public Statement as(@Nullable Directive other) {
    return new Statement(label, hasColon, body, wordEnd, other, next);
  }

  /** The mistake of a block's end that has no beginning. */
  public Refusal unopened(String opener) {
    return word()
        .mistake(AsmCode.UNBALANCED, word().quoted() + " has no `" + opener + "` before it");
  }

  /** The mistake of using a directive that we lack. */
  public Refusal lacking(String instead) {
    return word()
        .mistake(
            AsmCode.UNSUPPORTED, "the directive " + word().quoted() + " is not supported", instead);
  }

  public static Diagnostic neverClosed(Text opening, String closer) {
    return opening
        .finding(AsmCode.UNBALANCED, "this block is never closed")
        .withHelp("end it with `" + closer + "`");
  }
}
