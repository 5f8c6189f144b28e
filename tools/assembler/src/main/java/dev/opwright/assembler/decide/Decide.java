package dev.opwright.assembler.decide;

import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.object.Name;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.isa.Processor;
import dev.opwright.isa.encode.Encoding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The second pass. It joins the names of objects, sweeps what is unused, places the rest, and
 * settles sizes: each instruction starts at its shortest and grows until all fit.
 */
public final class Decide {
  /** Rounds that are always allowed, and the encodings that further ones may cost. */
  private static final int FREE_ROUNDS = 16;

  private static final long FREE_ENCODINGS = 2_000_000;

  /** Rounds in which sizes and origins may move with no instruction growing. */
  private static final int MAX_IDLE_ROUNDS = 100;

  private final Layout layout;
  private final Addresses addresses;
  private final List<PlacedFragment> open = new ArrayList<>();
  private final List<Diagnostic> warnings = new ArrayList<>();
  private final long[] scratch = new long[1];
  private boolean relocates;

  private Decide(Layout layout) {
    this.layout = layout;
    this.addresses = new Addresses(layout);
    for (PlacedSection section : layout.sections) {
      for (PlacedFragment fragment : section.live ? section.fragments : List.<PlacedFragment>of()) {
        relocates |= fragment.relocatable;
        Tail tail = fragment.tail();
        if (tail instanceof Tail.Growing
            || tail instanceof Tail.Leb128
            || tail instanceof Tail.RelocationTable) {
          open.add(fragment);
        }
        if (tail instanceof Tail.Growing growing
            && growing.instruction().onlyName() instanceof Name name
            && layout.binding(name).resolved().value instanceof Position at
            && layout.location(at) instanceof PlacedFragment target
            && !target.dropped
            && !target.relocatable) {
          fragment.target = target;
          fragment.targetOffset = at.offset();
        }
      }
    }
  }

  /** A layout in which every fragment has its final address; null, after a finding, if none is. */
  public static @Nullable Layout run(
      Processor processor,
      List<ObjectFile> objects,
      Regions regions,
      LinkOptions options,
      Diagnostics findings) {
    var layout = new Layout(processor, objects, regions, options, findings);
    try {
      GlobalNames.resolve(layout);
    } catch (Refusal refusal) {
      findings.addAll(refusal.findings());
      return null;
    }
    Placer script = options.placement();
    if (script != null) {
      script.claim(layout);
    }
    new Sweep(layout).run();
    if (options.roots().sweepsSections()) {
      new SectionSweep(layout).run();
    }
    var provided = new ProvidedNames(layout);
    provided.provide();
    if (script != null) {
      script.arrange();
    }
    var decide = new Decide(layout);
    if (!decide.settle()) {
      return null;
    } else if (script != null) {
      script.check();
    }
    provided.startUp.check();
    decide.addresses.checkImage();
    return layout;
  }

  private boolean settle() {
    long patience = Math.min(10_000, FREE_ROUNDS + FREE_ENCODINGS / Math.max(1, open.size()));
    Tail changed = null;
    for (int round = 0; round < patience + FREE_ROUNDS; round++) {
      if (!place()) {
        changed = addresses.restless;
        break;
      }
      int before = layout.relocations.size();
      var unstable = new ArrayList<Diagnostic>();
      layout.relocations = relocates ? Relocations.find(layout, unstable) : List.of();
      // A chain in which each growth causes one more would take quadratic time, so in the end
      // everything takes its longest form.
      changed = grow(round >= patience);
      if (changed == null && before == layout.relocations.size()) {
        layout.findings.addAll(unstable);
        return true;
      }
    }
    String message = "this size or address depends on itself, and never settles";
    Text place =
        changed != null
            ? changed.place()
            : layout.options.placement() instanceof Placer script ? script.restless() : null;
    layout.findings.add(
        place == null
            ? Diagnostic.ofBuild(AsmCode.CIRCULAR, "sizes never settle")
            : place.finding(AsmCode.CIRCULAR, message));
    return false;
  }

  private boolean place() {
    for (int round = 0; round < MAX_IDLE_ROUNDS; round++) {
      if (!addresses.assign() || !addresses.dependOnNames) {
        return true;
      }
    }
    return false;
  }

  /** Gives each open size what it needs at the present addresses; one that changed, or null. */
  private @Nullable Tail grow(boolean toLongest) {
    Tail changed = null;
    for (int at = 0; at < open.size(); at++) {
      PlacedFragment fragment = open.get(at);
      Tail tail = fragment.tail();
      if (fragment.way() != null && fragment.tailCells == 0) {
        continue;
      }
      long cells =
          tail instanceof Tail.Growing growing
              ? cellsOf(growing, fragment, toLongest)
              : tail instanceof Tail.Leb128 number
                  ? number.encode(
                          layout.evaluator.evaluate(number.value()),
                          (int) Math.max(1, fragment.tailCells))
                      .length
                  : 2L * layout.relocations.size();
      changed = cells == fragment.tailCells ? changed : tail;
      fragment.tailCells = cells;
      if (fragment.way() instanceof Tail.Way way && !way.isLast() && fragment.encoding == null) {
        at = takeNextWay(at, way.index());
        changed = tail;
      }
    }
    return changed;
  }

  /**
   * Replaces the way around an open size by the next one, and gives the position where that ends.
   */
  private int takeNextWay(int position, int index) {
    int at = position;
    while (at > 0 && isOnWay(at - 1, index)) {
      at--;
    }
    while (isOnWay(at, index)) {
      open.get(at++).take(false);
    }
    while (isOnWay(at, index + 1)) {
      open.get(at++).take(true);
    }
    return at - 1;
  }

  private boolean isOnWay(int position, int index) {
    return position < open.size()
        && open.get(position).way() instanceof Tail.Way way
        && way.index() == index;
  }

  private long cellsOf(Tail.Growing tail, PlacedFragment fragment, boolean toLongest) {
    byte[] before = fragment.encoding;
    fragment.encoding = null;
    int later =
        layout.options.placement() instanceof Placer placer ? placer.openLength(tail, fragment) : 0;
    if (later > 0) {
      return later;
    } else if (fragment.tailCells == tail.most() && tail.way() == null) {
      return fragment.tailCells;
    }
    layout.evaluator.begin();
    Instruction instruction = tail.instruction();
    long[] values = scratch;
    if (fragment.target instanceof PlacedFragment target) {
      values[0] = target.address + fragment.targetOffset;
    } else {
      values = instruction.values(layout.evaluator, scratch);
    }
    int atLeast = toLongest ? Integer.MAX_VALUE : fragment.tailBytes();
    warnings.clear();
    if (layout.evaluator.isFinal()
        && layout.encodings.encode(instruction, values, fragment.tailAddress(), atLeast, warnings)
            instanceof Encoding.Bytes(byte[] bytes)) {
      // Keeping the old array spares the collector, since most rounds change nothing.
      fragment.encoding =
          !warnings.isEmpty() ? null : Arrays.equals(before, bytes) ? before : bytes;
      return bytes.length / fragment.section().cellBytes();
    }
    return fragment.tailCells;
  }
}
