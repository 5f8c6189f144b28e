package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Area;
import dev.opwright.assembler.program.Expression.Position;
import dev.opwright.assembler.program.Fragment;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Section;
import dev.opwright.assembler.program.Tail;
import dev.opwright.assembler.program.Unit;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.ImageFiles;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The place that bytes go to: the current section, and its open fragment. */
final class Sections {
  static final String FIRST = ".text";

  private record Key(String name, @Nullable Unit unit) {}

  private final Program program;
  private final Regions regions;
  private final Map<Key, Section> byName = new HashMap<>();

  /** What each section was first declared as, for its parts in modules. */
  private final Map<String, Section> declared = new HashMap<>();

  private final Set<Area> started = new HashSet<>();
  private final Set<Section> used = new HashSet<>();
  private String name = FIRST;
  private @Nullable Unit unit;
  private @Nullable Fragment open;
  private @Nullable String output;
  private boolean relocatable;

  /** While a list of data is read, what {@code $} means throughout. */
  @Nullable Position pinned;

  Sections(Program program, Regions regions) {
    this.program = program;
    this.regions = regions;
  }

  String name() {
    return name;
  }

  Section section() {
    return fragment().section;
  }

  /** Goes on in a section; its kind and region count only the first time. */
  void enter(String next, Section.@Nullable Kind kind, @Nullable Area area) {
    leave();
    name = next;
    if (!byName.containsKey(new Key(next, unit)) && (kind != null || area != null)) {
      create(kind, area);
    }
  }

  @Nullable Section declared(String section) {
    return declared.get(section);
  }

  void enterUnit(@Nullable Unit next, String section) {
    leave();
    unit = next;
    name = section;
  }

  /** Lets a region that is declared before any code take that code. */
  void regionDeclared() {
    Section first = byName.get(new Key(FIRST, null));
    if (first != null && !first.area.declared() && isEmpty(first)) {
      leave();
      byName.remove(new Key(FIRST, null));
      declared.remove(FIRST);
    }
  }

  boolean isEmpty(Section section) {
    if (!used.contains(section)
        && section.fragments.stream().anyMatch(it -> it.to > it.from || it.tail != null)) {
      used.add(section);
    }
    return !used.contains(section);
  }

  void sendTo(@Nullable String file) {
    leave();
    output = file;
  }

  void setRelocatable(boolean on) {
    leave();
    relocatable = on;
  }

  private void leave() {
    open = null;
  }

  private Section create(Section.@Nullable Kind kind, @Nullable Area area) {
    Section model = declared.get(name);
    var section =
        new Section(
            name,
            model != null ? model.kind : kind != null ? kind : kindOf(name),
            model != null ? model.area : area != null ? area : regions.areaFor(name),
            unit);
    boolean mayLead =
        section.area.declared()
            ? section.kind.compareTo(Section.Kind.ZEROS) < 0 || section.area.reservesOnly()
            : name.equals(FIRST)
                || section.kind == Section.Kind.CODE && program.dialect == Dialect.GNU;
    if (unit == null && mayLead && started.add(section.area)) {
      section.start = program.startOf(section.area);
      section.fixedStart = OptionalLong.of(section.start);
    }
    declared.putIfAbsent(name, section);
    byName.put(new Key(name, unit), section);
    program.sections.add(section);
    return section;
  }

  static Section.Kind kindOf(String name) {
    return switch (name.replaceFirst("^\\.?([^._]*).*", "$1").toLowerCase(Locale.ROOT)) {
      case "rodata", "srodata" -> Section.Kind.CONSTANTS;
      case "data", "sdata", "tdata" -> Section.Kind.VARIABLES;
      case "bss", "sbss", "tbss" -> Section.Kind.ZEROS;
      case "debug", "note", "comment", "eh", "stab" ->
          name.startsWith(".") ? Section.Kind.DROPPED : Section.Kind.CODE;
      default -> Section.Kind.CODE;
    };
  }

  Fragment fragment() {
    Fragment fragment = open;
    if (fragment == null) {
      Section section = byName.get(new Key(name, unit));
      fragment = follow(section != null ? section : create(null, null));
    }
    return fragment;
  }

  private Fragment follow(Section section) {
    var next = new Fragment(section, program.size);
    if (section.fragments.isEmpty()) {
      next.settled = section.fixedStart.isPresent();
      next.address = section.start;
      next.place = section.start;
    } else {
      Fragment last = section.fragments.getLast();
      next.address = last.address + last.cells();
      next.place = last.place + last.cells();
      next.settled = last.settled && last.tail == null;
    }
    next.output = output;
    next.relocatable = relocatable;
    section.fragments.add(next);
    open = next;
    return next;
  }

  Position here() {
    return pinned != null ? pinned : next();
  }

  /** Where the next byte goes. */
  Position next() {
    Fragment fragment = fragment();
    return new Position(fragment, fragment.cellsBefore(fragment.to));
  }

  /** Adds zeroed bytes, and gives their position among the program's. */
  int reserve(int count, Text place, boolean isCode) {
    Fragment fragment = fragment();
    int position = program.size;
    if (count > program.bytes.length - position) {
      if (count > ImageFiles.MAX_BYTES - position) {
        throw new Inputs.GiveUp(
            place.finding(
                AsmCode.OVERFLOW,
                "the program passes " + (ImageFiles.MAX_BYTES >> 20) + " MiB here"));
      }
      program.bytes =
          Arrays.copyOf(program.bytes, Math.min(ImageFiles.MAX_BYTES, 2 * (position + count)));
    }
    program.size += count;
    fragment.to = program.size;
    if (program.tracing) {
      program.pieces.add(new Program.Piece(place, fragment, position, program.size, false, isCode));
    }
    return position;
  }

  void add(byte[] bytes, Text place, boolean isCode) {
    int position = reserve(bytes.length, place, isCode);
    System.arraycopy(bytes, 0, program.bytes, position, bytes.length);
  }

  /** Ends the fragment, and gives the next one, whose address is not settled. */
  Fragment end(Tail tail) {
    Fragment fragment = fragment();
    fragment.tail = tail;
    if (program.tracing) {
      program.pieces.add(
          new Program.Piece(
              tail.place, fragment, fragment.to, fragment.to, true, tail instanceof Tail.Growing));
    }
    return follow(fragment.section);
  }
}
