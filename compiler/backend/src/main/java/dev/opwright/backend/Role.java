package dev.opwright.backend;

import dev.opwright.il.Program;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What compiled code holds beside its program's own definitions, and what it leaves to others.
 *
 * @param main the function that its start-up code calls; null if it has none
 * @param hasPrimitive whether it defines a primitive of the host, if that is used
 * @param exported primitives that it defines for other objects
 * @param link null unless it is compiled for one link, whose other objects are known
 */
public record Role(
    @Nullable String main,
    Predicate<String> hasPrimitive,
    Set<String> exported,
    @Nullable Link link) {
  /** Only the definitions, and the helper routines of their arithmetic. */
  public static final Role PLAIN = new Role(null, _ -> false, Set.of(), null);

  /**
   * Start-up code for such a link takes the bounds of memory from the linker.
   *
   * @param isPlaced whether regions or a script say where the code goes
   * @param copies the most ranges that may have to be copied from the image to where they run
   */
  public record Link(boolean isPlaced, int copies) {}

  /** With all that it needs of the host, and with start-up code if it has a {@code main}. */
  public static Role selfContained(Program program) {
    return new Role(program.hasMain() ? "main" : null, _ -> true, Set.of(), null);
  }

  /** Whether another object of its link defines a name. */
  boolean isElsewhere(String name) {
    return link != null && !hasPrimitive.test(name);
  }

  boolean isPlain() {
    return equals(PLAIN);
  }

  boolean starts() {
    return main != null;
  }
}
