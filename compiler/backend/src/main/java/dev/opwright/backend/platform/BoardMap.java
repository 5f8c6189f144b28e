package dev.opwright.backend.platform;

import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a bare board beyond its description. With no {@code ram}, all is RAM but the
 * {@code rom}. A device that is null stays where {@code host bare} has it.
 *
 * @param origin where the code starts, if regions or a script overrule the description's map
 */
public record BoardMap(
    List<Range> rom,
    List<Range> ram,
    @Nullable Location console,
    @Nullable Location stop,
    OptionalLong origin) {
  public static final BoardMap AS_DESCRIBED = new BoardMap(List.of(), List.of(), null, null);

  public BoardMap(
      List<Range> rom, List<Range> ram, @Nullable Location console, @Nullable Location stop) {
    this(rom, ram, console, stop, OptionalLong.empty());
  }

  /** An address in a memory; with no name, in the one that holds data. */
  public record Location(@Nullable String space, long address) {}

  /** From a location up to and including an address. */
  public record Range(Location first, long last) {}
}
