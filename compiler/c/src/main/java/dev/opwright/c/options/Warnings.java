package dev.opwright.c.options;

import dev.opwright.c.codes.Warning;
import java.util.HashMap;
import java.util.Map;

/** Which warnings are given, and which count as errors. A name overrides a group, as in gcc. */
public final class Warnings {
  public static final Warnings DEFAULT = new Warnings(Map.of(), Map.of());

  // Both are keyed by the names of warnings and of groups.
  private final Map<String, Boolean> enabled;
  private final Map<String, Boolean> fatal;

  private Warnings(Map<String, Boolean> enabled, Map<String, Boolean> fatal) {
    this.enabled = enabled;
    this.fatal = fatal;
  }

  /** Obeys {@code -w} or a {@code -W} option. One for a warning that we never give does nothing. */
  public Warnings with(String option) {
    var newEnabled = new HashMap<>(enabled);
    var newFatal = new HashMap<>(fatal);
    boolean on = !option.startsWith("-Wno-");
    String name = option.substring(on ? 2 : 5);
    if (option.equals("-w")) {
      newEnabled.put("none", true);
    } else if (name.equals("error")) {
      newFatal.put("all", on);
    } else if (name.startsWith("error=") || name.startsWith("error-")) {
      newFatal.put(name.substring(6), on);
      if (on) {
        newEnabled.put(name.substring(6), true);
      }
    } else {
      newEnabled.put(name.isEmpty() ? "extra" : name.split("=", -1)[0], on && !name.endsWith("=0"));
    }
    return new Warnings(newEnabled, newFatal);
  }

  public boolean gives(Warning warning) {
    if (enabled.containsKey("none")) {
      return false;
    }
    Boolean named = enabled.get(warning.option());
    if (named != null) {
      return named;
    }
    boolean all = enabled.getOrDefault("all", false);
    if (warning.level() != Warning.Level.DEFAULT && warning.name().startsWith("UNUSED")) {
      all = enabled.getOrDefault("unused", all);
    }
    return switch (warning.level()) {
      case DEFAULT -> true;
      case ALL -> all;
      case EXTRA ->
          enabled.getOrDefault("extra", false) && (all || warning != Warning.UNUSED_PARAMETER);
      case NAMED -> false;
    };
  }

  public boolean isFatal(Warning warning) {
    return fatal.getOrDefault(warning.option(), fatal.getOrDefault("all", false));
  }
}
