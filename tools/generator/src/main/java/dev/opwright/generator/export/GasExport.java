package dev.opwright.generator.export;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.generator.text.GeneratorCode;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.generator.text.KindNames;
import dev.opwright.generator.text.Template;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Operand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Macros for GNU as and a C header, with the instructions of the last file of a description. */
public final class GasExport {
  private GasExport() {}

  /** The two files, by their names. Instructions that no macro can encode get a warning. */
  public static Map<String, String> generate(
      Processor processor, String stem, Diagnostics findings) {
    List<GasMacro> macros = macros(processor, findings);
    var lines = new ArrayList<String>();
    var tables = new HashMap<Map<String, Long>, String>();
    Function<Operand, String> tableOf =
        operand ->
            tables.computeIfAbsent(
                GasMacro.namesOf(operand),
                names -> {
                  String table = ".L" + stem + "_names" + tables.size() + "_";
                  names.forEach((name, bits) -> lines.add(".set " + table + name + ", " + bits));
                  return table;
                });
    String directive = processor.description().section("gas").text("word", "");
    var header = new StringBuilder();
    var names = new Identifiers();
    for (GasMacro macro : macros) {
      List<String> definition = macro.lines(tableOf, directive, processor.layout());
      lines.add(
          "/* " + macro.usage() + " is " + Identifiers.comment(macro.form().toString()) + " */");
      lines.addAll(definition);
      String name = stem + "_" + names.unique(Identifiers.snake(macro.name(), "op"));
      header.append('\n').append(Intrinsic.of(processor, macro, name));
    }
    // A second inclusion replaces the macros: GNU as cannot skip the conditions within them.
    var start = new ArrayList<>(List.of(".ifdef .L" + stem + "_macros"));
    macros.forEach(macro -> start.add("  .purgem " + macro.name()));
    start.addAll(List.of(".endif", ".set .L" + stem + "_macros, 1"));
    lines.addAll(0, start);
    var values =
        Map.of(
            "description", Identifiers.comment(processor.description().name()),
            "PREFIX", stem.toUpperCase(Locale.ROOT),
            "macros", String.join("\n", lines),
            "strings",
                lines.stream()
                    .filter(it -> !it.startsWith("/*"))
                    .map(GasExport::string)
                    .collect(Collectors.joining("\n")),
            "intrinsics", header.toString());
    return new TreeMap<>(
        Map.of(
            stem + ".inc", Template.bundled("export/gas-macros.txt").fill(values),
            stem + ".h", Template.bundled("export/gas-header.txt").fill(values)));
  }

  private static Diagnostic noMacro(Span span, String message) {
    return GeneratorCode.NO_MACRO.at(
        span, message, "assemble code that uses it with `opwright asm`");
  }

  private static String string(String line) {
    return "__asm__(\"" + line.replaceAll("[\"\\\\]", "\\\\$0") + "\");";
  }

  private static List<GasMacro> macros(Processor processor, Diagnostics findings) {
    Source own = processor.description().sources().getLast();
    var inherited = new HashSet<String>();
    var added = new ArrayList<Form>();
    List<Form> all = Listed.flat(processor).stream().map(it -> it.forms().getFirst()).toList();
    for (Alias alias : processor.description().assembly().aliases()) {
      String template = alias.spellings().getFirst().render(_ -> "{}");
      if (alias.span().source().equals(own)) {
        findings.add(noMacro(alias.span(), "`" + template + "` gets no macro: it is an alias"));
      } else {
        inherited.add(template.strip().split("\\s", 2)[0].toLowerCase(Locale.ROOT));
      }
    }
    for (Form form : all) {
      if (form.variant().origin().span().source().equals(own)) {
        added.add(form);
      } else {
        inherited.add(KindNames.mnemonic(form.variant()).toLowerCase(Locale.ROOT));
      }
    }
    var macros = new ArrayList<GasMacro>();
    var placements = new HashMap<Operand, Optional<LinearOperand>>();
    Function<Operand, Optional<LinearOperand>> placing =
        operand ->
            placements.computeIfAbsent(
                operand,
                _ ->
                    Optional.ofNullable(operand.number()).map(it -> LinearOperand.of(operand, it)));
    for (Form form : added) {
      // A macro would hide the assembler's own instruction of that name.
      String mnemonic = KindNames.mnemonic(form.variant()).toLowerCase(Locale.ROOT);
      String base =
          mnemonic.matches("[a-z_][\\w.]*") ? mnemonic : Identifiers.snake(mnemonic, "op");
      String name = base;
      for (int number = 2; inherited.contains(name); number++) {
        name = base + "_" + number;
      }
      GasMacro macro =
          GasMacro.of(
              name,
              form,
              form.mayBeShadowed() ? all.subList(0, all.indexOf(form)) : List.of(),
              placing);
      String obstacle = macro.obstacle();
      if (obstacle == null) {
        inherited.add(name);
        macros.add(macro);
      } else {
        findings.add(
            noMacro(form.variant().origin().span(), "`" + form + "` gets no macro: " + obstacle));
      }
    }
    if (macros.isEmpty()) {
      throw GeneratorCode.NOTHING_TO_EXPORT.refusal(
          own.name() + " adds no instruction that a macro can encode",
          "name the file that declares the new instructions");
    }
    return macros;
  }
}
