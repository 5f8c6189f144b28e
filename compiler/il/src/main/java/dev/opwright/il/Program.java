package dev.opwright.il;

import java.nio.ByteOrder;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One module of IL, or several linked into one. Aggregate types hang off their uses.
 *
 * @param pointerBits 16, 32 or 64. Below 64, addresses are words, and are stored as halves or words
 * @param order that of the bytes of a number in memory
 * @param places where its parts stand in a text, for messages
 */
public record Program(
    int pointerBits, ByteOrder order, List<Definition> definitions, SourceMap places) {
  public Program {
    if (pointerBits != 16 && pointerBits != 32 && pointerBits != 64) {
      throw new IllegalArgumentException("pointers of " + pointerBits + " bits");
    }
    definitions = List.copyOf(definitions);
  }

  /** A program that was not read from text. */
  public Program(int pointerBits, ByteOrder order, List<? extends Definition> definitions) {
    this(pointerBits, order, List.copyOf(definitions), SourceMap.NONE);
  }

  /** Other definitions for the same machine. */
  public Program with(List<? extends Definition> others) {
    return new Program(pointerBits, order, List.copyOf(others), places);
  }

  /** The same with each function changed. */
  public Program mapFunctions(UnaryOperator<Function> change) {
    return with(
        definitions.stream()
            .map(it -> it instanceof Function function ? change.apply(function) : it)
            .toList());
  }

  /** Whether it is a whole program, and no library. */
  public boolean hasMain() {
    return functions().stream().anyMatch(it -> it.name().equals("main") && it.linkage().exported());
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
