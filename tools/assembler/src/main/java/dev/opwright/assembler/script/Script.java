package dev.opwright.assembler.script;

import dev.opwright.assembler.text.Text;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A linker script.
 *
 * @param entry the name that ENTRY gives
 * @param needed the names that EXTERN gives
 * @param placesSections false if it only gives names their values
 */
public record Script(
    List<Step> steps,
    List<Segment> segments,
    @Nullable String entry,
    List<String> needed,
    boolean placesSections) {
  /** An expression. */
  sealed interface Term {
    record Number(long value) implements Term {}

    /** A symbol, or {@code .} for the address so far. */
    record Named(Text place, String name) implements Term {}

    /** A function of a section, a region or a symbol, such as {@code ADDR(.text)}. */
    record Query(Text place, String function, String name) implements Term {}

    /** An operator, or a function of values. */
    record Applied(Text place, String operator, List<Term> operands) implements Term {}

    /** Visits the symbols whose values it reads. */
    default void forEachName(Consumer<String> visitor) {
      if (this instanceof Named named) {
        visitor.accept(named.name);
      } else if (this instanceof Applied applied) {
        applied.operands.forEach(it -> it.forEachName(visitor));
      }
    }
  }

  /** A statement. */
  public sealed interface Step {
    default List<@Nullable Term> terms() {
      return List.of();
    }
  }

  /** {@code provided} says that it counts only if the name is used and no object defines it. */
  record Assignment(Text place, String name, Term value, boolean provided, boolean hidden)
      implements Step {
    @Override
    public List<@Nullable Term> terms() {
      return Arrays.asList(value);
    }
  }

  record Check(Text place, Term condition, String message) implements Step {
    @Override
    public List<@Nullable Term> terms() {
      return Arrays.asList(condition);
    }
  }

  /** An entry of MEMORY. */
  record Region(Text place, String name, String attributes, Term origin, Term length)
      implements Step {
    @Override
    public List<@Nullable Term> terms() {
      return Arrays.asList(origin, length);
    }
  }

  record Alias(Text place, String name, String region) implements Step {}

  /**
   * A pattern for the names of sections; {@code orders} are the sorts around it, outermost first.
   */
  record Wanted(String pattern, List<String> exceptFiles, List<String> orders) {}

  /** The likes of {@code KEEP(*(.text .text.*))}. */
  record Inputs(
      Text place,
      String file,
      List<String> exceptFiles,
      boolean sortsFiles,
      List<Wanted> sections,
      boolean kept)
      implements Step {}

  /** BYTE and its kin. */
  record Datum(Text place, int bytes, Term value) implements Step {
    @Override
    public List<@Nullable Term> terms() {
      return Arrays.asList(value);
    }
  }

  /**
   * What gaps are filled with from here on: the last {@code bytes} of a value, the highest first.
   */
  record Filler(Term value, int bytes) implements Step {}

  /** Where an output section goes. Each part may be left out. */
  record Location(
      @Nullable Term address,
      @Nullable Term load,
      @Nullable Term alignment,
      boolean alignsLoadWithInput,
      @Nullable Text region,
      @Nullable Text loadRegion) {}

  /** An output section. {@code headers} is null where it has those of the one before it. */
  record Output(
      Text place,
      String name,
      Location location,
      boolean noLoad,
      List<Step> steps,
      @Nullable List<Text> headers)
      implements Step {
    static final String DISCARD = "/DISCARD/";

    @Override
    public List<@Nullable Term> terms() {
      return Arrays.asList(location.address, location.load, location.alignment);
    }
  }

  /** An entry of PHDRS. */
  public record Segment(String name, int type, @Nullable Term flags) {}

  /** Its statements, each followed by those within it. */
  Stream<Step> allSteps() {
    return steps.stream()
        .flatMap(
            it ->
                Stream.concat(
                    Stream.of(it),
                    it instanceof Output output ? output.steps.stream() : Stream.empty()));
  }

  /** The symbols that it defines whatever the objects do. */
  public Set<String> assigned() {
    return allSteps()
        .filter(it -> it instanceof Assignment assignment && !assignment.provided)
        .map(it -> ((Assignment) it).name)
        .filter(it -> !it.equals("."))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** The symbols that it defines, or would if they were used. */
  public Set<String> offered() {
    return allSteps()
        .flatMap(it -> it instanceof Assignment own ? Stream.of(own.name) : Stream.empty())
        .collect(Collectors.toSet());
  }

  /** A part of memory, in cells. Its size is 0 if only its start is known. */
  public record Range(String name, long address, long size) {}

  /**
   * Where the first of some output sections goes: into an entry of MEMORY, or else behind the first
   * fixed address. Empty if that takes more than sums and products of numbers to tell.
   */
  public Optional<Range> rangeOf(List<String> sections) {
    var regions = new HashMap<String, Optional<Range>>();
    var homes = new HashMap<String, String>();
    Optional<Range> fixed = Optional.empty();
    for (Step step : steps) {
      Term address = null;
      switch (step) {
        case Region(_, String name, _, Term origin, Term length) ->
            regions.put(
                name,
                number(origin).flatMap(at -> number(length).map(it -> new Range(name, at, it))));
        case Alias(_, String name, String other) ->
            regions.put(name, regions.getOrDefault(other, Optional.empty()));
        case Output output when output.location.region != null ->
            homes.putIfAbsent(output.name, output.location.region.toString());
        case Output output -> address = output.location.address;
        case Assignment it when it.name.equals(".") -> address = it.value;
        default -> {}
      }
      fixed = fixed.isPresent() ? fixed : number(address).map(it -> new Range("", it, 0));
    }
    return sections.stream()
        .filter(homes::containsKey)
        .findFirst()
        .map(it -> regions.getOrDefault(homes.get(it), Optional.empty()))
        .orElse(fixed);
  }

  private Optional<Long> number(@Nullable Term term) {
    return switch (term) {
      case Term.Number(long value) -> Optional.of(value);
      case Term.Applied(_, String operator, List<Term> sides)
          when sides.size() == 2 && List.of("+", "-", "*").contains(operator) ->
          number(sides.getFirst())
              .flatMap(
                  a ->
                      number(sides.getLast())
                          .map(
                              b ->
                                  operator.equals("*")
                                      ? a * b
                                      : operator.equals("+") ? a + b : a - b));
      case null, default -> Optional.empty();
    };
  }

  /** How many output sections say that they are loaded apart from where they run. */
  public int loadedApart() {
    return (int)
        steps.stream()
            .filter(
                it ->
                    it instanceof Output own
                        && (own.location.load != null || own.location.loadRegion != null))
            .count();
  }

  /** The symbols that it reads. */
  public Set<String> used() {
    var names = new LinkedHashSet<>(needed);
    allSteps()
        .flatMap(it -> it.terms().stream())
        .filter(Objects::nonNull)
        .forEach(it -> it.forEachName(names::add));
    return names;
  }
}
