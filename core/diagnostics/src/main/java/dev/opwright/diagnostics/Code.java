package dev.opwright.diagnostics;

import org.jspecify.annotations.Nullable;

/** A stable kind of finding. Each module lists its own in one enum. */
public interface Code {
  /** A letter for the severity (E, W or N) and four digits. An id is never reused. */
  String id();

  /** What the code means, in one line of the manual. */
  String summary();

  default Severity severity() {
    return switch (id().charAt(0)) {
      case 'W' -> Severity.WARNING;
      case 'N' -> Severity.NOTE;
      default -> Severity.ERROR;
    };
  }

  /** A finding of this kind at a place, with its remedy. */
  default Diagnostic.AtPlace at(Span span, String message, @Nullable String help) {
    return Diagnostic.at(this, span, message).withHelp(help);
  }

  /** What to throw for a finding of this kind at a place. */
  default Refusal refusal(Span span, String message, @Nullable String help) {
    return new Refusal(at(span, message, help));
  }

  /** What to throw for a finding of this kind that has no place. */
  default Refusal refusal(String message, @Nullable String help) {
    return new Refusal(Diagnostic.ofBuild(this, message).withHelp(help));
  }
}
