package dev.opwright.images;

import dev.opwright.diagnostics.Code;

/** Findings about images and their files. */
public enum ImageCode implements Code {
  BAD_RECORD("E3001", "A line of an Intel HEX or S-record file is malformed."),
  BAD_ELF("E3002", "An ELF file is malformed or cut short."),
  OVERLAP("E3003", "Two parts of an image are loaded at the same address."),
  DOES_NOT_FIT("E3004", "An image does not fit the file format or the memory."),
  BAD_LAYOUT("E3005", "An output option does not suit the format or the memory's cells."),
  WRONG_KIND("E3006", "A file is not a program for this processor, or cannot be run."),
  OUTPUT_CLASH("E3007", "An output would replace an input, or another output."),
  OUTPUT_FORBIDDEN(
      "E3008", "An output would leave the project's folder, or replace a hand-written file."),
  BAD_SYMBOL("E3009", "A line of a symbol file is in no known format.");

  private final String id;
  private final String summary;

  ImageCode(String id, String summary) {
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
