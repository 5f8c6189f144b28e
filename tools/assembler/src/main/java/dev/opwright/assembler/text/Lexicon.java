package dev.opwright.assembler.text;

import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A dialect's lexical rules.
 *
 * @param wordMarks the characters of a name, beside letters and digits
 * @param nameMarks those that may start one, beside letters
 * @param separator what separates statements; a newline if nothing else does
 * @param escapes what a backslash means in double quotes; null if it is an ordinary character
 */
public record Lexicon(
    String wordMarks,
    String nameMarks,
    char separator,
    Numerals numerals,
    @Nullable Escapes escapes,
    Set<Feature> features) {
  /** A rule that only some dialects have. */
  public enum Feature {
    /** Two slashes start a comment. */
    SLASH_COMMENTS,
    /** Comments in C's brackets. */
    BLOCK_COMMENTS,
    NESTED_COMMENTS,
    /** A star in the first column starts a comment. */
    STAR_COMMENTS,
    /** A statement that starts with {@code #} is a comment. */
    HASH_COMMENTS,
    /** {@code *} is also the address, so {@code 256/*} divides and opens no comment. */
    DIVISION_BY_STAR,
    /** {@code -}, {@code ++} and the like are labels. */
    SIGN_LABELS,
    /** The colon of {@code a ? b : c} separates no statements. */
    COLON_IN_CHOICES,
    /** Each colon separates statements, whatever follows it. */
    PLAIN_COLONS,
    /** {@code 'a} is one character, with escapes, and its closing quote is optional. */
    OPEN_CHARACTERS,
    /** Digits and a dollar, as in {@code 1$}, are a name. */
    DOLLAR_LABELS,
    /** In an expression, {@code "text"} is a name. */
    QUOTED_NAMES,
    /** A backslash at the end of a line joins the next one to it. */
    LINE_CONTINUATIONS,
    /** Ctrl-Z ends a file, as under CP/M and DOS. */
    CONTROL_Z_ENDS,
    /** The description's {@code characters} and {@code hex_marks} apply. */
    DESCRIBED_SPELLINGS
  }

  /** Reads one escape. */
  public interface Escapes {
    /** Gives the codes of the escape whose backslash is before {@code from}; where it ends. */
    int read(Text literal, int from, IntConsumer codes);
  }

  public boolean has(Feature feature) {
    return features.contains(feature);
  }
}
