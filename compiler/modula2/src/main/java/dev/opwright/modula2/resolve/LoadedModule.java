package dev.opwright.modula2.resolve;

import dev.opwright.modula2.syntax.Unit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of one separately compiled module. Only the loader fills it in. */
public final class LoadedModule {
  final Map<String, LoadedModule> imports = new LinkedHashMap<>();
  private final String name;
  private final boolean bundled;
  private final @Nullable Unit definition;
  private final @Nullable Unit implementation;

  LoadedModule(
      String name, boolean bundled, @Nullable Unit definition, @Nullable Unit implementation) {
    this.name = name;
    this.bundled = bundled;
    this.definition = definition;
    this.implementation = implementation;
  }

  public String name() {
    return name;
  }

  /** Whether it comes from the compiler's own library. */
  public boolean bundled() {
    return bundled;
  }

  /** A program module has none. */
  public @Nullable Unit definition() {
    return definition;
  }

  /** The implementation module, or the program module. */
  public @Nullable Unit implementation() {
    return implementation;
  }

  public boolean foreign() {
    return definition != null && definition.foreign();
  }

  public List<Unit> units() {
    return Stream.of(definition, implementation).flatMap(Stream::ofNullable).toList();
  }
}
