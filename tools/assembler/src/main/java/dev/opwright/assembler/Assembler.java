package dev.opwright.assembler;

import dev.opwright.assembler.decide.Decide;
import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.LinkOptions;
import dev.opwright.assembler.dialects.ca65.Ca65Dialect;
import dev.opwright.assembler.elf.ObjectReader;
import dev.opwright.assembler.elf.ObjectWriter;
import dev.opwright.assembler.emit.Emit;
import dev.opwright.assembler.gather.DialectSpec;
import dev.opwright.assembler.gather.Gather;
import dev.opwright.assembler.gather.GatherOptions;
import dev.opwright.assembler.gather.Premises;
import dev.opwright.assembler.ld65.Configuration;
import dev.opwright.assembler.object.Area;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.object.Unit;
import dev.opwright.assembler.script.Script;
import dev.opwright.assembler.script.ScriptPlacer;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Places;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.images.ImageFormat;
import dev.opwright.isa.Processor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Assembles text for a processor. Set it up, and then call {@link #assemble} as often as needed:
 * each build starts afresh, but for the findings about the set-up. Mistakes in the source are
 * findings, never exceptions.
 */
public final class Assembler {
  /**
   * Each reading but the last has shown more names to be used, or another processor to be meant.
   */
  private static final int MAX_READINGS = 8;

  private final Processor processor;
  private final List<Path> includeFolders = new ArrayList<>();
  private final Map<String, String> defines = new LinkedHashMap<>();
  private final Map<String, Region> regions = new LinkedHashMap<>();

  /** For a region of a project file, that file and line, as the start of a message. */
  private final Map<Region, String> regionPlaces = new HashMap<>();

  private final List<Diagnostic> buildFindings = new ArrayList<>();
  private final Linking linking = new Linking();
  private Function<Path, Source> reader = Source::read;
  private @Nullable Dialect dialect;
  private @Nullable ImageFormat format;
  private @Nullable String device;
  private @Nullable Path configuration;
  private OptionalLong origin = OptionalLong.empty();
  private OptionalLong maxSize = OptionalLong.empty();
  private boolean ignoreCase;
  private boolean allowOverlap;
  private boolean warnUnused;
  private boolean sweepModules;
  private boolean sweepLibraries;
  private boolean withTests;
  private boolean withLines;
  private boolean withDebug;

  public Assembler(Processor processor) {
    this.processor = processor;
  }

  /** Otherwise it is the one that the description names. */
  public Assembler dialect(Dialect dialect) {
    this.dialect = dialect;
    return this;
  }

  /** Where code starts until the source says otherwise. */
  public Assembler origin(long address) {
    origin = OptionalLong.of(address);
    return this;
  }

  /** The format that the image is meant for. ELF has its own origin, and data on its own page. */
  public Assembler format(ImageFormat format) {
    this.format = format;
    return this;
  }

  /** Takes regions, an origin and a host from one of the description's {@code device} sections. */
  public Assembler device(String name) {
    this.device = name;
    return this;
  }

  /**
   * Has an ld65 configuration place the segments. The dialect is then ca65, unless another is
   * named.
   */
  public Assembler configuration(Path file) {
    configuration = file;
    return this;
  }

  public Assembler region(Region region) {
    regions.put(region.name(), region);
    return this;
  }

  void region(Region region, String place) {
    regionPlaces.put(region, place + ": ");
    region(region);
  }

  public Assembler includeFolder(Path folder) {
    includeFolders.add(folder);
    return this;
  }

  /** Defines a constant as the value of an expression. */
  public Assembler define(String name, String value) {
    defines.put(name, value);
    return this;
  }

  /** The most cells that the main output may span. */
  public Assembler maxSize(long cells) {
    maxSize = OptionalLong.of(cells);
    return this;
  }

  public Assembler ignoreCase(boolean on) {
    ignoreCase = on;
    return this;
  }

  /** Lets later bytes replace earlier ones at the same address. */
  public Assembler allowOverlap(boolean on) {
    allowOverlap = on;
    return this;
  }

  public Assembler warnOfUnusedLabels(boolean on) {
    warnUnused = on;
    return this;
  }

  /** Leaves out the modules that nothing uses. */
  public Assembler sweepModules(boolean on) {
    sweepModules = on;
    return this;
  }

  /** Leaves out the libraries that nothing uses. */
  public Assembler sweepLibraries(boolean on) {
    sweepLibraries = on;
    return this;
  }

  /** Assembles the bodies of tests too. The main output stays as it is. */
  public Assembler withTests(boolean on) {
    withTests = on;
    return this;
  }

  /** Keeps every line and its bytes, for a listing or for coverage. */
  public Assembler keepLines(boolean on) {
    withLines = on;
    return this;
  }

  /** Gives an object or an ELF file DWARF for the sources' lines, and symbols for functions. */
  public Assembler debugInformation(boolean on) {
    withDebug = on;
    return this;
  }

  /** Adds a finding about the set-up, which every build then has. */
  public Assembler report(Diagnostic finding) {
    buildFindings.add(finding);
    return this;
  }

  /** The settings for scripts, archives and unused sections. */
  public Linking linking() {
    return linking;
  }

  /** The one that has been chosen, or else the processor's usual one. */
  public Dialect dialect() {
    return dialect != null ? dialect : configuration != null ? Dialect.CA65 : Dialect.of(processor);
  }

  /** Changes how the files of sources are read, as for a preprocessor. */
  public Assembler reader(Function<Path, Source> reader) {
    this.reader = reader;
    return this;
  }

  /** A build of nothing, which tells the regions and the host that the set-up gives. */
  public Assembly setUp() {
    Diagnostics findings = startFindings();
    return new Assembly(
        new Gather.Result(List.of(), new Premises(processor, Set.of()), Set.of()),
        startRegions(processor, findings),
        findings);
  }

  /** Where the set-up has the code start, if it says so. */
  public OptionalLong origin() {
    return startRegions(processor, new Diagnostics()).origin();
  }

  /** Makes one program of sources, objects and archives. */
  public Assembly assembleFiles(List<Path> files) {
    return build(files, files.stream().filter(Linking::takes).collect(Collectors.toSet()), false);
  }

  /** Makes a relocatable object of sources, which {@link Assembly#object} gives. */
  public Assembly assembleObject(List<Path> sources) {
    return build(sources, Set.of(), true);
  }

  /** The inputs of one build. {@code linkable} are those of the files that are no sources. */
  private record Job(
      List<Source> sources, List<Path> files, Set<Path> linkable, boolean makesObject) {}

  private Assembly build(List<Path> files, Set<Path> linkable, boolean makesObject) {
    var sources = new ArrayList<Source>();
    Diagnostics findings = startFindings();
    List<Path> texts = files.stream().filter(it -> !linkable.contains(it)).toList();
    for (Path file : texts) {
      try {
        sources.add(reader.apply(file));
      } catch (Refusal refusal) {
        findings.addAll(refusal.findings());
      }
    }
    return sources.size() == texts.size()
        ? build(new Job(sources, files, linkable, makesObject))
        : failed(findings);
  }

  private Assembly failed(Diagnostics findings) {
    return new Assembly(
        new Gather.Result(List.of(), new Premises(processor, Set.of()), Set.of()),
        new Regions(processor.description(), origin, false),
        findings);
  }

  private Configuration readConfiguration(Path file, Job job) {
    // An object has lost what the configuration decides: the fill of `.res`, and what `.org`
    // places.
    String problem =
        job.makesObject || !job.linkable.isEmpty()
            ? "a configuration works on sources, and neither makes nor links objects"
            : !linking.scripts.isEmpty()
                ? "a configuration and a linker script exclude each other"
                : maxSize.isPresent()
                    ? "the sizes of a configuration's memory areas are the limits, so a size limit"
                        + " has no effect"
                    : processor.description().code().cellBits() != 8
                        ? "a configuration needs a memory of bytes"
                        : null;
    if (problem != null) {
      throw new Refusal(
          Diagnostic.ofBuild(AsmCode.BAD_SETTING, problem)
              .withHelp("give all the sources and the configuration to one `asm`"));
    }
    return Configuration.read(Source.read(file), linking.symbols);
  }

  /** Assembles the sources as one program. Includes are looked for beside their names. */
  public Assembly assemble(List<Source> sources) {
    return build(new Job(sources, List.of(), Set.of(), false));
  }

  private Assembly build(Job job) {
    boolean floats =
        job.makesObject
            || !job.linkable.isEmpty()
            || linking.decidesAddresses()
            || configuration != null;
    Dialect chosen = dialect();
    Configuration segments;
    try {
      segments = configuration == null ? null : readConfiguration(configuration, job);
    } catch (Refusal refusal) {
      Diagnostics findings = startFindings();
      findings.addAll(refusal.findings());
      return failed(findings);
    }
    DialectSpec spec =
        segments != null && chosen == Dialect.CA65 ? new Ca65Dialect(segments) : chosen.spec();
    var premises = new Premises(processor, Set.of());
    for (int reading = 1; ; reading++) {
      Diagnostics findings = startFindings();
      Regions areas = startRegions(premises.processor(), findings);
      if (floats) {
        areas.letFloat();
      }
      if (segments != null) {
        areas.leaveToConfiguration();
      }
      var options =
          new GatherOptions(
              spec,
              chosen.optionsOff(premises.processor()),
              List.copyOf(includeFolders),
              defines,
              ignoreCase,
              withTests,
              withLines,
              withDebug
                  ? GatherOptions.Debug.ALWAYS
                  : job.makesObject ? GatherOptions.Debug.GIVEN : GatherOptions.Debug.NONE);
      boolean reads = !floats || !job.sources.isEmpty();
      Gather.Result read =
          reads
              ? Gather.run(job.sources, premises, options, areas, findings)
              : new Gather.Result(List.of(), premises, Set.of());
      if (read.premises().equals(premises)) {
        return reads && read.objects().isEmpty()
            ? new Assembly(read, areas, findings)
            : job.makesObject
                ? store(read, areas, findings)
                : link(job, read, spec, segments, areas, findings);
      } else if (reading == MAX_READINGS) {
        findings.add(
            Diagnostic.ofBuild(
                    AsmCode.ENDLESS,
                    "after "
                        + reading
                        + (read.premises().usedNames().equals(premises.usedNames())
                            ? " readings, a value that is used above its definition still changes"
                            : " readings, `ifused` still finds more names in use"))
                .withHelp(
                    "define each constant above its first use, and put each routine above the"
                        + " routines that it calls"));
        return new Assembly(read, areas, findings);
      }
      premises = read.premises();
    }
  }

  private Diagnostics startFindings() {
    var findings = new Diagnostics();
    findings.addAll(buildFindings);
    return findings;
  }

  /** The regions of the options, and then those of the device. */
  private Regions startRegions(Processor target, Diagnostics findings) {
    var areas = new Regions(target.description(), origin, format == ImageFormat.ELF);
    for (Region it : regions.values()) {
      try {
        areas.declare(
            new Area(
                it.name(),
                areas.memory(it.name(), it.space()),
                it.address(),
                it.size(),
                it.fill(),
                it.load(),
                it.file(),
                it.sections(),
                it.bank()));
      } catch (Refusal refusal) {
        findings.add(
            Diagnostic.ofBuild(
                AsmCode.BAD_REGION,
                regionPlaces.getOrDefault(it, "") + refusal.findings().getFirst().message()));
      }
    }
    try {
      if (device != null) {
        areas.useDevice(device);
      }
    } catch (Refusal refusal) {
      findings.addAll(refusal.findings());
    }
    if (linking.variables instanceof String region && areas.named(region) != null) {
      areas.keepVariablesIn(region, linking.takesAnySection);
    }
    areas.leaveDataToCode(linking.filling != null);
    areas.endVariablesAt(linking.variablesEnd);
    return areas;
  }

  private Assembly store(Gather.Result read, Regions areas, Diagnostics findings) {
    if (read.objects().size() > 1) {
      findings.add(
          Diagnostic.ofBuild(
                  AsmCode.BAD_SETTING,
                  "in this dialect each source has its own names, and so is an object of its own")
              .withHelp("assemble them one at a time"));
    }
    return new Assembly(
        read,
        areas,
        findings,
        new Places(),
        null,
        findings.hasErrors()
            ? null
            : ObjectWriter.write(read.objects().getFirst(), read.premises().processor(), findings));
  }

  private Assembly link(
      Job job,
      Gather.Result read,
      DialectSpec spec,
      @Nullable Configuration segments,
      Regions areas,
      Diagnostics findings) {
    if (origin.isPresent() && !areas.takesOrigin()) {
      findings.add(
          Diagnostic.ofBuild(
                  AsmCode.BAD_SETTING,
                  "the origin %#x is in no region of the code's memory"
                      .formatted(origin.getAsLong()))
              .withHelp("leave it out, or give an address within one"));
    }
    Set<Unit.Kind> sweeps =
        Stream.of(Unit.Kind.MODULE, Unit.Kind.LIBRARY)
            .filter(kind -> kind == Unit.Kind.MODULE ? sweepModules : sweepLibraries)
            .collect(Collectors.toSet());
    Processor target = read.premises().processor();
    var places = new Places();
    Layout layout = null;
    try {
      if (segments != null && areas.areas().size() > 1) {
        throw new Refusal(
            Diagnostic.ofBuild(
                    AsmCode.BAD_SETTING,
                    "the configuration places the segments, so a region would have no effect")
                .withHelp("make it a memory area of the configuration"));
      }
      Script script = segments == null ? linking.readScript(target.description()) : null;
      boolean scripted = script != null && script.placesSections();
      if (scripted && (origin.isPresent() || areas.areas().stream().anyMatch(Area::declared))) {
        throw new Refusal(
            Diagnostic.ofBuild(
                    AsmCode.BAD_SETTING,
                    "the linker script places the sections, so an origin or a region would have no"
                        + " effect")
                .withHelp("leave them out, or put them into the script"));
      }
      boolean withNotes = !linking.stripsDebug && (format == null || format == ImageFormat.ELF);
      List<ObjectFile> objects =
          !areas.isFloating()
              ? read.objects()
              : linking.collect(
                  read.objects(),
                  job.files,
                  job.linkable,
                  new ObjectReader(target, areas, findings, places, withNotes, scripted),
                  script);
      var options =
          new LinkOptions(
              format,
              maxSize,
              sweeps,
              allowOverlap || spec.allowsOverlap(),
              warnUnused,
              spec.packsRawOutput() && !areas.isFloating(),
              linking.roots(script),
              segments != null
                  ? segments.placer(origin)
                  : script == null ? null : new ScriptPlacer(script));
      layout = Decide.run(target, objects, areas, options, findings);
    } catch (Refusal refusal) {
      findings.addAll(refusal.findings());
    }
    return new Assembly(
        read, areas, findings, places, layout == null ? null : Emit.run(layout), null);
  }
}
