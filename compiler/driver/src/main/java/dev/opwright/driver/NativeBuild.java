package dev.opwright.driver;

import dev.opwright.assembler.Assembler;
import dev.opwright.assembler.Assembly;
import dev.opwright.assembler.Linking;
import dev.opwright.backend.Backend;
import dev.opwright.backend.Derivation;
import dev.opwright.backend.Role;
import dev.opwright.backend.codes.BackendCode;
import dev.opwright.backend.platform.BoardMap;
import dev.opwright.c.options.COptions;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.emulator.hosts.Launch;
import dev.opwright.il.Program;
import dev.opwright.images.Image;
import dev.opwright.images.ImageFormat;
import dev.opwright.isa.Processor;
import dev.opwright.runtime.OutsideSymbols;
import dev.opwright.runtime.UserCode;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compiles and links for a described processor. Each result is empty after an error. */
public final class NativeBuild {
  /**
   * A whole program.
   *
   * @param link null if the sources were all there was, so that nothing had to be linked
   */
  public record Built(Image image, @Nullable Assembly link) {}

  private static final int MAX_ROUNDS = 8;

  private final Backend backend;
  private final BuildOptions options;
  private final Assembler linker;
  private final Placement placement;
  private final IlBuild il;
  private final Diagnostics findings;

  private NativeBuild(
      Backend backend,
      BuildOptions options,
      Assembler linker,
      Placement placement,
      Diagnostics findings) {
    this.backend = backend;
    this.options = options;
    this.placement = placement;
    this.findings = findings;
    this.il = new IlBuild(options, backend.dataModel(), backend.intrinsics(), findings);
    il.handlers.addAll(backend.plainHandlers());
    backend.knownFunctions(il.c().functions::contains);
    this.linker = linker.reader(il.c()::readAssembly).debugInformation(options.debug());
  }

  /**
   * Unless it is named, the host is a bare board if there is a map or regions, and else Linux if
   * the description knows it.
   *
   * @param linker set up with any scripts, regions and device; it also serves for sources of
   *     assembly
   * @param isSetUp false if it has none of those
   */
  public static NativeBuild of(
      Derivation derivation,
      @Nullable HostKind host,
      @Nullable BoardMap map,
      Assembler linker,
      boolean isSetUp,
      BuildOptions options,
      Diagnostics findings) {
    Processor processor = derivation.processor();
    Placement placement = isSetUp ? Placement.of(processor, linker) : Placement.USUAL;
    HostKind chosen =
        host == null && placement.host() instanceof String name
            ? AssemblyBuild.hostNamed(name)
            : host;
    boolean isBare =
        chosen != HostKind.LINUX
            && (map != null
                || chosen == HostKind.BARE
                || placement.isForBoard()
                || !processor.description().sections().containsKey(HostKind.LINUX.section()));
    Backend backend =
        (chosen == HostKind.CPM
                ? Backend.forCpm(derivation)
                : Backend.of(
                    derivation,
                    isBare ? placement.onBoard(map != null ? map : BoardMap.AS_DESCRIBED) : null))
            .debugInformation(options.debug())
            .optimizeForSize(options.c().has(COptions.Flag.OPTIMIZE_SIZE))
            .sectionPerDefinition(options.flags().contains(BuildOptions.Flag.SEPARATE_SECTIONS));
    return new NativeBuild(backend, options, linker, placement, findings);
  }

  /** Whether a file is neither compiled, nor an object or an archive. */
  public static boolean isAssembly(Path file) {
    return !IlBuild.accepts(file) && !Linking.takes(file);
  }

  /** Whether files are only objects and archives, with a {@code main} and at most a weak entry. */
  public static boolean lackStartUp(List<Path> files) {
    if (files.isEmpty() || !files.stream().allMatch(Linking::takes)) {
      return false;
    }
    List<String> names = files.stream().flatMap(it -> Linking.definedIn(it).stream()).toList();
    return names.contains("main") && !names.contains(CompiledPart.ENTRY);
  }

  public Backend backend() {
    return backend;
  }

  /** The build of the IL, at this processor's sizes. */
  public IlBuild il() {
    return il;
  }

  boolean has(BuildOptions.Flag flag) {
    return options.flags().contains(flag);
  }

  /** All of a program that the sources give, with what they use of the library. */
  public Optional<String> assembly(List<Path> sources) {
    return il.part(sources, false)
        .map(it -> backend.assembly(it, options.optimize(), options.checks()));
  }

