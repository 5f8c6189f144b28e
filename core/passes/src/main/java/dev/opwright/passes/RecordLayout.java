package dev.opwright.passes;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The components and the canonical constructor of one record class. */
final class RecordLayout {
  private final RecordComponent[] components;
  private final MethodHandle[] getters;
  private final MethodHandle constructor;
  private final MethodHandle spreadConstructor;
  private final int[] holders;
  private final boolean holdsOnlyNodes;

  RecordLayout(Class<?> type, Class<?> nodeType) {
    components = type.getRecordComponents();
    getters = new MethodHandle[components.length];
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    try {
      for (int i = 0; i < getters.length; i++) {
        // Fields, because an accessor that copies would hide that a subtree is unchanged.
        Field field = type.getDeclaredField(components[i].getName());
        field.setAccessible(true);
        getters[i] = lookup.unreflectGetter(field).asType(MethodType.genericMethodType(1));
      }
      Constructor<?> canonical =
          type.getDeclaredConstructor(
              Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
      canonical.setAccessible(true);
      constructor =
          lookup
              .unreflectConstructor(canonical)
              .asFixedArity()
              .asType(MethodType.genericMethodType(getters.length));
      spreadConstructor = constructor.asSpreader(Object[].class, getters.length);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("cannot take apart " + type.getName(), e);
    }
    holders = IntStream.range(0, getters.length).filter(this::mayHold).toArray();
    holdsOnlyNodes =
        Arrays.stream(holders).allMatch(i -> nodeType.isAssignableFrom(components[i].getType()));
  }

  /** Whether each of the {@link #holders} is declared as a node, and not as a container. */
  boolean holdsOnlyNodes() {
    return holdsOnlyNodes;
  }

  int size() {
    return getters.length;
  }

  String name(int component) {
    return components[component].getName();
  }

  /** Whether the component's type leaves room for a node in it. */
  boolean mayHold(int component) {
    Class<?> type = components[component].getType();
    return !type.isPrimitive() && type != String.class;
  }

  /** The components for which {@link #mayHold} is true. */
  int[] holders() {
    return holders;
  }

  MethodHandle getter(int component) {
    return getters[component];
  }

  MethodHandle constructor() {
    return constructor;
  }

  @Nullable Object get(Object record, int component) {
    try {
      return (Object) getters[component].invokeExact(record);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  Object construct(@Nullable Object[] values) {
    try {
      return (Object) spreadConstructor.invokeExact(values);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  /** What to throw for a method handle's failure. */
  static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    return failure instanceof RuntimeException own
        ? own
        : new UndeclaredThrowableException(failure);
  }
}
