package dev.opwright.assembler.decide;

import dev.opwright.assembler.object.Unit;
import dev.opwright.images.ImageFormat;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a link was asked to do.
 *
 * @param format what the image is meant for; null if it is only to be run
 * @param maxSize the most cells that the main output may span
 * @param sweeps the kinds of unit that are left out if nothing uses them
 * @param packsRawOutput whether a raw file holds the bytes in the order of the source, with no gaps
 * @param placement a linker script; otherwise sections go by their regions
 */
public record LinkOptions(
    @Nullable ImageFormat format,
    OptionalLong maxSize,
    Set<Unit.Kind> sweeps,
    boolean allowsOverlap,
    boolean warnsOfUnusedLabels,
    boolean packsRawOutput,
    Roots roots,
    @Nullable Placer placement) {
  /**
   * Where the program starts, and what it needs.
   *
   * @param names those that are needed, even if nothing refers to them
   * @param sweepsSections whether the sections are left out that the roots do not lead to
   */
  public record Roots(String entry, List<String> names, boolean sweepsSections) {
    public static final Roots USUAL = new Roots("_start", List.of(), false);
  }

  public static LinkOptions of(@Nullable ImageFormat format) {
    return new LinkOptions(
        format, OptionalLong.empty(), Set.of(), false, false, false, Roots.USUAL, null);
  }
}
