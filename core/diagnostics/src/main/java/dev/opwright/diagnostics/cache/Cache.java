package dev.opwright.diagnostics.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Bytes by key, in a folder that several jobs may share. An entry holds its whole key and a
 * checksum, so one that is incomplete is not used. Whatever goes wrong, the bytes are just made
 * again, so a cache never changes a result and never reports anything.
 */
public final class Cache {
  /** Keeps nothing. */
  public static final Cache NONE = new Cache(null, "", 0);

  private static final long USUAL_BOUND = 64L << 20;

  private static final int SMALL_ENTRY = 4096;

  private final @Nullable Path folder;
  private final String build;
  private final long bound;

  /**
   * @param build is part of every key
   * @param bound the most bytes that the folder may hold; the oldest entries go first
   */
  public Cache(@Nullable Path folder, String build, long bound) {
    this.folder = folder;
    this.build = build;
    this.bound = bound;
  }

  /**
   * The cache in the user's folder, unless {@code OPWRIGHT_NO_CACHE} is set.
   *
   * @param makers a class of each module that shapes the entries, since another build of any of
   *     them must not find these
   */
  public static Cache ofUser(Class<?>... makers) {
    if (!variable("OPWRIGHT_NO_CACHE").isEmpty()) {
      return NONE;
    }
    try {
      var places = new LinkedHashSet<Path>();
      for (Class<?> maker : makers) {
        CodeSource source = maker.getProtectionDomain().getCodeSource();
        if (source == null || !source.getLocation().getProtocol().equals("file")) {
          return NONE;
        }
        places.add(Path.of(source.getLocation().toURI()));
      }
      var build = new StringBuilder();
      for (Path place : places) {
        build.append(place).append(' ').append(stamp(place)).append('\n');
      }
      Path home = home();
      return home.isAbsolute()
          ? new Cache(home.resolve("opwright").resolve("store"), build.toString(), USUAL_BOUND)
          : NONE;
    } catch (IOException | UncheckedIOException | URISyntaxException | IllegalArgumentException _) {
      return NONE;
    }
  }

  private static String variable(String name) {
    return System.getenv().getOrDefault(name, "");
  }

  private static Path home() {
    for (String name : List.of("XDG_CACHE_HOME", "LOCALAPPDATA")) {
      if (!variable(name).isEmpty()) {
        return Path.of(variable(name));
      }
    }
    return Path.of(variable("HOME"), ".cache");
  }

  /** Changes when a jar, or any file in a folder of classes, is written or replaced. */
  private static long stamp(Path place) throws IOException {
    long stamp = 0;
    try (Stream<Path> files = Files.walk(place.toRealPath())) {
      for (Path file : files.toList()) {
        var facts = Files.readAttributes(file, BasicFileAttributes.class);
        if (facts.isRegularFile()) {
          long times = facts.lastModifiedTime().toMillis() * 31 + facts.creationTime().toMillis();
          stamp +=
              (times * 1_000_003 + facts.size()) * 31 + String.valueOf(facts.fileKey()).hashCode();
        }
      }
    }
    return stamp;
  }

  /** Whether it keeps anything at all. */
  public boolean isOn() {
    return folder != null;
  }

  /** The bytes that are kept under a key, from the position to the limit. */
  public @Nullable ByteBuffer find(String key) {
    byte[] head = head(key);
    return folder == null ? null : read(fileOf(folder, head), head);
  }

  /** Replaces what is kept under a key, and says whether it could. */
  public boolean put(String key, byte[] bytes) {
    byte[] head = head(key);
    if (folder == null || head.length + bytes.length > bound / 2) {
      return false;
    }
    var entry =
        ByteBuffer.allocate(head.length + bytes.length + Integer.BYTES).put(head).put(bytes);
    entry.putInt(checksum(entry.array(), entry.position()));
    return write(folder, fileOf(folder, head), entry.array());
  }

  /** The record that is kept under a key, or else the one that {@code maker} gives for it. */
  public <T extends Record> T get(String key, RecordCodec codec, Class<T> type, Supplier<T> maker) {
    if (find(key) instanceof ByteBuffer kept) {
      return codec.read(kept, type);
    }
    T made = maker.get();
    if (isOn()) {
      put(key, codec.write(made));
    }
    return made;
  }

  private byte[] head(String key) {
    return (build + key.length() + '\n' + key).getBytes(UTF_8);
  }

  private static Path fileOf(Path home, byte[] head) {
    return home.resolve(Integer.toHexString(checksum(head, head.length)));
  }

  private static int checksum(byte[] bytes, int length) {
    var sum = new CRC32();
    sum.update(bytes, 0, length);
    return (int) sum.getValue();
  }

  private @Nullable ByteBuffer read(Path file, byte[] head) {
    if (!file.toFile().isFile() || file.toFile().length() > bound) {
      return null;
    }
    // A channel would copy the bytes once more.
    try (var in = new FileInputStream(file.toFile())) {
      byte[] entry = in.readAllBytes();
      int end = entry.length - Integer.BYTES;
      return end >= head.length
              && Arrays.equals(entry, 0, head.length, head, 0, head.length)
              && ByteBuffer.wrap(entry).getInt(end) == checksum(entry, end)
          ? ByteBuffer.wrap(entry, head.length, end - head.length)
          : null;
    } catch (IOException _) {
      return null;
    }
  }

  private boolean write(Path home, Path file, byte[] entry) {
    try {
      // Naming a draft and listing the folder take longer than a small job. The checksum guards
      // this.
      if (entry.length <= Math.min(SMALL_ENTRY, file.toFile().length())) {
        Files.write(file, entry);
        return true;
      }
      Path draft = Files.createTempFile(Files.createDirectories(home), "draft", "");
      try {
        Files.move(Files.write(draft, entry), file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
      trim(home);
      return true;
    } catch (IOException | UncheckedIOException _) {
      // The folder is full or read-only, or another job is at work in it.
      return false;
    }
  }

  private void trim(Path home) throws IOException {
    record Entry(Path file, long size, long time) {}

    var entries = new ArrayList<Entry>();
    try (Stream<Path> files = Files.list(home)) {
      files.forEach(
          it -> entries.add(new Entry(it, it.toFile().length(), it.toFile().lastModified())));
    }
    entries.sort(Comparator.comparingLong(Entry::time).reversed());
    long total = 0;
    for (Entry entry : entries) {
      total += entry.size;
      if (total > bound) {
        Files.deleteIfExists(entry.file);
      }
    }
  }
}
