package dev.opwright.assembler.object;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Section.Fact;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The regions of a build, which all its objects share, and the choice of one for each section. */
public final class Regions {
  /** Sources for the 6502 take it for granted that this section reserves the lowest addresses. */
  public static final String FIRST_PAGE = "ZEROPAGE";

  /** The sections that compilers use unasked, and that therefore need no region to name them. */
  private static final Set<String> STANDARD =
      Set.of(
          "text",
          "code",
          "init",
          "fini",
          "rodata",
          "srodata",
          "data",
          "sdata",
          "bss",
          "sbss",
          "tdata",
          "tbss",
          "got",
          "common",
          "ctors",
          "dtors",
          "gcc_except_table",
          "preinit_array",
          "init_array",
          "fini_array",
          "eh_frame");

  private final Description description;
  private final List<Area> areas = new ArrayList<>();
  private final Set<Area> ofDevice = new HashSet<>();
  private final Set<Area> started = new HashSet<>();
  private final Set<String> used = new HashSet<>();
  private final boolean executable;
  private OptionalLong origin;
  private @Nullable String host;

  private final Set<String> groups = new HashSet<>();
  private boolean floating;
  private boolean isConfigured;

  private @Nullable Area variables;
  private boolean copiesVariables;
  private boolean takesAnySection;
  private boolean codeFillsData;
  private long variablesEnd = -1;

  /** {@code executable} says that the output is ELF, whose code has the description's origin. */
  public Regions(Description description, OptionalLong origin, boolean executable) {
    this.description = description;
    this.origin = origin;
    this.executable = executable;
    areas.add(Area.whole(description.code()));
  }

  /** Leaves every section's address to the linker, so that no object counts on one. */
  public void letFloat() {
    floating = true;
  }

  /**
   * Says that a configuration decides where each section lies, so that no name has a meaning here.
   */
  public void leaveToConfiguration() {
    isConfigured = true;
  }

  public boolean isFloating() {
    return floating;
  }

  /**
   * Sends the variables that no region names to one. If that is in no file, the output holds their
   * first values behind the code.
   *
   * @param anySection whether a section of an unknown name goes by its kind, and is no error
   */
  public void keepVariablesIn(String region, boolean anySection) {
    Area it = Objects.requireNonNull(named(region));
    copiesVariables = it.reservesOnly() && it.memory().equals(description.code());
    variables =
        copiesVariables
            ? new Area(
                it.name(),
                it.memory(),
                it.address(),
                it.size(),
                it.fill(),
                it.load(),
                Optional.empty(),
                it.sections())
            : it;
    areas.set(areas.indexOf(it), variables);
    takesAnySection = anySection;
  }

  /**
   * Says where the memory of the variables ends, so that what lies beyond is not taken for them.
   */
  public void endVariablesAt(long address) {
    variablesEnd = address;
  }

  public void leaveDataToCode(boolean on) {
    codeFillsData = on;
  }

  /** Whether the program itself gives a memory its contents, so that no output holds them. */
  public boolean isFilledByCode(Memory memory) {
    return codeFillsData
        && !memory.equals(description.code())
        && memory.equals(dataMemory(description));
  }

  public long variablesEnd() {
    return variablesEnd;
  }

  /** The region whose contents the output holds behind the code; null if there is none. */
  public @Nullable Area copied() {
    return copiesVariables ? variables : null;
  }

  public @Nullable Area codeArea() {
    return areaFor(Section.FIRST, Section.Kind.CODE);
  }

  /** The first is all of the code's memory. */
  public List<Area> areas() {
    return List.copyOf(areas);
  }

  public boolean isExecutable() {
    return executable;
  }

  /** The host that the device names. */
  public @Nullable String host() {
    return host;
  }

  /** Takes an origin, a host and the regions not yet declared from a {@code device} section. */
  public void useDevice(String name) {
    String prefix = "device ";
    var device = description.sections().get(prefix + name.toLowerCase(Locale.ROOT));
    if (device == null) {
      List<String> known =
          description.sections().keySet().stream()
              .filter(it -> it.startsWith(prefix))
              .map(it -> it.substring(prefix.length()))
              .sorted()
              .toList();
      String help =
          known.isEmpty()
              ? "its description has no `device` section"
              : "its devices are " + String.join(", ", known);
      throw new Refusal(
          Diagnostic.ofBuild(
                  AsmCode.BAD_SETTING, description.name() + " has no device `" + name + "`")
              .withHelp(help));
    }
    host = device.texts("host").stream().findFirst().orElse(null);
    origin = origin.isPresent() ? origin : device.number("origin");
    var entries = new ArrayList<>(device.entries().entrySet());
    entries.sort(Comparator.comparingInt(it -> it.getValue().span().start()));
    for (var entry : entries) {
      List<Fact> facts = entry.getValue().facts();
      if (facts.size() >= 2
          && facts.get(0) instanceof Fact.Number(long address)
          && facts.get(1) instanceof Fact.Number(long size)
          && named(entry.getKey()) == null) {
        declare(
            Area.of(
                entry.getKey(),
                description.code(),
                address,
                size,
                device.texts(entry.getKey()).stream().findFirst()));
        ofDevice.add(areas.getLast());
      }
    }
  }

