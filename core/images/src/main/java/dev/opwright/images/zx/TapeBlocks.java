package dev.opwright.images.zx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The blocks of a TAP file. */
public final class TapeBlocks {
  /** A block's 16-bit length also counts its flag and its checksum. */
  public static final int MAX_BLOCK = 0xFFFF - 2;

  private TapeBlocks() {}

  /** A header block with its two parameters, and then the data block. */
  public static byte[] file(int type, String name, byte[] data, int first, int second) {
    ByteBuffer header = ByteBuffer.allocate(17).order(ByteOrder.LITTLE_ENDIAN);
    header.put((byte) type).put((name + " ".repeat(10)).getBytes(ISO_8859_1), 0, 10);
    header.putShort((short) data.length).putShort((short) first).putShort((short) second);
    var tape = new ByteArrayOutputStream();
    tape.writeBytes(block(0x00, header.array()));
    tape.writeBytes(block(0xFF, data));
    return tape.toByteArray();
  }

  public static byte[] block(int flag, byte[] data) {
    int checksum = flag;
    for (byte value : data) {
      checksum ^= value;
    }
    return ByteBuffer.allocate(data.length + 4)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putShort((short) (data.length + 2))
        .put((byte) flag)
        .put(data)
        .put((byte) checksum)
        .array();
  }
}
