package dev.opwright.emulator.jvm;

import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.FloatOperation;
import dev.opwright.isa.behaviour.FloatOperation.Kind;
import dev.opwright.isa.behaviour.FloatOperation.Part;
import dev.opwright.isa.behaviour.Primitive;
import dev.opwright.isa.ieee.FloatFormat;
import dev.opwright.isa.ieee.IntegerFormat;
import dev.opwright.isa.ieee.NumberFormat;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Emits the calls of primitives. Singles and doubles use the JVM's arithmetic, which gives the
 * exact value when rounding to nearest even, and whose one NaN is ours. Other cases go to {@link
 * QuickFloats}.
 */
final class CallEmitter {
  private static final ClassDesc MATH = Classes.describe(Math.class);
  private static final ClassDesc PRIMITIVE = Classes.describe(Primitive.class);
  private static final ClassDesc QUICK = Classes.describe(QuickFloats.class);

  private final ExprEmitter values;
  private final CodeBuilder code;
  private final Classes classes;
  private final Expr.Call call;

  /** The locals that hold the operands; for one that is cheap to repeat, -1. */
  private final int[] locals;

  private CallEmitter(ExprEmitter values, Classes classes, Expr.Call call) {
    this.values = values;
    this.code = values.code;
    this.classes = classes;
    this.call = call;
    this.locals = new int[call.operands().size()];
    for (int at = 0; at < locals.length; at++) {
      locals[at] = values.localFor(call.operands().get(at));
    }
  }

  /** Pushes a call's result, clean. */
  static void emit(ExprEmitter values, Classes classes, Expr.Call call) {
    var emitter = new CallEmitter(values, classes, call);
    if (!(call.primitive() instanceof FloatOperation operation) || !QuickFloats.takes(operation)) {
      emitter.general();
    } else if (operation.part() == Part.VALUE) {
      emitter.value(operation);
    } else {
      emitter.flags(operation);
    }
  }

  /** The flags of a sum, a product or the like that an expression is, or extends; else null. */
  static Expr.@Nullable Call arithmeticFlags(Expr expr) {
    Expr inner = expr instanceof Expr.Extend extend && !extend.signed() ? extend.of() : expr;
    return inner instanceof Expr.Call call
            && call.primitive() instanceof FloatOperation operation
            && operation.part() == Part.FLAGS
            && isArithmetic(operation)
        ? call
        : null;
  }

  /**
   * Pushes {@code old | flags}, clean. A result well within the normal numbers can only be inexact,
   * in any mode. So once that flag is set, as it soon is in most programs, no more need be found
   * out.
   */
  static void accumulate(ExprEmitter values, Classes classes, Expr old, Expr.Call flags) {
    var operation = (FloatOperation) flags.primitive();
    CodeBuilder code = values.code;
    var emitter = new CallEmitter(values, classes, flags);
    Label done = code.newLabel();
    values.clean(old);
    if (ExprEmitter.isWide(old.width())) {
      code.dup2().l2i();
    } else {
      code.dup();
    }
    emitter.nearest(operation);
    code.invokestatic(
            QUICK, "addsNoFlag", MethodTypeDesc.of(CD_boolean, CD_int, real(operation.to())))
        .ifne(done);
    emitter.quickly(operation);
    if (ExprEmitter.isWide(old.width())) {
      code.lor();
    } else {
      code.l2i().ior();
    }
    code.labelBinding(done);
  }

  private static boolean isNative(NumberFormat format) {
    return FloatFormat.DOUBLE.equals(format) || FloatFormat.SINGLE.equals(format);
  }

  /** Whether the JVM has the operation, and its result is a float. */
  private static boolean isArithmetic(FloatOperation operation) {
    return isNative(operation.to())
        && (operation.kind() == Kind.CONVERT
            ? isNative(operation.from()) || fitsLong(operation.from())
            : operation.kind().compareTo(Kind.FUSED_MULTIPLY_ADD) <= 0);
  }

  private static boolean fitsLong(NumberFormat format) {
    return format instanceof IntegerFormat(int width, boolean signed)
        && width <= (signed ? 64 : 63);
  }

  private static ClassDesc real(NumberFormat format) {
    return format.width() == Long.SIZE ? CD_double : CD_float;
  }

