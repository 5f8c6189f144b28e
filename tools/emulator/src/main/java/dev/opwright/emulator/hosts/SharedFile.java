package dev.opwright.emulator.hosts;

import dev.opwright.emulator.Device;
import dev.opwright.emulator.memory.Fault;
import dev.opwright.isa.state.Memory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;

/** A file under a shared mapping. The system's own mapping keeps it and its readers in step. */
final class SharedFile {
  private final Descriptors files;
  private final FileChannel channel;
  private final boolean writable;
  private final Memory memory;
  private MappedByteBuffer contents;
  private int changes;

  /** Takes over one use of the file, since the guest may close its descriptor. */
  SharedFile(Descriptors files, OpenFile.File file, Memory memory) throws IOException {
    this.files = files;
    this.channel = file.channel;
    this.writable = file.allows(false);
    this.memory = memory;
    this.contents = map();
    file.descriptors++;
  }

  private MappedByteBuffer map() throws IOException {
    changes = files.changes;
    if (channel.size() > Integer.MAX_VALUE) {
      throw Unsupported.feature("a shared mapping of a file of 2 GiB or more", null);
    }
    MappedByteBuffer mapped =
        channel.map(
            writable ? FileChannel.MapMode.READ_WRITE : FileChannel.MapMode.READ_ONLY,
            0,
            channel.size());
    mapped.order(memory.order());
    return mapped;
  }

  boolean isWritable() {
    return writable;
  }

  void force() {
    if (writable) {
      contents.force();
    }
  }

  /** The file as a device, with its first byte at {@code origin}. */
  Device at(long origin, boolean writes) {
    return new Device() {
      @Override
      public long read(long address, int cells) {
        long value = 0;
        for (int at = 0; at < cells; at++) {
          int position = position(Fault.Access.LOAD, address + at, origin);
          value |= (position < 0 ? 0 : contents.get(position) & 0xFFL) << shift(at, cells);
        }
        return value;
      }

      @Override
      public void write(long address, int cells, long value) {
        if (!writes) {
          throw Fault.of(Fault.Access.STORE, memory, address, "not writable");
        }
        for (int at = 0; at < cells; at++) {
          int position = position(Fault.Access.STORE, address + at, origin);
          if (position >= 0) {
            contents.put(position, (byte) (value >>> shift(at, cells)));
          }
        }
      }
    };
  }

  private int shift(int at, int cells) {
    return Byte.SIZE * (memory.bigEndian() ? cells - 1 - at : at);
  }

  /** Gives -1 for the rest of the file's last page. */
  private int position(Fault.Access access, long address, long origin) {
    try {
      if (changes != files.changes && channel.size() != contents.limit()) {
        contents = map();
      }
      changes = files.changes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    long position = address - origin;
    if (position >= ProcessMemory.pageUp(contents.limit())) {
      throw Fault.of(access, memory, address, "past the end of its file");
    }
    return position < contents.limit() ? (int) position : -1;
  }
}
