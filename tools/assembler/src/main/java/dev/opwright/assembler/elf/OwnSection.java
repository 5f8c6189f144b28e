package dev.opwright.assembler.elf;

import dev.opwright.images.elf.ElfFile;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The section in which an object of ours keeps its whole form. Two checksums lead it: one of the
 * rest of the object, which tells that another tool has changed that, and one of its own bytes.
 */
final class OwnSection {
  static final String NAME = ".opwright";
  private static final int HEADER = 8;

  private OwnSection() {}

  static byte[] of(byte[] form) {
    var sum = new CRC32();
    sum.update(form);
    return ByteBuffer.allocate(HEADER + form.length)
        .putInt(0)
        .putInt((int) sum.getValue())
        .put(form)
        .array();
  }

  /** Enters the checksum of a file that is otherwise complete. */
  static void seal(ElfFile file, byte[] bytes) {
    file.sections.stream()
        .filter(it -> it.name().equals(NAME))
        .forEach(it -> ByteBuffer.wrap(bytes).putInt((int) it.offset(), checksum(file)));
  }

  /** The form; null if the object has none, or has been changed since. */
  static @Nullable ByteBuffer find(ElfFile file) {
    for (ElfFile.Part part : file.sections) {
      ByteBuffer data = part.name().equals(NAME) ? part.data().duplicate() : null;
      if (data != null && data.remaining() >= HEADER && data.getInt() == checksum(file)) {
        int expected = data.getInt();
        var sum = new CRC32();
        sum.update(data.duplicate());
        if (expected != (int) sum.getValue()) {
          throw file.malformed("its section " + NAME + " is damaged");
        }
        return data.slice();
      }
    }
    return null;
  }

  private static int checksum(ElfFile file) {
    var sum = new CRC32();
    for (ElfFile.Part part : file.sections) {
      if (!part.name().equals(NAME)) {
        file.spend(part.data().remaining());
        sum.update(
            ByteBuffer.allocate(3 * Long.BYTES)
                .putLong(part.flags())
                .putLong(part.size())
                .putLong(part.alignment())
                .flip());
        sum.update(part.data().duplicate());
      }
    }
    return (int) sum.getValue();
  }
}
