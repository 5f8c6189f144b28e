package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.fail;

import dev.opwright.images.ImageFormat;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each entry of a manual gives the real tool's bytes, or a located refusal. */
class DialectsTest {
  /** The order of ld65's own configurations, with the zero page from 0. */
  private static final String LD65_CONFIGURATION =
      """
      MEMORY { ZP: start = 0, size = $100; MAIN: start = $1000, size = $7000, file = %O; }
      SEGMENTS {
        ZEROPAGE: load = ZP, type = zp;
        STARTUP: load = MAIN, optional = yes;
        LOWCODE: load = MAIN, optional = yes;
        ONCE: load = MAIN, optional = yes;
        CODE: load = MAIN;
        RODATA: load = MAIN;
        DATA: load = MAIN;
        BSS: load = MAIN, type = bss;
      }
      """;

  @TempDir Path folder;

  static List<Audit> ours() {
    return Audit.in("default");
  }

  static List<Audit> ca65() {
    return Audit.in("ca65");
  }

  static List<Audit> ld65() {
    return Audit.in("ld65");
  }

  static List<Audit> acme() {
    return Audit.in("acme");
  }

  static List<Audit> pasmo() {
    return Audit.in("pasmo");
  }

  @ParameterizedTest
  @MethodSource
  void ours(Audit entry) throws IOException {
    String isa = entry.title().matches("\\w+: .*") ? entry.title().split(":")[0] : "z80";
    entry.check(Builds.assembler(isa), folder, _ -> fail("this entry needs its bytes"));
  }

  @ParameterizedTest
  @MethodSource
  void ca65(Audit entry) throws IOException {
    entry.check(
        Builds.assembler("6502").dialect(Dialect.CA65).origin(0x1000),
        folder,
        sources ->
            linked(sources, Files.writeString(folder.resolve("flat.cfg"), LD65_CONFIGURATION)));
  }

  /** Each of these entries has a file {@code main.cfg}. */
  @ParameterizedTest
  @MethodSource
  void ld65(Audit entry) throws IOException {
    Path configuration = folder.resolve("main.cfg");
    entry.check(
        Builds.assembler("6502").configuration(configuration).format(ImageFormat.BIN),
        folder,
        sources -> linked(sources, configuration));
  }

  private byte[] linked(List<Path> sources, Path configuration) throws IOException {
    var link = new ArrayList<Object>(List.of("ld65", "-C", configuration, "-o", "out.bin"));
    for (Path source : sources) {
      Tools.output(folder, "ca65", source, "-o", source + ".o");
      link.add(source + ".o");
    }
    Tools.output(folder, link.toArray());
    return Files.readAllBytes(folder.resolve("out.bin"));
  }

  @ParameterizedTest
  @MethodSource
  void acme(Audit entry) throws IOException {
    entry.check(
        Builds.assembler("6502").dialect(Dialect.ACME).origin(0x1000),
        folder,
        sources -> {
          Tools.output(folder, "acme", "--setpc", "4096", "-o", "out.bin", sources.getFirst());
          return Files.readAllBytes(folder.resolve("out.bin"));
        });
  }

  @ParameterizedTest
  @MethodSource
  void pasmo(Audit entry) throws IOException {
    entry.check(
        Builds.assembler("z80").dialect(Dialect.PASMO),
        folder,
        sources -> {
          Tools.output(folder, "pasmo", sources.getFirst(), "out.bin");
          return Files.readAllBytes(folder.resolve("out.bin"));
        });
  }
}
