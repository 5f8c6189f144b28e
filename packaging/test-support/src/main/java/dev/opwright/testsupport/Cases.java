package dev.opwright.testsupport;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** File-driven tests: adding a case means adding a file. */
public final class Cases {
  private Cases() {}

  /** The files with an ending under {@code src/test/cases/folder}; there must be some. */
  public static List<Path> in(String folder, String ending) {
    try (var files = Files.walk(Path.of("src/test/cases", folder))) {
      List<Path> found = files.filter(file -> file.toString().endsWith(ending)).sorted().toList();
      assertFalse(found.isEmpty(), "no " + ending + " cases in " + folder);
      return found;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Compares with a file of expected text; {@code -Dbless=true} rewrites that file first. */
  public static void assertMatches(Path expected, String actual) {
    try {
      if (Boolean.getBoolean("bless")) {
        Files.writeString(expected, actual);
      }
      assertEquals(Files.readString(expected), actual, expected.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
