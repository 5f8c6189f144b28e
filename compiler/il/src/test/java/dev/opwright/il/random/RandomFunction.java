package dev.opwright.il.random;

import static dev.opwright.il.Value.global;
import static dev.opwright.il.Value.of;
import static dev.opwright.il.random.RandomPrograms.TRIPLE;

import dev.opwright.il.AbiType;
import dev.opwright.il.Binary;
import dev.opwright.il.Function;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.FunctionBuilder.Label;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.Argument;
import dev.opwright.il.Linkage;
import dev.opwright.il.Relation;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Emits one random function, which may call those made before it. */
final class RandomFunction {
  private static final int MAX_NESTING = 3;

  private final Random random;
  private final List<Function> callees;
  private final boolean isTop;
  private final int statements;
  private final Type pointer;
  private final List<Type> types;
  private final AbiType returns;
  private final FunctionBuilder out;
  private final RandomValues values;
  private final List<Label> escapes = new ArrayList<>();

  RandomFunction(Random random, RandomPrograms.Shape shape, List<Function> callees, boolean isTop) {
    this.random = random;
    this.callees = callees;
    this.isTop = isTop;
    statements = isTop || random.nextBoolean() ? shape.statements() : random.nextInt(2);
    pointer = Type.pointer(shape.pointerBits());
    types =
        shape.floats()
            ? List.of(Type.W, Type.W, Type.L, Type.L, Type.S, Type.D)
            : List.of(Type.W, Type.W, Type.L);
    returns = isTop ? null : abiType();
    out = new FunctionBuilder("f" + callees.size(), Linkage.LOCAL, returns, shape.pointerBits());
    values = new RandomValues(random, out, pointer, types);
  }

  private AbiType abiType() {
    return switch (random.nextInt(10)) {
      case 0 -> TRIPLE;
      case 1 -> AbiType.SubWord.values()[random.nextInt(4)];
      default -> types.get(random.nextInt(types.size()));
    };
  }

  Function build() {
    if (!isTop) {
      parameters();
    }
    for (int i = 0; i < 1 + Math.min(statements, 7); i++) {
      Type type = values.pick(types);
      Value first = values.value(type, 1);
      values.variables.add(out.unary(Unary.COPY, type, first));
    }
    for (int i = 0; i < Math.min(statements, 2); i++) {
      Value slot = out.slot(16, 8, "slot");
      out.store(Scalar.H, values.constant(Type.W), slot);
      out.store(Scalar.W, values.constant(Type.W), offset(slot, 4));
      out.store(Scalar.L, values.constant(Type.L), offset(slot, 8));
      values.slots.add(slot);
    }
    for (int i = 0; i < statements; i++) {
      statement(0);
    }
    if (isTop) {
      callees.forEach(this::call);
    }
    if (statements > 1) {
      values.variables.forEach(variable -> observe(variable.type(), variable));
    }
    out.ret(returns == null ? null : passed(returns));
    return out.build();
  }

  private void parameters() {
    var declared = new ArrayList<Function.Parameter>();
    for (int i = random.nextInt(random.nextBoolean() ? 3 : 12); i >= 0; i--) {
      AbiType type = abiType();
      declared.add(new Function.Parameter(type, out.parameter(type, "p")));
    }
    declared.forEach(
        parameter -> values.variables.add(received(parameter.type(), parameter.temp())));
    if (random.nextInt(6) == 0) {
      out.makeVariadic();
      Value list = out.slot(32, 8, "list");
      out.add(new Instruction.VaStart(list));
      for (Type type : variadicTypes()) {
        Temp next = out.temp(type, "");
        out.add(new Instruction.VaArg(next, list));
        values.variables.add(next);
      }
    }
  }

  private List<Type> variadicTypes() {
    return types.stream().filter(type -> type != Type.S).toList();
  }

  private Value offset(Value base, int offset) {
    return out.binary(Binary.ADD, pointer, base, of(offset));
  }

  private Temp received(AbiType type, Temp temp) {
    if (type == TRIPLE) {
      Value place = offset(temp, 4 * random.nextInt(3));
      Temp field = out.load(Type.W, Scalar.W, true, place);
      out.store(Scalar.W, of(1), place);
      return field;
    }
    return type instanceof AbiType.SubWord part ? out.unary(part.extension(), Type.W, temp) : temp;
  }

  private Value passed(AbiType type) {
    return type == TRIPLE
        ? offset(global("memory"), 4 * random.nextInt(16))
        : values.value(type.carrier(pointer), 1);
  }

