package dev.opwright.modula2.check;

import dev.opwright.modula2.options.CompilerOptions;
import dev.opwright.modula2.resolve.Standard;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Deferred;
import dev.opwright.modula2.tree.Signature;
import dev.opwright.modula2.tree.Term;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The predefined types, at the sizes of one target. */
final class BasicTypes {
  final int word;
  final int pointer;
  final DataType.Ordinal integer;
  final DataType.Ordinal cardinal;
  final DataType.Ordinal longInteger;
  final DataType.Ordinal longCardinal;
  final DataType.Ordinal bool;
  final DataType.Ordinal address;
  final DataType.Ordinal character = number("CHAR", DataType.Kind.CHARACTER, 1, false, false);

  /** The CARDINAL that ORD, HIGH and SIZE give, and the INTEGER of TRUNC: they mix with either. */
  final DataType.Ordinal natural;

  final DataType.Ordinal truncated;
  final DataType.Ordinal wholeConstant =
      new DataType.Ordinal(
          "a whole number",
          DataType.Kind.WHOLE,
          8,
          BigInteger.ONE.shiftLeft(128).negate(),
          BigInteger.ONE.shiftLeft(128),
          null,
          true);
  final DataType realConstant = new DataType.Floating("a real number", 8);
  final DataType real = new DataType.Floating("REAL", 8);
  final DataType nil;
  final DataType.SetType bitset;
  private final Map<String, DataType> byName = new HashMap<>();

  BasicTypes(CompilerOptions options) {
    word = options.wordBits() / 8;
    pointer = options.pointerBits() / 8;
    integer = whole("INTEGER", word, true);
    cardinal = whole("CARDINAL", word, false);
    longInteger = whole("LONGINT", Math.min(8, word * 2), true);
    longCardinal = whole("LONGCARD", Math.min(8, word * 2), false);
    whole("SHORTINT", 2, true);
    whole("SHORTCARD", 2, false);
    natural = number("CARDINAL", DataType.Kind.WHOLE, word, false, true);
    truncated = number("INTEGER", DataType.Kind.WHOLE, word, true, true);
    bool =
        add(
            new DataType.Ordinal(
                "BOOLEAN",
                DataType.Kind.BOOLEAN,
                word,
                BigInteger.ZERO,
                BigInteger.ONE,
                null,
                false));
    address = add(number("ADDRESS", DataType.Kind.ADDRESS, pointer, false, false));
    nil = new DataType.Pointer("NIL", pointer, new Deferred<>(() -> DataType.INVALID));
    bitset = add(bits("BITSET", word));
    add(character);
    add(real);
    byName.put("LONGREAL", real);
    byName.put("REAL64", real);
    byName.put("REAL32", add(new DataType.Floating("SHORTREAL", 4)));
    byName.put("LOC", add(number("BYTE", DataType.Kind.STORAGE, 1, false, false)));
    add(number("WORD", DataType.Kind.STORAGE, word, false, false));
    add(
        new DataType.ProcedureType(
            "PROC",
            pointer,
            new Deferred<>(() -> new Signature(List.of(), false, null, false, false))));
    for (int size = 1; size <= 8; size *= 2) {
      whole("INTEGER" + size * 8, size, true);
      whole("CARDINAL" + size * 8, size, false);
      add(number("WORD" + size * 8, DataType.Kind.STORAGE, size, false, false));
      add(bits("BITSET" + size * 8, size));
    }
  }

  @Nullable DataType named(Standard name) {
    return byName.get(name.name());
  }

  DataType get(Standard name) {
    return Objects.requireNonNull(named(name));
  }

  /** The whole-number type of a size in bytes. */
  DataType.Ordinal sized(long size, boolean signed) {
    return (DataType.Ordinal)
        Objects.requireNonNull(byName.get((signed ? "INTEGER" : "CARDINAL") + size * 8));
  }

  /** The first of the usual types that holds a value; null if none does. */
  DataType.@Nullable Ordinal holding(BigInteger low, BigInteger high) {
    return Stream.of(integer, cardinal, longInteger, longCardinal, sized(8, true), sized(8, false))
        .filter(type -> type.holds(low) && type.holds(high))
        .findFirst()
        .orElse(null);
  }

  Term truth(boolean value) {
    return new Term.Whole(value ? BigInteger.ONE : BigInteger.ZERO, bool);
  }

  Term number(long value) {
    return new Term.Whole(BigInteger.valueOf(value), wholeConstant);
  }

  private static DataType.Ordinal number(
      String name, DataType.Kind kind, int size, boolean signed, boolean adaptable) {
    BigInteger limit = BigInteger.ONE.shiftLeft(size * 8 - (signed ? 1 : 0));
    return new DataType.Ordinal(
        name,
        kind,
        size,
        signed ? limit.negate() : BigInteger.ZERO,
        limit.subtract(BigInteger.ONE),
        null,
        adaptable);
  }

  private DataType.Ordinal whole(String name, int size, boolean signed) {
    return add(number(name, DataType.Kind.WHOLE, size, signed, false));
  }

  private DataType.SetType bits(String name, int size) {
    int last = size * 8 - 1;
    var element =
        new DataType.Ordinal(
            "[0.." + last + "]",
            DataType.Kind.WHOLE,
            word,
            BigInteger.ZERO,
            BigInteger.valueOf(last),
            natural,
            false);
    return new DataType.SetType(name, element, size, size, true);
  }

  private <T extends DataType> T add(T type) {
    byName.put(type.name(), type);
    return type;
  }
}
