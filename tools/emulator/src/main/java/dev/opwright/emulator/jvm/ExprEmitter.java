package dev.opwright.emulator.jvm;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import dev.opwright.emulator.region.Bounds;
import dev.opwright.isa.behaviour.BinaryOp;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Type;
import dev.opwright.isa.behaviour.UnaryOp;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.MethodTypeDesc;

/**
 * Emits expressions. A value of up to 32 bits is an int and a wider one a long. It is
 * <em>clean</em> if the bits above its width are zero, and <em>loose</em> if they may be anything.
 */
abstract class ExprEmitter {
  /** Far more nodes than fit in a method; shared parts of conditional values can multiply. */
  private static final int MAX_NODES = 3 * Classes.MAX_METHOD_BYTES / 2;

  private static final MethodTypeDesc INTS = MethodTypeDesc.of(CD_int, CD_int, CD_int);
  private static final MethodTypeDesc LONGS = MethodTypeDesc.of(CD_long, CD_long, CD_long);
  private static final MethodTypeDesc LONGS_AND_WIDTH =
      MethodTypeDesc.of(CD_long, CD_long, CD_long, CD_int);
  private static final MethodTypeDesc LONG_AND_WIDTH = MethodTypeDesc.of(CD_long, CD_long, CD_int);

  final CodeBuilder code;
  final Classes classes;
  private int computations;
  private int nodes;

  ExprEmitter(CodeBuilder code, Classes classes) {
    this.code = code;
    this.classes = classes;
  }

  /** A fresh local. */
  abstract int temporary(int width);

  /** Computes a value into a local and gives that, or gives -1 if it is cheap to push again. */
  int localFor(Expr expr) {
    if (expr.children().isEmpty()
        || (expr instanceof Expr.Read read && read.index() instanceof Expr.Const)) {
      return -1;
    }
    clean(expr);
    int local = temporary(expr.width());
    code.storeLocal(kind(expr.width()), local);
    return local;
  }

  /** Pushes a field, a local, an address or a register, clean. */
  abstract void leaf(Expr expr);

  /** Pushes a clean value in the subclass's own way, if it has one for this expression. */
  boolean reuse(Expr expr) {
    return false;
  }

  /** Whether {@link #reuse} would act. */
  boolean isShared(Expr expr) {
    return false;
  }

  /** Emits code that only runs under a condition. */
  void conditionally(Runnable emission) {
    emission.run();
  }

  static boolean isWide(int width) {
    return width > 32;
  }

  static TypeKind kind(int width) {
    return isWide(width) ? TypeKind.LONG : TypeKind.INT;
  }

  private static int spareBits(int width) {
    return -width & (isWide(width) ? 63 : 31);
  }

  void constant(int width, long value) {
    if (isWide(width)) {
      code.loadConstant(value);
    } else {
      code.loadConstant((int) value);
    }
  }

  private void operate(int width, Opcode narrow, Opcode wide) {
    code.with(OperatorInstruction.of(isWide(width) ? wide : narrow));
  }

  /** Makes the value on the stack clean. */
  void mask(int width) {
    if (width == 16) {
      code.i2c();
    } else if (spareBits(width) != 0) {
      constant(width, Type.mask(width));
      operate(width, Opcode.IAND, Opcode.LAND);
    }
  }

  /** Turns a long on the stack into the type of a width. */
  void narrow(int width) {
    if (!isWide(width)) {
      code.l2i();
    }
  }

  void clean(Expr expr) {
    if (!reuse(expr)) {
      computeClean(expr);
    }
  }

  void computeClean(Expr expr) {
    if (!compute(expr)) {
      mask(expr.width());
    }
  }

  /** Returns whether the value happens to be clean. */
  boolean loose(Expr expr) {
    return reuse(expr) || compute(expr);
  }

  /** Pushes a value with its sign in the spare bits. */
  private void signed(Expr expr) {
    int width = expr.width();
    if (expr instanceof Expr.Const known) {
      constant(width, Type.signExtend(known.value(), width));
      return;
    }
    loose(expr);
    if (width == 8) {
      code.i2b();
    } else if (width == 16) {
      code.i2s();
    } else if (spareBits(width) != 0) {
      code.loadConstant(spareBits(width));
      operate(width, Opcode.ISHL, Opcode.LSHL);
      code.loadConstant(spareBits(width));
      operate(width, Opcode.ISHR, Opcode.LSHR);
    }
  }

