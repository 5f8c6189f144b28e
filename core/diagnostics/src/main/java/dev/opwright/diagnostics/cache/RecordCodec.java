package dev.opwright.diagnostics.cache;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into bytes for a {@link Cache}, and back. They may hold other records, enums,
 * strings, numbers, booleans, arrays of ints, longs or objects, lists, sets and maps. What is one
 * object before is one object afterwards. The contents of a collection are read only when they are
 * asked for, so a job pays for what it uses. Only the build that wrote the bytes can read them.
 *
 * @param shared objects that the reader has too, and that are therefore written as a number
 */
public record RecordCodec(List<?> shared, List<Adapter<?>> adapters) {
  /** How a class that is no record is taken apart, and put together again. */
  public record Adapter<T>(
      Class<T> type,
      Function<T, List<? extends @Nullable Object>> parts,
      Function<Parts, T> whole) {
    List<? extends @Nullable Object> partsOf(Object value) {
      return parts.apply(type.cast(value));
    }
  }

  /** What an adapter gave, read back. */
  public static final class Parts {
    private final @Nullable Object[] values;

    Parts(@Nullable Object[] values) {
      this.values = values;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // The adapter knows what it wrote.
    public <T extends @Nullable Object> T get(int index) {
      return (T) values[index];
    }
  }

  /**
   * @throws IllegalArgumentException if the value holds an object of any other kind
   */
  public byte[] write(Record value) {
    return new RecordWriter(this).bytesOf(value);
  }

  public <T extends Record> T read(ByteBuffer bytes, Class<T> type) {
    return type.cast(new RecordReader(this, bytes, type.getClassLoader()).root());
  }
}
