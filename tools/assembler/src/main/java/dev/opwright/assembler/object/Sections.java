package dev.opwright.assembler.object;

import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.text.Abort;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.ImageFiles;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The sections of an object that is being built, and the fragment that bytes go to. */
public final class Sections {
  /** A fragment that is being built, with what is known of its address. */
  static final class Draft extends Location {
    final int index;
    final Chain chain;
    final int cellBytes;
    final int cellBits;
    final int from;
    int to;
    @Nullable Tail tail;
    @Nullable String output;

    /** The cells before it in its section; -1 if a size is still open. */
    long offset;

    /** The same if every open size is at its largest, and the section starts aligned. */
    long most;

    /** Whether the size of the tail is known. */
    boolean sized = true;

    /** Whether {@link #place} is known, which it may be within a phase whose address is not. */
    boolean placed;

    Draft(int index, Chain chain, int from) {
      this.index = index;
      this.run = index;
      this.chain = chain;
      this.cellBytes = chain.section.cellBytes();
      this.cellBits = chain.section.area().memory().cellBits();
      this.bank = chain.section.area().bank();
      this.from = from;
      this.to = from;
    }

    long cellsBefore(int position) {
      return cellBytes == 1 ? position - from : (position - from) / cellBytes;
    }

    long addressAt(int position) {
      return address + cellsBefore(position);
    }
  }

  /** A section and its fragments so far. */
  private static final class Chain {
    final int index;
    Section section;
    @Nullable Position start;
    @Nullable Draft last;
    boolean used;
    boolean holdsCode;

    Chain(int index, Section section) {
      this.index = index;
      this.section = section;
    }
  }

  private record Key(String name, @Nullable Unit unit) {}

  private final ObjectId id;
  private final Regions regions;
  private final List<Chain> chains = new ArrayList<>();
  private final List<Draft> drafts = new ArrayList<>();
  private final Map<Key, Chain> byName = new HashMap<>();

  /** What each section was first declared as, for its parts in modules. */
  private final Map<String, Section> declared = new HashMap<>();

  private Function<String, Section.Attributes> usual = Section.Attributes::byName;
  private String name = Section.FIRST;
  private @Nullable Unit unit;
  private @Nullable Draft open;
  private @Nullable String output;
  private boolean relocatable;
  private int size;

  /** The bytes of all tails that an output will hold. */
  private long filled;

  Sections(ObjectId id, Regions regions) {
    this.id = id;
    this.regions = regions;
  }

  public Regions regions() {
    return regions;
  }

  /** Says what a section is that is entered without attributes. */
  public void setUsualAttributes(Function<String, Section.Attributes> byName) {
    usual = byName;
  }

  public String name() {
    return name;
  }

  /** The module, library or test that is open. */
  public @Nullable Unit unit() {
    return unit;
  }

  public Section current() {
    return open().chain.section;
  }

  public int cellBits() {
    return open().cellBits;
  }

  /** The sections so far, in the order of their first use. */
  public List<Section> all() {
    return chains.stream().map(chain -> chain.section).toList();
  }

  /** What a section was first declared as; null if it is new. */
  public @Nullable Section declared(String section) {
    return declared.get(section);
  }

  /** Goes on in a section that needs no region to name it, or that has been entered before. */
  public void enter(String next) {
    open = null;
    name = next;
  }

  /** Goes on in a section. Its attributes and region count only the first time. */
  public void enter(
      Text place, String next, Section.@Nullable Attributes attributes, @Nullable Area area) {
    if (!byName.containsKey(new Key(next, unit))) {
      create(place, next, attributes, area);
    }
    enter(next);
  }

  /** Starts a section, even if there is one of its name. */
  public void enterNew(Text place, String next, Section.Attributes attributes) {
    declared.remove(next);
    create(place, next, attributes, null);
    enter(next);
  }

  public void enterUnit(@Nullable Unit next, String section) {
    unit = next;
    enter(section);
  }

  /** Declares a region. If no code has been written yet, the region may take it. */
  public void declare(Area area) {
    regions.declare(area);
    Chain first = byName.get(new Key(Section.FIRST, null));
    if (first != null && !first.section.area().declared() && !isUsed(first)) {
      open = null;
      byName.remove(new Key(Section.FIRST, null));
      declared.remove(Section.FIRST);
    }
  }

