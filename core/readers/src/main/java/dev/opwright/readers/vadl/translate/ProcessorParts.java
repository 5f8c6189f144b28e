package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Source;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Def.PartKind;
import dev.opwright.readers.vadl.typing.Namespace;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sections that make up the processor that a file describes. */
public record ProcessorParts(
    Namespace file,
    Symbol isa,
    @Nullable Symbol abi,
    @Nullable Symbol assembly,
    @Nullable Symbol processor) {
  /** The instruction set is that of the last processor, or else the last one. */
  public static ProcessorParts in(Namespace file, Source source) {
    List<Symbol> all = file.offered();
    Symbol processor = last(List.copyOf(file.symbols()), PartKind.PROCESSOR, _ -> true);
    List<Symbol> named = new ArrayList<>();
    if (processor != null) {
      ((Def.Part) processor.def)
          .bases().stream()
              .map(it -> file.find(it.path()))
              .filter(Objects::nonNull)
              .forEach(named::add);
    }
    Symbol own = last(named, PartKind.INSTRUCTION_SET, _ -> true);
    Symbol isa = own != null ? own : last(all, PartKind.INSTRUCTION_SET, _ -> true);
    if (isa == null) {
      throw IsaCode.MISSING.refusal(
          source.span(0, 0),
          "this file has no instruction set",
          "add `instruction set architecture NAME = { ... }`");
    }
    // An ABI may be that of a base, in the base's own file.
    var candidates = new ArrayList<Symbol>();
    namesOf(isa).lineage().forEach(base -> candidates.addAll(base.file().offered()));
    candidates.addAll(all);
    candidates.addAll(named);
    Predicate<Symbol> suits =
        part ->
            setsOf(part).anyMatch(namesOf(isa).lineage()::contains)
                && setsOf(part).allMatch(namesOf(isa).lineage()::contains);
    return new ProcessorParts(
        file,
        isa,
        last(candidates, PartKind.ABI, suits),
        last(candidates, PartKind.ASSEMBLY, suits),
        processor);
  }

  private static Stream<Namespace> setsOf(Symbol part) {
    return namesOf(part).lineage().stream().filter(it -> it.kind() == PartKind.INSTRUCTION_SET);
  }

  private static @Nullable Symbol last(
      List<Symbol> symbols, PartKind kind, Predicate<Symbol> test) {
    return symbols.reversed().stream()
        .filter(it -> it.def instanceof Def.Part part && part.kind() == kind && test.test(it))
        .findFirst()
        .orElse(null);
  }

  static Namespace namesOf(Symbol part) {
    return Objects.requireNonNull(part.inner);
  }

  /** The sections in use, each after those that it builds on. */
  List<Namespace> sections() {
    return Stream.of(isa, abi, assembly, processor)
        .filter(Objects::nonNull)
        .flatMap(part -> namesOf(part).lineage().stream())
        .distinct()
        .toList();
  }
}
