package dev.opwright.modula2.lower;

import dev.opwright.il.Instruction;
import dev.opwright.il.Scalar;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.modula2.tree.DataType;
import dev.opwright.modula2.tree.Procedure;
import dev.opwright.modula2.tree.Routine;
import dev.opwright.modula2.tree.Signature;
import dev.opwright.modula2.tree.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the variables of one routine live. A scalar whose address is never taken is a temporary. A
 * variable that a nested procedure uses lies in a block which that one reaches through its link.
 */
final class Frame {
  private final Lowering lowering;
  private final Emitter code;
  private final Routine routine;
  private final Map<Variable, Value.Temp> temporaries = new HashMap<>();
  private final Map<Variable, Value> slots = new HashMap<>();

  /** For an indirect variable: its address, then the upper bound of each open dimension. */
  private final Map<Variable, List<Value>> cells = new HashMap<>();

  private final List<Instruction> zeroing = new ArrayList<>();
  private Value link = Value.of(0);
  private Value block = Value.of(0);
  private Value result = Value.of(0);

  Frame(Lowering lowering, Emitter code, Routine routine) {
    this.lowering = lowering;
    this.code = code;
    this.routine = routine;
  }

  static boolean isIndirect(Variable variable) {
    return variable.byReference() || variable.type() instanceof DataType.OpenArray;
  }

  static int openDimensions(DataType type) {
    return type instanceof DataType.OpenArray(DataType element) ? 1 + openDimensions(element) : 0;
  }

  /** Declares the parameters: the link, the place for a structured result, then those written. */
  void enter() {
    Procedure procedure = routine.procedure();
    Signature signature = procedure.signature();
    if (procedure.parent() != null) {
      link = code.parameter(code.pointer, "link");
    }
    if (signature.result() != null && !signature.result().isScalar()) {
      result = code.parameter(code.pointer, "result");
    }
    if (signature.variadic()) {
      code.out.makeVariadic();
    }
    if (lowering.enclosing.contains(procedure)) {
      long size =
          lowering.frameLayout(procedure).entrySet().stream()
              .mapToLong(entry -> entry.getValue() + lowering.roomInFrame(entry.getKey()))
              .max()
              .orElse(lowering.cellSize());
      block = code.slot(size, 8, "frame");
      code.store(code.pointer, link, block);
    }
    routine.parameters().forEach(this::receive);
  }

  private void receive(Variable parameter) {
    DataType type = parameter.type();
    if (type.isScalar() && !parameter.byReference()) {
      Value.Temp value = code.parameter(Shape.of(type), parameter.name());
      if (livesInTemporary(parameter)) {
        temporaries.put(parameter, value);
      } else {
        code.store(Shape.of(type), value, address(parameter));
      }
      return;
    }
    var received = new ArrayList<Value>(List.of(code.parameter(code.pointer, parameter.name())));
    boolean foreign = routine.procedure().signature().foreign();
    for (int dimension = 0; dimension < openDimensions(type); dimension++) {
      received.add(
          foreign
              ? Value.of(Short.MAX_VALUE)
              : code.parameter(lowering.word, parameter.name() + ".high"));
    }
    if (!isIndirect(parameter)) {
      code.copy(received.getFirst(), address(parameter), Value.of(type.size()));
      return;
    }
    if (!parameter.byReference() && !foreign && needsCopies()) {
      // The zero after the copy keeps a string terminated for C.
      Value size = openSize(type, received.subList(1, received.size()));
      Value copy =
          code.out.alloc(code.offset(size, 1), Math.min(type.alignment(), code.pointer.size()));
      code.copy(received.getFirst(), copy, size);
      code.out.store(Scalar.B, Value.of(0), code.add(code.pointer.type(), copy, size));
      received.set(0, copy);
    }
    bind(parameter, received);
  }

  /** The library changes no open value parameter, so only an open VAR parameter could alter one. */
  private boolean needsCopies() {
    return !routine.bundled()
        || routine.parameters().stream()
            .anyMatch(other -> other.byReference() && other.type() instanceof DataType.OpenArray);
  }

  /** The size in bytes of an array whose open dimensions have these upper bounds. */
  Value openSize(DataType type, List<Value> highs) {
    if (!(type instanceof DataType.OpenArray(DataType element))) {
      return Value.of(type.size());
    }
    Value count =
        code.offset(code.resized(highs.getFirst(), lowering.word, code.pointer.type()), 1);
    return code.multiply(
        code.pointer.type(), count, openSize(element, highs.subList(1, highs.size())));
  }

  void bind(Variable variable, List<Value> values) {
    if (!isCaptured(variable)) {
      cells.put(variable, values);
      return;
    }
    for (int index = 0; index < values.size(); index++) {
      code.store(
          index == 0 ? code.pointer : lowering.word, values.get(index), inBlock(variable, index));
    }
  }

  /** Where a structured result goes. */
  Value result() {
    return result;
  }

  /** The instructions that give each temporary variable a first value. */
  List<Instruction> zeroing() {
    return zeroing;
  }

  /** The temporary that is the variable; null if it lives in memory. */
  Value.@Nullable Temp temporary(Variable variable) {
    Value.Temp temp = temporaries.get(variable);
    if (temp == null && livesInTemporary(variable)) {
      temp = code.out.temp(Shape.of(variable.type()).type(), variable.name());
      temporaries.put(variable, temp);
      zeroing.add(new Instruction.UnaryOp(temp, Unary.COPY, Value.of(0)));
    }
    return temp;
  }

  private boolean livesInTemporary(Variable variable) {
    return variable.owner() != null
        && variable.type().isScalar()
        && !variable.byReference()
        && !isCaptured(variable)
        && !lowering.program.addressed().contains(variable);
  }

  private boolean isCaptured(Variable variable) {
    return lowering.program.captured().getOrDefault(variable.owner(), Set.of()).contains(variable);
  }

  Value address(Variable variable) {
    if (variable.owner() == null) {
      return lowering.statics.global(variable);
    }
    if (isIndirect(variable)) {
      return cell(variable, 0);
    }
    return isCaptured(variable)
        ? inBlock(variable, 0)
        : slots.computeIfAbsent(variable, _ -> code.slot(variable.type(), variable.name()));
  }

  List<Value> highs(Variable variable) {
    return IntStream.rangeClosed(1, openDimensions(variable.type()))
        .mapToObj(index -> cell(variable, index))
        .toList();
  }

  private Value cell(Variable variable, int index) {
    return isCaptured(variable)
        ? code.load(index == 0 ? code.pointer : lowering.word, inBlock(variable, index))
        : Objects.requireNonNull(cells.get(variable)).get(index);
  }

  private Value inBlock(Variable variable, int cell) {
    Procedure owner = Objects.requireNonNull(variable.owner());
    return code.offset(
        blockOf(owner),
        Objects.requireNonNull(lowering.frameLayout(owner).get(variable))
            + (long) cell * lowering.cellSize());
  }

  /** The block of this procedure, or of one around it. */
  Value blockOf(Procedure owner) {
    if (owner == routine.procedure()) {
      return block;
    }
    Value found = link;
    for (Procedure outer = routine.procedure().parent();
        outer != null && outer != owner;
        outer = outer.parent()) {
      found = code.load(code.pointer, found);
    }
    return found;
  }
}