  /**
   * Whether no bytes and no room, in this object or an earlier one, has gone into the current
   * section.
   */
  public boolean isEmpty() {
    return !isUsed(open().chain) && (unit != null || !regions.isUsed(name));
  }

  private static boolean isUsed(Chain chain) {
    return chain.used || chain.last != null && chain.last.to > chain.last.from;
  }

  /** Sends what follows to a raw file of its own; with null, to the main output again. */
  public void sendTo(@Nullable String file) {
    open = null;
    output = file;
  }

  public void setRelocatable(boolean on) {
    open = null;
    relocatable = on;
  }

  /** Starts a new fragment, and gives its index: all bytes so far are in those before it. */
  public int split() {
    open = null;
    return open().index;
  }

  /** The index of the fragment that the next byte goes to. */
  public int fragment() {
    return open().index;
  }

  /** Where the next byte goes. */
  public Position here() {
    Draft draft = open();
    return new Position(id, draft.index, draft.cellsBefore(draft.to));
  }

  /** Where this object's part of the current section starts. */
  public Position start() {
    return Objects.requireNonNull(open().chain.start);
  }

  /** The cells of the current section so far; -1 if a size is still open. */
  public long offset() {
    Draft draft = open();
    return draft.offset < 0 ? -1 : draft.offset + draft.cellsBefore(draft.to);
  }

  /** The cells of the current section so far, if every open size is at its largest. */
  public long mostCells() {
    Draft draft = open();
    return draft.most + draft.cellsBefore(draft.to);
  }

  /** Where the next byte of a section would go. */
  public Position endOf(String section) {
    Draft last =
        Objects.requireNonNull(Objects.requireNonNull(byName.get(new Key(section, unit))).last);
    return new Position(id, last.index, last.cellsBefore(last.to));
  }

  /** What is known so far of where a position lies. */
  public Location locationOf(Position position) {
    return drafts.get(position.fragment());
  }

  /** Where the next byte goes, whatever a phase makes of labels; empty if that is still open. */
  public OptionalLong place() {
    Draft draft = open();
    return draft.placed
        ? OptionalLong.of(draft.place + draft.cellsBefore(draft.to))
        : OptionalLong.empty();
  }

  public Section sectionOf(Position position) {
    return drafts.get(position.fragment()).chain.section;
  }

  /** The cells from a position to the end of its fragment; -1 if that is not yet known. */
  public long cellsFrom(Position position) {
    Draft draft = drafts.get(position.fragment());
    return draft.sized ? draft.cellsBefore(draft.to) + draft.tailCells - position.offset() : -1;
  }

  private Chain create(
      @Nullable Text place,
      String title,
      Section.@Nullable Attributes given,
      @Nullable Area chosen) {
    Section model = declared.get(title);
    Section.Attributes attributes =
        model != null ? model.attributes() : given != null ? given : usual.apply(title);
    Area area =
        model != null
            ? model.area()
            : chosen != null
                ? chosen
                : regions.require(place, title, attributes.group(), attributes.kind());
    boolean mayLead =
        area.declared()
            ? attributes.kind().compareTo(Section.Kind.ZEROS) < 0
                    && !attributes.kind().isPerThread()
                || area.reservesOnly()
            : attributes.leads();
    OptionalLong start =
        unit == null && mayLead && attributes.group().equals(title)
            ? regions.claimStart(area)
            : OptionalLong.empty();
    var chain = new Chain(chains.size(), new Section(title, attributes, area, unit, start, 1));
    declared.putIfAbsent(title, chain.section);
    byName.put(new Key(title, unit), chain);
    chains.add(chain);
    return chain;
  }

  Draft open() {
    Draft draft = open;
    return draft != null ? draft : reopen();
  }

  private Draft reopen() {
    Chain chain = byName.get(new Key(name, unit));
    return follow(chain != null ? chain : create(null, name, null, null));
  }

