package dev.opwright.readers.elaborate;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.ieee.FloatFormat;
import dev.opwright.isa.model.SlotType;
import dev.opwright.isa.state.Counter;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Term;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a term stands for. */
sealed interface Value {
  /** A constant that has no width until it meets one. */
  record Int(BigInteger value) implements Value {
    Int(long value) {
      this(BigInteger.valueOf(value));
    }
  }

  /** A computed value that has no width until it meets one, such as {@code 1 << n}. */
  record Unsized(Function<Type, Expr> in) implements Value {}

  /** A value. It reads no state, so later effects do not change it. */
  record Bits(Expr expr, Type type) implements Value {}

  /** Something that can be read, and unless {@code write} is null, assigned. */
  record Place(
      Type type,
      Function<Code, Expr> read,
      @Nullable BiConsumer<Code, Expr> write,
      WidePlaces.@Nullable Parts parts)
      implements Value {
    Place(Type type, Function<Code, Expr> read, @Nullable BiConsumer<Code, Expr> write) {
      this(type, read, write, null);
    }
  }

  record Text(String text) implements Value {}

  /** A term that is evaluated where it is used: a loop's variable, or a rule's parameter. */
  record Deferred(Term term, Scope scope) implements Value {}

  record Items(List<Deferred> items) implements Value {}

  record OfType(Type type) implements Value {}

  record OfFloat(FloatFormat format) implements Value {}

  /** What a float operation gives: its value and its flags, by name. */
  record FloatResult(Map<String, Value> members) implements Value {}

  /** A file of over 64 bits is several registers. */
  record File(List<Register> limbs, Type type) implements Value {
    Register register() {
      return limbs.getFirst();
    }
  }

  record Space(Memory memory, Type cell) implements Value {}

  record ProgramCounter(Counter counter) implements Value {}

  record Builtin(String name) implements Value {}

  /** A function, a rule, an option or a file of accessors: used through its declaration. */
  record Declared(Declaration.Named declaration) implements Value {}

  record OfSlot(SlotType type) implements Value {}

  record OfFormat(Format format) implements Value {}

  /** A variant's slot: {@code whole} is what its bare name means, and it has members. */
  record Slot(int index, SlotType type, Value whole) implements Value {}

  /** What a function without a result gives. */
  record Nothing() implements Value {}

  /** A name whose definition has a reported mistake. */
  record Broken() implements Value {}

  /** Null unless a value is a type. A float format is also the type of its bits. */
  static @Nullable Type typeOf(Value value) {
    return value instanceof OfFloat(FloatFormat format)
        ? Type.unsigned(format.width())
        : value instanceof OfType(Type type) ? type : null;
  }

  /** How a message names it. */
  default String describe() {
    return switch (this) {
      case Int _, Unsized _ -> "a number";
      case Bits bits -> "a " + bits.type + " value";
      case Place place -> "a " + place.type + " place";
      case Text _ -> "a string";
      case Items _ -> "a list";
      case OfType _ -> "a type";
      case OfFloat _ -> "a float format";
      case FloatResult _ -> "a result with flags";
      case File _ -> "a register file";
      case Space _ -> "a memory";
      case ProgramCounter _ -> "the counter";
      case Builtin _ -> "a function";
      case Declared(Declaration.Rule _) -> "a rule";
      case Declared(Declaration.Option _) -> "an option";
      case Declared(Declaration.Accessors _) -> "a register file";
      case Declared _ -> "a function";
      case OfSlot _, Slot _ -> "an operand";
      case OfFormat _ -> "a format";
      case Nothing _, Broken _, Deferred _ -> "nothing";
    };
  }
}
