package dev.opwright.diagnostics.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
  @TempDir Path folder;

  private static String get(Cache cache, String key, String fresh) {
    return new String(cache.get(key, () -> fresh.getBytes(UTF_8)), UTF_8);
  }

  private List<Path> entries() throws IOException {
    try (var files = Files.list(folder)) {
      return files.toList();
    }
  }

  @Test
  void anEntryServesOnlyItsKeyAndItsBuild() {
    assertEquals("one", get(new Cache(folder, "a", 1000), "key", "one"));
    assertEquals("one", get(new Cache(folder, "a", 1000), "key", "two"));
    assertEquals("two", get(new Cache(folder, "a", 1000), "other", "two"));
    assertEquals("three", get(new Cache(folder, "b", 1000), "key", "three"));
    assertEquals("four", get(Cache.NONE, "key", "four"));
  }

  @Test
  void aDamagedEntryIsMadeAgain() throws IOException {
    var cache = new Cache(folder, "a", 1000);
    get(cache, "key", "value");
    Path entry = entries().getFirst();
    byte[] whole = Files.readAllBytes(entry);
    for (int at = 0; at < whole.length; at++) {
      byte[] changed = whole.clone();
      changed[at] ^= 1;
      for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, at))) {
        Files.write(entry, damaged);
        assertEquals("fresh", get(cache, "key", "fresh"));
      }
    }
  }

  @Test
  void aFolderThatCannotBeWrittenKeepsNothing() throws IOException {
    var cache = new Cache(Files.createFile(folder.resolve("file")).resolve("below"), "a", 1000);
    assertEquals("one", get(cache, "key", "one"));
    assertEquals("two", get(cache, "key", "two"));
  }

  @Test
  void jobsShareItWithinItsBound() throws IOException {
    var cache = new Cache(folder, "a", 1000);
    IntStream.range(0, 200)
        .parallel()
        .mapToObj(it -> Integer.toString(it % 50))
        .forEach(key -> assertEquals(key.repeat(40), get(cache, key, key.repeat(40))));
    get(cache, "last", "");
    assertTrue(entries().stream().mapToLong(it -> it.toFile().length()).sum() <= 1000);
  }
}
