package dev.opwright.emulator.hosts;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What is known of a file, under the names of Java's {@code unix} attributes. */
record FileStatus(Map<String, Object> facts) {
  static final FileStatus PIPE = new FileStatus(Map.of("mode", 0010600, "nlink", 1));
  static final FileStatus DEVICE = new FileStatus(Map.of("mode", 0020666, "nlink", 1));

  private static final int BLOCK = 4096;
  private static final int SECTOR = 512;
  private static final int STATX_BYTES = 256;
  private static final int STATX_BASIC_STATS = 0x7FF;

  /** A link is not followed. */
  static FileStatus of(Path file) throws IOException {
    boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
    var facts =
        new HashMap<>(Files.readAttributes(file, unix ? "unix:*" : "*", LinkOption.NOFOLLOW_LINKS));
    facts.putIfAbsent(
        "mode",
        GrantedFolder.isFolder(file) ? 0040755 : Files.isSymbolicLink(file) ? 0120777 : 0100644);
    facts.putIfAbsent("ino", file.hashCode());
    facts.putIfAbsent("nlink", 1);
    return new FileStatus(facts);
  }

  boolean isSameFile(FileStatus other) {
    return Objects.equals(facts.get("fileKey"), other.facts.get("fileKey"));
  }

  /** The same file once it has no name. */
  FileStatus removed(long size) {
    var changed = new HashMap<>(facts);
    changed.putAll(Map.of("nlink", 0, "size", size));
    return new FileStatus(changed);
  }

  long number(String key) {
    return facts.get(key) instanceof Number it ? it.longValue() : 0;
  }

  private Instant time(String key) {
    return facts.get(key) instanceof FileTime it ? it.toInstant() : Instant.EPOCH;
  }

  private long sectors() {
    return Math.ceilDiv(number("size"), BLOCK) * (BLOCK / SECTOR);
  }

  /** Linux's generic {@code struct stat} with 64-bit sizes. */
  Struct asStat(SystemCall call) {
    Struct out = call.struct(80 + call.words(6)).int64(number("dev")).int64(number("ino"));
    for (String key : List.of("mode", "nlink", "uid", "gid")) {
      out.int32(number(key));
    }
    out.int64(number("rdev")).int64(0).int64(number("size")).int32(BLOCK).int32(0).int64(sectors());
    for (String key : List.of("lastAccessTime", "lastModifiedTime", "ctime")) {
      out.word(time(key).getEpochSecond()).word(time(key).getNano());
    }
    return out;
  }

  Struct asStatx(SystemCall call) {
    Struct out = call.struct(STATX_BYTES).int32(STATX_BASIC_STATS).int32(BLOCK).int64(0);
    out.int32(number("nlink")).int32(number("uid")).int32(number("gid"));
    out.bytes().putShort((short) number("mode"));
    out.at(32).int64(number("ino")).int64(number("size")).int64(sectors()).int64(0);
    for (String key : List.of("lastAccessTime", "creationTime", "ctime", "lastModifiedTime")) {
      out.int64(time(key).getEpochSecond()).int32(time(key).getNano()).int32(0);
    }
    for (long device : List.of(number("rdev"), number("dev"))) {
      out.int32(device >>> 8 & 0xFFF).int32(device & 0xFF | device >>> 12 & 0xFFFFFF00L);
    }
    return out;
  }
}
