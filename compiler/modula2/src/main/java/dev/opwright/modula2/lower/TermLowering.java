package dev.opwright.modula2.lower;

import dev.opwright.diagnostics.Span;
import dev.opwright.il.Binary;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.Instruction;
import dev.opwright.il.Relation;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.modula2.syntax.Operator;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Interval;
import dev.opwright.modula2.tree.Procedure;
import dev.opwright.modula2.tree.Term;
import dev.opwright.modula2.tree.Variable;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lowers expressions: a scalar to its value, anything else to its address. */
final class TermLowering {
  final Lowering lowering;
  final Emitter code;
  final Checks checks;
  final Frame frame;
  final SetLowering sets;
  final CallLowering calls;
  private final ArithmeticLowering arithmetic;
  private final FunctionBuilder out;
  private final boolean bundled;

  TermLowering(Lowering lowering, Emitter code, Frame frame, Checks checks, boolean bundled) {
    this.bundled = bundled;
    this.lowering = lowering;
    this.code = code;
    this.frame = frame;
    this.checks = checks;
    out = code.out;
    sets = new SetLowering(this, code);
    calls = new CallLowering(this, code);
    arithmetic = new ArithmeticLowering(code, checks);
  }

  /** The library makes pointers only into its own memory. */
  void noteMadePointer(boolean made) {
    lowering.makesPointers |= made && !bundled;
  }

  Value value(Term term) {
    noteMadePointer(Pointers.isFromNumber(term));
    Shape shape = Shape.of(term.type());
    return switch (term) {
      case Term.Whole(BigInteger value, _) -> Value.of(value.longValue());
      case Term.Real(double value, _) -> shape.constant(value);
      case Term.ProcedureValue(Procedure procedure, _) -> lowering.reference(procedure);
      case Term.Use(Variable variable, _) -> {
        Value temporary = frame.temporary(variable);
        yield temporary != null ? temporary : code.load(shape, frame.address(variable), term);
      }
      case Term.Part _, Term.Element _, Term.Target _ -> code.load(shape, address(term), term);
      case Term.Reinterpret(Term of, _) -> reinterpret(of, shape);
      case Term.Convert(Term of, DataType type, Span span) -> {
        Value value = value(of);
        if (span != null) {
          checks.range(value, of, (DataType.Ordinal) type, Fault.RANGE, span);
        }
        yield code.convert(value, Shape.of(of.type()), shape);
      }
      case Term.Operation operation
          when operation.operator() == Operator.AND || operation.operator() == Operator.OR ->
          truth(term, shape);
      case Term.Operation operation when operation.type() instanceof DataType.SetType ->
          sets.combine(operation);
      case Term.Operation operation ->
          arithmetic.apply(
              operation.operator(),
              shape,
              value(operation.left()),
              value(operation.right()),
              operation.span());
      case Term.Comparison comparison ->
          code.resized(compare(comparison), new Shape(4, false, false), shape.type());
      case Term.Call call -> calls.call(call);
      case Term.SetBuilder builder -> sets.build(builder);
      case Term.Intrinsic intrinsic -> intrinsic(intrinsic, shape);
      case Term.Text _, Term.Structure _, Term.Invalid _ ->
          throw new IllegalArgumentException(term.type().name() + " is no scalar");
    };
  }

  /** The address of a variable, or of a copy of any other value. */
  Value address(Term term) {
    boolean block = !term.type().isScalar();
    return switch (term) {
      case Term.Use(Variable variable, _) when frame.temporary(variable) == null ->
          frame.address(variable);
      case Term.Part(Term of, long offset, _) -> code.offset(address(of), offset);
      case Term.Element element -> element(element);
      case Term.Target(Term pointer, _, Span span) -> {
        Value address = value(pointer);
        if (span != null) {
          checks.nonZero(code.pointer.type(), address, Fault.NIL, span);
        }
        yield address;
      }
      case Term.Reinterpret(Term of, DataType type) -> {
        noteMadePointer(Pointers.isPointer(type) != Pointers.isPointer(of.type()));
        yield address(of);
      }
      case Term.Call call when block -> calls.call(call);
      case Term.Operation operation when block -> sets.combine(operation);
      case Term.SetBuilder builder when block -> sets.build(builder);
      case Term.Intrinsic shift when block -> sets.shift(shift);
      case Term.Structure structure when !structure.isConstant() -> construct(structure);
      default -> {
        if (block) {
          noteMadePointer(Pointers.holdsNumber(term));
          yield lowering.statics.constant(term);
        }
        Value copy = code.slot(term.type(), "");
        storeAt(copy, term);
        yield copy;
      }
    };
  }

