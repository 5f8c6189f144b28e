package dev.opwright.assembler;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Sjasmplus is not packaged, so the audit's bytes are recorded from version 1.23.1. */
class SjasmplusTest {
  @TempDir Path folder;

  private static Assembler assembler() {
    return Builds.assembler("z80").dialect(Dialect.SJASMPLUS).format(ImageFormat.BIN);
  }

  static List<Audit> audit() {
    return Audit.in("sjasmplus");
  }

  @ParameterizedTest
  @MethodSource
  void audit(Audit entry) throws IOException {
    entry.check(assembler(), folder, _ -> fail("this entry needs its bytes"));
  }

  @Test
  void anOptionMakesADefine() {
    Assembler assembler = assembler().define("NAME", "\"ab\"");
    assertEquals("61 62", Builds.hex(Builds.bytes(assembler, " ifdef NAME\n db NAME\n endif\n")));
  }

  @Test
  void angleBracketsLookInIncludeFoldersFirst() throws IOException {
    Path library = Files.createDirectory(folder.resolve("library"));
    Files.writeString(library.resolve("a.i"), " db 1\n");
    Files.writeString(folder.resolve("a.i"), " db 2\n");
    Path main = Files.writeString(folder.resolve("main.s"), " include <a.i>\n include \"a.i\"\n");
    Assembly assembly = assembler().includeFolder(library).assembleFiles(List.of(main));
    assertEquals(
        "01 02", Builds.hex(ImageFormat.BIN.encode(assembly.image(), WriteOptions.DEFAULT)));
  }

  @Test
  void optChoosesTheLinesOfTheListing() {
    String source =
        """
         opt push listoff
         db 1 ; hidden1
         opt pop
         db 2 ; shown1
         opt listact
         if 0
         db 3 ; hidden2
         endif
         ; shown2
         opt listmc
         ; hidden3
         macro one text
         db text
         endm
         one "shown3"
        """;
    String listing = Builds.assemble(assembler().keepLines(true), source).listing();
    assertEquals(
        List.of("shown1", "shown2", "shown3"),
        Pattern.compile("(shown|hidden)\\d")
            .matcher(listing)
            .results()
            .map(MatchResult::group)
            .toList());
  }

  @Test
  void warnsOfFakeInstructionsThatNoCommentOwnsUpTo() {
    Assembly assembly =
        Builds.assemble(assembler(), " opt --syntax=f\n ld hl,de\n ld hl,bc ; fake\n");
    assertTrue(assembly.succeeded());
    assertEquals(
        List.of("`ld hl,de` is a fake instruction"),
        assembly.findings().stream().map(Diagnostic::message).toList());
  }
}
