package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.FloatOp;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.FloatOperation;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.ieee.FloatFormat;
import dev.opwright.isa.ieee.IntegerFormat;
import dev.opwright.isa.ieee.NumberFormat;
import dev.opwright.isa.ieee.Rounding;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Proves which {@link FloatOp} an opcode is. A register may hold a float with more bits round it,
 * as RISC-V puts ones above a single. That <em>box</em> is whatever the load makes; every other
 * instruction is proved to take its operands out of it, and to put its result into it.
 */
final class FloatPatterns {
  private final Survey survey;
  private final Proofs proofs;
  private final int bits;
  private final long floats;
  private final long general;

  /** By the bits of a format, what a register holds of a value. */
  private final Map<Integer, UnaryOperator<Expr>> boxes = new TreeMap<>();

  private final Map<String, Pattern> found = new LinkedHashMap<>();

  /** With no {@code floats}, floats lie in the {@code general} registers. */
  FloatPatterns(Survey survey, Proofs proofs, long floats, long general) {
    this.survey = survey;
    this.proofs = proofs;
    this.bits = survey.bits;
    this.floats = floats;
    this.general = general;
  }

  List<Pattern> patterns() {
    return List.copyOf(found.values());
  }

  /** The values of float operations that a formula uses. */
  static Set<Expr.Call> callsIn(Expr formula) {
    var calls = new LinkedHashSet<Expr.Call>();
    Formulas.contains(
        formula,
        it -> {
          if (it instanceof Expr.Call call
              && call.primitive() instanceof FloatOperation operation
              && operation.part() == FloatOperation.Part.VALUE) {
            calls.add(call);
          }
          return false;
        });
    return calls;
  }

  /** Gives the formats that float registers of some width hold; none if they cannot be used. */
  List<Integer> derive(List<Opcode> opcodes, int width) {
    for (int size : new int[] {32, 64}) {
      if (floats == 0 && size <= bits) {
        boxes.put(size, value -> Exprs.resize(value, bits, true));
      } else if (floats != 0) {
        opcodes.forEach(it -> load(it, size));
        if (boxes.containsKey(size)
            && opcodes.stream().filter(it -> store(it, size)).toList().isEmpty()) {
          boxes.remove(size);
        }
      }
    }
    for (Opcode opcode : opcodes) {
      Effects effects = opcode.effects();
      if (!effects.touchesMemory() && effects.results().size() == 1) {
        int result = effects.results().getFirst();
        Set<Expr.Call> calls = callsIn(effects.written(result));
        if (calls.size() == 1) {
          arithmetic(opcode, result, calls.iterator().next());
        } else if (calls.isEmpty()) {
          move(opcode, result);
        }
      }
    }
    return boxes.containsKey(width)
            && found.values().stream().anyMatch(it -> it.tree().op() == Op.COPY)
        ? List.copyOf(boxes.keySet())
        : List.of();
  }

  private boolean takes(Opcode opcode, int field, long registers) {
    return Fields.isPort(field) && (opcode.port(field).registers() & registers) == registers;
  }

  private boolean isFloat(Opcode opcode, int field) {
    return takes(opcode, field, floats == 0 ? general : floats);
  }

  private Expr box(Expr value) {
    return Objects.requireNonNull(boxes.get(value.width())).apply(value);
  }

  private boolean same(Expr a, Expr b) {
    return a.width() == b.width()
        && (a.equals(b)
            || !Formulas.contains(a, Expr.Call.class::isInstance)
                && proofs.equal(a, b, Exprs.TRUE));
  }

  private @Nullable Node address(PatternBuilder leaves, Effects.Access access, int size) {
    return access.memory() == survey.data && access.value().width() == size
        ? new FormulaTrees(bits, survey.data, leaves).address(access.address(), size / 8 - 1)
        : null;
  }

  private void load(Opcode opcode, int size) {
    Effects effects = opcode.effects();
    var leaves = new PatternBuilder(opcode, proofs);
    if (effects.loads().size() != 1
        || !effects.stores().isEmpty()
        || effects.results().size() != 1
        || !isFloat(opcode, effects.results().getFirst())) {
      return;
    }
    Effects.Access load = effects.loads().getFirst();
    Expr value = effects.written(effects.results().getFirst());
    if (Fields.in(value).cardinality() == 1
        && Fields.in(value).get(load.field())
        && address(leaves, load, size) instanceof Node address) {
      boxes.putIfAbsent(size, it -> Fields.replace(value, load.field(), it));
      if (same(value, box(load.value()))) {
        add(leaves, Node.sized(Op.LOAD, Node.inFloats(size), address));
      }
    }
  }

  private boolean store(Opcode opcode, int size) {
    Effects effects = opcode.effects();
    if (effects.stores().size() != 1
        || !effects.loads().isEmpty()
        || !effects.results().isEmpty()) {
      return false;
    }
    Effects.Access store = effects.stores().getFirst();
    var leaves = new PatternBuilder(opcode, proofs);
    int source = floatIn(opcode, store.value(), size);
    return source >= 0
        && address(leaves, store, size) instanceof Node address
        && add(leaves, Node.store(Node.inFloats(size), address, leaves.input(source)));
  }

  /** The port whose float a formula takes out of its box; -1 if it does anything else. */
  private int floatIn(Opcode opcode, Expr formula, int size) {
    int field = Fields.in(formula).nextSetBit(0);
    var value = new Expr.Field(field, size);
    return boxes.containsKey(size)
            && isFloat(opcode, field)
            && same(Fields.replace(formula, field, box(value)), value)
        ? field
        : -1;
  }

