package dev.opwright.assembler.decide;

import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Late;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.Name;
import dev.opwright.assembler.object.Section;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that the linker provides, such as the bounds of sections. */
final class ProvidedNames {
  private static final Pattern BOUND =
      Pattern.compile("__(start|stop|load)_(.+)|__((?:preinit|init|fini)_array)_(start|end)");

  /** Before the bound of an array, as in {@code __rt_init_array_start}: even under a script. */
  private static final String ALWAYS = "__rt_";

  private final Layout layout;
  final StartUpNames startUp;

  ProvidedNames(Layout layout) {
    this.layout = layout;
    this.startUp = new StartUpNames(layout);
  }

  /** Defines those that an object uses but none defines. A weak name is otherwise zero. */
  void provide() {
    var known = new HashMap<String, Optional<LongSupplier>>();
    for (Binding name : layout.names) {
      if (!name.isDefined() && name.outer == null) {
        LongSupplier value =
            known
                .computeIfAbsent(name.text(), word -> Optional.ofNullable(valueOf(word)))
                .orElse(null);
        name.value =
            value != null ? new Late(value) : name.linkage == Linkage.WEAK ? Expression.ZERO : null;
      }
    }
  }

  private @Nullable LongSupplier valueOf(String word) {
    if (word.equals(Name.THREAD_BASE)) {
      return once(this::threadBase);
    } else if (word.startsWith(StartUpNames.PREFIX)) {
      return startUp.valueOf(word) instanceof LongSupplier value ? once(value) : null;
    } else if (word.startsWith(ALWAYS)) {
      return provided("__" + word.substring(ALWAYS.length()));
    } else if (layout.placer() != null
        && !word.startsWith("__start_")
        && !word.startsWith("__stop_")) {
      // Under a script, which says itself where things lie, only the bounds of sections are known.
      return null;
    }
    return layout.description.section("assembly").texts("data_names").contains(word)
        ? once(() -> firstStart(Section.Kind.VARIABLES))
        : provided(word);
  }

  /** Looks through the sections only once for each placing. */
  private LongSupplier once(LongSupplier value) {
    long[] roundAndValue = {-1, 0};
    return () -> {
      if (roundAndValue[0] != layout.evaluator.round()) {
        roundAndValue[0] = layout.evaluator.round();
        roundAndValue[1] = value.getAsLong();
      }
      return roundAndValue[1];
    };
  }

  private long threadBase() {
    return live()
        .filter(it -> it.section.kind().isPerThread() && it.end != it.start)
        .mapToLong(it -> it.start)
        .min()
        .orElse(0);
  }

  private @Nullable LongSupplier provided(String word) {
    if (word.startsWith("__")
        && BOUND.matcher(word) instanceof java.util.regex.Matcher bound
        && bound.matches()) {
      boolean ofArray = bound.group(1) == null;
      String name = bound.group(ofArray ? 3 : 2);
      List<PlacedSection> parts = partsOf(name);
      if (parts.isEmpty()) {
        // Start-up code runs through the arrays of constructors even if there are none.
        return ofArray ? () -> firstStart(Section.Kind.VARIABLES) : null;
      }
      LongSupplier start = () -> parts.stream().mapToLong(it -> it.start).min().orElseThrow();
      return switch (bound.group(ofArray ? 4 : 1)) {
        case "start" -> start;
        case "load" ->
            () ->
                parts.getFirst().section.area().loadOf(start.getAsLong())
                    + parts.getFirst().loadDistance;
        default -> () -> parts.stream().mapToLong(it -> it.end).max().orElseThrow();
      };
    }
    return switch (word) {
      case "relocate_count" -> () -> layout.relocations.size();
      case "relocate_size" -> () -> 2L * layout.relocations.size();
      case "__bss_start", "_edata" -> () -> firstStart(Section.Kind.ZEROS);
      case "_end", "__bss_end" -> once(this::end);
      default -> null;
    };
  }

  private Stream<PlacedSection> live() {
    return layout.sections.stream().filter(it -> it.isLoaded() && !it.section.isTest());
  }

  /** {@code x}, {@code .x} and the likes of {@code .x.y}. */
  private List<PlacedSection> partsOf(String bare) {
    Pattern pattern = Pattern.compile("\\.?" + Pattern.quote(bare) + "(\\..*)?");
    return live()
        .filter(
            it ->
                pattern.matcher(it.section.name()).matches()
                    || it.section.attributes().group().equals("." + bare))
        .toList();
  }

  private long firstStart(Section.Kind kind) {
    return live()
        .filter(it -> it.section.kind() == kind)
        .mapToLong(it -> it.start)
        .min()
        .orElseGet(this::end);
  }

  private long end() {
    OptionalLong ofZeros =
        live().filter(it -> it.section.kind() == Section.Kind.ZEROS).mapToLong(it -> it.end).max();
    return ofZeros.orElseGet(() -> live().mapToLong(it -> it.end).max().orElse(0));
  }
}
