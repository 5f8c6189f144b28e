package dev.opwright.assembler.object;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Which page of a device's memory each slot of the address space shows.
 *
 * @param firstPages those that the machine starts with
 * @param wrapping the slots whose end leads to their own start, with the next page
 * @param isBanked whether the source has changed any page, so that its labels count as banked
 */
public record Paging(
    int slotSize,
    List<Integer> pages,
    List<Integer> firstPages,
    Set<Integer> wrapping,
    boolean isBanked) {
  /** A part of a run of bytes, from the index {@code from}, that lies in one page. */
  public record Part(long address, int page, int from, int length) {}

  /** -1 for an address that no slot has. */
  public int pageAt(long address) {
    return address < 0 || address / slotSize >= pages.size()
        ? -1
        : pages.get((int) (address / slotSize));
  }

  /** Where the device's memory holds a cell of a page. */
  public int offsetOf(int page, long address) {
    return page * slotSize + (int) (address % slotSize);
  }

  /** Cuts bytes at the ends of slots. What lies beyond the last is left out. */
  public List<Part> cut(long start, int length) {
    var parts = new ArrayList<Part>();
    long address = start;
    int page = pageAt(address);
    for (int from = 0; from < length && page >= 0; ) {
      int count = (int) Math.min(length - from, slotSize - address % slotSize);
      parts.add(new Part(address, page, from, count));
      boolean wraps = wrapping.contains((int) (address / slotSize));
      from += count;
      address += count - (wraps ? slotSize : 0);
      page = wraps ? page + 1 : pageAt(address);
    }
    return parts;
  }
}
