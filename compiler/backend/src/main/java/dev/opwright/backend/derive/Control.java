package dev.opwright.backend.derive;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a processor changes the flow.
 *
 * @param jumps the direct ones, cheapest first
 * @param traps by the event that each raises
 * @param preamble what a program must run first, for its jumps to be taken and its modes to hold
 * @param poppingReturn undoes a call that pushes
 * @param handler null unless an instruction is proved to return from an interrupt
 * @param shift a pointer to code is its address moved down by so many bits
 * @param tag the bits that are set in such a pointer
 */
public record Control(
    List<Pattern> jumps,
    List<Pattern> calls,
    List<Condition> conditions,
    Map<String, Pattern> traps,
    List<Pattern> preamble,
    @Nullable Pattern poppingReturn,
    @Nullable ReturnStack stack,
    int shift,
    long tag,
    @Nullable Handler handler) {
  /** What undoes the entry into an interrupt's handler, and the flags that it restores. */
  public record Handler(Pattern leave, long restores) {}

  /**
   * Something that branches test in the flags.
   *
   * @param branches cheapest first
   * @param opposite the index of the condition that holds when this one does not, or -1
   * @param flag as in {@link Flags}, if it is just one
   */
  public record Condition(List<Pattern> branches, int opposite, int flag) {}
}