  /** Pushes a value zero-extended to a long. */
  void asLong(Expr expr) {
    if (expr instanceof Expr.Const known) {
      code.loadConstant(known.value());
    } else {
      clean(expr);
      widen(expr.width());
    }
  }

  /** Zero-extends the clean value on the stack to a long. */
  void widen(int width) {
    if (!isWide(width)) {
      code.i2l();
    }
    if (width == 32) {
      code.loadConstant(0xFFFF_FFFFL).land();
    }
  }

  private void signedLong(Expr expr) {
    signed(expr);
    if (!isWide(expr.width())) {
      code.i2l();
    }
  }

  /** Pushes a value that is known to be small as an int. */
  void asInt(Expr expr) {
    if (expr instanceof Expr.Const known) {
      code.loadConstant((int) known.value());
      return;
    }
    clean(expr);
    if (isWide(expr.width())) {
      code.l2i();
    }
  }

  /** Pushes a value, and returns whether it is clean. */
  private boolean compute(Expr expr) {
    // Shared parts under conditions are emitted again and again, so the count can explode.
    if (++computations > Classes.MAX_CODE_BYTES) {
      throw new Classes.TooLong(Classes.MAX_CODE_BYTES);
    }
    if (++nodes > MAX_NODES) {
      throw new Classes.TooLong(2 * Classes.MAX_METHOD_BYTES);
    }
    if (expr instanceof Expr.Const known) {
      constant(known.width(), known.value());
    } else if (expr instanceof Expr.Binary binary) {
      return binary(binary);
    } else if (expr instanceof Expr.Slice slice) {
      return slice(slice);
    } else if (expr instanceof Expr.Extend extend) {
      return extend(extend.of(), extend.width(), extend.signed());
    } else if (expr instanceof Expr.Concat(var high, var low, int width)) {
      extend(high, width, false);
      code.loadConstant(low.width());
      operate(width, Opcode.ISHL, Opcode.LSHL);
      extend(low, width, false);
      operate(width, Opcode.IOR, Opcode.LOR);
    } else if (expr instanceof Expr.Unary unary) {
      return unary(unary);
    } else if (expr instanceof Expr.Select select) {
      Label otherwise = code.newLabel();
      Label end = code.newLabel();
      branch(select.condition(), false, otherwise);
      conditionally(() -> clean(select.then()));
      code.goto_(end).labelBinding(otherwise);
      conditionally(() -> clean(select.otherwise()));
      code.labelBinding(end);
    } else if (expr instanceof Expr.Call call) {
      CallEmitter.emit(this, classes, call);
    } else {
      leaf(expr);
    }
    return true;
  }

  private boolean extend(Expr of, int width, boolean signed) {
    if (signed && isWide(width)) {
      signedLong(of);
    } else if (signed) {
      signed(of);
    } else if (isWide(width)) {
      asLong(of);
    } else {
      clean(of);
    }
    return !signed;
  }

  private boolean slice(Expr.Slice slice) {
    int whole = slice.of().width();
    boolean clean = loose(slice.of()) || spareBits(whole) == 0;
    if (slice.low() != 0) {
      code.loadConstant(slice.low());
      operate(whole, Opcode.IUSHR, Opcode.LUSHR);
    }
    if (isWide(whole)) {
      narrow(slice.width());
    }
    return clean && slice.low() + slice.width() == whole;
  }

  private boolean unary(Expr.Unary unary) {
    int width = unary.width();
    switch (unary.op()) {
      case NOT -> {
        boolean clean = loose(unary.of());
        constant(width, Type.mask(width));
        operate(width, Opcode.IXOR, Opcode.LXOR);
        return clean;
      }
      case NEGATE -> {
        loose(unary.of());
        operate(width, Opcode.INEG, Opcode.LNEG);
        return false;
      }
      case COUNT_ONES -> scan("countOnes", unary.of());
      case LEADING_ZEROS -> scan("leadingZeros", unary.of());
      case TRAILING_ZEROS -> scan("trailingZeros", unary.of());
      case REVERSE_BITS -> scan("reverse", unary.of());
    }
    return true;
  }

  private void scan(String method, Expr of) {
    asLong(of);
    code.loadConstant(of.width()).invokestatic(Classes.INTRINSICS, method, LONG_AND_WIDTH);
    narrow(of.width());
  }