  /** The memory that a region names; without a name, the code's. */
  public Memory memory(String region, Optional<String> space) {
    List<Memory> memories =
        description.state().memories().stream().filter(it -> !it.ports()).toList();
    String name = space.orElse(description.code().name());
    return memories.stream()
        .filter(it -> it.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                mistake(
                    region,
                    "is in `%s`, but the memories are: %s"
                        .formatted(
                            name,
                            memories.stream()
                                .map(Memory::name)
                                .collect(Collectors.joining(", ")))));
  }

  /**
   * Adds a region.
   *
   * @throws Refusal with a finding about the build
   */
  public void declare(Area area) {
    long last = Area.whole(area.memory()).last();
    int bits = area.memory().cellBits();
    if (named(area.name()) != null) {
      throw mistake(area.name(), "is declared twice");
    } else if (area.size() <= 0
        || Long.compareUnsigned(area.address(), last) > 0
        || Long.compareUnsigned(area.size() - 1, last - area.address()) > 0) {
      throw mistake(
          area.name(), "must have a size above 0, and end at or below %#x".formatted(last));
    } else if (!Arithmetic.EXACT.fits(area.fill().orElse(0), bits)) {
      throw mistake(area.name(), "has a fill that does not fit in " + bits + " bits");
    } else if (area.reservesOnly() && (area.fill().isPresent() || area.load().isPresent())) {
      throw mistake(area.name(), "is in no file, so it can have no `fill` and no `load`");
    } else if (area.bank().orElse(0) < 0) {
      throw mistake(area.name(), "must have a bank from 0 to 2^31 - 1");
    }
    if (area.bank().isEmpty()) {
      areas.add(area);
      return;
    }
    long free = area.address();
    for (Area other : declared().filter(it -> it.memory().equals(area.memory())).toList()) {
      if (other.bank().equals(area.bank())
          && (other.holds(area.address()) || area.holds(other.address()))) {
        throw mistake(
            area.name(), "has the bank and the addresses of region `" + other.name() + "`");
      } else if (other.file().isEmpty() && !ofDevice.contains(other)) {
        free = Math.max(free, other.loadOf(other.last()) + 1);
      }
    }
    // The main output holds the banks one after the other.
    areas.add(
        area.load().isEmpty() && area.file().isEmpty() && free != area.address()
            ? area.loadedAt(free)
            : area);
  }

  /**
   * The region of a stored object's section: the link's of that name, or else the one that its
   * source declared.
   */
  Area adopt(Area stored) {
    if (named(stored.name()) instanceof Area own) {
      return own;
    }
    declare(stored);
    return areas.getLast();
  }

  private static Refusal mistake(String region, String problem) {
    return new Refusal(
        Diagnostic.ofBuild(AsmCode.BAD_REGION, "region `" + region + "` " + problem));
  }

  public @Nullable Area named(String name) {
    return declared().filter(it -> it.name().equals(name)).findFirst().orElse(null);
  }

  private Stream<Area> declared() {
    return areas.stream().filter(Area::declared);
  }

  /** The region that names a section, or else the one that is plainly meant; null if none is. */
  public @Nullable Area areaFor(String section, Section.Kind kind) {
    if (kind == Section.Kind.NOTES) {
      // Other tools read them by bytes, whatever the processor's cells and addresses are.
      Memory code = description.code();
      return Area.whole(
          new Memory(
              code.name(), code.index(), 8, Math.max(32, code.addressBits()), code.order(), false));
    }
    if (isConfigured) {
      return areas.getFirst();
    }
    String wanted = canonical(section);
    for (Area area : areas.size() == 1 ? List.<Area>of() : declared().toList()) {
      if (canonical(area.name()).equals(wanted)
          || area.sections().stream()
              .map(Regions::canonical)
              .anyMatch(it -> wanted.equals(it) || wanted.startsWith(it + "."))) {
        return area;
      }
    }
    if (section.equals(FIRST_PAGE)) {
      declare(Area.of(section, description.code(), 0, 256, Optional.of(Area.NO_FILE)));
      ofDevice.add(areas.getLast());
      return areas.getLast();
    }
    boolean writable = kind.isWritable();
    Memory placed = placement(section);
    Memory memory =
        placed != null ? placed : writable ? dataMemory(description) : description.code();
    boolean isKnown = takesAnySection || placed != null || STANDARD.contains(stem(section));
    if (variables != null && variables.memory() == memory && (writable || placed != null)) {
      return isKnown ? variables : null;
    }
    List<Area> inMemory =
        areas.size() == 1
            ? List.of()
            : declared()
                .filter(it -> it.memory() == memory && !it.name().equals(FIRST_PAGE))
                .toList();
    Area first =
        inMemory.isEmpty()
            ? null
            : inMemory.stream()
                .filter(it -> !it.reservesOnly() || memory != description.code())
                .filter(it -> !it.equals(copied()))
                .findFirst()
                .orElse(null);
    if (first == null || !kind.isLoaded()) {
      Area whole = memory == description.code() ? areas.getFirst() : Area.whole(memory);
      if (!areas.contains(whole)) {
        areas.add(whole);
      }
      return areas.get(areas.indexOf(whole));
    }
    // Among several regions the first is often a ROM, so variables must be told where to go.
    boolean ambiguous =
        writable && inMemory.stream().filter(it -> !ofDevice.contains(it)).count() > 1;
    return ambiguous || !isKnown ? null : first;
  }

