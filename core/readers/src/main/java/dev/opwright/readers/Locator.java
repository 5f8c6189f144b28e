package dev.opwright.readers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.isa.model.IsaCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the text of a description. */
public final class Locator {
  /** The descriptions that come with Opwright. */
  public static final List<String> BUNDLED =
      List.of(
          "z80",
          "z80n",
          "cspect",
          "6502",
          "65c02",
          "6502x",
          "8080",
          "rv32i",
          "rv32im",
          "rv32imc",
          "rv64im",
          "rv64imc",
          "rv32i_zicsr",
          "rv32imc_zicsr",
          "rv64imc_zicsr",
          "rv32gc",
          "rv64gc",
          "avr",
          "armv6m");

  /** Those that are meant to be joined to another, each after those that it extends. */
  public static final List<String> EXTENSIONS =
      List.of("rv_a", "rv_f", "rv_d", "rv_user", "zba", "zbb", "zbs", "zicond");

  /** Those that an ELF file may pick: for each machine and word size, the smaller first. */
  public static final List<String> FOR_ELF =
      List.of("rv32imc_zicsr", "rv64imc_zicsr", "rv32gc", "rv64gc", "z80", "avr", "armv6m");

  /** What the name of a bundled source starts with; no path does. */
  private static final String BUNDLED_MARK = "<bundled>/";

  /** What the name of a source starts with whose text is several names joined by {@code +}. */
  private static final String JOINED_MARK = "<joined>/";

  private Locator() {}

  /**
   * A bundled description, or else a file, or else several of those joined by {@code +}.
   *
   * @throws Refusal if there is neither
   */
  public static Source find(String nameOrPath) {
    Source found = bundled(nameOrPath);
    if (found != null) {
      return found;
    }
    Path file = pathOf(nameOrPath);
    if (nameOrPath.contains("+") && (file == null || !Files.exists(file))) {
      return Source.of(JOINED_MARK + nameOrPath, nameOrPath);
    }
    if (file == null || !(Files.exists(file) || nameOrPath.contains("."))) {
      throw IsaCode.UNKNOWN_DESCRIPTION.refusal(
          "there is no description `" + nameOrPath + "`", remedy(nameOrPath));
    }
    return Source.read(file);
  }

  /** What a source joins; nothing if it is a description itself. */
  static List<String> parts(Source source) {
    return source.name().startsWith(JOINED_MARK) ? split(source.text()) : List.of();
  }

  /** The names in {@code a+b}. A {@code +} may also be part of the path of a file that exists. */
  public static List<String> split(String joined) {
    List<String> pieces = List.of(joined.split("\\+", -1));
    var names = new ArrayList<String>();
    for (int first = 0; first < pieces.size(); ) {
      int end = pieces.size();
      while (end > first + 1
          && !(pathOf(String.join("+", pieces.subList(first, end))) instanceof Path file
              && Files.exists(file))) {
        end--;
      }
      names.add(String.join("+", pieces.subList(first, end)));
      first = end;
    }
    return names;
  }

  /** What {@code child} extends: a file beside it, a bundled description, or a .vadl file. */
  static @Nullable Source parent(String name, Source child) {
    Path own = child.name().startsWith(BUNDLED_MARK) ? null : pathOf(child.name());
    if (own != null && pathOf(name) != null) {
      for (Path file : List.of(own.resolveSibling(name), own.resolveSibling(name + ".isa"))) {
        if (Inputs.isFile(file) && !(name.equals(name.replace(".", "")) && file.equals(own))) {
          return Source.read(file);
        }
      }
    }
    Source found = bundled(name);
    Path vadl = own == null || pathOf(name) == null ? null : own.resolveSibling(name + ".vadl");
    return found == null && vadl != null && Inputs.isFile(vadl) ? Source.read(vadl) : found;
  }

  static boolean isBundled(Source source) {
    return source.name().startsWith(BUNDLED_MARK);
  }

  /** The same for every way of naming one file. */
  static String identity(Source source) {
    Path file = source.name().startsWith(BUNDLED_MARK) ? null : pathOf(source.name());
    return file == null ? source.name() : file.toAbsolutePath().normalize().toString();
  }

  static String remedy(String name) {
    return Suggestions.didYouMean(
        name,
        Stream.concat(BUNDLED.stream(), EXTENSIONS.stream()).toList(),
        "give a file's path, or one of %s; a + adds %s"
            .formatted(String.join(", ", BUNDLED), String.join(", ", EXTENSIONS)));
  }

  private static @Nullable Path pathOf(String text) {
    try {
      return Path.of(text);
    } catch (InvalidPathException _) {
      return null;
    }
  }

  private static @Nullable Source bundled(String name) {
    if (name.isEmpty()
        || !name.chars().allMatch(c -> Character.isLetterOrDigit(c) || c == '_' || c == '-')) {
      return null;
    }
    String file = name.toLowerCase(Locale.ROOT) + ".isa";
    try (InputStream in = Locator.class.getResourceAsStream("bundled/" + file)) {
      return in == null
          ? null
          : Source.of(BUNDLED_MARK + file, new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
