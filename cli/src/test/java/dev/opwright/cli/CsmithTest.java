package dev.opwright.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Csmith's programs print a checksum of their variables, which must be gcc's. */
class CsmithTest {
  private static final Path HEADERS = Path.of("/usr/include/csmith");

  static IntStream seeds() {
    return IntStream.rangeClosed(1, Integer.getInteger("seeds", 3));
  }

  private static Cli run(Path file, String options) {
    return Cli.run(
        Stream.concat(Stream.of("run", "-w", "-I" + HEADERS, file), Stream.of(options.split(" ")))
            .toArray());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyTargetPrintsTheChecksum(int seed, @TempDir Path folder) throws IOException {
    Tools.requireFile(HEADERS.resolve("csmith.h"));
    // No bit-field may be wider than the narrowest int.
    Files.writeString(folder.resolve("platform.info"), "integer size = 2\npointer size = 2\n");
    // Unions would show the byte order, and the suffix L the width of a long.
    String text =
        Tools.output(
                folder,
                "csmith",
                "--seed",
                seed,
                "--no-unions",
                "--max-funcs",
                3,
                "--max-array-dim",
                2)
            .replaceAll("\\b([0-9][0-9A-Fx]*U?)L\\b", "$1LL");
    Path file = Files.writeString(folder.resolve("program.c"), text);
    Tools.output(folder, "gcc", "-w", "-I" + HEADERS, file);
    Tools.Result expected = Tools.run(folder, "timeout", "0.5", folder.resolve("a.out"));
    if (expected.status() != 0) {
      // Some of its programs never end.
      assertEquals(124, expected.status());
      return;
    }
    for (String options :
        List.of("--isa rv64imc", "--isa rv32i -O0", "--isa ../examples/processors/mips.isa")) {
      assertEquals(new Cli(0, expected.out(), ""), run(file, options), options);
    }
    // A 16-bit int changes the checksum, so there the interpreter gives it.
    Cli narrow = run(file, "--word-bits 16 --pointer-bits 16");
    assertTrue(narrow.out().startsWith("checksum = "), narrow::toString);
    assertEquals(narrow, run(file, "--isa ../examples/tiny16/tiny16.isa"));
  }
}
