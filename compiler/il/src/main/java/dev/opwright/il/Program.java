package dev.opwright.il;

import java.util.List;

/**
 * One module of IL, or several linked into one. Aggregate types hang off their uses.
 *
 * @param pointerBits 16, 32 or 64. Below 64, addresses are words, and are stored as halves or words
 * @param places where its parts stand in a text, for messages
 */
public record Program(int pointerBits, List<Definition> definitions, Places places) {
  public Program {
    if (pointerBits != 16 && pointerBits != 32 && pointerBits != 64) {
      throw new IllegalArgumentException("pointers of " + pointerBits + " bits");
    }
    definitions = List.copyOf(definitions);
  }

  /** A program that was not read from text. */
  public Program(int pointerBits, List<? extends Definition> definitions) {
    this(pointerBits, List.copyOf(definitions), Places.NONE);
  }

  /** The type of a temporary that holds an address. */
  public Type pointerType() {
    return Type.pointer(pointerBits);
  }

  public List<Function> functions() {
    return only(Function.class);
  }

  public List<Data> data() {
    return only(Data.class);
  }

  private <T> List<T> only(Class<T> kind) {
    return definitions.stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
