package dev.opwright.modula2.lower;

import dev.opwright.diagnostics.Span;
import dev.opwright.il.AbiType;
import dev.opwright.il.Binary;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.Instruction;
import dev.opwright.il.Linkage;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Interval;
import dev.opwright.modula2.tree.Procedure;
import dev.opwright.modula2.tree.Signature;
import dev.opwright.modula2.tree.Term;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** Writes the instructions of one function, at the level of shapes and blocks of memory. */
final class Emitter {
  /** Past this many bytes a copy is a call, which keeps code small. */
  private static final int LARGEST_BLIT = 64;

  final FunctionBuilder out;
  final Shape pointer;
  private final Lowering lowering;
  boolean marksLines;

  Emitter(Lowering lowering, String symbol, Linkage linkage, @Nullable AbiType returns) {
    this.lowering = lowering;
    pointer = lowering.pointer;
    out = new FunctionBuilder(symbol, linkage, returns, lowering.options.pointerBits());
  }

  /** Values travel as in C: on a small machine, a narrow one takes fewer registers than a word. */
  AbiType passed(Shape shape) {
    return passed(shape, pointer);
  }

  static AbiType passed(Shape shape, Shape pointer) {
    if (pointer.size() > 2 || shape.size() > 2) {
      return shape.type();
    }
    return shape.size() == 1
        ? shape.signed() ? AbiType.SubWord.SB : AbiType.SubWord.UB
        : shape.signed() ? AbiType.SubWord.SH : AbiType.SubWord.UH;
  }

  /** Says which line the code that follows is of, if lines are wanted. */
  void mark(Span place) {
    if (marksLines) {
      out.add(new Instruction.SourceLine(place.source().name(), place.line(), 0));
    }
  }

  Value load(Shape shape, Value address) {
    return out.load(shape.type(), shape.scalar(), shape.signed(), address);
  }

  void store(Shape shape, Value value, Value address) {
    out.store(shape.scalar(), value, address);
  }

  /** Loads from an address within a variable, which may be a device. */
  Value load(Shape shape, Value address, Term variable) {
    Value.Temp result = out.temp(shape.type(), "");
    out.add(
        new Instruction.Load(
            result, shape.scalar(), shape.signed(), address, isVolatile(variable)));
    return result;
  }

  void store(Shape shape, Value value, Value address, Term variable) {
    out.add(new Instruction.Store(shape.scalar(), value, address, isVolatile(variable)));
  }

  private boolean isVolatile(Term variable) {
    return lowering.reachesDevices && Pointers.isIndirect(variable);
  }

  Value slot(DataType type, String hint) {
    return slot(Math.max(1, type.size()), type.alignment(), hint);
  }

  /** No processor needs more alignment than its pointers have, and its stack may keep no more. */
  Value slot(long size, int alignment, String hint) {
    return out.slot(size, Math.min(alignment, pointer.size()), hint);
  }

  /** A value that later assignments to a variable leave alone. */
  Value.Temp fixed(Type type, Value value) {
    Value.Temp copy = out.temp(type, "");
    out.assign(copy, value);
    return copy;
  }

  Value add(Type type, Value left, Value right) {
    if (right instanceof Value.Const(long b)) {
      if (left instanceof Value.Const(long a)) {
        return Value.of(a + b);
      }
      if (b <= 0) {
        return b == 0 ? left : out.binary(Binary.SUB, type, left, Value.of(-b));
      }
    }
    return out.binary(Binary.ADD, type, left, right);
  }

  Value multiply(Type type, Value left, Value right) {
    if (right instanceof Value.Const(long b) && (b == 1 || left instanceof Value.Const)) {
      return left instanceof Value.Const(long a) ? Value.of(a * b) : left;
    }
    return out.binary(Binary.MUL, type, left, right);
  }

  Value offset(Value address, long bytes) {
    return add(pointer.type(), address, Value.of(bytes));
  }