  void assign(Term target, Term value, @Nullable Span span) {
    if (target.type().isScalar()) {
      assign(target, value(value));
    } else if (target.type() instanceof DataType.OpenArray) {
      // Only a string constant gets here.
      Value size = size(target);
      if (checks.enabled() && span != null && value instanceof Term.Text(String bytes, _)) {
        code.require(
            out.compare(Relation.UGE, code.pointer.type(), size, Value.of(bytes.length())),
            checks.failure(Fault.RANGE, span));
      }
      Value length =
          code.resized(
              code.runtime("Length", address(value), size), lowering.word, code.pointer.type());
      code.runtime("MoveText", address(target), address(value), length, size);
    } else if (value instanceof Term.Text) {
      storeAt(address(target), value);
    } else {
      code.copy(address(value), address(target), Value.of(target.type().size()));
    }
  }

  void assign(Term target, Value value) {
    Value.Temp temporary = target instanceof Term.Use use ? frame.temporary(use.variable()) : null;
    if (temporary != null) {
      out.assign(temporary, value);
    } else {
      code.store(Shape.of(target.type()), value, address(target), target);
    }
  }

  void storeAt(Value address, Term value) {
    long size = value.type().size();
    if (value.type().isScalar()) {
      code.store(Shape.of(value.type()), value(value), address);
    } else if (value instanceof Term.Text(String bytes, DataType type)
        && bytes.length() + 1 < size
        && !(type instanceof DataType.StringType)) {
      code.runtime(
          "MoveText",
          address,
          lowering.statics.text(bytes, 0),
          Value.of(bytes.length()),
          Value.of(size));
    } else {
      code.copy(address(value), address, Value.of(size));
    }
  }

  /** The upper bounds of the open dimensions of an array. */
  List<Value> highs(Term array) {
    if (!(array.type() instanceof DataType.OpenArray)) {
      return List.of();
    }
    if (array instanceof Term.Element element) {
      List<Value> outer = highs(element.of());
      return outer.subList(1, outer.size());
    }
    return frame.highs(((Term.Use) array).variable());
  }

  Value size(Term term) {
    return frame.openSize(term.type(), highs(term));
  }

  private Value element(Term.Element element) {
    Value base = address(element.of());
    Value index = value(element.index());
    Shape shape = Shape.of(element.index().type());
    Type type = code.pointer.type();
    long low = 0;
    if (element.of().type() instanceof DataType.Array array) {
      checks.range(index, element.index(), array.index(), Fault.INDEX, element.span());
      low = array.index().low().longValue();
    } else if (checks.enabled()) {
      // A negative index passes for a large one.
      Type wide = shape.size() == 8 ? Type.L : lowering.word.type();
      Value high = code.resized(highs(element.of()).getFirst(), lowering.word, wide);
      code.require(
          out.compare(Relation.ULE, wide, code.resized(index, shape, wide), high),
          checks.failure(Fault.INDEX, element.span()));
    }
    Value position = code.add(type, code.resized(index, shape, type), Value.of(-low));
    return code.add(type, base, code.multiply(type, position, size(element)));
  }

  private Value construct(Term.Structure structure) {
    Value base = code.slot(structure.type(), "");
    for (Term.Piece piece : structure.pieces()) {
      if (piece.count() == 0) {
        continue;
      }
      Value first = code.offset(base, piece.offset());
      storeAt(first, piece.value());
      if (piece.count() > 1) {
        code.runtime(
            "Repeat", first, Value.of(piece.value().type().size()), Value.of(piece.count()));
      }
    }
    return base;
  }

