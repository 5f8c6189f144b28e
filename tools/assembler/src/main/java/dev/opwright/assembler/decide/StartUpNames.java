package dev.opwright.assembler.decide;

import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.isa.state.Memory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names by which the compiler's start-up code learns what to copy and to clear. They follow
 * from where the sections lie, so regions and any linker script serve alike.
 */
final class StartUpNames {
  static final String PREFIX = "__rt.";

  private static final Pattern COPY = Pattern.compile("copy(\\d{1,4})\\.(start|load|size)");
  private static final Set<String> CLEARED = Set.of(".bss", ".sbss", ".common", "COMMON", "BSS");

  /** Cells that an output holds at some distance from where they run. */
  private record Copy(long start, long end, long distance) {}

  private final Layout layout;
  private final Memory data;
  private int copiesAsked;

  StartUpNames(Layout layout) {
    this.layout = layout;
    this.data = Regions.dataMemory(layout.description);
  }

  @Nullable LongSupplier valueOf(String name) {
    String word = name.substring(PREFIX.length());
    Matcher copy = COPY.matcher(word);
    if (copy.matches()) {
      int index = Integer.parseInt(copy.group(1));
      copiesAsked = Math.max(copiesAsked, index + 1);
      return () -> {
        Copy it = copies().stream().skip(index).findFirst().orElse(new Copy(0, 0, 0));
        return switch (copy.group(2)) {
          case "start" -> it.start;
          case "load" -> it.start + it.distance;
          default -> it.end - it.start;
        };
      };
    }
    return switch (word) {
      case "zeroed" -> () -> cleared().mapToLong(it -> it.start).min().orElse(0);
      case "end" -> () -> cleared().mapToLong(it -> it.end).max().orElse(0);
      case "free" -> this::free;
      default -> null;
    };
  }

  private Stream<PlacedSection> parts() {
    return layout.sections.stream().filter(it -> it.isLoaded() && !it.section.isTest());
  }

  private Stream<PlacedSection> cleared() {
    return parts()
        .filter(it -> it.section.kind() == Section.Kind.ZEROS && it.end != it.start)
        .filter(
            it ->
                CLEARED.contains(it.section.attributes().group())
                    || CLEARED.contains(it.section.name().replaceFirst("(?<=.)\\..*", "")));
  }

  /** The end of all that lies in the memory of the variables, from them up to the stack. */
  private long free() {
    List<PlacedSection> variables =
        parts()
            .filter(it -> it.section.attributes().group().equals(".bss"))
            .filter(it -> it.section.area().memory().equals(data))
            .toList();
    long first = variables.stream().mapToLong(it -> it.start).min().orElse(0);
    long limit = layout.regions.variablesEnd();
    return LongStream.concat(
            variables.stream().mapToLong(it -> it.end),
            parts()
                .filter(it -> it.section.area().memory().equals(data))
                .filter(it -> it.start >= first && Long.compareUnsigned(it.end, limit) <= 0)
                .mapToLong(it -> it.end))
        .max()
        .orElse(first);
  }

  private List<Copy> copies() {
    var copies = new ArrayList<Copy>();
    for (PlacedSection part :
        parts()
            .filter(it -> !it.section.reservesOnly() && it.end != it.start)
            .sorted(Comparator.comparingLong(it -> it.start))
            .toList()) {
      long distance = part.section.area().loadOf(part.start) + part.loadDistance - part.start;
      if (!copies.isEmpty() && copies.getLast().distance == distance) {
        copies.add(new Copy(copies.removeLast().start, part.end, distance));
      } else if (distance != 0) {
        copies.add(new Copy(part.start, part.end, distance));
      }
    }
    return copies;
  }

  /** Reports ranges that the start-up code would not copy. */
  void check() {
    if (copiesAsked > 0 && copies().size() > copiesAsked) {
      layout.findings.add(
          Diagnostic.ofBuild(
                  AsmCode.BAD_REGION,
                  "%s ranges are loaded apart from where they run, and the start-up code copies %s"
                      .formatted(copies().size(), copiesAsked))
              .withHelp("declare the regions in the project file, or write your own `_start`"));
    }
  }
}
