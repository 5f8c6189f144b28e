package dev.opwright.backend.derive;

import java.util.ArrayList;
import java.util.List;

/** Writes a convention as the {@code abi} section that gives it. */
public final class AbiText {
  private final Abi abi;
  private final List<String> lines = new ArrayList<>();

  private AbiText(Abi abi) {
    this.abi = abi;
  }

  /** One entry a line. What lies in cells has no entry, since it follows from the registers. */
  public static List<String> of(Rules rules) {
    Abi abi = rules.abi();
    var text = new AbiText(abi);
    text.add("stack_pointer", abi.stack());
    text.add("return_address", List.of(abi.link()));
    text.add("arguments", abi.arguments());
    text.add("results", abi.results());
    text.add("saved", abi.saved());
    text.add("temporaries", abi.reloads() ? List.of() : abi.spare().stream().sorted().toList());
    text.lines.addAll(rules.state());
    if (abi.cells() instanceof Abi.Cells cells) {
      text.lines.add(
          "cells: %#x, %s".formatted(cells.near() == 0 ? 0 : cells.address(), cells.near()));
    }
    text.lines.add("alignment: " + abi.alignment());
    text.lines.add("int_size: " + abi.intBits() / 8);
    return text.lines;
  }

  private void add(String key, List<Integer> locations) {
    List<Unit> units =
        locations.stream()
            .filter(it -> it >= 0 && it < abi.units().size())
            .map(abi.units()::get)
            .toList();
    var names = new ArrayList<String>();
    for (int at = 0; at < units.size(); at++) {
      Unit unit = units.get(at);
      List<Unit> whole = Unit.whole(unit.element().register(), unit.index()).split(abi.bits());
      if (whole.size() > 1
          && units.subList(at, Math.min(units.size(), at + whole.size())).equals(whole)) {
        names.add(unit.registerName());
        at += whole.size() - 1;
        continue;
      }
      int first = at;
      while (whole.size() == 1
          && at + 1 < units.size()
          && follows(units.get(at + 1), units.get(at))) {
        at++;
      }
      names.add(
          at == first
              ? unit.name()
              : "%s[%s..%s]"
                  .formatted(
                      unit.element().register().name(), unit.index(), units.get(at).index()));
    }
    if (!names.isEmpty()) {
      lines.add(key + ": " + String.join(", ", names));
    }
  }

  private static boolean follows(Unit next, Unit unit) {
    return next.element().register().equals(unit.element().register())
        && next.index() == unit.index() + 1;
  }
}
