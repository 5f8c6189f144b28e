package dev.opwright.c.preprocess;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.options.Warnings;
import dev.opwright.diagnostics.Code;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Suggestions;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reports findings at tokens, with the macros and includes that led there. */
public final class Reporter {
  private static final int MAX_INCLUDES_SHOWN = 4;
  private static final int MAX_SUGGESTIONS = 30;

  private final Diagnostics findings;
  private final Set<String> seen = new HashSet<>();
  private int errors;
  private int suggestions;
  private int muted;

  /** The state for tokens that have not left the preprocessor. */
  PragmaState state;

  public Reporter(Diagnostics findings, Warnings warnings) {
    this.findings = findings;
    this.state = new PragmaState(0, warnings);
  }

  /** How many errors there were, not counting warnings that -Werror makes fatal. */
  public int errorCount() {
    return errors;
  }

  public void error(Code code, Token at, String message) {
    error(code, at, message, null);
  }

  public void error(Code code, Token at, String message, @Nullable String help) {
    countError();
    add(finding(code, at, message, help));
  }

  /** An error in which something disagrees with an earlier one of its kind. */
  public void conflict(Code code, Token at, String message, Token earlier) {
    explained(code, at, message, earlier, "the earlier one is here");
  }

  public void explained(Code code, Token at, String message, Token other, String explanation) {
    countError();
    add(finding(code, at, message, null).with(other.span(), explanation));
  }

  private void countError() {
    if (++errors > Diagnostics.MAX_KEPT) {
      throw FileCode.TOO_MANY_FINDINGS.refusal("the rest of the file is not checked", null);
    }
  }

  /** For a name that is not declared: the header to include, or else a name that is close. */
  public @Nullable String remedy(String name, Iterable<String> known) {
    return suggestions < MAX_SUGGESTIONS && StandardNames.remedy(name) instanceof String header
        ? header
        : suggestion(name, known);
  }

  /** Only the first findings get one, since each compares the name with all others. */
  public @Nullable String suggestion(String name, Iterable<String> known) {
    return suggestions++ < MAX_SUGGESTIONS ? Suggestions.didYouMean(name, known) : null;
  }

  /** What to throw where the work cannot go on. */
  public Refusal fatal(Code code, Token at, String message, @Nullable String help) {
    return new Refusal(finding(code, at, message, help));
  }

  /** Stops or resumes the warnings. Calls may nest. */
  public void mute(boolean on) {
    muted += on ? 1 : -1;
  }

  public boolean gives(Warning warning, Token at) {
    return muted == 0 && warningsAt(at).gives(warning) && !at.visible().file.system;
  }

  private Warnings warningsAt(Token at) {
    return (at.state == null ? state : at.state).warnings();
  }

  public void warn(Warning warning, Token at, String message) {
    warn(warning, at, message, null);
  }

  public void warn(Warning warning, Token at, String message, @Nullable String help) {
    if (!gives(warning, at)) {
      return;
    }
    if (warningsAt(at).isFatal(warning)) {
      add(
          finding(
              CCode.WARNING_AS_ERROR, at, message + " [-Werror=" + warning.option() + "]", help));
    } else {
      add(finding(warning, at, message + " [-W" + warning.option() + "]", help));
    }
  }

  /** A mistake in a macro's body is shown for the first call alone. */
  private void add(Diagnostic.AtPlace finding) {
    if (seen.add(finding.span() + finding.message())) {
      findings.add(finding);
    }
  }

  private static Diagnostic.AtPlace finding(
      Code code, Token at, String message, @Nullable String help) {
    Diagnostic.AtPlace finding = code.at(at.span(), message, help);
    int shown = 0;
    for (Token in = at.outermost().file.includedAt; in != null; in = in.file.includedAt) {
      if (shown++ < MAX_INCLUDES_SHOWN || in.file.includedAt == null) {
        finding = finding.with(in.span(), "in the file that is included here");
      }
    }
    return finding;
  }
}
