package dev.opwright.assembler.gather;

import dev.opwright.assembler.Region;
import dev.opwright.assembler.program.Expression;
import dev.opwright.assembler.program.Expression.Late;
import dev.opwright.assembler.program.Name;
import dev.opwright.assembler.program.Program;
import dev.opwright.assembler.program.Section;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that the build provides, such as the bounds of sections. */
final class ProvidedNames {
  private final Program program;

  ProvidedNames(Program program) {
    this.program = program;
  }

  /** Defines those that the source uses but does not define. */
  void provide() {
    List<String> atData = program.description.section("assembly").texts("data_names");
    for (Name name : program.names) {
      if (name.weak && !name.resolved().isDefined()) {
        name.definition = Expression.ZERO;
      } else if (!name.isDefined() && name.outer == null) {
        LongSupplier value =
            atData.contains(name.text)
                ? () -> firstStart(Section.Kind.VARIABLES)
                : provided(name.text);
        name.definition = value == null ? null : new Late(value);
      }
    }
  }

  private @Nullable LongSupplier provided(String word) {
    for (Section section : word.startsWith("__") ? program.sections : List.<Section>of()) {
      String bare = section.name.startsWith(".") ? section.name.substring(1) : section.name;
      Region region = section.area.region();
      if (word.equals("__start_" + bare)
          || word.equals("__" + bare + "_start") && bare.endsWith("_array")) {
        return () -> partsOf(section).mapToLong(it -> it.start).min().orElse(section.start);
      } else if (word.equals("__stop_" + bare)
          || word.equals("__" + bare + "_end") && bare.endsWith("_array")) {
        return () -> partsOf(section).mapToLong(it -> it.end).max().orElse(section.start);
      } else if (word.equals("__load_" + bare)) {
        return () -> section.start - region.address() + region.load().orElse(region.address());
      }
    }
    return switch (word) {
      case "relocate_count" -> () -> program.relocations.size();
      case "relocate_size" -> () -> 2L * program.relocations.size();
      case "__bss_start", "_edata" -> () -> firstStart(Section.Kind.ZEROS);
      case "_end", "__bss_end" -> this::end;
      default -> null;
    };
  }

  private Stream<Section> live() {
    return program.sections.stream().filter(it -> it.isLive() && !it.isTest());
  }

  private Stream<Section> partsOf(Section section) {
    return live()
        .filter(it -> it.name.equals(section.name) || it.name.startsWith(section.name + "."));
  }

  private long firstStart(Section.Kind kind) {
    return live()
        .filter(it -> it.kind == kind)
        .mapToLong(it -> it.start)
        .min()
        .orElseGet(this::end);
  }

  private long end() {
    OptionalLong ofZeros =
        live().filter(it -> it.kind == Section.Kind.ZEROS).mapToLong(it -> it.end).max();
    return ofZeros.orElseGet(() -> live().mapToLong(it -> it.end).max().orElse(0));
  }
}
