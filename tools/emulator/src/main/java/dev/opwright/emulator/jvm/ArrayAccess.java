package dev.opwright.emulator.jvm;

import static java.lang.constant.ConstantDescs.CD_Byte;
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
 * Moves 1, 2, 4 or 8 bytes of a byte array, at a position that the caller has checked.
 *
 * <p>A {@code VarHandle} does that anywhere, but the JVM compiles a chain of methods for each use
 * and checks the position again. Where the JDK exports its own accessors to us, as the launcher has
 * it do, regions call those.
 */
enum ArrayAccess {
  BYTE("Byte", CD_byte, CD_Byte),
  SHORT("Short", CD_short, CD_Short),
  INT("Int", CD_int, CD_Integer),
  LONG("Long", CD_long, CD_Long);

  private record Direct(Object accessors, ClassDesc type, long firstByte) {}

  private static final @Nullable Direct DIRECT = findDirect();

  static final boolean CAN_BE_DIRECT = DIRECT != null;

  private final String getter;
  private final String putter;
  private final ClassDesc type;
  private final ClassDesc box;
  private final MethodTypeDesc directGet;
  private final MethodTypeDesc directPut;

  ArrayAccess(String name, ClassDesc type, ClassDesc box) {
    this.getter = "get" + name;
    this.putter = "put" + name;
    this.type = type;
    this.box = box;
    this.directGet = MethodTypeDesc.of(type, CD_Object, CD_long);
    this.directPut = MethodTypeDesc.of(CD_void, CD_Object, CD_long, type);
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

  static ArrayAccess of(int bytes) {
    return values()[Integer.numberOfTrailingZeros(bytes)];
  }

  /** Starts an access, directly if that can be; {@code place} pushes the array and a long. */
  static void begin(CodeBuilder code, Classes classes, Runnable place, long moreBytes) {
    if (DIRECT == null) {
      place.run();
      code.l2i().loadConstant((int) moreBytes).iadd();
    } else {
      classes.push(code, DIRECT.accessors);
      place.run();
      code.loadConstant(DIRECT.firstByte + moreBytes).ladd();
    }
  }

  /** Ends an access that {@link #begin} started, or unless direct, one to an array and an int. */
  void get(CodeBuilder code, boolean direct, boolean bigEndian) {
    if (direct && DIRECT != null) {
      code.invokevirtual(DIRECT.type, getter, directGet);
    } else if (this == BYTE) {
      code.baload();
    } else {
      code.invokestatic(
          Classes.INTRINSICS, getter, MethodTypeDesc.of(type, CD_byte.arrayType(), CD_int));
    }
    swap(code, bigEndian);
  }

  void put(CodeBuilder code, boolean direct, boolean bigEndian) {
    if (this == SHORT) {
      code.i2s();
    }
    swap(code, bigEndian);
    if (direct && DIRECT != null) {
      code.invokevirtual(DIRECT.type, putter, directPut);
    } else if (this == BYTE) {
      code.bastore();
    } else {
      code.invokestatic(
          Classes.INTRINSICS,
          putter,
          MethodTypeDesc.of(CD_void, CD_byte.arrayType(), CD_int, type));
    }
  }

  private void swap(CodeBuilder code, boolean bigEndian) {
    if (bigEndian && this != BYTE) {
      code.invokestatic(box, "reverseBytes", MethodTypeDesc.of(type, type));
    }
  }
}
