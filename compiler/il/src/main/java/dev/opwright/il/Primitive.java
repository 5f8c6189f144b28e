package dev.opwright.il;

import org.jspecify.annotations.Nullable;

/**
 * The functions that a host supplies, on which the runtime stands. They have the names and the
 * signatures of Linux's C library, so a program also links natively. Below, {@code p} is the
 * program's pointer type; failure gives -1. A program's arguments arrive as {@code main(w argc, p
 * argv)}.
 */
public enum Primitive {
  /** {@code w open(p path, w flags, w mode)}, with Linux's flags. */
  OPEN("open", 3),
  /** {@code p read(w file, p buffer, p count)}. */
  READ("read", 3),
  /** {@code p write(w file, p buffer, p count)}. */
  WRITE("write", 3),
  /** {@code w close(w file)}. */
  CLOSE("close", 1),
  /** {@code p lseek(w file, p offset, w whence)}. */
  LSEEK("lseek", 3),
  /** {@code w unlink(p path)}. */
  UNLINK("unlink", 1),
  /** {@code w rename(p from, p to)}. */
  RENAME("rename", 2),
  /**
   * {@code w statx(w file, p path, w flags, w mask, p facts)}: stores Linux's record, whose first
   * word says which of its members are known.
   */
  STATUS("statx", 5),
  /** {@code w isatty(w file)}: 1 for a terminal, and else 0. */
  IS_TERMINAL("isatty", 1),
  /** {@code w clock_gettime(w clock, p time)}: stores seconds and nanoseconds, as two longs. */
  CLOCK("clock_gettime", 2),
  /** {@code p __errno_location()}: the word that gets Linux's number for each failure. */
  ERROR_NUMBER("__errno_location", 0),
  /** {@code p sbrk(p increment)}: moves the end of the heap and gives its old end. */
  SBRK("sbrk", 1),
  /** {@code _exit(w status)}. */
  EXIT("_exit", 1);

  private final String symbol;
  private final int parameters;

  Primitive(String symbol, int parameters) {
    this.symbol = symbol;
    this.parameters = parameters;
  }

  public String symbol() {
    return symbol;
  }

  /** Whether a program's function of this name can be meant to take its place. */
  public boolean suits(Function function) {
    int count = function.parameters().size();
    return count == parameters || function.variadic() && count == parameters - 1;
  }

  public static @Nullable Primitive named(String symbol) {
    for (Primitive primitive : values()) {
      if (primitive.symbol().equals(symbol)) {
        return primitive;
      }
    }
    return null;
  }
}
