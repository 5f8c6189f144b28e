package dev.opwright.assembler.program;

import org.jspecify.annotations.Nullable;

/** Bytes whose number is fixed, and then at most one thing that moves what follows. */
public final class Fragment {
  public final Section section;

  /** Its fixed bytes are this range of the program's. */
  public final int from;

  public int to;
  public @Nullable Tail tail;

  /** The address that its labels count from. */
  public long address;

  /** Where it lies, which differs from the address only within a phase. */
  public long place;

  /** Whether its address was already known when it was read. */
  public boolean settled;

  public boolean relocatable;

  /** The file that the source has sent it to. */
  public @Nullable String output;

  public Fragment(Section section, int from) {
    this.section = section;
    this.from = from;
    this.to = from;
  }

  /** The cells before a position in the program's bytes. */
  public long cellsBefore(int position) {
    return section.cellBytes == 1 ? position - from : (position - from) / section.cellBytes;
  }

  public long addressAt(int position) {
    return address + cellsBefore(position);
  }

  /** All its cells, with the tail's. */
  public long cells() {
    return cellsBefore(to) + (tail == null ? 0 : tail.cells);
  }
}
