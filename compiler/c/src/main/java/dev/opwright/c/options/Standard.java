package dev.opwright.c.options;

import org.jspecify.annotations.Nullable;

/**
 * An edition of C.
 *
 * @param year 1989, 1999, 2011, 2017 or 2023
 * @param gnu whether {@code asm} and {@code typeof} are keywords, and trigraphs are plain text
 */
public record Standard(int year, boolean gnu) {
  public static final Standard DEFAULT = new Standard(2017, true);

  /** The edition that {@code -std=} names so, if any. */
  public static @Nullable Standard named(String name) {
    boolean gnu = name.startsWith("gnu");
    int year =
        switch (gnu ? "c" + name.substring(3) : name) {
          case "c89", "c90", "iso9899:1990" -> 1989;
          case "c99", "c9x", "iso9899:1999" -> 1999;
          case "c11", "c1x", "iso9899:2011" -> 2011;
          case "c17", "c18", "iso9899:2017", "iso9899:2018" -> 2017;
          case "c23", "c2x" -> 2023;
          default -> 0;
        };
    return year == 0 ? null : new Standard(year, gnu);
  }

  public boolean isC23() {
    return year >= 2023;
  }
}
