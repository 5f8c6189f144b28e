package dev.opwright.assembler.decide;

import dev.opwright.assembler.object.Fragment;
import dev.opwright.assembler.object.Location;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.Text;
import org.jspecify.annotations.Nullable;

/** A fragment, where it lies, and the size of its tail. */
public final class PlacedFragment extends Location {
  public final Fragment fragment;
  public final PlacedSection owner;
  public final LinkedObject object;

  /** Rises through the sources. */
  public final int order;

  /** A growing instruction's bytes at the latest addresses; null if emit has to work them out. */
  public byte @Nullable [] encoding;

  /**
   * Where the label lies that is a growing instruction's only operand, which spares each round the
   * search.
   */
  @Nullable PlacedFragment target;

  long targetOffset;
  private final int cellBytes;

  PlacedFragment(Fragment fragment, PlacedSection owner, LinkedObject object, int order) {
    this.fragment = fragment;
    this.owner = owner;
    this.object = object;
    this.order = order;
    this.cellBytes = owner.section.cellBytes();
    relocatable = fragment.relocatable();
    dropped = !owner.live;
    bank = owner.section.area().bank();
    take(!(way() instanceof Tail.Way way) || way.index() == 0);
  }

  Tail.@Nullable Way way() {
    return fragment.tail() instanceof Tail.Growing growing ? growing.way() : null;
  }

  /** Puts its tail in at its shortest, or leaves it out. */
  void take(boolean taken) {
    tailCells = taken && fragment.tail() instanceof Tail.Growing growing ? growing.least() : 0;
    encoding = null;
  }

  /** Its index among its object's fragments. */
  public int index() {
    return order - object.fragments.getFirst().order;
  }

  public Section section() {
    return owner.section;
  }

  public @Nullable Tail tail() {
    return fragment.tail();
  }

  /** The cells before a position in its object's bytes. */
  public long cellsBefore(int position) {
    return cellBytes == 1 ? position - fragment.from() : (position - fragment.from()) / cellBytes;
  }

  public long addressAt(int position) {
    return address + cellsBefore(position);
  }

  public long tailAddress() {
    return addressAt(fragment.to());
  }

  public int tailBytes() {
    return (int) tailCells * cellBytes;
  }

  /** All its cells, with the tail's. */
  public long cells() {
    return cellsBefore(fragment.to()) + tailCells;
  }

  /** The statement that gave the cell at an offset. */
  public Text placeOf(long offset) {
    return offset >= cellsBefore(fragment.to()) && fragment.tail() instanceof Tail tail
        ? tail.place()
        : object.file.pieces().placeOf(fragment.from() + (int) offset * cellBytes);
  }
}
