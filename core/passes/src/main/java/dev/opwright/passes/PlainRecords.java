package dev.opwright.passes;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.guardWithTest;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodHandles.permuteArguments;
import static java.lang.invoke.MethodType.genericMethodType;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The short way for records of a sealed type that hold at most two children, each in a field of its
 * own. One method handle tests for all of them, and the JIT compiles it like a {@code switch}.
 */
final class PlainRecords {
  /** A longer chain of tests costs more than the general way. */
  private static final int MAX_RECORDS = 24;

  private static final MethodHandle IS_INSTANCE =
      method(Class.class, "isInstance", methodType(boolean.class, Object.class));
  private static final MethodHandle ELEMENT =
      method(List.class, "get", methodType(Object.class, int.class))
          .asType(methodType(Object.class, Object.class, int.class));

  private final MethodHandle children;
  private final MethodHandle copy;

  PlainRecords(Class<?> nodeType, ClassValue<RecordLayout> layouts) {
    MethodHandle taking = MethodHandles.empty(genericMethodType(1));
    MethodHandle making = MethodHandles.empty(genericMethodType(2));
    for (Class<?> type : records(nodeType).distinct().limit(MAX_RECORDS).toList()) {
      RecordLayout layout = layouts.get(type);
      if (layout.holdsOnlyNodes() && layout.holders().length <= 2) {
        MethodHandle test = IS_INSTANCE.bindTo(type);
        taking = guardWithTest(test, childrenOf(layout), taking);
        making =
            layout.holders().length == 0 ? making : guardWithTest(test, copyOf(layout), making);
      }
    }
    children = taking;
    copy = making;
  }

  /** Null if the node is not plain, or lacks a child. */
  @Nullable List<?> children(Object node) {
    try {
      return (List<?>) (Object) children.invokeExact(node);
    } catch (Throwable e) {
      throw RecordLayout.unchecked(e);
    }
  }

  /** Null if the node is not plain, or lacks a child. */
  @Nullable Object withChildren(Object node, List<?> others) {
    try {
      return (Object) copy.invokeExact(node, (Object) others);
    } catch (Throwable e) {
      throw RecordLayout.unchecked(e);
    }
  }

  private static Stream<Class<?>> records(Class<?> type) {
    return type.isSealed()
        ? Arrays.stream(type.getPermittedSubclasses()).flatMap(PlainRecords::records)
        : Stream.<Class<?>>of(type).filter(Class::isRecord);
  }

  private static MethodHandle childrenOf(RecordLayout layout) {
    MethodHandle[] getters =
        Arrays.stream(layout.holders()).mapToObj(layout::getter).toArray(MethodHandle[]::new);
    MethodHandle list = own("listOf", genericMethodType(getters.length));
    return permuteArguments(
        filterArguments(list, 0, getters), genericMethodType(1), new int[getters.length]);
  }

  /** Each component comes from the old node, which is argument 0, or from the list, which is 1. */
  private static MethodHandle copyOf(RecordLayout layout) {
    var parts = new MethodHandle[layout.size()];
    var sources = new int[layout.size()];
    int count = 0;
    for (int at = 0; at < parts.length; at++) {
      sources[at] = layout.mayHold(at) ? 1 : 0;
      parts[at] = layout.mayHold(at) ? insertArguments(ELEMENT, 1, count++) : layout.getter(at);
    }
    MethodHandle whole = own("hasSize", methodType(boolean.class, Object.class, int.class));
    return guardWithTest(
        dropArguments(insertArguments(whole, 1, count), 0, Object.class),
        permuteArguments(
            filterArguments(layout.constructor(), 0, parts), genericMethodType(2), sources),
        MethodHandles.empty(genericMethodType(2)));
  }

  static boolean hasSize(Object list, int size) {
    return ((List<?>) list).size() == size;
  }

  static Object listOf() {
    return List.of();
  }

  static @Nullable Object listOf(@Nullable Object only) {
    return only == null ? null : List.of(only);
  }

  static @Nullable Object listOf(@Nullable Object first, @Nullable Object second) {
    return first == null || second == null ? null : List.of(first, second);
  }

  private static MethodHandle own(String name, MethodType type) {
    try {
      return MethodHandles.lookup().findStatic(PlainRecords.class, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  private static MethodHandle method(Class<?> owner, String name, MethodType type) {
    try {
      return MethodHandles.lookup().findVirtual(owner, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }
}
