package dev.opwright.il.run;

import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a guest can reach.
 *
 * @param arguments {@code argv}, starting with the program's name
 * @param folder the guest's working folder, outside which it opens nothing; null grants no files
 */
public record Host(
    InputStream in,
    OutputStream out,
    OutputStream err,
    List<String> arguments,
    @Nullable Path folder) {
  public Host {
    arguments = List.copyOf(arguments);
  }
}