  /** The port whose low bits a formula is; -1 if it is anything else. */
  private int integerIn(Opcode opcode, Expr formula) {
    int field = Fields.in(formula).nextSetBit(0);
    return takes(opcode, field, general)
            && formula.width() <= bits
            && same(formula, Exprs.slice(new Expr.Field(field, bits), 0, formula.width()))
        ? field
        : -1;
  }

  private boolean add(PatternBuilder leaves, Node tree) {
    if (leaves.pattern(tree, leaves.opcode().effects().results()) instanceof Pattern pattern
        && pattern.inputs().stream()
            .allMatch(
                it ->
                    (it.registers() & general) == general
                        || floats != 0 && (it.registers() & floats) == floats)) {
      for (Pattern each : Computations.inAllOrders(List.of(pattern))) {
        found.merge(
            each.tree() + each.operands(),
            each,
            (old, other) -> old.cost().isAtMost(other.cost()) ? old : other);
      }
      return true;
    }
    return false;
  }

  private static boolean isPlain(NumberFormat format) {
    return format instanceof IntegerFormat
        ? format.width() == 32 || format.width() == 64
        : format.equals(FloatFormat.SINGLE) || format.equals(FloatFormat.DOUBLE);
  }

  private static @Nullable FloatOp opOf(FloatOperation operation) {
    return switch (operation.kind()) {
      case ADD -> FloatOp.ADD;
      case SUBTRACT -> FloatOp.SUB;
      case MULTIPLY -> FloatOp.MUL;
      case DIVIDE -> FloatOp.DIV;
      case SQUARE_ROOT -> FloatOp.SQRT;
      case EQUAL -> FloatOp.EQ;
      case LESS -> FloatOp.LT;
      case AT_MOST -> FloatOp.LE;
      case CONVERT ->
          operation.from() instanceof IntegerFormat(int width, boolean signed)
              ? FloatOp.from(width, signed)
              : operation.to() instanceof IntegerFormat(int width, boolean signed)
                  ? FloatOp.to(width, signed)
                  : operation.from().equals(operation.to()) ? null : FloatOp.RESIZE;
      case FUSED_MULTIPLY_ADD, ROUND_TO_INTEGRAL, REMAINDER -> null;
    };
  }

  private void arithmetic(Opcode opcode, int result, Expr.Call call) {
    var operation = (FloatOperation) call.primitive();
    boolean compares = operation.kind().compares();
    boolean givesFloat = operation.to() instanceof FloatFormat;
    Rounding mode = givesFloat ? Rounding.NEAREST_EVEN : Rounding.TOWARD_ZERO;
    if (!(opOf(operation) instanceof FloatOp op)
        || !isPlain(operation.from())
        || !compares && !isPlain(operation.to())
        || call.width() != operation.width()
        || operation.kind().rounds() && !Exprs.is(call.operands().getLast(), mode.ordinal())
        || !(givesFloat
            ? boxes.containsKey(call.width()) && isFloat(opcode, result)
            : call.width() <= bits && takes(opcode, result, general))) {
      return;
    }
    var leaves = new PatternBuilder(opcode, proofs);
    var operands = new Node[operation.kind().arity];
    for (int index = 0; index < operands.length; index++) {
      Expr operand = call.operands().get(index);
      int field =
          operation.from() instanceof FloatFormat
              ? floatIn(opcode, operand, operand.width())
              : integerIn(opcode, operand);
      if (field < 0) {
        return;
      }
      operands[index] = leaves.input(field);
    }
    var value = new Expr.Field(Fields.LOADED, call.width());
    if (same(
        replaced(opcode.effects().written(result), call, value),
        givesFloat ? box(value) : Exprs.resize(value, bits, !compares))) {
      add(leaves, op.of((givesFloat ? operation.to() : operation.from()).width(), operands));
    }
  }

  private static Expr replaced(Expr formula, Expr part, Expr value) {
    return formula.equals(part)
        ? value
        : Formulas.mapChildren(formula, it -> replaced(it, part, value));
  }

  /** What only moves a float's bits, or changes its sign. */
  private void move(Opcode opcode, int result) {
    Expr written = opcode.effects().written(result);
    int source = Fields.in(written).nextSetBit(0);
    if (Fields.in(written).cardinality() != 1 || !Fields.isPort(source)) {
      return;
    }
    var leaves = new PatternBuilder(opcode, proofs);
    Node input = leaves.input(source);
    boolean stays = isFloat(opcode, source) && isFloat(opcode, result);
    if (stays && same(written, new Expr.Field(source, written.width()))) {
      add(leaves, Node.of(Op.COPY, input));
    }
    for (int size : boxes.keySet()) {
      var value = new Expr.Field(source, size);
      Expr sign = Exprs.constant(size, 1L << size - 1);
      if (isFloat(opcode, source)) {
        Expr outcome = Fields.replace(written, source, box(value));
        if (stays && same(outcome, box(Exprs.binary(BinaryOp.XOR, value, sign)))) {
          add(leaves, FloatOp.NEG.of(size, input));
        } else if (stays
            && same(outcome, box(Exprs.and(value, Exprs.constant(size, Bits.mask(size - 1)))))) {
          add(leaves, FloatOp.ABS.of(size, input));
        } else if (size <= bits
            && takes(opcode, result, general)
            && same(outcome, Exprs.resize(value, bits, true))) {
          add(leaves, FloatOp.TO_BITS.of(size, input));
        }
      } else if (size <= bits
          && isFloat(opcode, result)
          && takes(opcode, source, general)
          && same(written, box(Exprs.slice(new Expr.Field(source, bits), 0, size)))) {
        add(leaves, FloatOp.FROM_BITS.of(size, input));
      }
    }
  }
}
