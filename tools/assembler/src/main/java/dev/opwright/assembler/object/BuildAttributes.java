package dev.opwright.assembler.object;

import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Section.Fact;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** What the ELF files that are written for a processor say of its architecture. */
public final class BuildAttributes {
  private BuildAttributes() {}

  /**
   * By vendor and tag. Empty if the processor has an extension that {@code versions} does not list.
   */
  public static Map<String, String> of(Description description) {
    var elf = description.section("elf");
    List<Fact> place = elf.facts("attributes");
    var left = new HashSet<>(elf.texts("extensions"));
    var name = new StringJoiner("_", description.section("gnu").text("architecture", ""), "");
    for (String word : elf.texts("versions")) {
      String extension = word.replaceFirst("\\d+p\\d+$", "");
      if (left.remove(extension) && !extension.equals(word)) {
        name.add(word);
      }
    }
    return place.isEmpty() || elf.texts("versions").isEmpty() || !left.isEmpty()
        ? Map.of()
        : Map.of(
            elf.text("attributes", "") + " " + ((Fact.Number) place.getLast()).value(),
            name.toString());
  }
}
