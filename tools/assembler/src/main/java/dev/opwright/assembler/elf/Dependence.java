package dev.opwright.assembler.elf;

import dev.opwright.assembler.object.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The unknown addresses that a value adds and subtracts, beside a number.
 *
 * @param isLinear false if it does more with one than that
 */
record Dependence(List<Base> added, List<Base> subtracted, boolean isLinear) {
  /**
   * An address that only the linker knows.
   *
   * @param section the first part of the section that it is in; -1 if another object may define it
   * @param name the name that it was reached by
   */
  record Base(int section, @Nullable Name name) {
    boolean cancels(Base other) {
      return section == other.section && (section >= 0 || Objects.equals(name, other.name));
    }
  }

  static final Dependence NONE = new Dependence(List.of(), List.of(), true);
  static final Dependence OTHER = new Dependence(List.of(), List.of(), false);

  static Dependence on(int section, @Nullable Name name) {
    return new Dependence(List.of(new Base(section, name)), List.of(), true);
  }

  boolean isNone() {
    return isLinear && added.isEmpty() && subtracted.isEmpty();
  }

  /** The one address that it adds; null if there is more to it. */
  @Nullable Base single() {
    return isLinear && added.size() == 1 && subtracted.isEmpty() ? added.getFirst() : null;
  }

  /** The same, where it may count from the start of a thread's variables. */
  @Nullable Base target() {
    return isLinear && added.size() == 1 && (subtracted.isEmpty() || isPerThread())
        ? added.getFirst()
        : null;
  }

  boolean isPerThread() {
    return subtracted.size() == 1
        && subtracted.getFirst().name instanceof Name name
        && name.text().equals(Name.THREAD_BASE);
  }

  Dependence negated() {
    return new Dependence(subtracted, added, isLinear);
  }

  Dependence plus(Dependence other) {
    var up = new ArrayList<>(added);
    up.addAll(other.added);
    var down = new ArrayList<Base>();
    for (Base base : Stream.concat(subtracted.stream(), other.subtracted.stream()).toList()) {
      up.stream()
          .filter(base::cancels)
          .findFirst()
          .ifPresentOrElse(up::remove, () -> down.add(base));
    }
    return isLinear && other.isLinear && up.size() + down.size() <= 4
        ? new Dependence(up, down, true)
        : OTHER;
  }
}
