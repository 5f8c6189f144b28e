package dev.opwright.assembler;

import dev.opwright.assembler.decide.LinkOptions;
import dev.opwright.assembler.elf.ObjectReader;
import dev.opwright.assembler.elf.RelocationKinds;
import dev.opwright.assembler.link.Libraries;
import dev.opwright.assembler.object.Definition;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.script.Script;
import dev.opwright.assembler.script.ScriptParser;
import dev.opwright.diagnostics.Source;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Description;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an {@link Assembler} links, where it is given more than sources. Each setter gives it back.
 */
public final class Linking {
  final List<Path> scripts = new ArrayList<>();
  final List<Path> folders = new ArrayList<>();
  final List<String> symbols = new ArrayList<>();
  final List<String> required = new ArrayList<>();
  final Set<Path> whole = new HashSet<>();
  final Map<String, byte[]> objects = new LinkedHashMap<>();
  @Nullable LateObject late;
  @Nullable String variables;
  boolean takesAnySection;
  long variablesEnd = -1;
  byte @Nullable [] filling;
  @Nullable String entry;
  boolean sweepsSections;
  boolean stripsDebug;

  Linking() {}

  /** Adds a linker script in GNU ld's language. Several are read as one. */
  public Linking script(Path file) {
    scripts.add(file);
    return this;
  }

  /** A folder in which to look for the files that a script includes. */
  public Linking folder(Path folder) {
    folders.add(folder);
    return this;
  }

  /** Defines a global name, as the statement {@code NAME = EXPRESSION;} of a script does. */
  public Linking define(String name, String expression) {
    symbols.add(name + " = " + expression + ";");
    return this;
  }

  /**
   * The name that the program starts at; otherwise the script's, the source's or {@code _start}.
   */
  public Linking entry(String name) {
    entry = name;
    return this;
  }

  /** Takes a name from the archives, and keeps its section, even if nothing refers to it. */
  public Linking require(String name) {
    required.add(name);
    return this;
  }

  /** Takes every member of an archive that is among the files. */
  public Linking wholeArchive(Path file) {
    whole.add(file);
    return this;
  }

  /** Adds an object that is in no file. It comes before the files. */
  public Linking object(String name, byte[] bytes) {
    objects.put(name, bytes.clone());
    return this;
  }

  /** Adds an object that is made once the other inputs are known. */
  public Linking late(LateObject object) {
    late = object;
    return this;
  }

  /**
   * Sends the variables that no region names to this one. If it is in no file, the output holds
   * their first values behind the code, for start-up code to copy.
   *
   * @param anySection whether a section of an unknown name goes by its kind, and is no error
   */
  public Linking variablesIn(String region, boolean anySection) {
    variables = region;
    takesAnySection = anySection;
    return this;
  }

  /**
   * Adds an object, after all others, whose code gives the memory of the variables its contents, so
   * that no output has to hold them. Null takes it away again.
   */
  public Linking fillingData(byte @Nullable [] object) {
    filling = object == null ? null : object.clone();
    return this;
  }

  /** Says where the stack starts. A heap follows the last section below that. */
  public Linking variablesEndAt(long address) {
    variablesEnd = address;
    return this;
  }

  /**
   * What the scripts say of memory, before anything is linked.
   *
   * @param code where {@code .text} goes; a size of 0 says that only its start is known
   * @param variables the same for {@code .bss} or {@code .data}
   * @param loadedApart how many output sections have a load address of their own
   */
  public record ScriptMap(Optional<Region> code, Optional<Region> variables, int loadedApart) {}

  /** Empty unless a script places the sections. */
  public Optional<ScriptMap> scriptMap(Processor processor) {
    Function<Script.Range, Region> region = it -> Region.of(it.name(), it.address(), it.size());
    return Optional.ofNullable(readScript(processor.description()))
        .filter(Script::placesSections)
        .map(
            it ->
                new ScriptMap(
                    it.rangeOf(List.of(".text")).map(region),
                    it.rangeOf(List.of(".bss", ".data", ".text")).map(region),
                    it.loadedApart()));
  }

  /** Leaves out the sections that nothing leads to from the entry. */
  public Linking sweepSections(boolean on) {
    sweepsSections = on;
    return this;
  }

  public Linking stripDebug(boolean on) {
    stripsDebug = on;
    return this;
  }

  /** Refuses a description whose sections {@code relocations} or {@code relaxations} are wrong. */
  public static void check(Processor processor) {
    new RelocationKinds(processor.description()).check(processor);
  }

