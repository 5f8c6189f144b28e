package dev.opwright.backend.plan;

import dev.opwright.backend.code.FrameNeeds;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.lower.ProgramContext;
import dev.opwright.backend.tree.Bits;
import dev.opwright.il.Data;
import dev.opwright.il.Function;
import dev.opwright.il.Linkage;
import dev.opwright.il.Program;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives fixed addresses to the variables of functions that are never active twice. Those that are
 * never active together share their memory.
 */
public final class StaticFrames {
  /** The variable that holds them all. */
  public static final String AREA = ProgramContext.RUNTIME + "frames";

  private static final String PREFIX = ProgramContext.RUNTIME + "frame.";

  private final Calls calls;
  private final Set<String> eligible = new HashSet<>();
  private final Map<String, FrameNeeds> needs = new HashMap<>();

  public StaticFrames(Program program, Calls calls, Abi abi) {
    this.calls = calls;
    // Where a frame pointer with offsets is at hand, the stack is as cheap.
    if (calls.isClosed() && abi.cells() != null) {
      program.functions().stream()
          .map(Function::name)
          .filter(it -> !calls.isCyclic(it))
          .forEach(eligible::add);
      eligible.removeAll(calls.interrupting());
    }
  }

  public static boolean isFrame(String symbol) {
    return symbol.startsWith(PREFIX);
  }

  /** The symbol of a function's frame; null if that is on the stack. */
  public @Nullable String of(String function) {
    return eligible.contains(function) ? PREFIX + function : null;
  }

  public void note(String function, FrameNeeds frame) {
    if (eligible.contains(function)) {
      needs.put(function, frame);
    }
  }

  /** Fills in the offset of each frame, and gives the area. */
  public Data lay(Map<String, Long> offsets) {
    var ends = new HashMap<String, Long>();
    int alignment = 1;
    for (List<String> group : calls.calleesFirst()) {
      long end = calls.mostOfCallees(group, ends);
      if (needs.get(group.getFirst()) instanceof FrameNeeds frame) {
        end = Bits.alignUp(end, frame.staticAlignment());
        offsets.put(PREFIX + group.getFirst(), end);
        end += frame.staticBytes();
        alignment = Math.max(alignment, frame.staticAlignment());
      }
      for (String member : group) {
        ends.put(member, end);
      }
    }
    long size = ends.values().stream().mapToLong(it -> it).max().orElse(0);
    return new Data(AREA, Linkage.LOCAL, alignment, List.of(new Data.Zeros(size)));
  }
}
