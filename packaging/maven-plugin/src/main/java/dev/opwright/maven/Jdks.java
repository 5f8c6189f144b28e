package dev.opwright.maven;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.maven.plugin.MojoFailureException;
import org.jspecify.annotations.Nullable;

/** Finds a JDK that can run Opwright. */
final class Jdks {
  private static final Pattern RECENT = Pattern.compile("(?m)^JAVA_VERSION=\"(2[5-9]|[3-9][0-9])");

  private Jdks() {}

  /** The launcher of the chosen JDK, or else of the first recent one that is found. */
  static Path java(@Nullable File chosen) throws IOException, MojoFailureException {
    for (Path home : chosen == null ? candidates() : List.of(chosen.toPath())) {
      Path release = home.resolve("release");
      if (Files.isReadable(release) && RECENT.matcher(Files.readString(release)).find()) {
        return home.resolve("bin").resolve("java");
      }
    }
    throw new MojoFailureException(
        (chosen == null ? "no JDK 25 or later was found" : chosen + " is not a JDK 25 or later")
            + "; name one with -Dopwright.jdk=FOLDER");
  }

  private static List<Path> candidates() {
    Path running = Path.of(System.getProperty("java.home"));
    String user = System.getProperty("user.home");
    var homes =
        new ArrayList<>(List.of(running, Path.of(System.getenv().getOrDefault("JAVA_HOME", ""))));
    for (String folder :
        List.of(
            running + "/..",
            "/usr/lib/jvm",
            "/Library/Java/JavaVirtualMachines",
            user + "/.sdkman/candidates/java",
            user + "/.jdks")) {
      File[] found = new File(folder).listFiles();
      Stream.of(found == null ? new File[0] : found)
          .sorted()
          .forEach(
              home -> homes.addAll(List.of(home.toPath(), home.toPath().resolve("Contents/Home"))));
    }
    return homes;
  }
}
