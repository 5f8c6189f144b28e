package dev.opwright.emulator.jvm;

import dev.opwright.isa.behaviour.Type;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** What generated code calls. Operands are extended to the parameter's type as the name implies. */
final class Intrinsics {
  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);

  private Intrinsics() {}

  private static VarHandle view(Class<?> type) {
    return MethodHandles.byteArrayViewVarHandle(type, ByteOrder.LITTLE_ENDIAN);
  }

  static short getShort(byte[] bytes, int at) {
    return (short) SHORTS.get(bytes, at);
  }

  static int getInt(byte[] bytes, int at) {
    return (int) INTS.get(bytes, at);
  }

  static long getLong(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }

  static void putShort(byte[] bytes, int at, short value) {
    SHORTS.set(bytes, at, value);
  }

  static void putInt(byte[] bytes, int at, int value) {
    INTS.set(bytes, at, value);
  }

  static void putLong(byte[] bytes, int at, long value) {
    LONGS.set(bytes, at, value);
  }

  static int divide(int a, int b) {
    return b == 0 ? -1 : a / b;
  }

  static long divide(long a, long b) {
    return b == 0 ? -1 : a / b;
  }

  static int divideUnsigned(int a, int b) {
    return b == 0 ? -1 : Integer.divideUnsigned(a, b);
  }

  static long divideUnsigned(long a, long b) {
    return b == 0 ? -1 : Long.divideUnsigned(a, b);
  }

  static int remainder(int a, int b) {
    return b == 0 ? a : a % b;
  }

  static long remainder(long a, long b) {
    return b == 0 ? a : a % b;
  }

  static int remainderUnsigned(int a, int b) {
    return b == 0 ? a : Integer.remainderUnsigned(a, b);
  }

  static long remainderUnsigned(long a, long b) {
    return b == 0 ? a : Long.remainderUnsigned(a, b);
  }

  static long multiplyHigh(long a, long b, int width) {
    long high = Math.multiplyHigh(a, b);
    return width == 64 ? high : high << -width | a * b >>> width;
  }

  static long multiplyHighUnsigned(long a, long b, int width) {
    long high = Math.unsignedMultiplyHigh(a, b);
    return width == 64 ? high : high << -width | a * b >>> width;
  }

  static long shiftLeft(long value, long amount) {
    return amount >>> 6 == 0 ? value << amount : 0;
  }

  static long shiftRightUnsigned(long value, long amount) {
    return amount >>> 6 == 0 ? value >>> amount : 0;
  }

  static long shiftRight(long value, long amount) {
    return value >> (amount >>> 6 == 0 ? amount : 63);
  }

  static long rotateLeft(long value, long amount, int width) {
    long by = Long.remainderUnsigned(amount, width);
    return value << by | value >>> (width - by);
  }

  static long rotateRight(long value, long amount, int width) {
    long by = Long.remainderUnsigned(amount, width);
    return value >>> by | value << (width - by);
  }

  static long countOnes(long value, int width) {
    return Long.bitCount(value & Type.mask(width));
  }

  static long leadingZeros(long value, int width) {
    return Long.numberOfLeadingZeros(value) - (64L - width);
  }

  static long trailingZeros(long value, int width) {
    return Math.min(width, Long.numberOfTrailingZeros(value));
  }

  static long reverse(long value, int width) {
    return Long.reverse(value) >>> -width;
  }
}
