package dev.opwright.assembler.decide;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.program.Fragment;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Section;
import dev.opwright.assembler.program.Tail;
import dev.opwright.assembler.program.Values;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.isa.encode.Encoding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The second pass. It sweeps what is unused, places the rest, and settles sizes: each instruction
 * starts at its shortest and grows until all fit. Afterwards every fragment has its final address.
 */
public final class Decide {
  /** Rounds that are always allowed, and the encodings that further ones may cost. */
  private static final int FREE_ROUNDS = 16;

  private static final long FREE_ENCODINGS = 2_000_000;

  /** Rounds in which sizes and origins may move with no instruction growing. */
  private static final int MAX_IDLE_ROUNDS = 100;

  private final Program program;
  private final Addresses addresses;
  private final List<Fragment> open = new ArrayList<>();
  private final List<Diagnostic> warnings = new ArrayList<>();
  private boolean relocates;

  private Decide(Program program) {
    this.program = program;
    this.addresses = new Addresses(program);
    for (Section section : program.sections) {
      for (Fragment fragment : section.isLive() ? section.fragments : List.<Fragment>of()) {
        relocates |= fragment.relocatable;
        Tail tail = fragment.tail;
        if (tail instanceof Tail.Growing
            || tail instanceof Tail.Leb128
            || tail instanceof Tail.RelocationTable) {
          open.add(fragment);
        }
      }
    }
  }

  /** False if the sizes never settle. */
  public static boolean run(Program program) {
    Sweep.run(program);
    return new Decide(program).settle();
  }

  private boolean settle() {
    long patience = Math.min(10_000, FREE_ROUNDS + FREE_ENCODINGS / Math.max(1, open.size()));
    Tail changed = null;
    for (int round = 0; round < patience + FREE_ROUNDS; round++) {
      if (!place()) {
        changed = addresses.restless;
        break;
      }
      int before = program.relocations.size();
      var unstable = new ArrayList<Diagnostic>();
      program.relocations = relocates ? Relocations.find(program, unstable) : List.of();
      // A chain in which each growth causes one more would take quadratic time, so in the end
      // everything takes its longest form.
      changed = grow(round >= patience);
      if (changed == null && before == program.relocations.size()) {
        program.findings.addAll(unstable);
        return true;
      }
    }
    String message = "this size or address depends on itself, and never settles";
    program.findings.add(
        changed == null
            ? Diagnostic.ofBuild(AsmCode.CIRCULAR, "sizes never settle")
            : changed.place.finding(AsmCode.CIRCULAR, message));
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
    for (Fragment fragment : open) {
      Tail tail = Objects.requireNonNull(fragment.tail);
      long cells =
          switch (tail) {
            case Tail.Growing growing -> cellsOf(growing, fragment, toLongest);
            case Tail.Leb128 number ->
                Values.leb128(
                        program.evaluator.evaluate(number.value),
                        number.signed,
                        (int) Math.max(1, tail.cells))
                    .length;
            default -> 2L * program.relocations.size();
          };
      changed = cells == tail.cells ? changed : tail;
      tail.cells = cells;
    }
    return changed;
  }

  private long cellsOf(Tail.Growing tail, Fragment fragment, boolean toLongest) {
    byte[] before = tail.bytes;
    tail.bytes = null;
    if (tail.cells == tail.most) {
      return tail.cells;
    }
    int cellBytes = fragment.section.cellBytes;
    program.evaluator.begin();
    long[] values = tail.instruction.values(program.evaluator);
    int atLeast = toLongest ? Integer.MAX_VALUE : (int) tail.cells * cellBytes;
    warnings.clear();
    if (program.evaluator.hasValue()
        && program.encodings.encode(
                tail.instruction, values, fragment.addressAt(fragment.to), atLeast, warnings)
            instanceof Encoding.Bytes(byte[] bytes)) {
      // Keeping the old array spares the collector, since most rounds change nothing.
      tail.bytes = !warnings.isEmpty() ? null : Arrays.equals(before, bytes) ? before : bytes;
      return bytes.length / cellBytes;
    }
    return tail.cells;
  }
}