  /** {@code data} for {@code .data.x} and for {@code DATA}. */
  private static String stem(String section) {
    int start = section.startsWith(".") ? 1 : 0;
    int dot = section.indexOf('.', start);
    return section.substring(start, dot < 0 ? section.length() : dot).toLowerCase(Locale.ROOT);
  }

  /** The memory that the description names for a section and those like {@code .rodata.x}. */
  private @Nullable Memory placement(String section) {
    List<String> pairs = description.section("assembly").texts("placement");
    for (int at = 0; at < pairs.size(); at += 2) {
      if ((canonical(section) + ".").startsWith(pairs.get(at) + ".")) {
        return description.memory(pairs.get(at + 1));
      }
    }
    return null;
  }

  /** {@code CODE}, {@code DATA} and their kin are other names of the standard sections. */
  private static String canonical(String section) {
    return switch (section) {
      case "CODE" -> Section.FIRST;
      case "COMMON" -> ".bss";
      case "RODATA", "DATA", "BSS" -> "." + section.toLowerCase(Locale.ROOT);
      default -> section;
    };
  }

  /** Where variables live: in the first memory that holds no code, if there is one. */
  public static Memory dataMemory(Description description) {
    for (Memory memory : description.state().memories()) {
      if (!memory.ports() && !memory.equals(description.code())) {
        return memory;
      }
    }
    return description.code();
  }

  /** The region of a section, or a refusal that says what to do. */
  Area require(@Nullable Text place, String section, String group, Section.Kind kind) {
    if (areaFor(section, kind) instanceof Area area) {
      return area;
    } else if (areaFor(group, kind) instanceof Area ofGroup) {
      return ofGroup;
    }
    String message = "no region takes section `" + section + "`";
    throw new Refusal(
        (place == null
                ? Diagnostic.ofBuild(AsmCode.BAD_REGION, message)
                : place.finding(AsmCode.BAD_REGION, message))
            .withHelp(helpFor(section)));
  }

  private String helpFor(String section) {
    List<String> known =
        declared()
            .flatMap(it -> Stream.concat(Stream.of(it.name()), it.sections().stream()))
            .toList();
    return Suggestions.didYouMean(
        section,
        known,
        "list it in a region's `sections`, or write `.section " + section + ", REGION`");
  }

  /** The start of a region, for the first section that asks; after that, empty. */
  OptionalLong claimStart(Area area) {
    return !floating && started.add(area) ? OptionalLong.of(startOf(area)) : OptionalLong.empty();
  }

  /** Notes that an object has put something into a section. */
  void markUsed(String section) {
    used.add(section);
  }

  /** Whether an earlier object has. */
  boolean isUsed(String section) {
    return used.contains(section);
  }

  /** Whether an object is the first to have a group of sections, of which one copy is kept. */
  public boolean claimGroup(String signature) {
    return groups.add(signature);
  }

  public OptionalLong origin() {
    return origin;
  }

  public boolean hasOrigin() {
    return origin.isPresent();
  }

  /** Whether the origin lies in a region for code or, without regions, in the code's memory. */
  public boolean takesOrigin() {
    List<Area> forCode =
        declared().filter(it -> it.memory() == description.code() && !it.reservesOnly()).toList();
    return (forCode.isEmpty() ? areas.subList(0, 1) : forCode)
        .stream().anyMatch(it -> it.holds(origin.orElse(it.address())));
  }

  /** Where the first section of a region starts. */
  public long startOf(Area area) {
    boolean ofCode = area.memory().equals(description.code());
    if (origin.isPresent() && ofCode && (!area.declared() || area.holds(origin.getAsLong()))) {
      return origin.getAsLong();
    }
    if (!area.declared() && !ofCode && area.memory().equals(dataMemory(description))) {
      return description.section("assembly").number("data_origin").orElse(0);
    }
    return area.declared() || !executable || !ofCode
        ? area.address()
        : description.section("elf").number("origin").orElse(0);
  }
}
