package dev.opwright.assembler.script;

import dev.opwright.images.Permissions;
import org.jspecify.annotations.Nullable;

/** A region of a script's MEMORY, and how far it is filled. */
final class Extent {
  final Script.Region region;
  long origin;
  long length;
  long next;

  /** The last section that was put into it. */
  @Nullable OutputSection last;

  Extent(Script.Region region) {
    this.region = region;
  }

  /** Whether its attributes take a section that names no region. */
  boolean takes(OutputSection section) {
    Permissions may = section.permissions();
    String has =
        "a"
            + (may.write() ? "w" : "r")
            + (may.execute() ? "x" : "")
            + (section.hasContents() ? "il" : "");
    boolean wanted = false;
    boolean negated = false;
    for (char letter : region.attributes().toCharArray()) {
      negated ^= letter == '!';
      if (has.indexOf(letter) >= 0 && negated) {
        return false;
      }
      wanted |= has.indexOf(letter) >= 0;
    }
    return wanted;
  }
}
