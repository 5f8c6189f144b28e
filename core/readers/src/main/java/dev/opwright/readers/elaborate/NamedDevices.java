package dev.opwright.readers.elaborate;

import dev.opwright.isa.model.Section;
import dev.opwright.isa.model.Section.Fact;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The devices of QEMU's {@code virt} board, each as the keys of {@code host bare} that it stands
 * for.
 */
final class NamedDevices {
  private static final long FINISHER_PASS = 0x5555;
  private static final long FINISHER_FAIL = 0x3333;
  private static final long MTIMECMP = 0x4000;
  private static final long MTIME = 0xBFF8;

  private final Map<String, Section.Entry> entries;

  private NamedDevices(Section section) {
    entries = new LinkedHashMap<>(section.entries());
  }

  /** A key that the section gives itself stays as it is. */
  static Section expand(Section section) {
    var devices = new NamedDevices(section);
    if (section.entries().get("ns16550") instanceof Section.Entry uart) {
      devices.offer("console", uart, uart.facts().getFirst());
      devices.offer("uart", uart, new Fact.Text("16550"));
    }
    if (section.entries().get("finisher") instanceof Section.Entry finisher) {
      devices.offer("stop", finisher, finisher.facts().getFirst());
      devices.offer("success", finisher, new Fact.Number(FINISHER_PASS));
      devices.offer("failure", finisher, new Fact.Number(FINISHER_FAIL));
    }
    if (section.entries().get("clint") instanceof Section.Entry clint) {
      long base = section.number("clint").orElseThrow();
      devices.offer("software", clint, new Fact.Number(base));
      devices.offer("alarm", clint, new Fact.Number(base + MTIMECMP));
      devices.offer("clock", clint, new Fact.Number(base + MTIME));
      devices.offer("first_alarm", clint, new Fact.Number(0));
      List<String> keys = List.of("line", "software_line", "count");
      for (int at = 1; at < clint.facts().size(); at++) {
        devices.offer(keys.get(at - 1), clint, clint.facts().get(at));
      }
    }
    return new Section(devices.entries);
  }

  private void offer(String key, Section.Entry device, Fact value) {
    entries.putIfAbsent(key, new Section.Entry(device.span(), List.of(value)));
  }
}
