package dev.opwright.generator.manual;

import dev.opwright.generator.export.Listed;
import dev.opwright.generator.text.KindNames;
import dev.opwright.generator.text.Template;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.BehaviourText;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Modes;
import dev.opwright.isa.model.Place;
import dev.opwright.isa.state.Memory;
import dev.opwright.isa.state.Register;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** One self-contained page: state, opcode map, free space, instructions and their parts. */
public final class Manual {
  private Manual() {}

  public static String of(Processor processor) {
    Description description = processor.description();
    List<Listed> instructions = Listed.declared(processor);
    var cards = new Cards(processor);
    var space = new SpaceSections(processor, instructions);
    Memory code = description.code();
    long mnemonics =
        instructions.stream().map(it -> KindNames.mnemonic(it.variant())).distinct().count();
    var values = new HashMap<String, String>();
    values.put("name", Html.text(description.name()));
    values.put(
        "summary",
        "%s instructions with %s mnemonics. Code is in %s-bit cells, %s-endian, with %s-bit addresses."
            .formatted(
                instructions.size(),
                mnemonics,
                code.cellBits(),
                code.bigEndian() ? "big" : "little",
                code.addressBits()));
    values.put("state", state(processor));
    values.put("map", space.opcodeMaps());
    values.put("free", space.freeSpace());
    values.put(
        "instructions",
        instructions.stream().map(cards::instruction).collect(Collectors.joining()));
    values.put(
        "rules", cards.rules(Listed.subrules(instructions.stream().map(Listed::variant).toList())));
    values.put("aliases", cards.aliases());
    values.put("style", Template.bundled("manual/style.css").text());
    values.put("script", Template.bundled("manual/search.js").text());
    return Template.bundled("manual/page.html").fill(values);
  }

  private static String state(Processor processor) {
    Description.State state = processor.description().state();
    var registers = new ArrayList<List<String>>();
    registers.add(
        List.of(
            Html.code(state.counter().name()),
            "" + state.counter().width(),
            "The program counter."));
    var alike = new LinkedHashMap<List<String>, StringJoiner>();
    for (Register register : state.registers()) {
      if (!register.isFirstLimb()) {
        continue;
      }
      String name =
          register.declaredName() + (register.isFile() ? "[" + register.count() + "]" : "");
      List<String> facts = List.of("" + register.declaredWidth(), notes(processor, register));
      alike.computeIfAbsent(facts, _ -> new StringJoiner(", ")).add(Html.code(name));
    }
    alike.forEach(
        (facts, names) -> registers.add(List.of(names.toString(), facts.get(0), facts.get(1))));
    for (Place view : state.views()) {
      String parts = BehaviourText.ofValue(view.meaning(), UnaryOperator.identity());
      String what = parts != null ? "A view of " + Html.code(parts) : "Runs code when it is used.";
      registers.add(List.of(Html.code(view.name()), "" + view.width(), what));
    }
    for (Modes.Mode mode : state.modes().all()) {
      registers.add(
          List.of(
              Html.code(mode.name()),
              "1",
              "A mode, which is on while "
                  + Html.code(BehaviourText.of(mode.condition(), _ -> ""))));
    }
    List<List<String>> mapped =
        state.mappings().stream()
            .map(
                it ->
                    List.of(
                        Html.code("%s[%#x]".formatted(it.memory().name(), it.address())),
                        "" + it.place().width(),
                        Html.code(it.place().name())))
            .toList();
    var memories = new ArrayList<List<String>>();
    for (Memory memory : state.memories()) {
      String holds =
          memory.ports() ? "Devices" : memory.equals(state.counter().code()) ? "Code" : "Data";
      memories.add(
          List.of(
              Html.code(memory.name()),
              "" + memory.cellBits(),
              "" + memory.addressBits(),
              memory.bigEndian() ? "big" : "little",
              holds));
    }
    return Html.table(List.of("Register", "Bits", "Notes"), registers)
        + Html.table(List.of("Space", "Cell bits", "Address bits", "Endian", "Holds"), memories)
        + (mapped.isEmpty() ? "" : Html.table(List.of("Address", "Bits", "Register"), mapped));
  }

  private static String notes(Processor processor, Register register) {
    var notes = new StringJoiner(" ");
    if (register.kind() != Register.Kind.VISIBLE) {
      notes.add(
          register.kind() == Register.Kind.INPUT
              ? "An input line."
              : register.kind() == Register.Kind.DEVICE ? "Of a peripheral." : "Hidden.");
    }
    if (register.isFile() && register.count() <= 256) {
      for (int index = 0; index < register.count(); index++) {
        String name = processor.stateNames().nameOf(register, index);
        notes.add(
            "<span class=\"chip\"><small>" + index + "</small> " + Html.text(name) + "</span>");
      }
    }
    new TreeMap<>(register.hardwired())
        .forEach(
            (index, value) ->
                notes.add(
                    Html.code(register.name() + "[" + index + "]") + " is always " + value + "."));
    return notes.toString();
  }
}
