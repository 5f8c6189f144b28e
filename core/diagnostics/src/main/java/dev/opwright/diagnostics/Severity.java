package dev.opwright.diagnostics;

import java.util.Locale;

/** How much a finding matters. Only errors make a job fail. */
public enum Severity {
  ERROR,
  WARNING,
  NOTE;

  /** The word that is printed. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
