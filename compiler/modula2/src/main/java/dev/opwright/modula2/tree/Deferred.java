package dev.opwright.modula2.tree;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A part of a type that is worked out on first use, so that types can refer to each other. */
public final class Deferred<T> {
  private final Supplier<T> source;
  private @Nullable T value;

  public Deferred(Supplier<T> source) {
    this.source = source;
  }

  public T get() {
    if (value == null) {
      value = source.get();
    }
    return value;
  }
}
