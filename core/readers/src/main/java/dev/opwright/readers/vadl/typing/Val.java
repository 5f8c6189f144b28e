package dev.opwright.readers.vadl.typing;

import dev.opwright.isa.wide.Wide;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a name or an expression means. */
public sealed interface Val {
  /**
   * A constant without a type.
   *
   * @param digitBits its width within a concatenation; 0 for the least that holds it
   */
  record Whole(BigInteger value, int digitBits) implements Val {
    static Whole of(BigInteger value) {
      return new Whole(value, 0);
    }
  }

  record Vec(Wide bits, DataType type) implements Val {}

  record Text(SymbolicString phrase) implements Val {}

  /** A concatenation, or the elements of a tensor if that is what it meets. */
  record Items(List<Val> items) implements Val {}

  /** The status of an operation, or an enumeration. */
  record Members(Map<String, Val> members) implements Val {}

  /** What a built-in function with a status gives. */
  record WithStatus(Vec result, Members status) implements Val {}

  /**
   * State that can be read and written.
   *
   * @param element what it is, if it is one register of a file
   */
  record Located(Location location, DataType type, @Nullable Element element) implements Val {}

  record Element(Bank bank, int index) {}

  /**
   * A register file.
   *
   * @param plain its store, if it is all of one and no more
   * @param anyIndex whether no type is declared for its index, so that a wide one is cut
   */
  record Bank(
      String name,
      int count,
      DataType type,
      Function<Wide, Location> at,
      @Nullable Store plain,
      boolean anyIndex)
      implements Val {}

  record Space(Store store, int addressBits) implements Val {}

  record OfType(DataType type) implements Val {}

  /** A function, an exception, an instruction or a section. */
  record Declared(Namespace.Symbol symbol) implements Val {}

  /** An access function, which is worked out where it is used. */
  record Lazy(Supplier<Val> value) implements Val {}

  /** How a message names it. */
  default String describe() {
    return switch (this) {
      case Whole _ -> "a number";
      case Vec it -> it.type.toString();
      case Located it -> it.type.toString();
      case Text _ -> "a string";
      case Items _ -> "a concatenation";
      case Members _ -> "a status or an enumeration";
      case WithStatus _ -> "a result with a status";
      case Bank _ -> "a register file";
      case Space _ -> "a memory";
      case OfType _ -> "a type";
      case Declared it -> "the definition `" + it.symbol.name() + "`";
      case Lazy _ -> "an access function";
    };
  }
}
