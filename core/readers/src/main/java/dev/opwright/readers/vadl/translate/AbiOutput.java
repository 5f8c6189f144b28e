package dev.opwright.readers.vadl.translate;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.syntax.Declaration;
import dev.opwright.readers.syntax.Term;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import dev.opwright.readers.vadl.typing.Frame;
import dev.opwright.readers.vadl.typing.Namespace;
import dev.opwright.readers.vadl.typing.Namespace.Symbol;
import dev.opwright.readers.vadl.typing.Store;
import dev.opwright.readers.vadl.typing.Typer;
import dev.opwright.readers.vadl.typing.Val;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes an application binary interface as an {@code abi} section. */
final class AbiOutput {
  private final Typer typer;
  private final Map<String, Map<Store.Part, Span>> roles = new HashMap<>();
  private final List<Declaration.Entry> entries = new ArrayList<>();
  private final Span span;

  private AbiOutput(Typer typer, Span span) {
    this.typer = typer;
    this.span = span;
  }

  static Declaration of(Typer typer, Symbol abi) {
    var output = new AbiOutput(typer, abi.span());
    for (Namespace part : ProcessorParts.namesOf(abi).lineage()) {
      for (Def.Item item : part.items) {
        if (item.def() instanceof Def.Role role) {
          typer.findings.attempt(() -> output.add(role, item.annotations(), Frame.of(part)));
        }
      }
    }
    return output.section();
  }

  private void add(Def.Role role, List<Def.Annotation> notes, Frame frame) {
    var registers = new LinkedHashMap<Store.Part, Span>();
    for (Ex register : role.registers()) {
      if (!(typer.evaluator.evaluate(register, frame) instanceof Val.Located place
          && place.location().part() instanceof Store.Part part
          && (part.index() == null || part.index() instanceof Expr.Const))) {
        throw IsaCode.MISUSE.refusal(
            register.span(), "this is not one register", "name a register or its alias");
      }
      // The text at its place is what messages call it.
      Symbol alias = register instanceof Ex.Name name ? frame.home().find(name.path()) : null;
      registers.putIfAbsent(part, alias != null ? alias.span() : register.span());
    }
    roles.put(role.name(), registers);
    for (Def.Annotation note : notes) {
      if (role.name().equals("stack pointer")
          && note.name().equals("alignment")
          && note.value() instanceof Ex bytes) {
        int count =
            typer.casts.within(
                typer.evaluator.value(bytes, frame), 1, 1 << 16, "alignment", bytes.span());
        entries.add(
            Output.entry(note.span(), "alignment", List.of(Output.number(bytes.span(), count))));
      }
    }
  }

  private Declaration section() {
    entry("stack_pointer", all("stack pointer"));
    entry("return_address", all("return address"));
    entry("arguments", all("function argument"));
    entry("results", all("return value"));
    Map<Store.Part, Span> reserved = all("global pointer", "thread pointer");
    // LLVM wants the return address among the saved registers; the back end sees to that itself.
    Map<Store.Part, Span> special =
        all("stack pointer", "return address", "function argument", "return value");
    special.keySet().forEach(reserved::remove);
    special.putAll(reserved);
    Map<Store.Part, Span> saved = all("callee saved");
    special.keySet().forEach(saved::remove);
    Map<Store.Part, Span> temporaries = all("caller saved");
    special.keySet().forEach(temporaries::remove);
    saved.keySet().forEach(temporaries::remove);
    entry("saved", saved);
    entry("temporaries", temporaries);
    entry("reserved", reserved);
    return new Declaration.Section(new Term.Name(span, "abi"), entries);
  }

  private Map<Store.Part, Span> all(String... names) {
    var all = new LinkedHashMap<Store.Part, Span>();
    Arrays.stream(names).forEach(name -> all.putAll(roles.getOrDefault(name, Map.of())));
    return all;
  }

  private void entry(String key, Map<Store.Part, Span> registers) {
    Lowering lowering = Lowering.withoutFields(typer.graph, span);
    List<Term> places =
        registers.entrySet().stream()
            .map(it -> lowering.place(it.getKey(), it.getValue()))
            .toList();
    if (!places.isEmpty()) {
      entries.add(Output.entry(span, key, places));
    }
  }
}