  /** Whether a file is an ELF file or an archive, rather than a source. */
  public static boolean takes(Path file) {
    return Libraries.isLinkable(file);
  }

  /**
   * The global names that an object defines, but for weak ones, or that an archive's index lists.
   */
  public static List<String> definedIn(Path file) {
    return Libraries.definedIn(file);
  }

  /** Whether the linker alone decides every address, even with nothing but sources. */
  boolean decidesAddresses() {
    return sweepsSections || !scripts.isEmpty() || !objects.isEmpty() || late != null;
  }

  /** The scripts, after the names that are defined here; null if there are neither. */
  @Nullable Script readScript(Description description) {
    var parser = new ScriptParser(description, folders);
    symbols.forEach(it -> parser.read(Source.of("--defsym", it)));
    scripts.forEach(it -> parser.read(Source.read(it)));
    return symbols.isEmpty() && scripts.isEmpty() ? null : parser.script();
  }

  LinkOptions.Roots roots(@Nullable Script script) {
    var names = new ArrayList<>(required);
    names.addAll(script == null ? List.of() : script.used());
    return new LinkOptions.Roots(
        entry != null
            ? entry
            : script != null && script.entry() != null
                ? script.entry()
                : LinkOptions.Roots.USUAL.entry(),
        names,
        sweepsSections);
  }

  /**
   * The sources' objects and the other inputs in the order of the files, with what they need of the
   * archives.
   */
  List<ObjectFile> collect(
      List<ObjectFile> ofSources,
      List<Path> files,
      Set<Path> linkable,
      ObjectReader reader,
      @Nullable Script script) {
    var libraries = new Libraries(reader);
    objects.forEach((name, bytes) -> libraries.add(-1, reader.read(name, ByteBuffer.wrap(bytes))));
    Iterator<ObjectFile> sources = ofSources.iterator();
    for (int at = 0; at < files.size(); at++) {
      if (linkable.contains(files.get(at))) {
        libraries.add(at, files.get(at), whole.contains(files.get(at)));
      } else if (sources.hasNext()) {
        libraries.add(at, sources.next());
      }
    }
    sources.forEachRemaining(it -> libraries.add(files.size(), it));
    LinkOptions.Roots roots = roots(script);
    List<String> wanted = Stream.concat(roots.names().stream(), Stream.of(roots.entry())).toList();
    Set<String> assigned = script == null ? Set.of() : script.assigned();
    if (!(late instanceof LateObject object)) {
      return libraries.close(wanted, assigned);
    }
    LateObject.Names names = object.declare(others(libraries.objects(), roots, script));
    libraries.define(names.defined());
    libraries.close(Stream.concat(wanted.stream(), names.wanted().stream()).toList(), assigned);
    LateObject.Others others;
    do {
      others = others(libraries.objects(), roots, script);
    } while (libraries.close(object.wanted(others), assigned).size() > others.units().size());
    if (object.make(others) instanceof LateObject.Made(String name, byte[] bytes, boolean leads)) {
      libraries.add(leads ? -2 : files.size(), reader.read(name, ByteBuffer.wrap(bytes)));
    }
    if (filling != null) {
      libraries.add(files.size() + 1, reader.read("start-up code", ByteBuffer.wrap(filling)));
    }
    return libraries.close(List.of(), assigned);
  }

  private static LateObject.Others others(
      List<ObjectFile> objects, LinkOptions.Roots roots, @Nullable Script script) {
    var defined = new HashSet<String>(script == null ? Set.of() : script.assigned());
    var needed = new HashSet<>(roots.names());
    var mentioned = new HashSet<String>(script == null ? Set.of() : script.offered());
    var sections = new HashSet<String>();
    var units = new ArrayList<LateObject.Unit>();
    for (ObjectFile object : objects) {
      var unit = new LateObject.Unit(new HashSet<>(), new HashSet<>());
      for (Definition symbol : object.symbols()) {
        unit.symbols().add(symbol.name().text());
        if (symbol.linkage() != Linkage.LOCAL) {
          mentioned.add(symbol.name().text());
          if (symbol.value() != null || symbol.linkage() == Linkage.COMMON) {
            defined.add(symbol.name().text());
          }
        }
      }
      object.needed().forEach(it -> unit.needed().add(it.name().text()));
      object.sections().forEach(it -> sections.add(it.attributes().group()));
      needed.addAll(unit.needed());
      units.add(unit);
    }
    mentioned.addAll(needed);
    needed.removeAll(defined);
    return new LateObject.Others(defined, needed, mentioned, sections, units, roots.entry());
  }
}
