package dev.opwright.emulator.debug;

import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.engine.ListedState;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Section;
import dev.opwright.isa.state.Counter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** The registers as GDB sees them, from the description's state and its {@code gdb} section. */
final class TargetDescription {
  /** GDB's name for a register, the machine's, and its size in whole bytes. */
  record Entry(String name, String state, int bytes) {}

  final List<Entry> registers = new ArrayList<>();

  /** Whether GDB expects a watchpoint's stop before the instruction, and then steps over it. */
  final boolean stopsBeforeAccess;

  private final Description description;
  private final Section section;

  TargetDescription(Processor processor) {
    this.description = processor.description();
    this.section = description.section("gdb");
    this.stopsBeforeAccess = section.text("watchpoints", "after").equals("before");
    Counter counter = description.state().counter();
    var names = new ArrayList<>(section.texts("registers"));
    if (names.isEmpty()) {
      ListedState.of(processor).forEach(place -> names.add(place.name()));
      names.add("pc=" + counter.name());
    }
    for (String name : names) {
      String[] sides = name.split("=", 2);
      String state = sides[sides.length - 1];
      Place place = processor.stateNames().find(state);
      if (place == null && !state.equals(counter.name())) {
        throw EmulatorCode.BAD_HOST.refusal(
            "the `gdb` section names `" + state + "`, which is no state of " + description.name(),
            null);
      }
      int bytes = Math.ceilDiv(place == null ? counter.width() : place.width(), 8);
      String[] sized = sides[0].split(":", 2);
      if (sized.length > 1 && !sized[1].matches("8|16|32|64")) {
        throw EmulatorCode.BAD_HOST.refusal(
            "in the `gdb` section, `" + name + "` must have 8, 16, 32 or 64 bits", null);
      }
      registers.add(
          new Entry(
              sized[0],
              state,
              sized.length > 1
                  ? Integer.parseInt(sized[1]) / 8
                  : Integer.highestOneBit(2 * bytes - 1)));
    }
  }

  /** False if GDB has a fixed layout for this processor, and would warn of a description. */
  boolean isSent() {
    return !section.text("layout", "").equals("fixed");
  }

  String xml() {
    var text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      xml.writeStartElement("target");
      String architecture = section.text("architecture", "");
      if (!architecture.isEmpty()) {
        element(xml, "architecture", architecture);
      }
      element(xml, "osabi", "none");
      xml.writeStartElement("feature");
      xml.writeAttribute("name", section.text("feature", "dev.opwright." + description.name()));
      for (Entry register : registers) {
        boolean isCounter = register.state.equals(description.state().counter().name());
        xml.writeEmptyElement("reg");
        xml.writeAttribute("name", register.name);
        xml.writeAttribute("bitsize", Integer.toString(8 * register.bytes));
        xml.writeAttribute("type", isCounter ? "code_ptr" : "int");
      }
      xml.writeEndDocument();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return new String(
        text.toString().getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
  }

  private static void element(XMLStreamWriter xml, String name, String text)
      throws XMLStreamException {
    xml.writeStartElement(name);
    xml.writeCharacters(text);
    xml.writeEndElement();
  }
}
