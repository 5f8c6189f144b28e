package dev.opwright.runtime;

import dev.opwright.c.CCompiler;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.cache.Cache;
import dev.opwright.diagnostics.cache.RecordCodec;
import dev.opwright.il.Aggregate;
import dev.opwright.il.Definition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Definitions that come with the compiler, in the user's store. Each is in a list of its own, so
 * that it is read only if it is used.
 */
record StoredIl(Map<String, List<Definition>> byName) {
  private static final Cache CACHE =
      Cache.ofUser(StoredIl.class, CCompiler.class, Definition.class, Source.class);
  private static final RecordCodec CODEC = new RecordCodec(List.of(), List.of(Aggregate.ADAPTER));

  static StoredIl of(String key, Supplier<List<Definition>> maker) {
    return CACHE.get(
        key,
        CODEC,
        StoredIl.class,
        () -> {
          var byName = new LinkedHashMap<String, List<Definition>>();
          maker.get().forEach(it -> byName.put(it.name(), List.of(it)));
          return new StoredIl(byName);
        });
  }

  List<Definition> all() {
    return byName.values().stream().map(List::getFirst).toList();
  }
}
