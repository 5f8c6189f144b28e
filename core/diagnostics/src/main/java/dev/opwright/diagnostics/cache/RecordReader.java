package dev.opwright.diagnostics.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes each object of what {@link RecordWriter} wrote when it is first asked for. */
final class RecordReader {
  private static final Tag[] TAGS = Tag.values();

  private final RecordCodec codec;
  private final ClassLoader loader;
  private final int[] offsets;
  private final int[] words;
  private final byte[] text;
  private final int textStart;
  private final @Nullable Object[] made;
  private final Map<Class<?>, Constructor<?>> constructors = new HashMap<>();

  RecordReader(RecordCodec codec, ByteBuffer bytes, ClassLoader loader) {
    this.codec = codec;
    this.loader = loader;
    IntBuffer in = bytes.order(ByteOrder.nativeOrder()).asIntBuffer();
    offsets = new int[in.get()];
    words = new int[in.get()];
    text = bytes.array();
    textStart = bytes.limit() - in.get();
    in.get(offsets).get(words);
    made = new Object[offsets.length];
    made[1] = Boolean.FALSE;
    made[2] = Boolean.TRUE;
    System.arraycopy(codec.shared().toArray(), 0, made, Tag.CONSTANTS, codec.shared().size());
  }

  synchronized Object root() {
    return present(2 * (made.length - 1));
  }

  private Object present(int reference) {
    return Objects.requireNonNull(resolve(reference));
  }

