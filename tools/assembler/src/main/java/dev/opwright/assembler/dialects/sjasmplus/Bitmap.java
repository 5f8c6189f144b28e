package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A BMP file with eight bits for each pixel and no compression. */
record Bitmap(ByteBuffer file) {
  private static final int COLOURS = 54;

  static Bitmap read(Text name, Context context) {
    ByteBuffer file = ByteBuffer.wrap(context.files.binary(name)).order(ByteOrder.LITTLE_ENDIAN);
    var bitmap = new Bitmap(file);
    if (file.limit() < COLOURS
        || file.getShort(0) != ('B' | 'M' << 8)
        || file.getInt(14) != 40
        || file.getShort(28) != 8
        || file.getInt(30) != 0
        || bitmap.width() < 1
        || bitmap.height() < 1
        || bitmap.start() < COLOURS
        || bitmap.start() + (long) bitmap.width() * bitmap.height() > file.limit()) {
      throw name.mistake(
          AsmCode.OUT_OF_RANGE,
          "expected a BMP file of version 3, with 8 bits for each pixel and no compression");
    }
    return bitmap;
  }

  private int start() {
    return file.getInt(10);
  }

  int width() {
    return file.getInt(18);
  }

  int height() {
    return Math.abs(file.getInt(22));
  }

  /** The width must be a multiple of four. */
  int pixel(int x, int y) {
    return file.get(start() + (file.getInt(22) < 0 ? y : height() - 1 - y) * width() + x) & 0xFF;
  }

  /** As the Next has it: RRRGGGBB, and then the lowest bit of blue. */
  byte[] palette() {
    byte[] colours = new byte[512];
    for (int index = 0; index < Math.min(256, (start() - COLOURS) / 4); index++) {
      int colour = file.getInt(COLOURS + 4 * index);
      colours[2 * index] =
          (byte) ((colour >> 16 & 0xE0) | (colour >> 11 & 0x1C) | (colour >> 6 & 3));
      colours[2 * index + 1] = (byte) (colour >> 5 & 1);
    }
    return colours;
  }
}
