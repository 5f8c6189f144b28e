package dev.opwright.generator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;

/** Compiles generated sources as Java 11, where any warning is a failure. */
final class Javac {
  private Javac() {}

  static ClassLoader compile(Path folder, Map<String, String> sources) throws IOException {
    var arguments =
        new ArrayList<>(List.of("--release", "11", "-Xlint:all,-path", "-Werror", "-proc:none"));
    arguments.addAll(List.of("-d", folder.toString()));
    write(folder, sources).forEach(file -> arguments.add(file.toString()));
    var messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, arguments.toArray(new String[0]));
    assertEquals(0, status, () -> messages.toString(UTF_8));
    return new URLClassLoader(new URL[] {folder.toUri().toURL()}, Javac.class.getClassLoader());
  }

  static List<Path> write(Path folder, Map<String, String> files) throws IOException {
    var written = new ArrayList<Path>();
    for (var entry : files.entrySet()) {
      Path file = folder.resolve(entry.getKey());
      Files.createDirectories(file.getParent());
      written.add(Files.writeString(file, entry.getValue()));
    }
    return written;
  }
}
