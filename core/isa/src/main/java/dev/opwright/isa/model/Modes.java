package dev.opwright.isa.model;

import dev.opwright.isa.behaviour.Expr;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The states on which decoding depends. A <em>setting</em> is a number with a bit for each mode
 * that is off, so setting 0 is where the assembler starts. A set of settings is a {@code long}.
 */
public record Modes(List<Mode> all) {
  public static final Modes NONE = new Modes(List.of());

  /** So many modes have 64 settings. */
  public static final int MAX = 6;

  /** The set of all settings. */
  public static final long ALWAYS = -1;

  /** A mode is on while its condition, a formula of registers, holds. */
  public record Mode(String name, Expr condition) {}

  public static boolean includes(long settings, int setting) {
    return (settings >>> setting & 1) != 0;
  }

  public boolean isEmpty() {
    return all.isEmpty();
  }

  public int settings() {
    return 1 << all.size();
  }

  public List<String> names() {
    return all.stream().map(Mode::name).toList();
  }

  /** The setting that the assembler's options give: each mode is an option of its name. */
  public int setting(Set<String> optionsOff) {
    int setting = 0;
    for (int at = 0; at < all.size(); at++) {
      setting |= optionsOff.contains(all.get(at).name) ? 1 << at : 0;
    }
    return setting;
  }

  /** The setting in a state, given the value of a formula there. */
  public int setting(ToLongFunction<Expr> state) {
    int setting = 0;
    for (int at = 0; at < all.size(); at++) {
      setting |= state.applyAsLong(all.get(at).condition) == 0 ? 1 << at : 0;
    }
    return setting;
  }

  /** The names of the modes that are off. */
  public Set<String> off(int setting) {
    return IntStream.range(0, all.size())
        .filter(at -> (setting >> at & 1) != 0)
        .mapToObj(at -> all.get(at).name)
        .collect(Collectors.toUnmodifiableSet());
  }
}
