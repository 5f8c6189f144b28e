package dev.opwright.il;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Calls that the interpreter and the back end do in place, since they act on the caller's frame.
 * Below, {@code p} is the pointer type, passed as {@code uh} if it has 16 bits.
 */
public enum Builtin {
  /**
   * {@code w setjmp(p buffer)}. The buffer has four of C's {@code long}. A function that calls this
   * is not optimised, and keeps in slots whatever it needs after a second return.
   */
  SETJMP("setjmp"),
  /** {@code __longjmp(p buffer, w value)}: that call of {@code setjmp} gives the value. */
  LONGJMP("__longjmp"),
  /** {@code p __stack_save()}: the level of the stack. */
  STACK_SAVE("__stack_save"),
  /** {@code __stack_restore(p level)}: frees what {@code alloc} has taken since. */
  STACK_RESTORE("__stack_restore"),
  /** Right after inline assembly, each call gives the next of its outputs after the first. */
  NEXT_OUTPUT("__next_output");

  private static final List<Builtin> ALL = List.of(values());

  private final String symbol;

  Builtin(String symbol) {
    this.symbol = symbol;
  }

  public String symbol() {
    return symbol;
  }

  public static @Nullable Builtin named(String symbol) {
    for (Builtin builtin : ALL) {
      if (builtin.symbol.equals(symbol)) {
        return builtin;
      }
    }
    return null;
  }

  public boolean isCalledBy(Function function) {
    return function.calls().anyMatch(it -> it.callee().equals(Value.global(symbol)));
  }
}
