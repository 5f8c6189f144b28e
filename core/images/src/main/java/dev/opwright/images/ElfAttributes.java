package dev.opwright.images;

import dev.opwright.images.elf.Elf;
import dev.opwright.images.elf.ElfFile;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** Reads the section in which a tool chain says what it has built a file for. */
final class ElfAttributes {
  private static final int WHOLE_FILE = 1;

  private ElfAttributes() {}

  /** The file's attributes that are strings, as those with odd tags are. */
  static Map<String, String> of(ElfFile elf) {
    var found = new HashMap<String, String>();
    for (ElfFile.Part part : elf.sections) {
      ByteBuffer in = part.data().duplicate().order(elf.order);
      try {
        if (part.type() == Elf.SHT_ATTRIBUTES && in.get() == 'A') {
          while (in.hasRemaining()) {
            vendor(block(in, 0), found);
          }
        }
      } catch (BufferUnderflowException | IndexOutOfBoundsException _) {
        // The file is usable without them.
      }
    }
    return Map.copyOf(found);
  }

  private static void vendor(ByteBuffer in, Map<String, String> found) {
    String vendor = string(in);
    while (in.hasRemaining()) {
      int scope = in.get();
      ByteBuffer block = block(in, 1);
      while (scope == WHOLE_FILE && block.hasRemaining()) {
        long tag = number(block);
        if (tag % 2 == 0) {
          number(block);
        } else {
          found.put(vendor + " " + tag, string(block));
        }
      }
    }
  }

  /** What follows a length, which counts itself and so many bytes before it. */
  private static ByteBuffer block(ByteBuffer in, int before) {
    int length = in.getInt() - Integer.BYTES - before;
    ByteBuffer block = in.slice(in.position(), length).order(in.order());
    in.position(in.position() + length);
    return block;
  }

  private static long number(ByteBuffer in) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte part = in.get();
      value |= (part & 0x7FL) << shift;
      if (part >= 0) {
        return value;
      }
    }
  }

  static String string(ByteBuffer in) {
    var bytes = new ByteArrayOutputStream();
    for (byte next; in.hasRemaining() && (next = in.get()) != 0; ) {
      bytes.write(next);
    }
    return bytes.toString(StandardCharsets.UTF_8);
  }
}