  /** Declares the next parameter. */
  Value.Temp parameter(Shape shape, String name) {
    return received(shape, out.parameter(passed(shape), name));
  }

  /** Says again that a value from a call is narrow, so that a 16-bit processor can rely on it. */
  Value.Temp received(Shape shape, Value.Temp value) {
    if (pointer.size() == 2 && shape.size() < 4) {
      out.add(new Instruction.UnaryOp(value, Unary.extension(shape.size(), shape.signed()), value));
    }
    return value;
  }

  /** Wraps the result of arithmetic on a narrow shape. */
  Value narrowed(Shape shape, Value value) {
    return shape.size() < 4
        ? out.unary(Unary.extension(shape.size(), shape.signed()), Type.W, value)
        : value;
  }

  /** The same integer in a temporary of another type, with no regard to a narrow shape. */
  Value resized(Value value, Shape from, Type to) {
    if (value instanceof Value.Const || from.type() == to) {
      return value;
    }
    return out.unary(to == Type.L ? Unary.extension(4, from.signed()) : Unary.COPY, to, value);
  }

  Value convert(Value value, Shape from, Shape to) {
    if (from.floating() && to.floating()) {
      return from.size() == to.size()
          ? value
          : out.unary(to.size() == 8 ? Unary.EXTS : Unary.TRUNCD, to.type(), value);
    }
    if (from.floating()) {
      boolean signed = to.signed() || to.size() < 4;
      Unary op =
          from.size() == 4
              ? (signed ? Unary.STOSI : Unary.STOUI)
              : signed ? Unary.DTOSI : Unary.DTOUI;
      return narrowed(to, out.unary(op, to.type(), value));
    }
    if (to.floating()) {
      Unary op =
          from.size() == 8
              ? (from.signed() ? Unary.SLTOF : Unary.ULTOF)
              : from.signed() ? Unary.SWTOF : Unary.UWTOF;
      return out.unary(op, to.type(), value);
    }
    boolean preserved =
        from.signed() == to.signed()
            ? from.size() <= to.size()
            : to.signed() && from.size() < to.size();
    Value resized = resized(value, from, to.type());
    return preserved ? resized : narrowed(to, resized);
  }

  void copy(Value source, Value target, Value size) {
    if (size instanceof Value.Const(long bytes) && bytes <= LARGEST_BLIT) {
      if (bytes > 0) {
        out.blit(source, target, (int) bytes);
      }
    } else {
      runtime("Move", target, source, size);
    }
  }

  /** Calls a procedure of the runtime, whose parameters are all scalars. */
  Value runtime(String name, Value... values) {
    Procedure procedure = lowering.runtime(name);
    var arguments = new ArrayList<Instruction.Argument>();
    for (Signature.Parameter parameter : procedure.signature().parameters()) {
      arguments.add(
          new Instruction.Argument(passed(Shape.of(parameter.type())), values[arguments.size()]));
    }
    DataType result = procedure.signature().result();
    if (result != null) {
      Shape shape = Shape.of(result);
      return received(shape, out.call(passed(shape), lowering.reference(procedure), arguments));
    }
    out.callVoid(lowering.reference(procedure), arguments);
    return Value.of(0);
  }

  /** Goes on only if the condition holds. */
  void require(Value condition, FunctionBuilder.Label otherwise) {
    FunctionBuilder.Label next = out.label("ok");
    out.branch(condition, next, otherwise);
    out.place(next);
  }

  /** Jumps, unless this place cannot be reached. */
  void leaveFor(FunctionBuilder.Label target) {
    if (out.isOpen()) {
      out.jump(target);
    }
  }

  /** Whether a value lies in an interval, which its shape can hold, by one unsigned comparison. */
  Value within(Type type, Value value, Interval range) {
    Value distance = add(type, value, Value.of(-range.low().longValue()));
    return out.compare(
        Relation.ULE, type, distance, Value.of(range.high().subtract(range.low()).longValue()));
  }
}
