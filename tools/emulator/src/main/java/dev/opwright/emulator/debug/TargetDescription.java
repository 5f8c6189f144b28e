package dev.opwright.emulator.debug;

import dev.opwright.emulator.EmulatorCode;
import dev.opwright.emulator.engine.ListedState;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.model.Section;
import dev.opwright.isa.state.Counter;
import dev.opwright.isa.state.Register;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** The registers as GDB sees them, from the description's state and its {@code gdb} section. */
final class TargetDescription {
  /** GDB's name for a register, the machine's, its size in whole bytes, and its feature. */
  record Entry(String name, String state, int bytes, String feature) {}

  /** GDB has no wider integer, so a wider register is an array. */
  private static final int MAX_INTEGER_BYTES = 16;

  final List<Entry> registers = new ArrayList<>();

  /** Whether GDB expects a watchpoint's stop before the instruction, and then steps over it. */
  final boolean stopsBeforeAccess;

  private final Description description;
  private final Section section;
  private final Processor processor;
  private final Set<String> floats = new HashSet<>();

  TargetDescription(Processor processor) {
    this.description = processor.description();
    this.processor = processor;
    this.section = description.section("gdb");
    this.stopsBeforeAccess = section.text("watchpoints", "after").equals("before");
    Counter counter = description.state().counter();
    section.texts("floats").forEach(it -> floats.addAll(expand(it)));
    List<String> features = section.texts("features");
    for (int at = 0; at < features.size(); at += 2) {
      add(expand(features.get(at + 1)), features.get(at));
    }
    List<Entry> further = List.copyOf(registers);
    registers.clear();
    var names = new ArrayList<>(section.texts("registers"));
    if (names.isEmpty()) {
      ListedState.of(processor).forEach(place -> names.add(place.name()));
      further.forEach(it -> names.remove(it.state));
      names.add("pc=" + counter.name());
    }
    add(names, section.text("feature", "dev.opwright." + description.name()));
    registers.addAll(further);
  }

  /** The words of a text, with each file as its elements. */
  private List<String> expand(String text) {
    var names = new ArrayList<String>();
    for (String word : text.strip().split(" +", -1)) {
      int before = names.size();
      for (Register file : description.state().registers()) {
        if (file.isFile() && file.isFirstLimb() && file.declaredName().equals(word)) {
          IntStream.range(0, file.count())
              .forEach(index -> names.add(processor.stateNames().nameOf(file, index)));
        }
      }
      if (names.size() == before) {
        names.add(word);
      }
    }
    return names;
  }

  private void add(List<String> names, String feature) {
    Counter counter = description.state().counter();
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
                  : Integer.highestOneBit(2 * bytes - 1),
              feature));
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
      String feature = "";
      for (Entry register : registers) {
        if (!register.feature.equals(feature)) {
          if (!feature.isEmpty()) {
            xml.writeEndElement();
          }
          feature = register.feature;
          xml.writeStartElement("feature");
          xml.writeAttribute("name", feature);
        }
        String type = type(register);
        if (register.bytes > MAX_INTEGER_BYTES) {
          xml.writeEmptyElement("vector");
          xml.writeAttribute("id", type);
          xml.writeAttribute("type", "uint64");
          xml.writeAttribute("count", Integer.toString(register.bytes / Long.BYTES));
        }
        xml.writeEmptyElement("reg");
        xml.writeAttribute("name", register.name);
        xml.writeAttribute("bitsize", Integer.toString(8 * register.bytes));
        xml.writeAttribute("type", type);
      }
      xml.writeEndDocument();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return new String(
        text.toString().getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
  }

  private String type(Entry register) {
    if (register.bytes > Long.BYTES) {
      return register.bytes > MAX_INTEGER_BYTES
          ? "limbs_of_" + registers.indexOf(register)
          : "uint128";
    } else if (floats.contains(register.state) && register.bytes > 1) {
      return register.bytes == 2
          ? "ieee_half"
          : register.bytes == 4 ? "ieee_single" : "ieee_double";
    }
    return register.state.equals(description.state().counter().name()) ? "code_ptr" : "int";
  }

  private static void element(XMLStreamWriter xml, String name, String text)
      throws XMLStreamException {
    xml.writeStartElement(name);
    xml.writeCharacters(text);
    xml.writeEndElement();
  }
}
