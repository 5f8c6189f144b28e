package dev.opwright.il;

import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One step of a block. Of an address, only the program's pointer width counts. */
public sealed interface Instruction {
  /** The temporary that is assigned, if any. */
  default @Nullable Temp result() {
    return null;
  }

  /** What is read, in the order of the text. */
  List<Value> operands();

  /** The type at which an operand is read, where addresses have type {@code pointer}. */
  Type operandType(int index, Type pointer);

  /** The same instruction with its operands and its result replaced. */
  Instruction map(UnaryOperator<Value> use, UnaryOperator<Temp> define);

  default Instruction mapOperands(UnaryOperator<Value> use) {
    return map(use, temp -> temp);
  }

  /** Whether it is an access that a device may see: it happens once, whole, and in its order. */
  default boolean isVolatile() {
    return false;
  }

  /** An instruction whose result depends on its operands alone. */
  sealed interface Pure extends Instruction {
    @Override
    Temp result();
  }

  /** A copy, a negation or a conversion. */
  record UnaryOp(Temp result, Unary op, Value operand) implements Pure {
    @Override
    public List<Value> operands() {
      return List.of(operand);
    }

    @Override
    public Type operandType(int index, Type pointer) {
      return Objects.requireNonNull(op.operandType(result.type()));
    }

    @Override
    public UnaryOp map(UnaryOperator<Value> use, UnaryOperator<Temp> define) {
      Value value = use.apply(operand);
      return new UnaryOp(define.apply(result), op, value);
    }
  }

  /** Arithmetic at the result's type. */
  record BinaryOp(Temp result, Binary op, Value left, Value right) implements Pure {
    @Override
    public List<Value> operands() {
      return List.of(left, right);
    }

    @Override
    public Type operandType(int index, Type pointer) {
      return index == 0 ? result.type() : op.rightType(result.type());
    }

    @Override
    public BinaryOp map(UnaryOperator<Value> use, UnaryOperator<Temp> define) {
      Value a = use.apply(left);
      Value b = use.apply(right);
      return new BinaryOp(define.apply(result), op, a, b);
    }
  }

  /** Gives 1 if the relation holds between two operands of {@code type}, or else 0. */
  record Compare(Temp result, Relation relation, Type type, Value left, Value right)
      implements Pure {
    @Override
    public List<Value> operands() {
      return List.of(left, right);
    }

    @Override
    public Type operandType(int index, Type pointer) {
      return type;
    }

    @Override
    public Compare map(UnaryOperator<Value> use, UnaryOperator<Temp> define) {
      Value a = use.apply(left);
      Value b = use.apply(right);
      return new Compare(define.apply(result), relation, type, a, b);
    }
  }

  /** Reads memory. {@code signed} says how a scalar narrower than the result is extended. */
  record Load(Temp result, Scalar scalar, boolean signed, Value address, boolean isVolatile)
      implements Instruction {
    public Load {
      isVolatile |= address instanceof Value.Const;
      signed |= scalar.size() * 8 >= result.type().bits();
    }

    @Override
    public List<Value> operands() {
      return List.of(address);
    }

    @Override
    public Type operandType(int index, Type pointer) {
      return pointer;
    }

    @Override
    public Load map(UnaryOperator<Value> use, UnaryOperator<Temp> define) {
      Value place = use.apply(address);
      return new Load(define.apply(result), scalar, signed, place, isVolatile);
    }
  }

  /** Writes the low bytes of a value. */
  record Store(Scalar scalar, Value value, Value address, boolean isVolatile)
      implements Instruction {
    public Store {
      isVolatile |= address instanceof Value.Const;
    }

    @Override
    public List<Value> operands() {
      return List.of(value, address);
    }

    @Override
    public Type operandType(int index, Type pointer) {
      return index == 0 ? scalar.carrier() : pointer;
    }

    @Override
    public Store map(UnaryOperator<Value> use, UnaryOperator<Temp> define) {
      return new Store(scalar, use.apply(value), use.apply(address), isVolatile);
    }
  }

