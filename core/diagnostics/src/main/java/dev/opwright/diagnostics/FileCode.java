package dev.opwright.diagnostics;

/** Findings about files, and those that every parser shares. */
public enum FileCode implements Code {
  FILE_ACCESS("E0001", "A file cannot be read or written."),
  TOO_LARGE("E0002", "Input is past a limit of size."),
  NOT_UTF8("E0003", "A text file is UTF-16 or binary."),
  STRAY_CHARACTER("E0004", "A character has no meaning in the language."),
  UNCLOSED("E0005", "A string or a comment is never closed."),
  SYNTAX("E0006", "The text does not follow the grammar."),
  TOO_DEEP("E0007", "Input is past a limit of nesting."),
  TOO_MANY_FINDINGS("N0008", "Further findings are left out.");

  private final String id;
  private final String summary;

  FileCode(String id, String summary) {
    this.id = id;
    this.summary = summary;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public String summary() {
    return summary;
  }
}
