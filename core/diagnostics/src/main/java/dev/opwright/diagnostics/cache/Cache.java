package dev.opwright.diagnostics.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Bytes by key, in a folder that several jobs may share. An entry holds its whole key and a
 * checksum, and appears under its name only when it is complete. Whatever goes wrong, the bytes are
 * just made again, so a cache never changes a result and never reports anything.
 */
public final class Cache {
  /** Keeps nothing. */
  public static final Cache NONE = new Cache(null, "", 0);

  private static final long USUAL_BOUND = 64L << 20;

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

  /** The bytes that are kept under a key, or else those that {@code maker} gives for it. */
  public byte[] get(String key, Supplier<byte[]> maker) {
    if (folder == null) {
      return maker.get();
    }
    byte[] head = (build + key.length() + '\n' + key).getBytes(UTF_8);
    Path file = folder.resolve(Integer.toHexString(checksum(head, head.length)));
    if (read(file, head) instanceof byte[] kept) {
      return kept;
    }
    byte[] made = maker.get();
    var entry = ByteBuffer.allocate(head.length + made.length + Integer.BYTES).put(head).put(made);
    entry.putInt(checksum(entry.array(), entry.position()));
    write(folder, file, entry.array());
    return made;
  }

  /** The same for a record. */
  public <T extends Record> T get(String key, RecordCodec codec, Class<T> type, Supplier<T> maker) {
    if (folder == null) {
      return maker.get();
    }
    var made = new ArrayList<T>();
    byte[] bytes =
        get(
            key,
            () -> {
              made.add(maker.get());
              return codec.write(made.getFirst());
            });
    return made.isEmpty() ? codec.read(bytes, type) : made.getFirst();
  }

  private static int checksum(byte[] bytes, int length) {
    var sum = new CRC32C();
    sum.update(bytes, 0, length);
    return (int) sum.getValue();
  }

  private byte @Nullable [] read(Path file, byte[] head) {
    try {
      if (!Files.isRegularFile(file) || Files.size(file) > bound) {
        return null;
      }
      byte[] entry = Files.readAllBytes(file);
      int end = entry.length - Integer.BYTES;
      return end >= head.length
              && Arrays.equals(entry, 0, head.length, head, 0, head.length)
              && ByteBuffer.wrap(entry).getInt(end) == checksum(entry, end)
          ? Arrays.copyOfRange(entry, head.length, end)
          : null;
    } catch (IOException _) {
      return null;
    }
  }

  private void write(Path home, Path file, byte[] entry) {
    try {
      Path draft = Files.createTempFile(Files.createDirectories(home), "draft", "");
      try {
        Files.move(Files.write(draft, entry), file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
      trim(home);
    } catch (IOException | UncheckedIOException _) {
      // The folder is full or read-only, or another job is at work in it.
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
