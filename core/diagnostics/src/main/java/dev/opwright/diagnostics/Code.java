package dev.opwright.diagnostics;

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
}
