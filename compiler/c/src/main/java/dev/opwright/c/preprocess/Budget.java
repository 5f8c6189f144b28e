package dev.opwright.c.preprocess;

import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Source;

/** Stops macros and includes that run away, by counting the tokens that they give. */
final class Budget {
  private static final long FREE_TOKENS = 3_000_000;
  private static final int TOKENS_PER_CHARACTER = 8;

  private final Reporter reporter;
  private long left = FREE_TOKENS;

  Budget(Reporter reporter) {
    this.reporter = reporter;
  }

  /** Allows more, for a file that is read for the first time. */
  void earn(Source source) {
    left += (long) TOKENS_PER_CHARACTER * source.text().length();
  }

  void spend(long tokens, Token at) {
    left -= tokens;
    if (left < 0) {
      throw reporter.fatal(
          FileCode.TOO_LARGE,
          at.outermost(),
          "macros and repeated includes give too much text",
          "the limit is 3 million tokens, and "
              + TOKENS_PER_CHARACTER
              + " more for each character of a file");
    }
  }
}