  /** The caller holds the lock, so that no object is made twice. */
  private @Nullable Object resolve(int reference) {
    if ((reference & 1) != 0) {
      return reference >> 1;
    }
    Object value = made[reference >> 1];
    if (value == null && reference != 0) {
      int offset = offsets[reference >> 1];
      try {
        value = make(TAGS[words[offset]], offset + 2, words[offset + 1]);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
      made[reference >> 1] = value;
    }
    return value;
  }

  private Object make(Tag tag, int at, int count) throws ReflectiveOperationException {
    return switch (tag) {
      case INT -> words[at];
      case LONG -> longAt(at);
      case LATIN_1 -> new String(text, textStart + words[at], words[at + 1], ISO_8859_1);
      case STRING -> new String(words, at, count);
      case BIG_INTEGER ->
          present(words[at]) instanceof Long small
              ? BigInteger.valueOf(small)
              : new BigInteger((String) present(words[at]));
      case INTS -> Arrays.copyOfRange(words, at, at + count);
      case LONGS -> {
        long[] numbers = new long[count / 2];
        Arrays.setAll(numbers, index -> longAt(at + 2 * index));
        yield numbers;
      }
      case ARRAY -> {
        Object array = Array.newInstance((Class<?>) present(words[at]), count - 1);
        System.arraycopy(parts(at + 1, count - 1), 0, array, 0, count - 1);
        yield array;
      }
      case LIST -> count == 0 ? Collections.emptyList() : new StoredList(at, count);
      case SET -> new StoredSet(at, count);
      case MAP -> new StoredMap(at, count);
      case SORTED_MAP ->
          count == 0
              ? Collections.emptySortedMap()
              : Collections.unmodifiableSortedMap(filled(new TreeMap<>(), at, count));
      case CLASS -> Class.forName((String) present(words[at]), false, loader);
      case ENUM ->
          Objects.requireNonNull(((Class<?>) present(words[at])).getEnumConstants())[words[at + 1]];
      case RECORD ->
          constructorOf((Class<?>) present(words[at])).newInstance(parts(at + 1, count - 1));
      case ADAPTED ->
          codec
              .adapters()
              .get(words[at])
              .whole()
              .apply(new RecordCodec.Parts(parts(at + 1, count - 1)));
    };
  }

  private long longAt(int at) {
    return (long) words[at] << 32 | words[at + 1] & 0xFFFF_FFFFL;
  }

  private @Nullable Object[] parts(int first, int count) {
    @Nullable Object[] parts = new Object[count];
    for (int at = 0; at < count; at++) {
      parts[at] = resolve(words[first + at]);
    }
    return parts;
  }

  private <M extends Map<@Nullable Object, @Nullable Object>> M filled(
      M map, int first, int count) {
    for (int at = first; at < first + count; at += 2) {
      map.put(resolve(words[at]), resolve(words[at + 1]));
    }
    return map;
  }

  private Constructor<?> constructorOf(Class<?> type) throws NoSuchMethodException {
    Constructor<?> constructor = constructors.get(type);
    if (constructor == null) {
      Constructor<?>[] all = type.getDeclaredConstructors();
      constructor = all.length == 1 ? all[0] : canonical(type);
      constructor.setAccessible(true);
      constructors.put(type, constructor);
    }
    return constructor;
  }

  private static Constructor<?> canonical(Class<?> type) throws NoSuchMethodException {
    RecordComponent[] components = type.getRecordComponents();
    var types = new Class<?>[components.length];
    Arrays.setAll(types, at -> components[at].getType());
    return type.getDeclaredConstructor(types);
  }

  /** Reads each element by itself. */
  private final class StoredList extends AbstractList<@Nullable Object> implements RandomAccess {
    private final int first;
    private final @Nullable Object[] elements;

    StoredList(int first, int count) {
      this.first = first;
      this.elements = new Object[count];
    }

    @Override
    public @Nullable Object get(int index) {
      Object element = elements[index];
      return element != null ? element : read(index);
    }

    private @Nullable Object read(int index) {
      synchronized (RecordReader.this) {
        Object element = resolve(words[first + index]);
        // Other threads read the array without the lock, and must find the element whole.
        VarHandle.releaseFence();
        elements[index] = element;
        return element;
      }
    }

    @Override
    public int size() {
      return elements.length;
    }
  }

  /** Reads all its members at the first question. */
  private final class StoredSet extends AbstractSet<@Nullable Object> {
    private final int first;
    private final int count;
    private volatile @Nullable Set<@Nullable Object> members;

    StoredSet(int first, int count) {
      this.first = first;
      this.count = count;
    }

    private Set<@Nullable Object> members() {
      Set<@Nullable Object> known = members;
      if (known == null) {
        synchronized (RecordReader.this) {
          known =
              Collections.<@Nullable Object>unmodifiableSet(
                  new LinkedHashSet<@Nullable Object>(Arrays.asList(parts(first, count))));
        }
        members = known;
      }
      return known;
    }

    @Override
    public boolean contains(@Nullable Object member) {
      return members().contains(member);
    }

    @Override
    public Iterator<@Nullable Object> iterator() {
      return members().iterator();
    }

    @Override
    public int size() {
      return count;
    }
  }

  /** Reads all its entries at the first question. */
  private final class StoredMap extends AbstractMap<@Nullable Object, @Nullable Object>
      implements SequencedMap<@Nullable Object, @Nullable Object> {
    private final int first;
    private final int count;
    private volatile @Nullable SequencedMap<@Nullable Object, @Nullable Object> entries;

    StoredMap(int first, int count) {
      this.first = first;
      this.count = count;
    }

    private SequencedMap<@Nullable Object, @Nullable Object> entries() {
      SequencedMap<@Nullable Object, @Nullable Object> known = entries;
      if (known == null) {
        synchronized (RecordReader.this) {
          known = Collections.unmodifiableSequencedMap(filled(new LinkedHashMap<>(), first, count));
        }
        entries = known;
      }
      return known;
    }

    @Override
    public @Nullable Object get(@Nullable Object key) {
      return entries().get(key);
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
      return entries().containsKey(key);
    }

    @Override
    public Set<Map.Entry<@Nullable Object, @Nullable Object>> entrySet() {
      return entries().entrySet();
    }

    @Override
    public SequencedMap<@Nullable Object, @Nullable Object> reversed() {
      return entries().reversed();
    }

    @Override
    public int size() {
      return count / 2;
    }
  }
}
