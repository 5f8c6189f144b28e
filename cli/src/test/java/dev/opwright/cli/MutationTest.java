package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.opwright.cli.codes.CliCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A damaged file gives a result or a finding that says where. {@code -Dmutations=N} makes a longer
 * run; inputs that fail are kept under {@code target/mutants}.
 */
class MutationTest {
  /** A place, the file's name, a stopped guest (which has an address), or "there are no tests". */
  private static final Pattern LOCATED =
      Pattern.compile(
          ":\\d+:\\d+: error\\[|error\\[E\\d+]: .*(mutant|\\.o(: | \\())|error\\[E(31|4106|8103)");

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("dev.opwright.cli.Sample#all")
  void aDamagedFileGivesAResultOrALocatedFinding(Sample sample) throws IOException {
    byte[] clean = Files.readAllBytes(sample.file());
    var faults = new TreeMap<String, Path>();
    for (int seed = 0; seed < Integer.getInteger("mutations", 10); seed++) {
      var mutator = new Mutator(seed * 0x9E3779B97F4A7C15L);
      byte[] mutant = sample.isText() ? mutator.text(clean) : mutator.binary(clean);
      Path kept = Path.of("target/mutants", "" + seed).resolve(sample.file().getFileName());
      Cli result =
          assertTimeoutPreemptively(
              Duration.ofMinutes(1),
              () -> sample.read(mutant, folder.resolve("mutant")),
              () -> "hangs on " + keep(mutant, kept));
      String findings = result.err();
      if (findings.contains(CliCode.INTERNAL.id())
          || findings.contains("error[") && !LOCATED.matcher(findings).find()) {
        faults.computeIfAbsent(
            findings.replaceAll("(?<!E\\d{0,3})\\d+", "N"), _ -> keep(mutant, kept));
      }
    }
    assertEquals(Map.of(), faults);
  }

  private static Path keep(byte[] mutant, Path file) {
    try {
      Files.createDirectories(file.getParent());
      return Files.write(file, mutant);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
