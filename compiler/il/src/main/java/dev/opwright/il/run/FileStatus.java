package dev.opwright.il.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What {@code statx} tells of a file: its kind and permissions, as Linux has them, and its size.
 */
record FileStatus(int mode, long size) {
  /** The standard files are streams of the host's. */
  static final FileStatus PIPE = new FileStatus(0010600, 0);

  /** {@code STATX_TYPE | STATX_MODE | STATX_SIZE}. */
  private static final int KNOWN = 0x203;

  private static final int MODE_AT = 28;
  private static final int SIZE_AT = 40;

  static FileStatus of(Path file) throws IOException {
    int mode =
        file.getFileSystem().supportedFileAttributeViews().contains("unix")
            ? (int) Files.getAttribute(file, "unix:mode")
            : (Files.isDirectory(file) ? 0040111 : 0100000)
                | (Files.isWritable(file) ? 0666 : 0444);
    return new FileStatus(mode, Files.size(file));
  }

  /** Gives 0, as the call does. */
  long store(Memory memory, long address) {
    memory.store32(address, KNOWN);
    memory.store16(address + MODE_AT, mode);
    memory.store64(address + SIZE_AT, size);
    return 0;
  }
}
