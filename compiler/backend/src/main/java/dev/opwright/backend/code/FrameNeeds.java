package dev.opwright.backend.code;

import java.util.List;

/**
 * What a function keeps on the stack before registers are allocated. Sizes are in bytes.
 *
 * @param outgoing at the stack pointer, for the arguments of calls
 * @param locals that, and then the variables
 * @param home right below the incoming arguments, for the variadic ones that came in registers
 * @param base the registers that the frame is reached through
 * @param staticBytes those of its variables that lie in a static frame instead
 * @param moves whether the stack pointer moves while the function runs
 */
public record FrameNeeds(
    long outgoing,
    long locals,
    long home,
    List<Integer> base,
    boolean moves,
    Kind kind,
    long staticBytes,
    int staticAlignment) {
  /**
   * Until the frame is laid out, these stand for the offsets of its parts where operands reload.
   */
  public static final String VARIABLES = ".Lvariables";

  public static final String INCOMING = ".Lincoming";

  /** How a function is entered and left. */
  public enum Kind {
    PLAIN,
    /** By jumps, with the way back in the soft link. */
    SOFT,
    INTERRUPT,
    NAKED
  }
}
