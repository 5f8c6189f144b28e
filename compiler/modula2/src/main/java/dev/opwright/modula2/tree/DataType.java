package dev.opwright.modula2.tree;

import dev.opwright.modula2.resolve.LoadedModule;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Modula-2 type, laid out for one target. Two types are the same only if they are one object. */
public sealed interface DataType {
  /** The type of whatever was reported as wrong. It fits everywhere, so errors do not cascade. */
  DataType INVALID = new Invalid();

  /** How a message names it. */
  String name();

  long size();

  default int alignment() {
    return (int) size();
  }

  /** What it is made of: the full type of an opaque one. */
  default DataType actual() {
    return this;
  }

  /** Whether a value is one number, as against a block of memory. */
  default boolean isScalar() {
    return true;
  }

  /** The families of ordinal types. STORAGE is that of WORD and BYTE. */
  enum Kind {
    WHOLE,
    CHARACTER,
    BOOLEAN,
    ENUMERATION,
    ADDRESS,
    STORAGE
  }

  /**
   * A type whose values are counted.
   *
   * @param host the type of which this is a subrange
   * @param adaptable whether it mixes with both INTEGER and CARDINAL, as the result of ORD does
   */
  record Ordinal(
      String name,
      Kind kind,
      long size,
      BigInteger low,
      BigInteger high,
      @Nullable Ordinal host,
      boolean adaptable)
      implements DataType {
    public Ordinal base() {
      return host == null ? this : host;
    }

    public boolean signed() {
      return base().low.signum() < 0;
    }

    public BigInteger count() {
      return high.subtract(low).add(BigInteger.ONE);
    }

    public boolean holds(BigInteger value) {
      return value.compareTo(low) >= 0 && value.compareTo(high) <= 0;
    }

    public boolean holds(Ordinal other) {
      return holds(other.low) && holds(other.high);
    }

    /** Whether it takes part in arithmetic. */
    public boolean isNumeric() {
      return kind == Kind.WHOLE || kind == Kind.ADDRESS;
    }

    /** What remains of a value in this type's bytes. */
    public BigInteger wrap(BigInteger value) {
      BigInteger modulus = BigInteger.ONE.shiftLeft((int) size * 8);
      BigInteger bits = value.mod(modulus);
      return signed() && bits.testBit((int) size * 8 - 1) ? bits.subtract(modulus) : bits;
    }
  }

  record Floating(String name, long size) implements DataType {}

  record Pointer(String name, long size, Deferred<DataType> target) implements DataType {}

  /** A type whose full declaration only {@code module} sees. */
  record Opaque(String name, LoadedModule module, Deferred<DataType> full) implements DataType {
    @Override
    public long size() {
      return actual().size();
    }

    @Override
    public int alignment() {
      return actual().alignment();
    }

    @Override
    public DataType actual() {
      return full.get().actual();
    }

    @Override
    public boolean isScalar() {
      return actual().isScalar();
    }
  }

  record ProcedureType(String name, long size, Deferred<Signature> signature) implements DataType {}

  /** Bit 0 stands for the least element. A set of more than a word is a block of bytes. */
  record SetType(String name, Ordinal element, long size, int alignment, boolean isScalar)
      implements DataType {}

  /** The types whose values are handled through their address. */
  sealed interface Structured extends DataType {
    @Override
    default boolean isScalar() {
      return false;
    }
  }

  /** The two kinds of array. */
  sealed interface Indexed extends Structured {
    DataType element();

    @Override
    default int alignment() {
      return element().alignment();
    }
  }

  record Array(String name, Ordinal index, DataType element, long size) implements Indexed {}

  /** Its size is known only at run time. */
  record OpenArray(DataType element) implements Indexed {
    @Override
    public String name() {
      return "ARRAY OF " + element.name();
    }

    @Override
    public long size() {
      return 0;
    }
  }

  /** That of a string constant which has not yet met an array or CHAR. */
  record StringType(long size) implements Structured {
    @Override
    public String name() {
      return "a string";
    }

    @Override
    public int alignment() {
      return 1;
    }
  }

  record RecordType(
      String name, List<Member> members, Map<String, Field> fields, long size, int alignment)
      implements Structured {}

  /** A part of a record, in the order that a constructor follows. */
  sealed interface Member {}

  record Field(DataType type, long offset) implements Member {}

  record Variants(@Nullable Field tag, DataType tagType, List<Variant> variants)
      implements Member {}

  /** One alternative; that of ELSE has no labels. */
  record Variant(List<Interval> labels, List<Member> members) {}

  /** See {@link #INVALID}. */
  record Invalid() implements DataType {
    @Override
    public String name() {
      return "an unknown type";
    }

    @Override
    public long size() {
      return 1;
    }
  }
}
