package dev.opwright.emulator.hosts;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Linux's generic {@code struct stat} with 64-bit sizes. */
final class FileStatus {
  private static final int PIPE_MODE = 0010600;
  private static final int BLOCK = 4096;
  private static final int SECTOR = 512;

  private FileStatus() {}

  /** For a file, or with null for a pipe. Its times are words of 4 or 8 bytes. */
  static byte[] of(@Nullable Path file, int wordBytes, ByteOrder order) throws IOException {
    if (file != null && !file.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      throw Unsupported.feature("`fstat` on this operating system", null);
    }
    Map<String, Object> facts =
        file == null ? Map.of("mode", PIPE_MODE, "nlink", 1) : Files.readAttributes(file, "unix:*");
    ToLongFunction<String> number = key -> facts.get(key) instanceof Number it ? it.longValue() : 0;
    ByteBuffer out = ByteBuffer.allocate(80 + 6 * wordBytes).order(order);
    out.putLong(number.applyAsLong("dev")).putLong(number.applyAsLong("ino"));
    for (String key : List.of("mode", "nlink", "uid", "gid")) {
      out.putInt((int) number.applyAsLong(key));
    }
    long size = number.applyAsLong("size");
    out.putLong(number.applyAsLong("rdev")).putLong(0).putLong(size).putInt(BLOCK).putInt(0);
    out.putLong(Math.ceilDiv(size, BLOCK) * (BLOCK / SECTOR));
    for (String key : List.of("lastAccessTime", "lastModifiedTime", "ctime")) {
      Instant time = facts.get(key) instanceof FileTime it ? it.toInstant() : Instant.EPOCH;
      if (wordBytes == Long.BYTES) {
        out.putLong(time.getEpochSecond()).putLong(time.getNano());
      } else {
        out.putInt((int) time.getEpochSecond()).putInt(time.getNano());
      }
    }
    return out.array();
  }
}
