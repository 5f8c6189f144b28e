package dev.opwright.images;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Commodore's program files: the load address, and then the bytes. */
final class Prg {
  private Prg() {}

  static byte[] write(Image image, WriteOptions options) {
    Flat code = Flat.of(image, options, 1, 1 << 16);
    if (image.cells().bits() != 8
        || code.base() >>> 16 != 0
        || code.base() + code.bytes().length > 1 << 16) {
      throw ImageCode.DOES_NOT_FIT.refusal(
          "a prg file holds bytes at addresses below 0x10000",
          "move the code down, or choose another format");
    }
    return ByteBuffer.allocate(2 + code.bytes().length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putShort((short) code.base())
        .put(code.bytes())
        .array();
  }
}
