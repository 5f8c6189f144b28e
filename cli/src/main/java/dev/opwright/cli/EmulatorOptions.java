package dev.opwright.cli;

import dev.opwright.emulator.hosts.HostKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** The options of {@code run} that concern a described processor. */
final class EmulatorOptions implements Options.Group {
  @Nullable HostKind host;
  boolean interpret;
  final List<Path> symbolFiles = new ArrayList<>();
  @Nullable String entry;
  @Nullable String until;
  long maxCycles = Long.MAX_VALUE;
  @Nullable Path folder;
  @Nullable Path sysroot;
  TraceLog.@Nullable Style trace;
  @Nullable Path traceFile;
  boolean profile;
  @Nullable Integer gdbPort;
  final CoverageOption isaCoverage = new CoverageOption();
  final BoardOptions board = new BoardOptions();

  @Override
  public void declare(Options options) {
    options.value(
        "--host linux|cpm|bare",
        HostKind.class,
        it -> host = it,
        "The program's surroundings; by default they follow from the file.");
    options.flag("--interpret", it -> interpret = it, "Runs without translating to JVM bytecode.");
    options.values("--symbols FILE", Path.class, symbolFiles, "Reads names for addresses.");
    options.value(
        "--entry ADDRESS", String.class, it -> entry = it, "Starts at this address or symbol.");
    options.value(
        "--until ADDRESS",
        String.class,
        it -> until = it,
        "Ends with success at this address or symbol.");
    options.value(
        "--max-cycles N", Long.class, it -> maxCycles = it, "Stops after so many cycles.");
    options.value(
        "--dir DIR", Path.class, it -> folder = it, "Grants the guest the files in this folder.");
    options.value(
        "--sysroot DIR",
        Path.class,
        it -> sysroot = it,
        "Gives a Linux guest this folder as its root, to read only.");
    options
        .value(
            "--trace text|json|core",
            TraceLog.Style.class,
            it -> trace = it,
            "Writes each step to standard error; `core` is what `compare` reads.")
        .arity("0..1")
        .preprocessor(new TextByDefault());
    options.value(
        "--trace-file FILE", Path.class, it -> traceFile = it, "Writes the trace to this file.");
    options.flag(
        "--profile", it -> profile = it, "Reports cycles by symbol, and the mix of instructions.");
    options.value(
        "--gdb PORT",
        Integer.class,
        it -> gdbPort = it,
        "Waits for GDB on this port of the loopback interface.");
    isaCoverage.declare(options);
    options.include(board);
  }

  /** Keeps a bare {@code --trace} from taking the file's name as its style. */
  static final class TextByDefault implements IParameterPreprocessor {
    @Override
    @SuppressWarnings("JdkObsolete") // picocli hands over a Stack.
    public boolean preprocess(
        Stack<String> rest, CommandSpec command, ArgSpec option, Map<String, Object> info) {
      if (!"=".equals(info.get("separator"))
          && (rest.isEmpty() || !rest.peek().matches("(?i)text|json|core"))) {
        rest.push("text");
      }
      return false;
    }
  }
}