  private Value reinterpret(Term of, Shape to) {
    if (!of.type().isScalar()) {
      // A block may be less strictly aligned than the scalar.
      Value copy = code.slot(to.size(), to.size(), "");
      code.copy(address(of), copy, Value.of(to.size()));
      return code.load(to, copy);
    }
    Shape from = Shape.of(of.type());
    return from.floating() != to.floating()
        ? out.unary(Unary.CAST, to.type(), value(of))
        : code.convert(value(of), from, to);
  }

  /** Evaluates a condition only as far as it takes to know it. */
  void branch(Term condition, FunctionBuilder.Label ifTrue, FunctionBuilder.Label ifFalse) {
    switch (condition) {
      case Term.Whole(BigInteger truth, _) -> out.jump(truth.signum() != 0 ? ifTrue : ifFalse);
      case Term.Intrinsic not when not.function() == Term.Intrinsic.Function.NOT ->
          branch(not.arguments().getFirst(), ifFalse, ifTrue);
      case Term.Operation(Operator operator, Term left, Term right, _, _) -> {
        FunctionBuilder.Label rest = out.label(operator == Operator.AND ? "and" : "or");
        branch(
            left,
            operator == Operator.AND ? rest : ifTrue,
            operator == Operator.AND ? ifFalse : rest);
        out.place(rest);
        branch(right, ifTrue, ifFalse);
      }
      case Term.Comparison comparison -> out.branch(compare(comparison), ifTrue, ifFalse);
      default -> out.branch(value(condition), ifTrue, ifFalse);
    }
  }

  private Value truth(Term condition, Shape shape) {
    Value.Temp result = code.fixed(shape.type(), Value.of(0));
    FunctionBuilder.Label holds = out.label("true");
    FunctionBuilder.Label done = out.label("done");
    branch(condition, holds, done);
    out.place(holds);
    out.assign(result, Value.of(1));
    out.place(done);
    return result;
  }

  private Value compare(Term.Comparison comparison) {
    if (comparison.right().type() instanceof DataType.SetType) {
      return sets.compare(comparison);
    }
    Shape shape = Shape.of(comparison.left().type());
    return out.compare(
        ArithmeticLowering.relation(comparison.operator(), shape),
        shape.type(),
        value(comparison.left()),
        value(comparison.right()));
  }

  private Value intrinsic(Term.Intrinsic intrinsic, Shape shape) {
    Type type = shape.type();
    Term operand =
        intrinsic.arguments().isEmpty() ? Term.INVALID : intrinsic.arguments().getFirst();
    return switch (intrinsic.function()) {
      case NOT -> out.binary(Binary.XOR, type, value(operand), Value.of(1));
      case NEGATE -> code.narrowed(shape, out.unary(Unary.NEG, type, value(operand)));
      case ABS -> arithmetic.abs(shape, value(operand));
      case CAP -> {
        Value letter = value(operand);
        Value small =
            code.within(
                type, letter, new Interval(BigInteger.valueOf('a'), BigInteger.valueOf('z')));
        yield out.binary(
            Binary.SUB, type, letter, out.binary(Binary.SHL, type, small, Value.of(5)));
      }
      case ODD ->
          out.binary(
              Binary.AND,
              type,
              code.resized(value(operand), Shape.of(operand.type()), type),
              Value.of(1));
      case ADDRESS -> address(operand);
      case HIGH -> highs(operand).getFirst();
      case SIZE -> code.resized(size(operand), code.pointer, type);
      case LENGTH -> code.runtime("Length", address(operand), size(operand));
      case SHIFT, ROTATE -> sets.shift(intrinsic);
      case VARARGS -> {
        // Room for the largest list of any processor that QBE knows.
        Value list = out.slot(code.pointer.size() == 8 ? 32 : 4, code.pointer.size(), "arguments");
        out.add(new Instruction.VaStart(list));
        yield list;
      }
      case VAARG -> {
        Value.Temp next = out.temp(type, "");
        out.add(new Instruction.VaArg(next, value(operand)));
        yield code.narrowed(shape, next);
      }
    };
  }
}
