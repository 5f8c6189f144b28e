package dev.opwright.cli;

import picocli.CommandLine.Option;

/** The option of the commands that can be repeated. */
final class WatchOption {
  @Option(
      names = "--watch",
      description = "Does the job again whenever a file that it read changes.")
  boolean wanted;
}
