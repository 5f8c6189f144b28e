package dev.opwright.backend.derive;

import dev.opwright.backend.tree.Bits;
import dev.opwright.backend.tree.Node;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Section;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds where cells can lie that short addresses reach, as in a zero page. */
record CheapMemory(
    Description description, Survey survey, @Nullable ReturnStack returns, List<Pattern> copies) {
  /** Null points at the first words, and some processors have a port there. */
  private static final int CLEARANCE = 2;

  /** The room for a jump over the cells, where code starts among them. */
  private static final int JUMP_ROOM = 8;

  private static final int FEWEST = 16;
  private static final int MOST = 224;

  /** Where they lie in an image, or must leave room for other data, they are fewer. */
  private static final int MOST_IN_IMAGE = 96;

  /** How many calls deep a stack among them may get. */
  static final int CALLS = 24;

  Abi.Cells cells(int first, int fixed) {
    Section abi = description.section("abi");
    int stride = Math.max(1, survey.bits / survey.data.cellBits());
    if (abi.facts("cells") instanceof List<Section.Fact> facts
        && facts.size() == 2
        && facts.getFirst() instanceof Section.Fact.Number(long address)
        && facts.getLast() instanceof Section.Fact.Number(long count)) {
      if (address % (2L * stride) != 0
          || count % 2 != 0
          || count < 0
          || count > 0 && count < fixed
          || count > 1 << 12) {
        throw AbiKeys.refusal(
            abi,
            "cells",
            "`cells` takes an even address, and an even count of words from "
                + fixed
                + " to 4096, or 0");
      }
      return new Abi.Cells(first, fixed, (int) count, address);
    }
    long size = 1L << Math.min(survey.data.addressBits(), 62);
    long end =
        copies.stream()
            .flatMap(
                it ->
                    it.ports().stream()
                        .filter(Port::isMemory)
                        .map(port -> it.immediates().get(port.address())))
            .filter(it -> it.holds(Node.constant(0)) && it.window() != null)
            // An operand as wide as an address reaches all memory, with or without a sign.
            .filter(
                it ->
                    it.width() + Objects.requireNonNull(it.window()).shift()
                        < survey.data.addressBits())
            .mapToLong(
                it ->
                    1L
                        << it.width()
                            + Objects.requireNonNull(it.window()).shift()
                            - (it.window().signed() ? 1 : 0))
            .min()
            .orElse(size);
    var taken = new TreeSet<Long>();
    for (Section.Entry entry : description.section("host bare").entries().values()) {
      if (!entry.facts().isEmpty()
          && entry.facts().getFirst() instanceof Section.Fact.Number(long address)) {
        taken.addAll(List.of(address, address + 1));
      }
    }
    if (returns != null && returns.memory() == survey.data && returns.depth() != ReturnStack.ANY) {
      returns.cells(returns.atReset(), Math.min(CALLS, returns.depth())).forEach(taken::add);
    }
    long origin = survey.data == description.code() ? survey.origin() : end;
    long best = 0;
    long bestCount = 0;
    for (long start = Math.max(CLEARANCE, origin < end ? origin + JUMP_ROOM : 0); start < end; ) {
      start = Bits.alignUp(start, 2L * stride);
      long stop = Math.min(end, Objects.requireNonNullElse(taken.ceiling(start), end));
      if ((stop - start) / stride > bestCount) {
        best = start;
        bestCount = (stop - start) / stride;
      }
      start = stop + 1;
    }
    int count = (int) Math.min(bestCount, origin < end || size < 4096 ? MOST_IN_IMAGE : MOST) & -2;
    return new Abi.Cells(first, fixed, end < size && count >= FEWEST ? count : 0, best);
  }
}
