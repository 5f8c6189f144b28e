package dev.opwright.emulator.hosts;

import java.nio.ByteBuffer;

/** One of Linux's structures, which is filled or read field by field. */
record Struct(ByteBuffer bytes, boolean wide) {
  /** Adds a long or a pointer. */
  Struct word(long value) {
    return wide ? int64(value) : int32(value);
  }

  Struct int32(long value) {
    bytes.putInt((int) value);
    return this;
  }

  Struct int64(long value) {
    bytes.putLong(value);
    return this;
  }

  Struct at(int position) {
    bytes.position(position);
    return this;
  }

  long nextWord() {
    return wide ? bytes.getLong() : Integer.toUnsignedLong(bytes.getInt());
  }
}