  private void statement(int nesting) {
    Type type = values.pick(types);
    switch (random.nextInt(nesting < MAX_NESTING ? 15 : 10)) {
      case 0, 1, 2, 3 -> {
        Temp variable = values.pick(values.variables);
        out.assign(variable, values.value(variable.type(), random.nextInt(4)));
      }
      case 4, 5 -> {
        Scalar scalar = values.scalar(type);
        out.store(scalar, values.withoutNan(type, values.value(type, 2)), values.address(scalar));
      }
      case 6, 7 -> observe(type, values.value(type, 2));
      case 8 -> {
        if (!callees.isEmpty() && values.counters.size() <= (isTop ? 1 : 0)) {
          call(values.pick(callees));
        } else {
          Value memory = global("memory");
          out.blit(offset(memory, 64), offset(memory, random.nextInt(24)), random.nextInt(40));
        }
      }
      case 9 -> {
        if (!escapes.isEmpty()) {
          Label stay = out.label("stay");
          out.branch(values.comparison(Type.W, 0), values.pick(escapes), stay);
          out.place(stay);
        }
      }
      case 10, 11, 12 -> conditional(nesting + 1);
      default -> loop(nesting + 1);
    }
  }

  private void sequence(int nesting) {
    for (int i = random.nextInt(4); i > 0; i--) {
      statement(nesting);
    }
  }

  private void conditional(int nesting) {
    Label yes = out.label("then");
    Label no = out.label("else");
    Label end = out.label("end");
    out.branch(
        random.nextBoolean() ? values.comparison(Type.W, 1) : values.value(Type.W, 1), yes, no);
    out.place(yes);
    sequence(nesting);
    out.jump(random.nextInt(8) == 0 ? no : end);
    out.place(no);
    sequence(nesting);
    out.place(end);
  }

  /** A counted loop, tested at the top or at the bottom, and now and then entered at both. */
  private void loop(int nesting) {
    Label test = out.label("test");
    Label body = out.label("body");
    Label step = out.label("step");
    Label done = out.label("done");
    Temp counter = out.unary(Unary.COPY, Type.W, of(random.nextInt(2)));
    Value bound =
        random.nextBoolean()
            ? of(random.nextInt(7))
            : out.binary(Binary.AND, Type.W, values.value(Type.W, 0), of(7));
    Value entry = random.nextInt(8) == 0 ? values.value(Type.W, 0) : null;
    if (entry != null) {
      out.branch(entry, test, body);
    } else if (random.nextInt(4) == 0) {
      out.jump(body);
    }
    out.place(test);
    Relation relation = values.pick(List.of(Relation.SLT, Relation.ULT, Relation.SLE));
    out.branch(out.compare(relation, Type.W, counter, bound), body, done);
    out.place(body);
    values.counters.add(counter);
    escapes.addAll(List.of(step, done));
    statement(nesting);
    sequence(nesting);
    escapes.removeAll(List.of(step, done));
    values.counters.removeLast();
    out.place(step);
    out.assign(counter, out.binary(Binary.ADD, Type.W, counter, of(1 + random.nextInt(4) / 3)));
    out.jump(test);
    out.place(done);
  }

  private void call(Function callee) {
    var arguments = new ArrayList<Argument>();
    for (Function.Parameter parameter : callee.parameters()) {
      arguments.add(new Argument(parameter.type(), passed(parameter.type())));
    }
    int variadicFrom = callee.variadic() ? arguments.size() : Instruction.Call.FIXED;
    if (callee.variadic()) {
      variadicTypes().forEach(type -> arguments.add(new Argument(type, passed(type))));
    }
    Temp result = out.call(callee.returns(), global(callee.name()), arguments, variadicFrom);
    Temp value = received(callee.returns(), result);
    observe(value.type(), value);
  }

  /** Stirs a value into the checksum. */
  private void observe(Type type, Value value) {
    Type integer = type.bits() == 32 ? Type.W : Type.L;
    Value bits =
        type.isFloat() ? out.unary(Unary.CAST, integer, values.withoutNan(type, value)) : value;
    if (integer == Type.L) {
      Value high = out.binary(Binary.SHR, Type.L, bits, of(32));
      bits = out.binary(Binary.ADD, Type.W, bits, out.binary(Binary.MUL, Type.W, high, of(3)));
    }
    Value sum = out.load(Type.W, Scalar.W, true, global("sum"));
    Value stirred = out.binary(Binary.MUL, Type.W, sum, of(33));
    out.store(Scalar.W, out.binary(Binary.XOR, Type.W, stirred, bits), global("sum"));
  }
}
