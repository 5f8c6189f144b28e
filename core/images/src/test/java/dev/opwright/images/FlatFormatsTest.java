package dev.opwright.images;

import static dev.opwright.images.WriteOptions.DEFAULT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.testsupport.Tools;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlatFormatsTest {
  private static final Image GAPPED =
      Image.of(
          Cells.BYTES,
          List.of(Segment.of(0x8004, new byte[] {4}), Segment.of(0x8000, new byte[] {1, 2, 3})));
  private static final Image TWELVE_BITS =
      Image.of(
          new Cells(12, ByteOrder.BIG_ENDIAN),
          List.of(Segment.of(0, new byte[] {0xA, 0x12, 0, 0x34})));

  @TempDir Path folder;

  private static String text(ImageFormat format, Image image, WriteOptions options) {
    return new String(format.encode(image, options), ISO_8859_1);
  }

  @Test
  void fillsGapsFromTheBase() {
    assertArrayEquals(
        new byte[] {-1, 1, 2, 3, -1, 4},
        ImageFormat.BIN.encode(GAPPED, DEFAULT.withBase(0x7FFF).withFill(0xFF)));
  }

  @Test
  void groupsCellsIntoWordsAndLanes() {
    assertEquals(
        "00030201\n00000004\n", text(ImageFormat.READMEMH, GAPPED, DEFAULT.withWordBits(32)));
    assertEquals(
        "02\n00\n", text(ImageFormat.READMEMH, GAPPED, DEFAULT.withWordBits(32).withLane(1)));
    assertEquals("a12034\n", text(ImageFormat.READMEMH, TWELVE_BITS, DEFAULT.withWordBits(24)));
    assertEquals(
        "v2.0 raw\na12 034 fff\n",
        text(ImageFormat.LOGISIM, TWELVE_BITS, DEFAULT.withDepth(3).withFill(-1)));
    assertEquals(
        "memory_initialization_radix=16;\nmemory_initialization_vector=\na12,\n034;\n",
        text(ImageFormat.COE, TWELVE_BITS, DEFAULT));
    assertEquals(
        "WIDTH=12;\n"
            + "DEPTH=2;\n"
            + "ADDRESS_RADIX=HEX;\n"
            + "DATA_RADIX=HEX;\n"
            + "CONTENT BEGIN\n"
            + "0 : a12;\n"
            + "1 : 034;\n"
            + "END;\n",
        text(ImageFormat.MIF, TWELVE_BITS, DEFAULT));
  }

  @Test
  void refusesWhatDoesNotFit() {
    for (WriteOptions options :
        List.of(
            DEFAULT.withWordBits(12),
            DEFAULT.withLane(1),
            DEFAULT.withDepth(4),
            DEFAULT.withBase(0x8001))) {
      assertThrows(Refusal.class, () -> ImageFormat.MIF.encode(GAPPED, options));
    }
    for (long second : new long[] {1, 1L << 31, -2}) {
      Image image =
          Image.of(
              Cells.BYTES, List.of(Segment.of(0, new byte[2]), Segment.of(second, new byte[2])));
      assertThrows(Refusal.class, () -> ImageFormat.BIN.encode(image, DEFAULT));
    }
  }

  @Test
  void icarusVerilogLoadsBothRadixes() throws IOException {
    ImageFormat.READMEMH.write(TWELVE_BITS, DEFAULT, folder.resolve("h.mem"));
    ImageFormat.READMEMB.write(TWELVE_BITS, DEFAULT, folder.resolve("b.mem"));
    Files.writeString(
        folder.resolve("rom.v"),
        """
        module rom;
          reg [11:0] h[0:1], b[0:1];
          initial begin
            $readmemh("h.mem", h); $readmemb("b.mem", b);
            $display("%h %h %h %h", h[0], h[1], b[0], b[1]);
          end
        endmodule
        """);
    Tools.output(folder, "iverilog", "rom.v", "-o", "rom");
    assertEquals("a12 034 a12 034\n", Tools.output(folder, "vvp", "rom"));
  }

  @Test
  void tapesAreLikePasmos() throws IOException {
    Files.writeString(folder.resolve("a.asm"), " org 8000h\n db 1,2,3,0,4\n");
    Tools.output(folder, "pasmo", "--tap", "--name", "game", "a.asm", "a.tap");
    String code = Files.readString(folder.resolve("a.tap"), ISO_8859_1);
    assertEquals(code, text(ImageFormat.TAP, GAPPED, DEFAULT.withTape("game", false)));
    String whole = text(ImageFormat.TAP, GAPPED.withEntry(0x8001), DEFAULT.withTape("game", true));
    assertTrue(whole.endsWith(code));
    assertTrue(
        whole.contains("\u00FD\u00B0\"32767\":\u00EF\"\"\u00AF:\u00F9\u00C0\u00B0\"32769\"\r"));
  }
}
