package dev.opwright.images;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.testsupport.Tools;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordsTest {
  @TempDir Path folder;

  private static Image sample(Cells cells, long address) {
    byte[] bytes = new byte[100];
    new Random(address).nextBytes(bytes);
    return Image.of(cells, List.of(Segment.of(address, bytes), Segment.of(address + 0x200, bytes)))
        .withEntry(address + 2);
  }

  @ParameterizedTest
  @CsvSource({"0x100", "0xFFF3", "0x2FFF0", "0x80000000"})
  void agreesWithObjcopyInBothDirections(long address) {
    Image image = sample(Cells.BYTES, address);
    ImageFormat.HEX.write(image, WriteOptions.DEFAULT, folder.resolve("ours.hex"));
    ImageFormat.SREC.write(image, WriteOptions.DEFAULT, folder.resolve("ours.srec"));
    String objcopy = "riscv64-unknown-elf-objcopy";
    Tools.output(folder, objcopy, "-I", "ihex", "-O", "srec", "ours.hex", "theirs.srec");
    Tools.output(folder, objcopy, "-I", "srec", "-O", "ihex", "ours.srec", "theirs.HEX");
    assertEquals(image, ImageFiles.read(folder.resolve("theirs.srec"), Cells.BYTES, 0));
    assertEquals(image, ImageFiles.read(folder.resolve("theirs.HEX"), Cells.BYTES, 0));
  }

  @Test
  void readsWordAddressedFilesAsEditorsSaveThem() {
    var cells = new Cells(16, ByteOrder.BIG_ENDIAN);
    Image image = sample(cells, 0x9000);
    assertEquals(image, ImageFiles.intelHex(untidy(ImageFormat.HEX, image), cells));
    assertEquals(image, ImageFiles.srecords(untidy(ImageFormat.SREC, image), cells));
  }

  private static Source untidy(ImageFormat format, Image image) {
    String text = new String(format.encode(image, WriteOptions.DEFAULT), US_ASCII);
    return Source.of(
        "f", "\uFEFF" + text.toLowerCase(Locale.ROOT).replace("\n", " \r\n\r\n\t") + "\u001A");
  }

  @ParameterizedTest
  @CsvSource({
    "':0100000001FF', 1, wrong checksum",
    "':0200000001FD', 1, byte count",
    "':01000000G1FE', 1, hex digits",
    "':0100000001FE', 1, cut short",
    "'deadbeef', 1, starts with",
    "':0100000001FE :0100000001FE :00000001FF', 2, also places",
    "':00000001FF :0100000001FE', 2, after its end",
    "':00000004FC', 1, holds 2 bytes"
  })
  void locatesMistakes(String lines, int line, String message) {
    Source source = Source.of("f", lines.replace(' ', '\n'));
    String shown =
        assertThrows(Refusal.class, () -> ImageFiles.intelHex(source, Cells.BYTES)).getMessage();
    assertTrue(shown.startsWith("f:" + line + ":") && shown.contains(message), shown);
  }

  @Test
  void refusesAddressesPast32Bits() {
    Image image = sample(Cells.BYTES, 0xFFFFFFF0L);
    for (ImageFormat format : List.of(ImageFormat.HEX, ImageFormat.SREC, ImageFormat.ELF)) {
      assertThrows(Refusal.class, () -> format.encode(image, WriteOptions.DEFAULT));
    }
  }
}
