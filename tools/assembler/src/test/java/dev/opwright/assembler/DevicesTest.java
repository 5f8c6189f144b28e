package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Renderer;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import dev.opwright.testsupport.Cases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each source writes the files that sjasmplus 1.23.1 does, whose sums from sha256sum lie beside it.
 */
class DevicesTest {
  static List<Path> sources() {
    return Cases.in("devices", ".asm");
  }

  @ParameterizedTest
  @MethodSource("sources")
  void writesTheFilesOfSjasmplus(Path source) throws IOException, NoSuchAlgorithmException {
    Assembly assembly =
        Builds.assembler("z80")
            .dialect(Dialect.SJASMPLUS)
            .format(ImageFormat.BIN)
            .assembleFiles(List.of(source));
    assertTrue(assembly.succeeded(), Renderer.PLAIN.render(assembly.findings()));
    var digest = MessageDigest.getInstance("SHA-256");
    assertEquals(
        Files.readAllLines(Path.of(source + ".sha256")),
        assembly.files().stream()
            .sorted(Comparator.comparing(Assembly.File::name))
            .map(
                it ->
                    HexFormat.of()
                            .formatHex(
                                digest.digest(
                                    ImageFormat.BIN.encode(it.image(), WriteOptions.DEFAULT)))
                        + "  "
                        + it.name())
            .toList());
  }
}
