package dev.opwright.assembler.gather;

import dev.opwright.assembler.text.Text;
import org.jspecify.annotations.Nullable;

/**
 * A label, a first word and operands, any of which may be missing.
 *
 * @param body all but the label, without space at its ends
 * @param wordEnd where the first word of the body ends
 * @param next where the line's next statement starts, or -1
 */
record Statement(
    @Nullable Text label, Text body, int wordEnd, @Nullable Directive directive, int next) {
  Text word() {
    return body.part(body.start(), wordEnd);
  }

  Text operands() {
    return body.after(wordEnd);
  }

  /** Whether the first word is this, apart from letter case and a leading mark. */
  boolean says(String word) {
    int length = wordEnd - body.start();
    return length - word.length() <= 1
        && length >= word.length()
        && body.hasAt(wordEnd - word.length(), word)
        && (length == word.length() || !Character.isLetter(body.first()));
  }

  /** With its label. */
  Text whole() {
    return label == null ? body : body.trimmed(label.start(), Math.max(label.end(), body.end()));
  }
}