  private boolean binary(Expr.Binary binary) {
    return switch (binary.op()) {
      case ADD -> plainly(binary, Opcode.IADD, Opcode.LADD) < 0;
      case SUB -> plainly(binary, Opcode.ISUB, Opcode.LSUB) < 0;
      case MUL -> plainly(binary, Opcode.IMUL, Opcode.LMUL) < 0;
      case AND -> plainly(binary, Opcode.IAND, Opcode.LAND) > 0;
      case OR ->
          accumulates(binary.left(), binary.right())
              || accumulates(binary.right(), binary.left())
              || plainly(binary, Opcode.IOR, Opcode.LOR) == 2;
      case XOR -> plainly(binary, Opcode.IXOR, Opcode.LXOR) == 2;
      case MUL_HIGH_SIGNED -> multiplyHigh(binary, true);
      case MUL_HIGH_UNSIGNED -> multiplyHigh(binary, false);
      case DIV_SIGNED -> divide(binary, "divide", true);
      case DIV_UNSIGNED -> divide(binary, "divideUnsigned", false);
      case REM_SIGNED -> divide(binary, "remainder", true);
      case REM_UNSIGNED -> divide(binary, "remainderUnsigned", false);
      case SHIFT_LEFT, SHIFT_RIGHT_SIGNED, SHIFT_RIGHT_UNSIGNED -> shift(binary);
      case ROTATE_LEFT -> rotate(binary, "rotateLeft");
      case ROTATE_RIGHT -> rotate(binary, "rotateRight");
      case EQUAL, NOT_EQUAL, LESS_SIGNED, LESS_UNSIGNED, AT_MOST_SIGNED, AT_MOST_UNSIGNED ->
          compare(binary);
    };
  }

  /** Emits an operation whose low bits need only its operands' low bits; counts the clean ones. */
  private int plainly(Expr.Binary binary, Opcode narrow, Opcode wide) {
    int clean = (loose(binary.left()) ? 1 : 0) + (loose(binary.right()) ? 1 : 0);
    operate(binary.width(), narrow, wide);
    return clean;
  }

  /** Emits {@code old | added} if it gathers the flags of a float operation. */
  private boolean accumulates(Expr old, Expr added) {
    Expr.Call flags = CallEmitter.arithmeticFlags(added);
    if (flags != null) {
      CallEmitter.accumulate(this, classes, old, flags);
    }
    return flags != null;
  }

  private void longOperands(Expr.Binary binary, boolean signed) {
    extend(binary.left(), 64, signed);
    extend(binary.right(), 64, signed);
  }

  private boolean multiplyHigh(Expr.Binary binary, boolean signed) {
    longOperands(binary, signed);
    if (isWide(binary.width())) {
      code.loadConstant(binary.width());
      code.invokestatic(
          Classes.INTRINSICS, signed ? "multiplyHigh" : "multiplyHighUnsigned", LONGS_AND_WIDTH);
    } else {
      code.lmul().loadConstant(binary.width()).lushr().l2i();
    }
    return false;
  }

  private boolean divide(Expr.Binary binary, String method, boolean signed) {
    extend(binary.left(), binary.width(), signed);
    extend(binary.right(), binary.width(), signed);
    code.invokestatic(Classes.INTRINSICS, method, isWide(binary.width()) ? LONGS : INTS);
    return false;
  }

  private boolean shift(Expr.Binary binary) {
    int width = binary.width();
    BinaryOp op = binary.op();
    boolean signed = op == BinaryOp.SHIFT_RIGHT_SIGNED;
    if (Long.compareUnsigned(Bounds.largest(binary.right()), width + spareBits(width)) >= 0) {
      extend(binary.left(), 64, signed);
      asLong(binary.right());
      String method =
          signed ? "shiftRight" : op == BinaryOp.SHIFT_LEFT ? "shiftLeft" : "shiftRightUnsigned";
      code.invokestatic(Classes.INTRINSICS, method, LONGS);
      narrow(width);
      return op == BinaryOp.SHIFT_RIGHT_UNSIGNED;
    }
    if (op == BinaryOp.SHIFT_LEFT) {
      loose(binary.left());
    } else {
      extend(binary.left(), width, signed);
    }
    asInt(binary.right());
    if (op == BinaryOp.SHIFT_LEFT) {
      operate(width, Opcode.ISHL, Opcode.LSHL);
    } else {
      operate(width, signed ? Opcode.ISHR : Opcode.IUSHR, signed ? Opcode.LSHR : Opcode.LUSHR);
    }
    return op == BinaryOp.SHIFT_RIGHT_UNSIGNED;
  }

