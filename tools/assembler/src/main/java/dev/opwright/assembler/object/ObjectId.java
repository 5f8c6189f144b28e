package dev.opwright.assembler.object;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Tells the names and fragments of one object from those of another. */
public final class ObjectId {
  private static final AtomicInteger COUNT = new AtomicInteger();

  String name = "";
  private final int serial = COUNT.getAndIncrement();

  ObjectId() {}

  /** Its file, as {@code a.o} or {@code libc.a(puts.o)}; empty if the linker made it. */
  public String name() {
    return name;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  /** The objects of a link are made one after the other, so they lie apart in a hash table. */
  @Override
  public int hashCode() {
    return serial;
  }
}
