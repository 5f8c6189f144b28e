package dev.opwright.cli;

import dev.opwright.c.options.COptions;
import dev.opwright.cli.Subcommand.Misuse;
import dev.opwright.driver.BuildOptions;
import dev.opwright.driver.Dependencies;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The options that {@code compile} and {@code run} share with {@code cc}. Their order counts and
 * their spelling is irregular, so they are taken out before the rest is parsed.
 */
final class CcArguments {
  static final String HELP =
      """
      %nAs with cc: -D -U -iquote -isystem -include -std= -W... -w -O0 -O1 -O2 -O3 -Os -ffreestanding
        -nostdlib -nostartfiles -Wl,... and more; docs/c.md lists them.\
      """;

  /** Where a job stops short of linking. */
  enum Stage {
    RULES,
    PREPROCESS,
    CHECK,
    ASSEMBLY
  }

  /**
   * These cannot change what a program does: each asks for what always holds, gives a freedom that
   * is not used, or concerns only speed, the look of messages or a dynamic linker.
   */
  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          """
          -pipe -static -static-libgcc -no-pie -rdynamic -pedantic -flto -fno-lto
          -fpic -fPIC -fpie -fPIE -fno-pic -fno-PIC -fno-pie -fno-PIE -fno-plt
          -fvisibility=hidden -fvisibility=default -fhosted -fbuiltin -fno-ident
          -fwrapv -fstrict-overflow -fno-strict-overflow -fstrict-aliasing -fno-strict-aliasing
          -fno-delete-null-pointer-checks -fstrict-volatile-bitfields -fsigned-bitfields
          -fno-stack-protector -fno-stack-check -fno-exceptions -fno-unwind-tables
          -fno-asynchronous-unwind-tables -fomit-frame-pointer -fno-omit-frame-pointer
          -funroll-loops -funroll-all-loops -fno-unroll-loops -finline -finline-functions -fno-inline
          -fno-inline-functions -fno-tree-loop-distribute-patterns -fno-optimize-sibling-calls
          -ffast-math -fno-fast-math -fno-math-errno -fno-trapping-math -ffp-contract=off
          -ffp-contract=on -ffp-contract=fast -fexcess-precision=standard -ffloat-store
          -fmessage-length=0 -fdiagnostics-show-option -fno-diagnostics-show-caret
          -Wl,-E -Wl,--export-dynamic -Wl,--as-needed -Wl,--no-as-needed -Wl,--no-undefined
          -Wl,-Bstatic -Wl,-static -Wl,--relax -Wl,--no-warn-rwx-segments -Wl,--build-id=none
          """
              .strip()
              .split("\\s+"));

  /** These take the next argument unless their value is joined to them. */
  private static final List<String> WITH_VALUE =
      List.of("-D", "-U", "-iquote", "-isystem", "-include", "-MF", "-MT", "-MQ", "-Xlinker");

  /** The same, for those that the parser of the command has too. */
  private static final Set<String> PASSED_WITH_VALUE = Set.of("-o", "-I", "-L", "-l", "-T", "-u");

  private static final Map<String, String> RESPELLED =
      Map.of(
          "-s", "--strip-debug",
          "-e", "--entry",
          "-pedantic-errors", "-Werror=pedantic",
          "-fdiagnostics-color", "--color=always",
          "-fdiagnostics-color=always", "--color=always",
          "-fdiagnostics-color=never", "--color=never",
          "-fdiagnostics-color=auto", "--color=auto");

  /** GNU ld's options, as ours. */
  private static final Map<String, String> OF_LINKER =
      Map.of(
          "-Map",
          "--map",
          "--Map",
          "--map",
          "-e",
          "--entry",
          "-S",
          "--strip-debug",
          "-s",
          "--strip-debug",
          "-(",
          "--start-group",
          "-)",
          "--end-group",
          "-gc-sections",
          "--gc-sections");

  private static final String LINKER_OPTION =
      "-[TlLu].*|--(script|library|library-path|defsym|undefined|entry|map|gc-sections|strip-debug"
          + "|start-group|end-group|whole-archive|no-whole-archive)(=.*)?|[^-].*";

  /** Those of the front end, each joined to its value. */
  private final List<String> ofFrontEnd = new ArrayList<>();

  /** The first option that only C obeys. */
  @Nullable String firstOfC;

  final Set<BuildOptions.Flag> flags = EnumSet.noneOf(BuildOptions.Flag.class);
  @Nullable Stage stage;

  /** The last {@code -O}. */
  @Nullable String level;

  /** Whether {@code -MD} or {@code -MMD} asks for rules beside the output. */
  boolean writesRules;

  boolean omitsSystemHeaders;
  boolean addsEmptyRules;
  @Nullable Path rulesFile;
  final List<String> targets = new ArrayList<>();

  /** Gives the arguments that are left for the parser. */
  List<String> take(List<String> arguments) {
    var rest = new ArrayList<String>();
    boolean debug = false;
    for (var pending = new ArrayDeque<>(arguments); pending.poll() instanceof String argument; ) {
      if (argument.equals("--")) {
        rest.add(argument);
        rest.addAll(pending);
        break;
      } else if (PASSED_WITH_VALUE.contains(argument) && pending.poll() instanceof String value) {
        rest.addAll(List.of(argument, value));
      } else if (argument.matches("-g(gdb|dwarf)?-?\\d?")) {
        debug = !argument.equals("-g0");
      } else if (argument.startsWith("-Wl,")) {
        forLinker(List.of(argument.substring("-Wl,".length()).split(",", -1)), rest);
      } else if (argument.equals("-Xlinker")) {
        forLinker(List.of(valueOf(argument, pending)), rest);
      } else {
        String option = RESPELLED.getOrDefault(argument, argument);
        if (!accept(WITH_VALUE.contains(option) ? option + valueOf(option, pending) : option)) {
          rest.add(passedOn(option));
        }
      }
    }
    if (debug) {
      rest.addFirst("-g");
    }
    return rest;
  }

  private static String valueOf(String option, Deque<String> pending) {
    if (pending.poll() instanceof String value && !value.isEmpty()) {
      return value;
    }
    throw new Misuse(option + " needs a value", null);
  }

  private boolean accept(String option) {
    switch (option) {
      case "-E" -> stopAt(Stage.PREPROCESS);
      case "-S" -> stopAt(Stage.ASSEMBLY);
      case "-fsyntax-only" -> stopAt(Stage.CHECK);
      case "-M", "-MM", "-MD", "-MMD" -> {
        omitsSystemHeaders = option.startsWith("-MM");
        writesRules |= option.endsWith("D");
        if (!option.endsWith("D")) {
          stopAt(Stage.RULES);
        }
      }
      case "-MP" -> addsEmptyRules = true;
      case "-ffunction-sections", "-fdata-sections" ->
          flags.add(BuildOptions.Flag.SEPARATE_SECTIONS);
      case "-nostartfiles" -> flags.add(BuildOptions.Flag.NO_START_UP);
      case "-nodefaultlibs", "-nolibc" -> flags.add(BuildOptions.Flag.NO_LIBRARY);
      case "-nostdlib" ->
          flags.addAll(List.of(BuildOptions.Flag.NO_START_UP, BuildOptions.Flag.NO_LIBRARY));
      default -> {
        return WITHOUT_EFFECT.contains(option) || acceptWithValue(option);
      }
    }
    return true;
  }

  private boolean acceptWithValue(String option) {
    if (option.startsWith("-MF")) {
      rulesFile = Path.of(option.substring(3));
    } else if (option.startsWith("-MT") || option.startsWith("-MQ")) {
      String name = option.substring(3);
      targets.add(option.startsWith("-MQ") ? Dependencies.quoted(name) : name);
    } else if (option.startsWith("-")
        && !option.startsWith("-I")
        && new COptions.Builder().accept(option)) {
      ofFrontEnd.add(option);
      if (option.startsWith("-O")) {
        level = option;
      } else if (firstOfC == null) {
        firstOfC = option;
      }
    } else {
      return false;
    }
    return true;
  }

  private void stopAt(Stage other) {
    stage = stage == null || other.compareTo(stage) < 0 ? other : stage;
  }

  /** The parser would take such as {@code -lto} or {@code -unknown} apart into other options. */
  private static String passedOn(String argument) {
    if (argument.matches(
        "-(m|f|O|W|std=|specs|shared|pthread|nostd|x|i[a-z]{2}|pie|pg|undef|gd|gs|cov).*")) {
      throw new Misuse(
          argument + " is not supported",
          argument.startsWith("-m")
              ? "the description that --isa names decides the instructions and the calling"
                  + " convention"
              : "docs/c.md lists the options of cc that are");
    }
    return argument;
  }

  private static void forLinker(List<String> words, List<String> rest) {
    for (String word : words) {
      String[] sides = word.split("=", 2);
      String own =
          OF_LINKER.containsKey(sides[0])
              ? OF_LINKER.get(sides[0]) + word.substring(sides[0].length())
              : word;
      if (own.matches(LINKER_OPTION)) {
        rest.add(own);
      } else if (!WITHOUT_EFFECT.contains("-Wl," + word)) {
        throw new Misuse("the linker has no option " + word, "see `opwright help link`");
      }
    }
  }

  boolean optimizes() {
    return level != null && !level.equals("-O0");
  }

  /** {@code first} are options that those of the command line override. */
  COptions frontEnd(List<String> first, List<Path> folders, boolean debug) {
    var options = new COptions.Builder();
    first.forEach(options::accept);
    folders.forEach(it -> options.accept("-I" + it));
    ofFrontEnd.forEach(options::accept);
    options.accept(debug ? "-g" : "-g0");
    return options.build();
  }
}