  /** Takes stack space, aligned to at most 16, until the function returns. */
  record Alloc(Temp result, int alignment, Value size) implements Instruction {
    @Override
    public List<Value> operands() {
      return List.of(size);
    }

    @Override
    public Type operandType(int index, Type pointer) {
      return pointer;
    }

    @Override
    public Alloc map(UnaryOperator<Value> use, UnaryOperator<Temp> define) {
      Value bytes = use.apply(size);
      return new Alloc(define.apply(result), alignment, bytes);
    }
  }

  /** Copies bytes between places that are the same or do not overlap. */
  record Blit(Value source, Value target, int size) implements Instruction {
    @Override
    public List<Value> operands() {
      return List.of(source, target);
    }

    @Override
    public Type operandType(int index, Type pointer) {
      return pointer;
    }

    @Override
    public Blit map(UnaryOperator<Value> use, UnaryOperator<Temp> define) {
      return new Blit(use.apply(source), use.apply(target), size);
    }
  }

  /** One argument of a call. An aggregate is given by its address; the callee gets a copy. */
  record Argument(AbiType type, Value value) {}

  /**
   * A call.
   *
   * @param returns how the result comes back; null exactly when {@code result} is
   * @param variadicFrom the index of the first argument after {@code ...}, or {@link #FIXED}
   */
  record Call(
      @Nullable Temp result,
      @Nullable AbiType returns,
      Value callee,
      List<Argument> arguments,
      int variadicFrom)
      implements Instruction {
    /** Marks a call without {@code ...}. */
    public static final int FIXED = -1;

    public Call {
      arguments = List.copyOf(arguments);
    }

    @Override
    public List<Value> operands() {
      var all = new ArrayList<Value>(arguments.size() + 1);
      all.add(callee);
      for (Argument argument : arguments) {
        all.add(argument.value());
      }
      return all;
    }

    @Override
    public Type operandType(int index, Type pointer) {
      return index == 0 ? pointer : arguments.get(index - 1).type().carrier(pointer);
    }

    @Override
    public Call map(UnaryOperator<Value> use, UnaryOperator<Temp> define) {
      Value target = use.apply(callee);
      var mapped = new ArrayList<Argument>(arguments.size());
      for (Argument argument : arguments) {
        mapped.add(new Argument(argument.type(), use.apply(argument.value())));
      }
      return new Call(
          result == null ? null : define.apply(result), returns, target, mapped, variadicFrom);
    }
  }

  /** Points the list at the address {@code list} to the first variadic argument. */
  record VaStart(Value list) implements Instruction {
    @Override
    public List<Value> operands() {
      return List.of(list);
    }

    @Override
    public Type operandType(int index, Type pointer) {
      return pointer;
    }

    @Override
    public VaStart map(UnaryOperator<Value> use, UnaryOperator<Temp> define) {
      return new VaStart(use.apply(list));
    }
  }

  /** Takes the next variadic argument; of an aggregate, its address. */
  record VaArg(Temp result, AbiType type, Value list) implements Instruction {
    public VaArg(Temp result, Value list) {
      this(result, result.type(), list);
    }

    @Override
    public List<Value> operands() {
      return List.of(list);
    }

    @Override
    public Type operandType(int index, Type pointer) {
      return pointer;
    }

    @Override
    public VaArg map(UnaryOperator<Value> use, UnaryOperator<Temp> define) {
      Value place = use.apply(list);
      return new VaArg(define.apply(result), type, place);
    }
  }

  /** Says where the code that follows came from. The file may be empty and the column zero. */
  record SourceLine(String file, int line, int column) implements Instruction {
    @Override
    public List<Value> operands() {
      return List.of();
    }

    @Override
    public Type operandType(int index, Type pointer) {
      throw new IndexOutOfBoundsException(index);
    }

    @Override
    public SourceLine map(UnaryOperator<Value> use, UnaryOperator<Temp> define) {
      return this;
    }
  }
}
