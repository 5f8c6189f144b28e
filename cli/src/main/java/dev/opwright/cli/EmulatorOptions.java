package dev.opwright.cli;

import dev.opwright.emulator.hosts.HostKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The options of {@code run} that concern a described processor. */
final class EmulatorOptions {
  @Option(
      names = "--host",
      paramLabel = "linux|cpm|bare",
      description = "The program's surroundings; by default they follow from the file.")
  @Nullable HostKind host;

  @Option(names = "--interpret", description = "Runs without translating to JVM bytecode.")
  boolean interpret;

  @Option(names = "--symbols", paramLabel = "FILE", description = "Reads names for addresses.")
  List<Path> symbolFiles = new ArrayList<>();

  @Option(
      names = "--entry",
      paramLabel = "ADDRESS",
      description = "Starts at this address or symbol.")
  @Nullable String entry;

  @Option(
      names = "--until",
      paramLabel = "ADDRESS",
      description = "Ends with success at this address or symbol.")
  @Nullable String until;

  @Option(names = "--max-cycles", paramLabel = "N", description = "Stops after so many cycles.")
  long maxCycles = Long.MAX_VALUE;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Grants the guest the files in this folder.")
  @Nullable Path folder;

  @Option(
      names = "--sysroot",
      paramLabel = "DIR",
      description = "Gives a Linux guest this folder as its root, to read only.")
  @Nullable Path sysroot;

  @Option(
      names = "--trace",
      arity = "0..1",
      paramLabel = "text|json",
      preprocessor = TextByDefault.class,
      description = "Writes each step and its writes to standard error.")
  Terminal.@Nullable Style trace;

  @Option(
      names = "--trace-file",
      paramLabel = "FILE",
      description = "Writes the trace to this file.")
  @Nullable Path traceFile;

  @Option(
      names = "--profile",
      description = "Reports cycles by symbol, and the mix of instructions.")
  boolean profile;

  @Option(
      names = "--gdb",
      paramLabel = "PORT",
      description = "Waits for GDB on this port of the loopback interface.")
  @Nullable Integer gdbPort;

  @Mixin BoardOptions board = new BoardOptions();

  /** Keeps a bare {@code --trace} from taking the file's name as its style. */
  static final class TextByDefault implements IParameterPreprocessor {
    @Override
    @SuppressWarnings("JdkObsolete") // picocli hands over a Stack.
    public boolean preprocess(
        Stack<String> rest, CommandSpec command, ArgSpec option, Map<String, Object> info) {
      if (!"=".equals(info.get("separator"))
          && (rest.isEmpty() || !rest.peek().matches("(?i)text|json"))) {
        rest.push("text");
      }
      return false;
    }
  }
}
