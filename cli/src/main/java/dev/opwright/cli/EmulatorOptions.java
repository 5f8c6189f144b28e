package dev.opwright.cli;

import dev.opwright.emulator.hosts.HostKind;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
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

  @Option(names = "--origin", paramLabel = "N", description = "Where a raw image is loaded.")
  @Nullable Long origin;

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

  @Mixin BoardOptions board = new BoardOptions();
}
