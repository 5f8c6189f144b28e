package dev.opwright.images;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.opwright.images.zx.TapeBlocks;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** ZX Spectrum tape files: each file is a header block and a data block. */
final class Tape {
  private static final int PROGRAM_FILE = 0;
  private static final int CODE_FILE = 3;
  private static final int LOADER_LINE = 10;

  /** Below this, CLEAR would leave BASIC no room for the loader itself. */
  private static final int LOWEST_CLEAR = 24000;

  // Spectrum BASIC's keywords.
  private static final String CLEAR = "\u00FD";
  private static final String VAL = "\u00B0";
  private static final String LOAD = "\u00EF";
  private static final String CODE = "\u00AF";
  private static final String RANDOMIZE = "\u00F9";
  private static final String USR = "\u00C0";

  private Tape() {}

  static byte[] write(Image image, WriteOptions options) {
    Flat code = Flat.of(image, options, 1, 1 << 16);
    if (image.cells().bits() != 8
        || (code.base() | image.start()) >>> 16 != 0
        || code.base() + code.bytes().length > 1 << 16
        || code.bytes().length > TapeBlocks.MAX_BLOCK) {
      throw ImageCode.DOES_NOT_FIT.refusal(
          "a tape holds up to " + TapeBlocks.MAX_BLOCK + " bytes, at addresses below 0x10000",
          "move the code down, or choose another format");
    }
    var tape = new ByteArrayOutputStream();
    if (options.tapeLoader()) {
      byte[] loader = loader(code.base(), image.start());
      tape.writeBytes(
          TapeBlocks.file(PROGRAM_FILE, options.tapeName(), loader, LOADER_LINE, loader.length));
    }
    tape.writeBytes(
        TapeBlocks.file(CODE_FILE, options.tapeName(), code.bytes(), (int) code.base(), 0x8000));
    return tape.toByteArray();
  }

  private static byte[] loader(long base, long entry) {
    String clear = base > LOWEST_CLEAR ? CLEAR + number(base - 1) + ":" : "";
    String line = clear + LOAD + "\"\"" + CODE + ":" + RANDOMIZE + USR + number(entry) + "\r";
    return ByteBuffer.allocate(4 + line.length())
        .putShort((short) LOADER_LINE)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putShort((short) line.length())
        .put(line.getBytes(ISO_8859_1))
        .array();
  }

  /** VAL "n" needs no hidden floating-point copy of the number. */
  private static String number(long value) {
    return VAL + '"' + value + '"';
  }
}
