package dev.opwright.assembler.object;

/** Tells the names and fragments of one object from those of another. */
public final class ObjectId {
  ObjectId() {}
}
