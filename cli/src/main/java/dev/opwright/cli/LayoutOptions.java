package dev.opwright.cli;

import dev.opwright.assembler.Project;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How an image is laid out in its file. */
final class LayoutOptions implements Options.Group {
  private static final int TAPE_NAME = 10;
  private static final List<String> SETTINGS =
      List.of("base", "fill", "word-width", "lane", "depth", "loader");

  /** These do not concern the files of regions. */
  private static final List<String> MAIN_ONLY = List.of("base", "depth", "loader");

  @Nullable Long base;
  @Nullable Long fill;
  @Nullable Long wordBits;
  @Nullable Long lane;
  @Nullable Long depth;
  boolean loader;

  @Override
  public void declare(Options options) {
    options.value(
        "--base N", Long.class, it -> base = it, "The address of a flat file's first cell.");
    options.value(
        "--fill N", Long.class, it -> fill = it, "The value of unused cells in a flat file.");
    options.value(
        "--word-width BITS",
        Long.class,
        it -> wordBits = it,
        "The width of a hardware memory's words.");
    options.value(
        "--lane N",
        Long.class,
        it -> lane = it,
        "Writes only this byte of each word; 0 is the lowest.");
    options.value(
        "--depth N", Long.class, it -> depth = it, "The number of words in a hardware memory.");
    options.flag(
        "--loader", it -> loader = it, "Starts a tape with a BASIC program that runs the code.");
  }

  static boolean isObject(Path file) {
    return ImageFiles.ending(file).equals("o");
  }

  /** The format of an output: the one that was asked for, or its ending's, or the usual one. */
  static ImageFormat formatOf(Path file, @Nullable ImageFormat asked, ImageFormat usual) {
    if (asked == null && isObject(file)) {
      throw new Subcommand.Misuse(
          file + " would be a relocatable object, but this is a whole program",
          "end it in .elf or .bin; `asm -o x.o` and `compile -c` write objects");
    }
    return asked != null ? asked : ImageFormat.ofFile(file).orElse(usual);
  }

  /**
   * Refuses a setting that no output obeys.
   *
   * @param main the format of the main output, if there is one
   * @param others those of the regions' files
   */
  void requireEffect(@Nullable ImageFormat main, List<ImageFormat> others, Project project) {
    // A project's keys go with its own format, so they yield when an option chooses another.
    Optional<ImageFormat> own =
        project.format().or(() -> project.path("output").map(LayoutOptions::byEnding));
    for (String key : SETTINGS) {
      boolean obeyed =
          (main != null && main.takes(key))
              || (!MAIN_ONLY.contains(key) && others.stream().anyMatch(it -> it.takes(key)));
      boolean inProject = project.number(key).isPresent() || project.flag(key);
      if (!obeyed
          && (option(key) != null || (inProject && own.filter(it -> it.takes(key)).isEmpty()))) {
        throw new Subcommand.Misuse(
            (option(key) != null ? "--" + key : "`" + key + "` in " + Project.FILE_NAME)
                + " has no effect "
                + (main == null ? "without a main output" : "on the format " + main),
            "it applies to " + ImageFormat.taking(key));
      }
    }
  }

  private static ImageFormat byEnding(Path file) {
    return ImageFormat.ofFile(file).orElse(ImageFormat.BIN);
  }

  private @Nullable Long option(String key) {
    return switch (key) {
      case "base" -> base;
      case "fill" -> fill;
      case "word-width" -> wordBits;
      case "lane" -> lane;
      case "depth" -> depth;
      default -> loader ? Long.valueOf(1) : null;
    };
  }

  /** The settings that one file obeys. */
  WriteOptions forFile(Path file, ImageFormat format, Project project, boolean isMain) {
    Function<String, OptionalLong> value =
        key ->
            !format.takes(key) || (!isMain && MAIN_ONLY.contains(key))
                ? OptionalLong.empty()
                : option(key) instanceof Long given
                    ? OptionalLong.of(given)
                    : project.flag(key) ? OptionalLong.of(1) : project.number(key);
    String name =
        String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", "").replaceAll("[^ -~]", "_");
    return new WriteOptions(
        value.apply("base"),
        value.apply("fill").orElse(0),
        small("word-width", value),
        small("lane", value),
        small("depth", value),
        name.substring(0, Math.min(TAPE_NAME, name.length())),
        value.apply("loader").isPresent());
  }

  private static OptionalInt small(String key, Function<String, OptionalLong> values) {
    OptionalLong value = values.apply(key);
    if (value.orElse(0) >>> 31 != 0) {
      throw new Subcommand.Misuse("the " + key + " cannot be " + value.getAsLong(), null);
    }
    return value.isEmpty() ? OptionalInt.empty() : OptionalInt.of((int) value.getAsLong());
  }
}
