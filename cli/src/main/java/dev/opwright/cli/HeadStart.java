package dev.opwright.cli;

import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import dev.opwright.readers.Locator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reads a bundled description on another core while the command line is still being parsed. A file
 * waits its turn, since it may have mistakes, or be a pipe that can be read only once.
 */
final class HeadStart {
  private static final Map<String, CompletableFuture<Processor>> STARTED =
      new ConcurrentHashMap<>();

  private HeadStart() {}

  private static boolean isBundled(String joined) {
    for (String name : Locator.split(joined)) {
      if (!Locator.BUNDLED.contains(name) && !Locator.EXTENSIONS.contains(name)) {
        return false;
      }
    }
    return true;
  }

  /** Guesses the processor. A wrong guess costs only time on the other core. */
  static void begin(List<String> arguments) {
    int value = arguments.indexOf("--isa") + 1;
    if (value > 0 && value < arguments.size() && isBundled(arguments.get(value))) {
      String name = arguments.get(value);
      STARTED.put(
          name,
          CompletableFuture.supplyAsync(
              () -> Descriptions.load(name), job -> Thread.ofPlatform().daemon().start(job)));
    }
  }

  /**
   * As {@link Descriptions#load(String)}. A failure is met again here, and so reported as usual.
   */
  static Processor load(String nameOrPath) {
    CompletableFuture<Processor> started = STARTED.remove(nameOrPath);
    Processor early = started == null ? null : started.handle((made, _) -> made).join();
    return early != null ? early : Descriptions.load(nameOrPath);
  }
}
