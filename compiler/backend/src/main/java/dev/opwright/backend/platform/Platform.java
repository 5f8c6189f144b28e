package dev.opwright.backend.platform;

import dev.opwright.backend.derive.ReturnStack;
import dev.opwright.backend.lower.ProgramContext;
import dev.opwright.backend.select.Selector;
import dev.opwright.il.InlineAssembly;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a compiled program runs on: where it lies, and how it reaches the outside. */
public sealed interface Platform permits LinuxPlatform, BarePlatform, CpmPlatform {
  /** The bare board if one is given, and else Linux if the description knows it. */
  static Platform of(Selector selector, @Nullable BoardMap board) {
    return board == null && selector.target().description().sections().containsKey("host linux")
        ? new LinuxPlatform(selector.target())
        : new BarePlatform(selector, board == null ? BoardMap.AS_DESCRIBED : board);
  }

  /** What the description would have to add, each as a sentence. */
  List<String> lacks();

  /** Where the code starts, or for Linux, an address that it does not start above. */
  long origin();

  /** Where the code goes on, if it starts with a jump over memory that has another use. */
  default long codeStart() {
    return origin();
  }

  /** An address of the data memory that no code, data or frame passes. */
  long limit();

  /** An address that no code passes. */
  long codeLimit();

  /** Where data starts, in bytes, if it lies apart from the code and start-up code must fill it. */
  OptionalLong dataStart();

  /** What the stack pointer starts as, unless the host sets it. */
  OptionalLong stackTop();

  /** How many calls a separate stack of return addresses holds here, from where a reset puts it. */
  default long callsHeldBy(ReturnStack stack) {
    return stack.depth();
  }

  /** Whether the entry sets the stack pointer to {@link #stackTop}. */
  default boolean setsStack() {
    return true;
  }

  /** What the processor reads at a reset or an interrupt; null if the program has no such table. */
  default @Nullable VectorTable vectors() {
    return null;
  }

  /** What an image must hold for the emulator to attach the devices that it uses; often nothing. */
  default String mark() {
    return "";
  }

  /** The names of the files of its primitives. */
  List<String> library();

  /** The values of those files' placeholders. */
  Map<String, String> facts();

  ProgramContext.@Nullable Intrinsic intrinsic(String name);

  /** The assembly that the description gives for a routine of those files, if it gives any. */
  default @Nullable InlineAssembly routine(String name) {
    return null;
  }
}
