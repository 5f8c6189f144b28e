package dev.opwright.driver;

import dev.opwright.assembler.Assembler;
import dev.opwright.assembler.Assembly;
import dev.opwright.assembler.Linking;
import dev.opwright.assembler.Region;
import dev.opwright.backend.Backend;
import dev.opwright.backend.Role;
import dev.opwright.backend.platform.BoardMap;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.isa.Processor;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a link puts code and variables. The linker and the compiler must agree on that, whether a
 * script, regions or a board's map says it: one places the sections, and the other the stack.
 *
 * @param code null if only the description and the board's map say where it goes
 * @param variables null if they follow the code; a size of 0 stands for the rest of the memory
 * @param host the one that a device names
 */
record Placement(
    @Nullable Region code,
    @Nullable Region variables,
    int copies,
    boolean isScripted,
    @Nullable String host) {
  static final Placement USUAL = new Placement(null, null, 1, false, null);

  /** What the linker has been set up with. It is told which region takes the variables. */
  static Placement of(Processor processor, Assembler linker) {
    if (linker.linking().scriptMap(processor).orElse(null) instanceof Linking.ScriptMap script) {
      return new Placement(
          script.code().orElse(null),
          script.variables().orElse(null),
          script.loadedApart(),
          true,
          null);
    }
    Assembly setUp = linker.setUp();
    var findings = new Diagnostics();
    findings.addAll(setUp.findings());
    if (findings.hasErrors()) {
      throw new Refusal(setUp.findings());
    }
    String codeMemory = processor.description().code().name();
    List<Region> regions = setUp.regions();
    Region code =
        taking(regions, ".text")
            .or(
                () ->
                    regions.stream()
                        .filter(
                            it -> it.space().orElseThrow().equals(codeMemory) && !isReserved(it))
                        .findFirst())
            .orElse(null);
    Region variables =
        taking(regions, ".data")
            .or(() -> taking(regions, ".bss"))
            .or(() -> taking(regions, "ram"))
            .or(
                () ->
                    regions.stream()
                        .filter(it -> isReserved(it) && !it.name().equalsIgnoreCase("rom"))
                        .max(Comparator.comparingLong(Region::size)))
            .orElse(code);
    if (variables != null) {
      linker.linking().variablesIn(variables.name(), false);
    }
    OptionalLong origin = linker.origin();
    if (origin.isPresent()) {
      long start = origin.getAsLong();
      code = Region.of("code", start, code == null ? 0 : code.address() + code.size() - start);
    }
    long loaded = regions.stream().filter(it -> it.load().isPresent()).count();
    return new Placement(code, variables, 1 + (int) loaded, false, setUp.host().orElse(null));
  }

  private static Optional<Region> taking(List<Region> regions, String section) {
    String bare = section.replace(".", "");
    return regions.stream()
        .filter(
            region ->
                Stream.concat(Stream.of(region.name()), region.sections().stream())
                    .anyMatch(it -> it.replace(".", "").equalsIgnoreCase(bare)))
        .findFirst();
  }

  private static boolean isReserved(Region region) {
    return region.file().equals(Optional.of(Region.NO_FILE));
  }

  /** Whether it has regions or an origin, which only a bare board can follow. */
  boolean isForBoard() {
    return !isScripted && (code != null || variables != null);
  }

  boolean isGiven() {
    return isScripted || isForBoard();
  }

  /** A board's map with these places in it. RAM that the map names stands where they name none. */
  BoardMap onBoard(BoardMap given) {
    if (code == null) {
      return given;
    }
    boolean hasSize = variables != null && variables.size() != 0;
    boolean inOne =
        variables != null
            && code.address() >= variables.address()
            && code.address() < variables.address() + variables.size()
            && variables.space().equals(code.space().or(variables::space));
    return new BoardMap(
        !hasSize ? given.rom() : inOne || code.size() == 0 ? List.of() : List.of(range(code)),
        variables != null && hasSize ? List.of(range(variables)) : given.ram(),
        given.console(),
        given.stop(),
        OptionalLong.of(code.address()));
  }

  private static BoardMap.Range range(Region region) {
    return new BoardMap.Range(
        new BoardMap.Location(region.space().orElse(null), region.address()),
        region.address() + region.size() - 1);
  }

  /** Gives the linker what it does not know yet of the board that code is compiled for. */
  Role.Link prepare(Assembler linker, Backend backend) {
    if (backend.isForLinux()) {
      return new Role.Link(isGiven(), 0);
    }
    linker.linking().variablesEndAt(backend.dataLimit());
    if (isScripted || variables != null || backend.separateRam().isEmpty()) {
      return new Role.Link(isGiven(), copies);
    }
    Backend.Span rom = backend.codeMemory();
    Backend.Span ram = backend.separateRam().orElseThrow();
    OptionalLong unset = OptionalLong.empty();
    Optional<String> space = backend.dataMemory();
    Optional<String> file = space.isPresent() ? Optional.empty() : Optional.of(Region.NO_FILE);
    linker
        .region(Region.of("ROM", rom.start(), rom.end() - rom.start()))
        .region(
            new Region(
                "RAM", space, ram.start(), ram.end() - ram.start(), unset, unset, file, List.of()))
        .linking()
        .variablesIn("RAM", true);
    return new Role.Link(true, copies);
  }
}
