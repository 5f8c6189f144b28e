package dev.opwright.c.options;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * How to compile C.
 *
 * @param macros in their order, each as {@code -DNAME}, {@code -DNAME=TEXT} or {@code -UNAME}
 * @param quotePath the folders of {@code -iquote}
 * @param includePath those of {@code -I}
 * @param systemPath those of {@code -isystem}
 * @param preincludes the files of {@code -include}
 */
public record COptions(
    Standard standard,
    List<String> macros,
    List<Path> quotePath,
    List<Path> includePath,
    List<Path> systemPath,
    List<String> preincludes,
    Warnings warnings,
    Set<Flag> flags) {
  public static final COptions DEFAULT = new Builder().build();

  /** The options that are on or off. */
  public enum Flag {
    /** Code is marked with its source lines. */
    LINES,
    OPTIMIZE,
    OPTIMIZE_SIZE,
    FREESTANDING,
    /** A function's name says nothing about what it does. */
    NO_BUILTIN,
    SIGNED_CHAR,
    UNSIGNED_CHAR,
    SHORT_ENUMS,
    NO_SHORT_ENUMS,
    COMMON,
    GNU89_INLINE,
    PACK_STRUCT,
    /** Preprocessed text has no line markers. */
    NO_LINE_MARKERS,
    /** The macros' definitions stand in for the preprocessed text. */
    LIST_MACROS
  }

  public boolean has(Flag flag) {
    return flags.contains(flag);
  }

  /** Whether {@code inline} has the meaning of gnu89, not of C99. */
  public boolean gnuInline() {
    return has(Flag.GNU89_INLINE) || standard.year() < 1999;
  }

  /** Collects options as gcc spells them. */
  public static final class Builder {
    private Standard standard = Standard.DEFAULT;
    private final List<String> macros = new ArrayList<>();
    private final List<Path> quotePath = new ArrayList<>();
    private final List<Path> includePath = new ArrayList<>();
    private final List<Path> systemPath = new ArrayList<>();
    private final List<String> preincludes = new ArrayList<>();
    private Warnings warnings = Warnings.DEFAULT;
    private final Set<Flag> flags = EnumSet.noneOf(Flag.class);

    /**
     * Takes one option, joined to its value if it has one: {@code -Iinclude}.
     *
     * @return false if it is none of the front end's
     */
    public boolean accept(String option) {
      switch (option) {
        case "-g", "-g1", "-g2", "-g3", "-ggdb" -> flags.add(Flag.LINES);
        case "-g0" -> flags.remove(Flag.LINES);
        case "-O0" -> flags.removeAll(List.of(Flag.OPTIMIZE, Flag.OPTIMIZE_SIZE));
        case "-O", "-O1", "-O2", "-O3", "-Og" -> choose(Flag.OPTIMIZE, Flag.OPTIMIZE_SIZE);
        case "-Os", "-Oz" -> flags.addAll(List.of(Flag.OPTIMIZE, Flag.OPTIMIZE_SIZE));
        case "-ansi" -> standard = new Standard(1989, false);
        case "-ffreestanding" -> flags.addAll(List.of(Flag.FREESTANDING, Flag.NO_BUILTIN));
        case "-fno-builtin" -> flags.add(Flag.NO_BUILTIN);
        case "-fsigned-char", "-fno-unsigned-char" -> choose(Flag.SIGNED_CHAR, Flag.UNSIGNED_CHAR);
        case "-funsigned-char", "-fno-signed-char" -> choose(Flag.UNSIGNED_CHAR, Flag.SIGNED_CHAR);
        case "-fshort-enums" -> choose(Flag.SHORT_ENUMS, Flag.NO_SHORT_ENUMS);
        case "-fno-short-enums" -> choose(Flag.NO_SHORT_ENUMS, Flag.SHORT_ENUMS);
        case "-fcommon" -> flags.add(Flag.COMMON);
        case "-fno-common" -> flags.remove(Flag.COMMON);
        case "-fgnu89-inline" -> flags.add(Flag.GNU89_INLINE);
        case "-fpack-struct" -> flags.add(Flag.PACK_STRUCT);
        case "-P" -> flags.add(Flag.NO_LINE_MARKERS);
        case "-dM" -> flags.add(Flag.LIST_MACROS);
        case "-w" -> warnings = warnings.with(option);
        default -> {
          return acceptWithValue(option);
        }
      }
      return true;
    }

    private boolean acceptWithValue(String option) {
      if (option.length() > 2 && (option.startsWith("-D") || option.startsWith("-U"))) {
        macros.add(option);
      } else if (option.length() > 2 && option.startsWith("-I")) {
        includePath.add(Path.of(option.substring(2)));
      } else if (option.startsWith("-iquote")) {
        quotePath.add(Path.of(option.substring(7)));
      } else if (option.startsWith("-isystem")) {
        systemPath.add(Path.of(option.substring(8)));
      } else if (option.startsWith("-include")) {
        preincludes.add(option.substring(8));
      } else if (option.startsWith("-fno-builtin-")) {
        flags.add(Flag.NO_BUILTIN);
      } else if (option.startsWith("-std=")
          && Standard.named(option.substring(5)) instanceof Standard named) {
        standard = named;
      } else if (option.startsWith("-W") && !option.startsWith(",", 3)) {
        warnings = warnings.with(option);
      } else {
        return false;
      }
      return true;
    }

    private void choose(Flag on, Flag off) {
      flags.add(on);
      flags.remove(off);
    }

    public COptions build() {
      return new COptions(
          standard,
          List.copyOf(macros),
          List.copyOf(quotePath),
          List.copyOf(includePath),
          List.copyOf(systemPath),
          List.copyOf(preincludes),
          warnings,
          Set.copyOf(flags));
    }
  }
}
