package dev.opwright.images;

/** The line of a source, counted from 1, that some code was made from. */
public record SourceLine(String file, int line) {
  @Override
  public String toString() {
    return file + ":" + line;
  }
}
