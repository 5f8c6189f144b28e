package dev.opwright.diagnostics.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** Writes each object after its parts, in the form that {@link Tag} gives. */
final class RecordWriter {
  /** The types of collection that the reader makes. */
  private static final Set<Class<?>> READ_BACK =
      Set.of(
          Collection.class, List.class, Set.class, Map.class, SequencedMap.class, SortedMap.class);

  private final RecordCodec codec;
  private final Map<Object, Integer> byIdentity = new IdentityHashMap<>();
  private final Map<Object, Integer> byValue = new HashMap<>();
  private final Map<Class<?>, Field[]> fields = new HashMap<>();
  private final ByteArrayOutputStream text = new ByteArrayOutputStream();
  private int[] offsets;
  private int[] words = new int[1 << 12];
  private int count = Tag.CONSTANTS;
  private int size;

  RecordWriter(RecordCodec codec) {
    this.codec = codec;
    codec.shared().forEach(it -> byIdentity.put(it, 2 * count++));
    offsets = new int[2 * count];
  }

  byte[] bytesOf(Record root) {
    try {
      reference(root);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(e);
    }
    int ints = (3 + count + size) * Integer.BYTES;
    var out = ByteBuffer.allocate(ints + text.size()).order(ByteOrder.nativeOrder());
    out.asIntBuffer()
        .put(new int[] {count, size, text.size()})
        .put(offsets, 0, count)
        .put(words, 0, size);
    return out.put(ints, text.toByteArray()).array();
  }

  private int reference(@Nullable Object value) throws ReflectiveOperationException {
    if (value == null) {
      return 0;
    } else if (value instanceof Integer number && number << 1 >> 1 == number) {
      return number << 1 | 1;
    } else if (value instanceof Boolean truth) {
      return truth ? 4 : 2;
    }
    Map<Object, Integer> known =
        value instanceof String || value instanceof Number ? byValue : byIdentity;
    Integer reference = known.get(value);
    if (reference == null) {
      reference = write(value);
      known.put(value, reference);
    }
    return reference;
  }

  private int write(Object value) throws ReflectiveOperationException {
    return switch (value) {
      case Record record -> writeRecord(record);
      case List<?> list -> add(Tag.LIST, references(list.toArray()));
      case String string -> writeString(string);
      case Integer number -> add(Tag.INT, number);
      case Long number -> add(Tag.LONG, (int) (number >>> 32), number.intValue());
      case BigInteger number when number.bitLength() < Long.SIZE ->
          add(Tag.BIG_INTEGER, reference(number.longValue()));
      case BigInteger number -> add(Tag.BIG_INTEGER, reference(number.toString()));
      case int[] numbers -> add(Tag.INTS, numbers);
      case long[] numbers -> {
        int[] halves = new int[2 * numbers.length];
        Arrays.setAll(halves, at -> (int) (numbers[at / 2] >>> (at % 2 == 0 ? 32 : 0)));
        yield add(Tag.LONGS, halves);
      }
      case Object[] array -> add(Tag.ARRAY, reference(array.getClass().componentType()), array);
      case Set<?> set when !(set instanceof SortedSet) -> add(Tag.SET, references(set.toArray()));
      case SortedMap<?, ?> map when map.comparator() == null -> writeMap(Tag.SORTED_MAP, map);
      case Map<?, ?> map when !(map instanceof SortedMap) -> writeMap(Tag.MAP, map);
      case Enum<?> constant ->
          add(Tag.ENUM, reference(constant.getDeclaringClass()), constant.ordinal());
      case Class<?> type -> add(Tag.CLASS, reference(type.getName()));
      default -> writeAdapted(value);
    };
  }

  private int writeRecord(Record record) throws ReflectiveOperationException {
    Field[] own = fields.get(record.getClass());
    if (own == null) {
      own = fieldsOf(record.getClass());
      fields.put(record.getClass(), own);
    }
    int[] parts = new int[1 + own.length];
    parts[0] = reference(record.getClass());
    for (int at = 0; at < own.length; at++) {
      parts[1 + at] = reference(own[at].get(record));
    }
    return add(Tag.RECORD, parts);
  }

  private static Field[] fieldsOf(Class<?> type) throws NoSuchFieldException {
    RecordComponent[] components = type.getRecordComponents();
    var own = new Field[components.length];
    for (int at = 0; at < own.length; at++) {
      own[at] = type.getDeclaredField(components[at].getName());
      own[at].setAccessible(true);
      Class<?> declared = own[at].getType();
      if ((Collection.class.isAssignableFrom(declared) || Map.class.isAssignableFrom(declared))
          && !READ_BACK.contains(declared)) {
        throw new IllegalArgumentException("cannot read back " + own[at]);
      }
    }
    return own;
  }

  private int writeString(String string) {
    byte[] bytes = string.getBytes(ISO_8859_1);
    if (!new String(bytes, ISO_8859_1).equals(string)) {
      return add(Tag.STRING, string.chars().toArray());
    }
    text.writeBytes(bytes);
    return add(Tag.LATIN_1, text.size() - bytes.length, bytes.length);
  }

  private int writeMap(Tag tag, Map<?, ?> map) throws ReflectiveOperationException {
    int[] parts = new int[2 * map.size()];
    int at = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      parts[at++] = reference(entry.getKey());
      parts[at++] = reference(entry.getValue());
    }
    return add(tag, parts);
  }

  private int writeAdapted(Object value) throws ReflectiveOperationException {
    for (int index = 0; index < codec.adapters().size(); index++) {
      RecordCodec.Adapter<?> adapter = codec.adapters().get(index);
      if (adapter.type().isInstance(value)) {
        return add(Tag.ADAPTED, index, adapter.partsOf(value).toArray());
      }
    }
    throw new IllegalArgumentException("no adapter for " + value.getClass());
  }

  private int[] references(@Nullable Object[] values) throws ReflectiveOperationException {
    int[] parts = new int[values.length];
    for (int at = 0; at < parts.length; at++) {
      parts[at] = reference(values[at]);
    }
    return parts;
  }

  private int add(Tag tag, int first, @Nullable Object[] rest) throws ReflectiveOperationException {
    int[] parts = new int[1 + rest.length];
    parts[0] = first;
    System.arraycopy(references(rest), 0, parts, 1, rest.length);
    return add(tag, parts);
  }

  private int add(Tag tag, int... parts) {
    if (count == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * count);
    }
    if (size + 2 + parts.length > words.length) {
      words = Arrays.copyOf(words, 2 * (words.length + parts.length));
    }
    offsets[count] = size;
    words[size++] = tag.ordinal();
    words[size++] = parts.length;
    System.arraycopy(parts, 0, words, size, parts.length);
    size += parts.length;
    return 2 * count++;
  }
}
