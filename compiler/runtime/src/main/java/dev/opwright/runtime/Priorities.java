package dev.opwright.runtime;

import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.Linkage;
import dev.opwright.il.Program;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A module's priority asks that interrupts be held off, which compiled code does not do. Priorities
 * and handlers leave empty symbols in their objects, so that a link can refuse to join the two.
 */
public final class Priorities {
  private static final String PRIORITY = "__priority.";
  private static final String HANDLER = "__handler.";

  /** A module that has a priority, and a handler that could interrupt it. */
  public record Clash(String module, String handler) {}

  private Priorities() {}

  /** A program with notes that some modules have a priority. */
  public static Program noted(Program program, List<String> modules) {
    return with(program, modules.stream().distinct().map(it -> PRIORITY + it));
  }

  /** An object's program with notes of its handlers. */
  static Program withHandlersNoted(Program program) {
    return with(program, handlerNotes(program));
  }

  private static Stream<String> handlerNotes(Program program) {
    return program.functions().stream()
        .filter(it -> it.linkage().is(Linkage.Attribute.INTERRUPT))
        .map(it -> HANDLER + it.name());
  }

  private static Program with(Program program, Stream<String> notes) {
    Linkage kept = Linkage.LOCAL.with(Linkage.Attribute.USED);
    return program.with(
        Stream.concat(
                program.definitions().stream(), notes.map(it -> new Data(it, kept, 1, List.of())))
            .toList());
  }

  /**
   * @param symbols all those of the objects that the program is linked with
   * @param vectors the names in the vector table that the link defines
   */
  static Optional<Clash> clash(
      Program program, Collection<String> symbols, Collection<String> vectors) {
    List<String> names =
        Stream.of(
                program.definitions().stream().map(Definition::name),
                handlerNotes(program),
                symbols.stream(),
                vectors.stream().map(it -> HANDLER + it))
            .flatMap(it -> it)
            .toList();
    return clash(names);
  }

  /** The same for the symbols of a finished link. */
  public static Optional<Clash> clash(List<String> names) {
    return first(names, PRIORITY)
        .flatMap(module -> first(names, HANDLER).map(handler -> new Clash(module, handler)));
  }

  private static Optional<String> first(List<String> names, String prefix) {
    return names.stream()
        .filter(it -> it.startsWith(prefix))
        .map(it -> it.substring(prefix.length()))
        .min(String::compareTo);
  }
}