  /** The same for the sources alone, as {@code cc -S} writes them. */
  public Optional<String> plainAssembly(List<Path> sources) {
    return il.compile(sources, OutsideSymbols.NONE)
        .map(it -> backend.assembly(it.alone(), Role.PLAIN, options.optimize(), options.checks()));
  }

  /**
   * One object of some sources, or of one file of assembly. With any C among them it holds nothing
   * else, and otherwise all that it needs to run.
   */
  public Optional<byte[]> object(List<Path> sources) {
    if (!IlBuild.accepts(sources.getFirst())) {
      return succeeded(linker.assembleObject(sources)).map(Assembly::object);
    }
    return sources.stream().anyMatch(CSources::accepts)
        ? il.compile(sources, OutsideSymbols.NONE).map(it -> object(it.alone(), Role.PLAIN))
        : il.part(sources, true).map(it -> object(it, Role.selfContained(it)));
  }

  byte[] object(Program program, Role role) {
    return backend.object(program, role, options.optimize(), options.checks());
  }

  /**
   * Makes a program of sources, assembly, objects and archives.
   *
   * @param mustLink whether the linker has work even if all the files are compiled
   */
  public Optional<Built> program(List<Path> files, ImageFormat format, boolean mustLink) {
    UserCode code = null;
    if (!mustLink
        && files.stream().allMatch(IlBuild::accepts)
        && !placement.isGiven()
        && (backend.separateRam().isEmpty() || backend.dataMemory().isPresent())
        && !has(BuildOptions.Flag.NO_START_UP)
        && !has(BuildOptions.Flag.NO_LIBRARY)) {
      code = il.compile(files, OutsideSymbols.NONE).orElse(null);
      if (code == null) {
        return Optional.empty();
      }
      // To IL and Modula-2, `_start` is a name like any other.
      if (!code.symbols().defined().contains(CompiledPart.ENTRY)
          || files.stream().noneMatch(CSources::accepts)) {
        return IlBuild.whole(code, files)
            .map(
                it ->
                    new Built(
                        backend.image(it, options.optimize(), options.checks(), format), null));
      }
    }
    var part = new CompiledPart(this, files, code, placement.prepare(linker, backend));
    linker.linking().late(part);
    // With no format, a program that is to be run keeps its symbols and lines.
    if (!options.debug() || format == ImageFormat.ELF) {
      linker.format(format);
    }
    List<Path> others = files.stream().filter(it -> !IlBuild.accepts(it)).toList();
    return succeeded(
            backend
                .dataMemory()
                .map(it -> linkWithFilling(others, part, it))
                .orElseGet(() -> linker.assembleFiles(others)))
        .map(it -> new Built(backend.withVectors(it.image(), it::symbols, format), it));
  }

  /**
   * Where data has its own memory, start-up code stores what a link has put there. That code may
   * move the functions whose addresses are among the data, so the link is repeated until they stay.
   */
  private Assembly linkWithFilling(List<Path> files, CompiledPart part, String memory) {
    byte[] filling = backend.filling(null);
    for (int round = 0; round < MAX_ROUNDS; round++) {
      linker.linking().fillingData(filling);
      Assembly link = linker.assembleFiles(files);
      if (!part.hasStartUp()) {
        linker.linking().fillingData(null);
        return linker.assembleFiles(files);
      }
      byte[] next = link.succeeded() ? backend.filling(link.memories().get(memory)) : filling;
      if (Arrays.equals(next, filling)) {
        return link;
      }
      filling = next;
    }
    throw BackendCode.NO_ROOM.refusal(
        "the addresses among the data never settle", "compile the sources in one command");
  }

  private Optional<Assembly> succeeded(Assembly assembly) {
    findings.addAll(assembly.findings());
    return Optional.of(assembly).filter(it -> it.succeeded() && !findings.hasErrors());
  }

  /**
   * Gives a launch the host that was compiled for, and returns the image to start. As on the
   * interpreter, a program under Linux may open files below the working folder, unless another is
   * granted.
   */
  public Image load(Built program, Launch launch, @Nullable Path folder) {
    if (backend.isForLinux()) {
      launch.host(HostKind.LINUX).folder(folder != null ? folder : Path.of("").toAbsolutePath());
    } else {
      launch.host(backend.isForCpm() ? HostKind.CPM : HostKind.BARE);
    }
    return program.link instanceof Assembly link && !link.files().isEmpty()
        ? backend.withVectors(
            new AssemblyBuild(HostKind.BARE, true).load(link, launch),
            link::symbols,
            ImageFormat.ELF)
        : program.image;
  }
}
