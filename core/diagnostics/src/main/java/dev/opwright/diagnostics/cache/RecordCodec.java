package dev.opwright.diagnostics.cache;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into bytes for a {@link Cache}, and back. They may hold other records, enums,
 * strings, ints, longs, booleans, arrays of ints, lists, sets and maps. What is one object before
 * is one object afterwards. Only the build that wrote the bytes can read them.
 */
public final class RecordCodec {
  /** How a class that is no record is taken apart, and put together again. */
  public record Adapter<T>(
      Class<T> type,
      Function<T, List<? extends @Nullable Object>> parts,
      Function<List<@Nullable Object>, T> whole) {
    private List<? extends @Nullable Object> partsOf(Object value) {
      return parts.apply(type.cast(value));
    }
  }

  private enum Tag {
    NULL,
    FALSE,
    TRUE,
    INT,
    LONG,
    KNOWN,
    STRING,
    INTS,
    LIST,
    SET,
    MAP,
    SORTED_MAP,
    CLASS,
    ENUM,
    RECORD,
    ADAPTED
  }

  private static final Tag[] TAGS = Tag.values();

  private final List<?> shared;
  private final List<Adapter<?>> adapters;

  /**
   * @param shared objects that the reader has too, and that are therefore written as a number
   */
  public RecordCodec(List<?> shared, List<Adapter<?>> adapters) {
    this.shared = shared;
    this.adapters = adapters;
  }

  /**
   * @throws IllegalArgumentException if the value holds an object of any other kind
   */
  public byte[] write(Record value) {
    var writer = new Writer();
    try {
      writer.write(value);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(e);
    }
    return writer.out.toByteArray();
  }

