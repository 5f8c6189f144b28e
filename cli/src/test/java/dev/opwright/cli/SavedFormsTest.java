package dev.opwright.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each kind of text file reads the same however an editor saved it. */
class SavedFormsTest {
  @TempDir Path folder;

  static Stream<Sample> texts() throws IOException {
    return Sample.all().stream().filter(Sample::isText);
  }

  @ParameterizedTest
  @MethodSource("texts")
  void givesTheCleanFilesResult(Sample sample) throws IOException {
    String text = Files.readString(sample.file());
    String commented =
        sample.comment().equals("-") ? text : text + sample.comment().formatted("déjà vu") + "\n";
    Cli clean = sample.read(text.getBytes(UTF_8), folder);
    assertEquals("", clean.err());
    Map<String, byte[]> forms =
        Map.of(
            "CRLF", text.replace("\n", "\r\n").getBytes(UTF_8),
            "byte-order mark", ("\uFEFF" + text).getBytes(UTF_8),
            "tabs", text.replaceAll("(?m)^ {8}", "\t").getBytes(UTF_8),
            "blank lines", (text + "\n \n\n").getBytes(UTF_8),
            "no final newline", text.stripTrailing().getBytes(UTF_8),
            "accents", commented.getBytes(UTF_8),
            "Latin-1", commented.getBytes(ISO_8859_1));
    for (var form : forms.entrySet()) {
      assertEquals(clean, sample.read(form.getValue(), folder), form.getKey());
    }
    assertEquals(clean, sample.read(text.getBytes(UTF_8), folder.resolve("my café")));
  }

  @Test
  void aNoBreakSpaceInAssemblyIsASpaceOutsideStrings() throws IOException {
    String text = "~~ld~a,~1~; one\n~~db~\"a\",~2".replace('~', '\u00a0');
    Path source = Files.writeString(folder.resolve("copied.asm"), text);
    Path image = folder.resolve("copied.bin");
    assertEquals("", Cli.run("asm", "--isa", "z80", source, "-o", image).err());
    assertEquals("3e016102", HexFormat.of().formatHex(Files.readAllBytes(image)));

    Files.writeString(source, "~db~\"~\"".replace('~', '\u00a0'));
    String refusal = Cli.run("asm", "--isa", "z80", source, "-o", image).err();
    assertTrue(refusal.contains("is not among this machine's characters"), refusal);
  }

  @ParameterizedTest
  @MethodSource("texts")
  void namesUtf16(Sample sample) throws IOException {
    String text = Files.readString(sample.file());
    for (byte[] bytes : List.of(text.getBytes(UTF_16), ("\uFEFF" + text).getBytes(UTF_16LE))) {
      Cli result = sample.read(bytes, folder);
      assertEquals(1, result.status());
      assertTrue(result.err().contains("UTF-16"), result.err());
    }
  }
}
