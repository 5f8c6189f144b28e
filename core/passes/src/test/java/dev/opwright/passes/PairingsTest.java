package dev.opwright.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A rule that a walk cannot carry is a compile error. */
class PairingsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"pre, true, false", "post, true, true", "in, false, false", "level, false, false"})
  void onlySoundPairingsCompile(String walk, boolean rewrites, boolean converts)
      throws IOException {
    assertEquals(true, compiles(walk + "(tree).visit(root, node -> {})"));
    assertEquals(rewrites, compiles(walk + "(tree).rewrite(root, node -> node)"));
    assertEquals(converts, compiles(walk + "(tree).convert(root, (node, children) -> 1)"));
  }

  private boolean compiles(String use) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Use.java"),
            "import dev.opwright.passes.*; class Use { void use(Tree<String> tree, String root) { Walk.%s; } }"
                .formatted(use));
    var quiet = OutputStream.nullOutputStream();
    return ToolProvider.getSystemJavaCompiler()
            .run(null, quiet, quiet, "-proc:none", "-cp", "target/classes", source.toString())
        == 0;
  }
}