  public <T extends Record> T read(byte[] bytes, Class<T> type) {
    try {
      return type.cast(new Reader(ByteBuffer.wrap(bytes), type.getClassLoader()).present());
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private final class Writer {
    final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>();
    private final Map<String, String> strings = new HashMap<>();
    private final Map<Class<?>, List<Method>> accessors = new HashMap<>();
    private int count;

    Writer() {
      shared.forEach(it -> numbers.put(it, count++));
    }

    void write(@Nullable Object value) throws ReflectiveOperationException {
      switch (value) {
        case null -> out.write(Tag.NULL.ordinal());
        case Boolean truth -> out.write((truth ? Tag.TRUE : Tag.FALSE).ordinal());
        case Integer number -> start(Tag.INT, number);
        case Long number -> start(Tag.LONG, number);
        default -> {
          Object one = value instanceof String it ? strings.computeIfAbsent(it, _ -> it) : value;
          if (numbers.get(one) instanceof Integer known) {
            start(Tag.KNOWN, known);
          } else {
            writeNew(one);
            numbers.put(one, count++);
          }
        }
      }
    }

    private void writeNew(Object value) throws ReflectiveOperationException {
      switch (value) {
        case String text -> writeText(Tag.STRING, text);
        case Class<?> type -> writeText(Tag.CLASS, type.getName());
        case int[] numbers -> writeAll(Tag.INTS, Arrays.stream(numbers).boxed().toList());
        case List<?> list -> writeAll(Tag.LIST, list);
        case Set<?> set -> writeAll(Tag.SET, set);
        case Map<?, ?> map -> {
          var parts = new ArrayList<@Nullable Object>(map.keySet());
          parts.addAll(map.values());
          boolean sorts = map instanceof SortedMap<?, ?> sorted && sorted.comparator() == null;
          writeAll(sorts ? Tag.SORTED_MAP : Tag.MAP, parts);
        }
        case Enum<?> constant -> {
          start(Tag.ENUM, constant.ordinal());
          write(constant.getDeclaringClass());
        }
        case Record _ -> {
          List<Method> own = accessors.computeIfAbsent(value.getClass(), RecordCodec::accessorsOf);
          start(Tag.RECORD, own.size());
          write(value.getClass());
          for (Method accessor : own) {
            write(accessor.invoke(value));
          }
        }
        default -> {
          Adapter<?> adapter =
              adapters.stream()
                  .filter(it -> it.type.isInstance(value))
                  .findFirst()
                  .orElseThrow(() -> new IllegalArgumentException("no " + value.getClass()));
          start(Tag.ADAPTED, adapters.indexOf(adapter));
          write(new ArrayList<@Nullable Object>(adapter.partsOf(value)));
        }
      }
    }

    private void writeText(Tag tag, String text) {
      // UTF-8 has no form for half a surrogate pair, which stands for a raw byte in a source.
      start(tag, text.length());
      text.chars().forEach(this::writeNumber);
    }

    private void writeAll(Tag tag, Collection<?> parts) throws ReflectiveOperationException {
      start(tag, parts.size());
      for (Object part : parts) {
        write(part);
      }
    }

    private void start(Tag tag, long number) {
      out.write(tag.ordinal());
      writeNumber(number);
    }

    /** As unsigned LEB128. */
    private void writeNumber(long number) {
      long rest = number;
      for (; rest >>> 7 != 0; rest >>>= 7) {
        out.write((int) rest | 0x80);
      }
      out.write((int) rest);
    }
  }

  private static List<Method> accessorsOf(Class<?> type) {
    List<Method> all =
        Arrays.stream(type.getRecordComponents()).map(RecordComponent::getAccessor).toList();
    all.forEach(it -> it.setAccessible(true));
    return all;
  }

  private final class Reader {
    private final ByteBuffer in;
    private final ClassLoader loader;
    private final List<Object> known = new ArrayList<>(shared);
    private final Map<Class<?>, Constructor<?>> constructors = new HashMap<>();

    Reader(ByteBuffer in, ClassLoader loader) {
      this.in = in;
      this.loader = loader;
    }

    Object present() throws ReflectiveOperationException {
      return Objects.requireNonNull(read());
    }

    private @Nullable Object read() throws ReflectiveOperationException {
      Tag tag = TAGS[in.get()];
      return switch (tag) {
        case NULL -> null;
        case FALSE, TRUE -> tag == Tag.TRUE;
        case INT -> Integer.valueOf(count());
        case LONG -> Long.valueOf(number());
        case KNOWN -> known.get(count());
        case STRING -> kept(text());
        case CLASS -> kept(Class.forName(text(), false, loader));
        case INTS -> kept(Arrays.stream(parts(count())).mapToInt(Integer.class::cast).toArray());
        case LIST -> kept(Arrays.stream(parts(count())).toList());
        case SET ->
            kept(Collections.unmodifiableSet(new LinkedHashSet<>(Arrays.asList(parts(count())))));
        case MAP -> kept(filled(new LinkedHashMap<>()));
        case SORTED_MAP -> kept(filled(new TreeMap<>()));
        case ENUM -> {
          int ordinal = count();
          yield kept(Objects.requireNonNull(((Class<?>) present()).getEnumConstants())[ordinal]);
        }
        case RECORD -> {
          int count = count();
          yield kept(constructorOf((Class<?>) present()).newInstance(parts(count)));
        }
        case ADAPTED -> {
          Adapter<?> adapter = adapters.get(count());
          yield kept(adapter.whole.apply(Collections.unmodifiableList((List<?>) present())));
        }
      };
    }

    private Object kept(Object value) {
      known.add(value);
      return value;
    }

    private Constructor<?> constructorOf(Class<?> type) throws NoSuchMethodException {
      Constructor<?> constructor = constructors.get(type);
      if (constructor == null) {
        constructor =
            type.getDeclaredConstructor(
                Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
        constructor.setAccessible(true);
        constructors.put(type, constructor);
      }
      return constructor;
    }

    private Object filled(Map<@Nullable Object, @Nullable Object> map)
        throws ReflectiveOperationException {
      @Nullable Object[] parts = parts(count());
      for (int at = 0; at < parts.length / 2; at++) {
        map.put(parts[at], parts[parts.length / 2 + at]);
      }
      return map;
    }

    private @Nullable Object[] parts(int count) throws ReflectiveOperationException {
      @Nullable Object[] parts = new Object[count];
      for (int at = 0; at < count; at++) {
        parts[at] = read();
      }
      return parts;
    }

    private String text() {
      char[] text = new char[count()];
      for (int at = 0; at < text.length; at++) {
        text[at] = (char) number();
      }
      return new String(text);
    }

    private int count() {
      return (int) number();
    }

    private long number() {
      long number = 0;
      for (int shift = 0; ; shift += 7) {
        byte next = in.get();
        number |= (next & 0x7FL) << shift;
        if (next >= 0) {
          return number;
        }
      }
    }
  }
}
