package dev.opwright.cli;

import dev.opwright.isa.Processor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The option that says how a processor's modes stand. */
final class ModeOption implements Options.Group {
  final List<String> settings = new ArrayList<>();

  @Override
  public void declare(Options options) {
    options
        .values(
            "--mode NAME=on|off",
            String.class,
            settings,
            "How a mode of the description stands at first; otherwise it is on.")
        .splitRegex(",");
  }

  /** The modes that are off. */
  Set<String> off(Processor processor) {
    List<String> known = processor.description().modes().names();
    var off = new HashSet<String>();
    var seen = new HashSet<String>();
    for (String setting : settings) {
      String[] sides = setting.split("=", 2);
      if (!known.contains(sides[0])) {
        throw new Subcommand.Misuse(
            processor.description().name() + " has no mode `" + sides[0] + "`",
            known.isEmpty() ? "leave out --mode" : "its modes are " + String.join(", ", known));
      } else if (sides.length < 2
          || !List.of("on", "off").contains(sides[1])
          || !seen.add(sides[0])) {
        throw new Subcommand.Misuse(
            "--mode takes each mode once, as %1$s=on or %1$s=off".formatted(sides[0]), null);
      } else if (sides[1].equals("off")) {
        off.add(sides[0]);
      }
    }
    return off;
  }
}
