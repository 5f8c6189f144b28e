package dev.opwright.assembler.object;

/** Tells the names and fragments of one object from those of another. */
public final class ObjectId {
  String name = "";

  ObjectId() {}

  /** Its file, as {@code a.o} or {@code libc.a(puts.o)}; empty if the linker made it. */
  public String name() {
    return name;
  }
}
