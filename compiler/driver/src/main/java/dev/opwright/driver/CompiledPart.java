package dev.opwright.driver;

import dev.opwright.assembler.LateObject;
import dev.opwright.backend.Role;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.il.Primitive;
import dev.opwright.il.Program;
import dev.opwright.runtime.OtherObjects;
import dev.opwright.runtime.OutsideSymbols;
import dev.opwright.runtime.UserCode;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The compiled part of a link: its sources, with the members of the C library and the start-up code
 * that they and the other inputs lack. All that is optimised as one program.
 */
final class CompiledPart implements LateObject {
  static final String ENTRY = "_start";

  private final NativeBuild build;
  private final List<Path> files;
  private final List<Path> sources;
  private final Role.Link link;
  private @Nullable UserCode code;
  private @Nullable Made made;
  private boolean hasStartUp;

  /** {@code code} is null unless the sources among the files have been compiled. */
  CompiledPart(NativeBuild build, List<Path> files, @Nullable UserCode code, Role.Link link) {
    this.build = build;
    this.files = files;
    this.sources = files.stream().filter(IlBuild::accepts).toList();
    this.code = code;
    this.link = link;
  }

  private UserCode code() {
    return Objects.requireNonNull(code);
  }

  /** The build has the findings already. */
  private static <T> T orStop(Optional<T> result) {
    return result.orElseThrow(() -> new Refusal(List.of()));
  }

  @Override
  public Names declare(Others others) {
    if (code == null) {
      code =
          orStop(
              build.il().compile(sources, new OutsideSymbols(others.defined(), others.needed())));
    }
    var wanted = new HashSet<>(code().symbols().needed());
    if (lacksEntry(others)) {
      wanted.add("main");
    }
    return new Names(code().symbols().defined(), wanted);
  }

  private boolean isDefined(String name, Others others) {
    return others.defined().contains(name) || code().symbols().defined().contains(name);
  }

  private boolean lacksEntry(Others others) {
    return others.entry().equals(ENTRY)
        && !isDefined(ENTRY, others)
        && !build.has(BuildOptions.Flag.NO_START_UP);
  }

  private boolean starts(Others others) {
    return lacksEntry(others) && isDefined("main", others);
  }

  private static OtherObjects described(Others it) {
    return new OtherObjects(
        it.defined(),
        it.needed(),
        it.mentioned(),
        it.sections(),
        it.units().stream()
            .map(unit -> new OtherObjects.Unit(unit.symbols(), unit.needed()))
            .toList(),
        it.entry());
  }

  @Override
  public Set<String> wanted(Others others) {
    if (build.has(BuildOptions.Flag.NO_LIBRARY)) {
      return Set.of();
    }
    var names = new HashSet<>(code().libraryNames(described(others), starts(others)));
    if (starts(others)) {
      names.add(Primitive.EXIT.symbol());
    }
    return names;
  }

  boolean hasStartUp() {
    return hasStartUp;
  }

  /** A link that is repeated gets the same object. */
  @Override
  public @Nullable Made make(Others others) {
    made = made != null ? made : compile(others);
    return made;
  }

  private @Nullable Made compile(Others others) {
    boolean starts = starts(others);
    hasStartUp = starts;
    // Assembly needs no entry, since a processor may simply start at its first instruction.
    if (lacksEntry(others) && !starts && files.stream().noneMatch(NativeBuild::isAssembly)) {
      throw IlBuild.nothingToRun(files);
    }
    if (!build
        .il()
        .honoursPriorities(
            code(),
            others.units().stream().flatMap(it -> it.symbols().stream()).toList(),
            build.backend().handlerNames().stream().filter(it -> isDefined(it, others)).toList())) {
      throw new Refusal(List.of());
    }
    boolean hasLibrary = !build.has(BuildOptions.Flag.NO_LIBRARY);
    Program program = orStop(code().beside(described(others), starts, hasLibrary));
    Set<String> primitives =
        others.needed().stream()
            .filter(it -> hasLibrary && Primitive.named(it) != null && !isDefined(it, others))
            .collect(Collectors.toSet());
    if (program.definitions().isEmpty() && primitives.isEmpty()) {
      return null;
    }
    var role =
        new Role(
            starts ? UserCode.START : null, it -> !others.defined().contains(it), primitives, link);
    return new Made(
        sources.isEmpty() ? "the C library" : sources.getFirst().toString(),
        build.object(program, role),
        starts
            || !sources.isEmpty()
                && sources.getFirst().equals(files.getFirst())
                && !others.defined().contains(others.entry()));
  }
}
