package dev.opwright.emulator.jvm;

import static java.lang.constant.ConstantDescs.CD_Integer;
import static java.lang.constant.ConstantDescs.CD_Long;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_Short;
import static java.lang.constant.ConstantDescs.CD_byte;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_short;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Moves 2, 4 or 8 bytes of a byte array, at a position that the caller has checked.
 *
 * <p>A {@code VarHandle} does that anywhere, but the JVM compiles a chain of methods for each use
 * and checks the position again. Where the JDK exports its own accessors to us, as the launcher has
 * it do, regions call those.
 */
enum WideAccess {
  SHORT("Short", CD_short, CD_Short),
  INT("Int", CD_int, CD_Integer),
  LONG("Long", CD_long, CD_Long);

  private record Direct(Object accessors, ClassDesc type, long firstByte) {}

  private static final @Nullable Direct DIRECT = findDirect();

  private final String getter;
  private final String putter;
  private final ClassDesc type;
  private final ClassDesc box;

  WideAccess(String name, ClassDesc type, ClassDesc box) {
    this.getter = "get" + name;
    this.putter = "put" + name;
    this.type = type;
    this.box = box;
  }

  private static @Nullable Direct findDirect() {
    try {
      Class<?> type = Class.forName("jdk.internal.misc.Unsafe");
      Object accessors = type.getMethod("getUnsafe").invoke(null);
      boolean suits =
          ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN
              && (boolean) type.getMethod("unalignedAccess").invoke(accessors);
      long firstByte = type.getField("ARRAY_BYTE_BASE_OFFSET").getLong(null);
      return suits ? new Direct(accessors, Classes.describe(type), firstByte) : null;
    } catch (ReflectiveOperationException _) {
      return null;
    }
  }

  static WideAccess of(int bytes) {
    return bytes == 2 ? SHORT : bytes == 4 ? INT : LONG;
  }

  /** Pushes what both kinds of access start with; {@code place} pushes the array and an int. */
  static void begin(CodeBuilder code, Classes classes, Runnable place) {
    if (DIRECT == null) {
      place.run();
    } else {
      classes.push(code, DIRECT.accessors);
      place.run();
      code.i2l().loadConstant(DIRECT.firstByte).ladd();
    }
  }

  void get(CodeBuilder code, boolean bigEndian) {
    if (DIRECT == null) {
      code.invokestatic(
          Classes.INTRINSICS, getter, MethodTypeDesc.of(type, CD_byte.arrayType(), CD_int));
    } else {
      code.invokevirtual(DIRECT.type, getter, MethodTypeDesc.of(type, CD_Object, CD_long));
    }
    swap(code, bigEndian);
  }

  void put(CodeBuilder code, boolean bigEndian) {
    if (this == SHORT) {
      code.i2s();
    }
    swap(code, bigEndian);
    if (DIRECT == null) {
      code.invokestatic(
          Classes.INTRINSICS,
          putter,
          MethodTypeDesc.of(CD_void, CD_byte.arrayType(), CD_int, type));
    } else {
      code.invokevirtual(DIRECT.type, putter, MethodTypeDesc.of(CD_void, CD_Object, CD_long, type));
    }
  }

  private void swap(CodeBuilder code, boolean bigEndian) {
    if (bigEndian) {
      code.invokestatic(box, "reverseBytes", MethodTypeDesc.of(type, type));
    }
  }
}
