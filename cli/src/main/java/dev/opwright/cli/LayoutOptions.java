package dev.opwright.cli;

import dev.opwright.assembler.Project;
import dev.opwright.images.WriteOptions;
import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How an image is laid out in its file. */
final class LayoutOptions {
  private static final int TAPE_NAME = 10;

  @Option(
      names = "--base",
      paramLabel = "N",
      description = "The address of a flat file's first cell.")
  @Nullable Long base;

  @Option(
      names = "--fill",
      paramLabel = "N",
      description = "The value of unused cells in a flat file.")
  @Nullable Long fill;

  @Option(
      names = "--word-width",
      paramLabel = "BITS",
      description = "The width of a hardware memory's words.")
  @Nullable Long wordBits;

  @Option(
      names = "--lane",
      paramLabel = "N",
      description = "Writes only this byte of each word; 0 is the lowest.")
  @Nullable Long lane;

  @Option(
      names = "--depth",
      paramLabel = "N",
      description = "The number of words in a hardware memory.")
  @Nullable Long depth;

  @Option(
      names = "--loader",
      description = "Starts a tape with a BASIC program that runs the code.")
  boolean loader;

  /** The base and the depth concern only the main output. */
  WriteOptions forFile(Path file, Project project, boolean isMain) {
    String name =
        String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", "").replaceAll("[^ -~]", "_");
    return new WriteOptions(
        isMain ? either(base, project, "base") : OptionalLong.empty(),
        either(fill, project, "fill").orElse(0),
        small(wordBits, project, "word-width"),
        small(lane, project, "lane"),
        isMain ? small(depth, project, "depth") : OptionalInt.empty(),
        name.substring(0, Math.min(TAPE_NAME, name.length())),
        isMain && (loader || project.flag("loader")));
  }

  private static OptionalLong either(@Nullable Long option, Project project, String key) {
    return option != null ? OptionalLong.of(option) : project.number(key);
  }

  private static OptionalInt small(@Nullable Long option, Project project, String key) {
    OptionalLong value = either(option, project, key);
    return value.isEmpty()
        ? OptionalInt.empty()
        : OptionalInt.of(Math.clamp(value.getAsLong(), -1, Integer.MAX_VALUE));
  }
}