  private void value(FloatOperation operation) {
    boolean isDouble = operation.from().width() == Long.SIZE;
    if (operation.kind().compares() && isNative(operation.from())) {
      // With a NaN, the JVM's comparison gives 1. These take -1, 0 and 1 to the truth.
      pushReal(operation.from(), 0);
      pushReal(operation.from(), 1);
      code.with(OperatorInstruction.of(isDouble ? Opcode.DCMPG : Opcode.FCMPG));
      switch (operation.kind()) {
        case EQUAL -> code.iconst_1().iadd().iconst_1().iand();
        case LESS -> code.loadConstant(31).iushr();
        default -> code.iconst_1().isub().loadConstant(31).iushr();
      }
      return;
    }
    Expr mode = call.operands().getLast();
    Label done = code.newLabel();
    if (isArithmetic(operation) && (Exprs.is(mode, 0) || !(mode instanceof Expr.Const))) {
      Label other = code.newLabel();
      if (!Exprs.is(mode, 0)) {
        push(locals.length - 1);
        code.ifne(other);
      }
      nearest(operation);
      if (operation.to().width() == Long.SIZE) {
        code.invokestatic(CD_Double, "doubleToLongBits", MethodTypeDesc.of(CD_long, CD_double));
      } else {
        code.invokestatic(CD_Float, "floatToIntBits", MethodTypeDesc.of(CD_int, CD_float));
      }
      if (Exprs.is(mode, 0)) {
        return;
      }
      code.goto_(done).labelBinding(other);
    }
    quickly(operation);
    values.narrow(call.width());
    code.labelBinding(done);
  }

  private void flags(FloatOperation operation) {
    Label done = code.newLabel();
    if (operation.kind().compares() && isNative(operation.from())) {
      ClassDesc real = real(operation.from());
      code.iconst_0();
      pushReal(operation.from(), 0);
      pushReal(operation.from(), 1);
      code.invokestatic(QUICK, "areOrdered", MethodTypeDesc.of(CD_boolean, real, real))
          .ifne(done)
          .pop();
    }
    quickly(operation);
    code.l2i().labelBinding(done);
  }

  /** Pushes the result that is rounded to nearest, as a float or a double. */
  private void nearest(FloatOperation operation) {
    ClassDesc real = real(operation.to());
    boolean isDouble = real.equals(CD_double);
    TypeKind to = TypeKind.from(real);
    if (operation.from() instanceof IntegerFormat(int width, boolean signed)) {
      pushLong(0);
      if (signed) {
        code.loadConstant(-width).lshl().loadConstant(-width).lshr();
      }
      code.conversion(TypeKind.LONG, to);
      return;
    }
    for (int at = 0; at < operation.kind().arity; at++) {
      pushReal(operation.from(), at);
    }
    switch (operation.kind()) {
      case ADD -> code.with(OperatorInstruction.of(isDouble ? Opcode.DADD : Opcode.FADD));
      case SUBTRACT -> code.with(OperatorInstruction.of(isDouble ? Opcode.DSUB : Opcode.FSUB));
      case MULTIPLY -> code.with(OperatorInstruction.of(isDouble ? Opcode.DMUL : Opcode.FMUL));
      case DIVIDE -> code.with(OperatorInstruction.of(isDouble ? Opcode.DDIV : Opcode.FDIV));
      case FUSED_MULTIPLY_ADD ->
          code.invokestatic(MATH, "fma", MethodTypeDesc.of(real, real, real, real));
      // A double has over twice a single's precision, so rounding twice does no harm.
      case SQUARE_ROOT ->
          code.conversion(to, TypeKind.DOUBLE)
              .invokestatic(MATH, "sqrt", MethodTypeDesc.of(CD_double, CD_double))
              .conversion(TypeKind.DOUBLE, to);
      default -> code.conversion(TypeKind.from(real(operation.from())), to);
    }
  }

  /** Pushes the result as a long. */
  private void quickly(FloatOperation operation) {
    var parameters = new ArrayList<ClassDesc>();
    classes.push(code, classes.quickFloats(operation));
    for (int at = 0; at < operation.kind().arity; at++) {
      pushLong(at);
      parameters.add(CD_long);
    }
    if (operation.kind().rounds()) {
      push(locals.length - 1);
    } else {
      code.iconst_0();
    }
    parameters.add(CD_int);
    code.invokevirtual(QUICK, "apply", MethodTypeDesc.of(CD_long, parameters));
  }

  private void general() {
    classes.push(code, call.primitive());
    code.loadConstant(locals.length).newarray(TypeKind.LONG);
    for (int at = 0; at < locals.length; at++) {
      code.dup().loadConstant(at);
      pushLong(at);
      code.lastore();
    }
    code.loadConstant(call.low())
        .invokeinterface(
            PRIMITIVE, "apply", MethodTypeDesc.of(CD_long, CD_long.arrayType(), CD_int));
    values.narrow(call.width());
    values.mask(call.width());
  }

  private void push(int operand) {
    Expr expr = call.operands().get(operand);
    if (locals[operand] < 0) {
      values.clean(expr);
    } else {
      code.loadLocal(ExprEmitter.kind(expr.width()), locals[operand]);
    }
  }

  private void pushLong(int operand) {
    push(operand);
    values.widen(call.operands().get(operand).width());
  }

  private void pushReal(NumberFormat format, int operand) {
    push(operand);
    if (format.width() == Long.SIZE) {
      code.invokestatic(CD_Double, "longBitsToDouble", MethodTypeDesc.of(CD_double, CD_long));
    } else {
      code.invokestatic(CD_Float, "intBitsToFloat", MethodTypeDesc.of(CD_float, CD_int));
    }
  }
}