  private boolean rotate(Expr.Binary binary, String method) {
    longOperands(binary, false);
    code.loadConstant(binary.width()).invokestatic(Classes.INTRINSICS, method, LONGS_AND_WIDTH);
    narrow(binary.width());
    return false;
  }

  /** A comparison as a value, with no branch: flags are as hard to predict as data. */
  private boolean compare(Expr.Binary test) {
    BinaryOp op = test.op();
    int width = test.left().width();
    if (op == BinaryOp.EQUAL || op == BinaryOp.NOT_EQUAL) {
      Expr difference = Exprs.binary(BinaryOp.XOR, test.left(), test.right());
      if (width < 32) {
        clean(difference);
        code.ineg().loadConstant(31).iushr();
      } else {
        asLong(difference);
        code.dup2().lneg().lor().loadConstant(63).lushr().l2i();
      }
    } else {
      boolean strict = op == BinaryOp.LESS_SIGNED || op == BinaryOp.LESS_UNSIGNED;
      boolean signed = op == BinaryOp.LESS_SIGNED || op == BinaryOp.AT_MOST_SIGNED;
      less(strict ? test.left() : test.right(), strict ? test.right() : test.left(), signed);
    }
    if (op == BinaryOp.EQUAL || op == BinaryOp.AT_MOST_SIGNED || op == BinaryOp.AT_MOST_UNSIGNED) {
      code.iconst_1().ixor();
    }
    return true;
  }

  private void less(Expr left, Expr right, boolean signed) {
    int width = left.width();
    if (width == 64) {
      ordered(left, signed);
      ordered(right, signed);
      code.lcmp().loadConstant(31).iushr();
      return;
    }
    int room = width < 32 ? 32 : 64;
    extend(left, room, signed);
    extend(right, room, signed);
    operate(room, Opcode.ISUB, Opcode.LSUB);
    code.loadConstant(room - 1);
    operate(room, Opcode.IUSHR, Opcode.LUSHR);
    if (isWide(room)) {
      code.l2i();
    }
  }

  /** Pushes a value so that the JVM's signed order is the order that is wanted. */
  private void ordered(Expr expr, boolean signed) {
    int width = expr.width();
    extend(expr, width, signed);
    if (!signed && spareBits(width) == 0) {
      constant(width, 1L << width - 1);
      operate(width, Opcode.IADD, Opcode.LADD);
    }
  }

  /** Jumps if a condition has the given outcome. */
  void branch(Expr condition, boolean outcome, Label target) {
    if (condition instanceof Expr.Unary(var op, var of, _) && op == UnaryOp.NOT) {
      branch(of, !outcome, target);
    } else if (!isShared(condition)
        && condition instanceof Expr.Binary test
        && test.op().compares()) {
      branchOn(outcome ? test : (Expr.Binary) Exprs.not(test), target);
    } else {
      clean(condition);
      code.branch(outcome ? Opcode.IFNE : Opcode.IFEQ, target);
    }
  }

  private void branchOn(Expr.Binary test, Label target) {
    BinaryOp op = test.op();
    boolean wide = isWide(test.left().width());
    if (op == BinaryOp.EQUAL || op == BinaryOp.NOT_EQUAL) {
      clean(test.left());
      clean(test.right());
    } else {
      boolean signed = op == BinaryOp.LESS_SIGNED || op == BinaryOp.AT_MOST_SIGNED;
      ordered(test.left(), signed);
      ordered(test.right(), signed);
    }
    if (wide) {
      code.lcmp();
    }
    Opcode jump =
        switch (op) {
          case EQUAL -> wide ? Opcode.IFEQ : Opcode.IF_ICMPEQ;
          case NOT_EQUAL -> wide ? Opcode.IFNE : Opcode.IF_ICMPNE;
          case LESS_SIGNED, LESS_UNSIGNED -> wide ? Opcode.IFLT : Opcode.IF_ICMPLT;
          default -> wide ? Opcode.IFLE : Opcode.IF_ICMPLE;
        };
    code.branch(jump, target);
  }
}
