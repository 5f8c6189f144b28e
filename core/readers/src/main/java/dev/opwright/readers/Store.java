package dev.opwright.readers;

import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.cache.Cache;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.isa.Processor;
import dev.opwright.isa.ProcessorCodec;
import dev.opwright.passes.Walk;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps elaborated descriptions, one for each name, for as long as their files stay the same. */
record Store(Cache cache) {
  static final Store OF_USER =
      new Store(Cache.ofUser(Store.class, Processor.class, Source.class, Walk.class));

  /**
   * @param inputs the files that were read, and those that would have been if they existed
   * @param processor null if the entry only notes the hash of the inputs that were last seen
   */
  private record Entry(List<Inputs.Answer> inputs, int hash, @Nullable Processor processor) {}

  Processor load(String name, Supplier<Processor> reader) {
    if (!cache.isOn()) {
      return reader.get();
    }
    String key = keyOf(name);
    Entry old =
        cache.find(key) instanceof ByteBuffer bytes
            ? ProcessorCodec.CODEC.read(bytes, Entry.class)
            : null;
    if (old != null && old.processor != null && holds(old.inputs)) {
      return old.processor;
    }
    var inputs = new ArrayList<Inputs.Answer>();
    Processor processor = Inputs.recording(inputs, reader);
    int hash = inputs.hashCode();
    // While its author edits and runs by turns, storing each version would only lose time.
    boolean edited = old != null && old.hash != hash;
    // The short entry also shows whether a long one could be written.
    if (cache.put(key, ProcessorCodec.CODEC.write(new Entry(List.of(), hash, null))) && !edited) {
      try {
        cache.put(key, ProcessorCodec.CODEC.write(new Entry(inputs, hash, processor)));
      } catch (RuntimeException | StackOverflowError | OutOfMemoryError _) {
        // Something cannot be derived or stored. A job that needs it will meet that itself.
      }
    }
    return processor;
  }

  private static boolean holds(List<Inputs.Answer> inputs) {
    for (Inputs.Answer answer : inputs) {
      if (!answer.stillHolds()) {
        return false;
      }
    }
    return true;
  }

  /** Which files exist decides where {@code a+b} is split, so the parts are in the key. */
  private static String keyOf(String name) {
    List<String> parts = Locator.split(name);
    boolean bundled = true;
    for (String part : parts) {
      bundled &= Locator.BUNDLED.contains(part) || Locator.EXTENSIONS.contains(part);
    }
    return "description\0"
        + (bundled ? "" : Path.of("").toAbsolutePath())
        + "\0"
        + String.join("\0", parts);
  }
}
