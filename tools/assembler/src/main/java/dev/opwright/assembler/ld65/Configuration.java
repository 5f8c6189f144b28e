package dev.opwright.assembler.ld65;

import dev.opwright.assembler.decide.Placer;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Source;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What an ld65 configuration says.
 *
 * @param start the value of {@code %S}, unless an option gives it
 */
public record Configuration(
    List<MemoryArea> areas,
    List<SegmentRule> segments,
    Map<String, SymbolRule> symbols,
    long start) {
  /** The name that stands for the main output. */
  static final String MAIN_OUTPUT = "%O";

  /** An expression. It is given the values of names, of which {@code %S} is one. */
  interface Term {
    long value(ToLongFunction<Text> names);
  }

  /**
   * An entry of {@code MEMORY}.
   *
   * @param file empty if no output holds it
   */
  record MemoryArea(
      Text name,
      Term start,
      Term size,
      String file,
      boolean fills,
      int fillValue,
      boolean defines,
      @Nullable Term bank) {}

  /** Whether a segment's bytes are written, and where. */
  enum Kind {
    STORED,
    RESERVED,
    OVERWRITING
  }

  /**
   * An entry of {@code SEGMENTS}.
   *
   * @param start its address, or with {@code isOffset} its distance from the start of its area
   */
  record SegmentRule(
      Text name,
      MemoryArea load,
      MemoryArea run,
      Kind kind,
      long alignment,
      long loadAlignment,
      @Nullable Term start,
      boolean isOffset,
      int fillValue,
      boolean defines,
      boolean isOptional) {}

  /**
   * An entry of {@code SYMBOLS}.
   *
   * @param value null for one that the sources must export
   */
  record SymbolRule(Text name, @Nullable Term value, boolean isWeak) {}

  /**
   * Reads a file, and then statements of the form {@code NAME = VALUE;}.
   *
   * @throws Refusal at the first mistake
   */
  public static Configuration read(Source source, List<String> definitions) {
    return new ConfigurationParser().read(source, definitions);
  }

  /** The segment that a section is. */
  static String segmentOf(String section) {
    return section.equals(Section.FIRST) ? "CODE" : section;
  }

  /** What fills the room that a section reserves. */
  public int fillOf(String section) {
    return segments.stream()
        .filter(it -> it.name.toString().equals(segmentOf(section)) && it.kind != Kind.RESERVED)
        .mapToInt(SegmentRule::fillValue)
        .findFirst()
        .orElse(0);
  }

  public Placer placer(OptionalLong origin) {
    return new ConfigurationPlacer(this, origin.orElse(start));
  }
}
