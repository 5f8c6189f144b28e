package dev.opwright.assembler.object;

/** A label or a constant: the entry at an index in an object's symbol table. */
public record Name(ObjectId object, int index, String text) {
  /** Where the pattern for each thread's variables starts. The linker provides it. */
  public static final String THREAD_BASE = "__thread_base$";
}
