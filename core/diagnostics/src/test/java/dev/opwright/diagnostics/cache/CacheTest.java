package dev.opwright.diagnostics.cache;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
  @TempDir Path folder;

  private record Text(String value) {}

  private static String get(Cache cache, String key, String fresh) {
    return cache.get(key, new RecordCodec(List.of(), List.of()), Text.class, () -> new Text(fresh))
        .value;
  }

  private List<Path> entries() throws IOException {
    try (var files = Files.list(folder)) {
      return files.toList();
    }
  }

  @Test
  void anEntryServesOnlyItsKeyAndItsBuild() {
    assertEquals("one", get(new Cache(folder, "a", 4000), "key", "one"));
    assertEquals("one", get(new Cache(folder, "a", 4000), "key", "two"));
    assertEquals("two", get(new Cache(folder, "a", 4000), "other", "two"));
    assertEquals("three", get(new Cache(folder, "b", 4000), "key", "three"));
    assertEquals("four", get(Cache.NONE, "key", "four"));
  }

  @Test
  void aDamagedEntryIsMadeAgain() throws IOException {
    var cache = new Cache(folder, "a", 4000);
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
    var cache = new Cache(Files.createFile(folder.resolve("file")).resolve("below"), "a", 4000);
    assertEquals("one", get(cache, "key", "one"));
    assertEquals("two", get(cache, "key", "two"));
  }

  @Test
  void jobsShareItWithinItsBound() throws IOException {
    var cache = new Cache(folder, "a", 4000);
    IntStream.range(0, 200)
        .parallel()
        .mapToObj(it -> Integer.toString(it % 50))
        .forEach(key -> assertEquals(key.repeat(40), get(cache, key, key.repeat(40))));
    get(cache, "last", "");
    assertTrue(entries().stream().mapToLong(it -> it.toFile().length()).sum() <= 4000);
  }

  private enum Colour {
    RED,
    GREEN
  }

  private record Mixed(
      int small,
      int large,
      long wide,
      BigInteger huge,
      String odd,
      Colour colour,
      List<Text> list,
      Set<Long> set,
      SortedMap<String, Boolean> sorted,
      Map<Text, List<Text>> map,
      Text absent) {}

  @Test
  void recordsComeBackEqualAndShared() {
    var shared = new Text("é");
    var mixed =
        new Mixed(
            -1,
            Integer.MIN_VALUE,
            Long.MIN_VALUE + 1,
            BigInteger.TEN.pow(30).negate(),
            "€\uDC80\uD83D\uDE00",
            Colour.GREEN,
            List.of(shared, shared),
            Set.of(1L, -1L),
            new TreeMap<>(Map.of("b", true, "a", false)),
            Map.of(shared, List.of()),
            null);
    var codec = new RecordCodec(List.of(), List.of());
    Mixed read = codec.read(ByteBuffer.wrap(codec.write(mixed)), Mixed.class);
    assertEquals(mixed, read);
    assertSame(read.list.getFirst(), read.list.getLast());
    assertSame(read.list.getFirst(), read.map.keySet().iterator().next());
  }
}
