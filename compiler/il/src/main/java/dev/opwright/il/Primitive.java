package dev.opwright.il;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The functions that a host supplies, on which the runtime stands. They have the names and the
 * signatures of Linux's C library, so a program also links natively. Below, {@code p} is the
 * program's pointer type; failure gives -1. A program's arguments arrive as {@code main(w argc, p
 * argv)}.
 */
public enum Primitive {
  /** {@code w open(p path, w flags, w mode)}, with Linux's flags. */
  OPEN,
  /** {@code p read(w file, p buffer, p count)}. */
  READ,
  /** {@code p write(w file, p buffer, p count)}. */
  WRITE,
  /** {@code w close(w file)}. */
  CLOSE,
  /** {@code p lseek(w file, p offset, w whence)}. */
  LSEEK,
  /** {@code w unlink(p path)}. */
  UNLINK,
  /** {@code p sbrk(p increment)}: moves the end of the heap and gives its old end. */
  SBRK,
  /** {@code _exit(w status)}. */
  EXIT;

  public String symbol() {
    return this == EXIT ? "_exit" : name().toLowerCase(Locale.ROOT);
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