  private Draft follow(Chain chain) {
    var next = new Draft(drafts.size(), chain, size);
    Draft last = chain.last;
    if (last == null) {
      next.settled = chain.section.fixedStart().isPresent();
      next.placed = next.settled;
      next.address = chain.section.fixedStart().orElse(0);
      next.place = next.address;
      chain.start = new Position(id, next.index, 0);
    } else {
      long cells = last.cellsBefore(last.to) + last.tailCells;
      next.address = last.address + cells;
      next.place = last.place + cells;
      next.settled = last.settled && last.sized;
      next.placed = last.placed && last.sized;
      chain.used |=
          last.to > last.from
              || last.tail != null
                  && !(last.tail instanceof Tail.Move move && move.kind() == Tail.Move.Kind.PHASE);
      next.most = last.most + last.cellsBefore(last.to);
      next.most +=
          last.tail instanceof Tail.Align align
              ? align.cellsAt(next.most)
              : last.tail instanceof Tail.Growing growing ? growing.most() : last.tailCells;
      next.offset = last.offset < 0 || !last.sized ? -1 : last.offset + cells;
      next.run = last.sized && !(last.tail instanceof Tail.Move) ? last.run : next.run;
    }
    next.output = output;
    next.relocatable = relocatable;
    chain.last = next;
    drafts.add(next);
    open = next;
    return next;
  }

  int fragmentCount() {
    return drafts.size();
  }

  List<Draft> fragmentsOf(String section) {
    return drafts.stream().filter(it -> it.chain.section.name().equals(section)).toList();
  }

  Draft location(int fragment) {
    return drafts.get(fragment);
  }

  /** The address of the next byte, if the open fragment is settled. */
  long address() {
    Draft draft = open();
    return draft.addressAt(draft.to);
  }

  boolean holdsCode(Memory code) {
    Chain chain = open().chain;
    if (!chain.holdsCode) {
      chain.holdsCode = !chain.section.reservesOnly() && cellBits() == code.cellBits();
    }
    return chain.holdsCode;
  }

  /** Adds bytes to the open fragment, and gives their position. */
  int grow(int count, Text place) {
    Draft draft = open();
    requireRoom(count, place);
    size += count;
    draft.to = size;
    return size - count;
  }

  private void requireRoom(long count, Text place) {
    if (count > ImageFiles.MAX_BYTES - size - filled) {
      throw new Abort(
          place.finding(
              AsmCode.OVERFLOW,
              "the program passes " + (ImageFiles.MAX_BYTES >> 20) + " MiB here"));
    }
  }

  /** Makes the current section start at a multiple. */
  public void alignTo(long multiple) {
    Chain chain = open().chain;
    if (chain.section.attributes().subsection() instanceof Section.Subsection part) {
      chain = byName.getOrDefault(new Key(part.of(), unit), chain);
    }
    chain.section =
        multiple > chain.section.alignment() ? chain.section.alignedTo(multiple) : chain.section;
  }

  /** Ends the open fragment with a tail of so many cells; -1 if their number is still open. */
  void end(Tail tail, long cells) {
    Draft draft = open();
    Section section = draft.chain.section;
    // One that does not even fit its region is left to the linker, which says by how much.
    if (cells > 0
        && !section.reservesOnly()
        && section.area().holds(section.area().address() + cells - 1)) {
      requireRoom(cells * draft.cellBytes, tail.place());
      filled += cells * draft.cellBytes;
    }
    draft.tail = tail;
    draft.sized = cells >= 0;
    draft.tailCells = Math.max(0, cells);
    follow(draft.chain);
  }

  /** Gives the open fragment the address that a move has led to. */
  void moved(Tail.Move move, OptionalLong target) {
    Draft next = open();
    move.apply(target.orElse(0), next);
    boolean phase = move.kind() == Tail.Move.Kind.PHASE || move.kind() == Tail.Move.Kind.END_PHASE;
    next.placed = phase ? next.placed : target.isPresent();
    next.settled = move.kind() == Tail.Move.Kind.END_PHASE ? next.placed : target.isPresent();
    if (move.kind() == Tail.Move.Kind.START) {
      next.chain.start = here();
    }
  }

  int size() {
    return size;
  }

  void markUsed() {
    chains.stream()
        .filter(it -> it.section.unit() == null && isUsed(it))
        .forEach(it -> regions.markUsed(it.section.name()));
  }

  List<Fragment> freezeFragments() {
    var fragments = new ArrayList<Fragment>(drafts.size());
    for (Draft draft : drafts) {
      fragments.add(
          new Fragment(
              draft.chain.index,
              draft.from,
              draft.to,
              draft.tail,
              draft.output,
              draft.relocatable));
    }
    return Collections.unmodifiableList(fragments);
  }
}
