package dev.opwright.cli.lsp;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.Processor;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Chunk;
import dev.opwright.isa.verify.DescriptionChecks;
import dev.opwright.passes.Observer;
import dev.opwright.readers.Descriptions;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Reads a description for the editor. */
final class DescriptionAnalysis {
  private static final int MAX_FORMS_SHOWN = 12;
  private static final List<String> KEYWORDS =
      List.of(
          ("isa extends memory ports register hidden input counter view const type unit unknown"
               + " operand written names where prefer encode format rule fallback cycles alias"
               + " modifier option without for in if else match fn ref return let var on interrupt"
               + " when trap skip wait prefix stop delayed remove replace assembly elf host abi"
               + " section little big signed unsigned width rotl rotr repeat reverse clz ctz"
               + " popcount parity mulh")
              .split(" "));

  private DescriptionAnalysis() {}

  static boolean accepts(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).matches(".*\\.(isa|eds|vadl)");
  }

  static Analysis of(Path file) {
    var findings = new Diagnostics();
    Processor processor = Descriptions.read(Source.read(file), findings, Observer.NONE);
    if (processor == null) {
      return Analysis.failed(findings.sorted());
    }
    DescriptionChecks.thorough(processor, findings);
    var definitions = new LinkedHashMap<>(processor.description().definitions());
    // An event is under two words, and is no name to complete.
    definitions.keySet().removeIf(name -> name.contains(" "));
    return new Analysis(
        findings.sorted(),
        definitions,
        KEYWORDS,
        (line, word) ->
            definitions.get(word) instanceof Span place
                    && !(place.line() == line && isIn(place, file))
                ? place.source().line(place.line()).strip()
                : instructionsAt(processor, file, line));
  }

  private static boolean isIn(Span place, Path file) {
    return place.source().name().equals(file.toString());
  }

  /** The instructions that a line declares; in a loop there are several. */
  private static String instructionsAt(Processor processor, Path file, int line) {
    List<Form> forms =
        processor.forms().stream()
            .filter(
                form ->
                    form.variant().origin().span() instanceof Span place
                        && isIn(place, file)
                        && place.line() == line)
            .toList();
    var text = new StringJoiner("\n");
    forms.stream()
        .limit(MAX_FORMS_SHOWN)
        .forEach(form -> text.add(form + "\n  " + bitsOf(form) + "  " + costOf(processor, form)));
    return text
        + (forms.size() > MAX_FORMS_SHOWN
            ? "\nand " + (forms.size() - MAX_FORMS_SHOWN) + " more"
            : "");
  }

  /** In stored order, with an operand's bits as the first letter of its name. */
  private static String bitsOf(Form form) {
    var text = new StringBuilder();
    for (int at = 0; at < form.stored().width(); at++) {
      int source = form.stored().at(at);
      text.append(at > 0 && at % 8 == 0 ? " " : "");
      text.append(
          source >= 0
              ? form.variant().slots().get(Chunk.Bits.slotOf(source)).name().charAt(0)
              : source == Chunk.Bits.COMPUTED
                  ? '*'
                  : source == Chunk.Bits.IGNORED ? '?' : source == Chunk.Bits.ONE ? '1' : '0');
    }
    return text.toString();
  }

  private static String costOf(Processor processor, Form form) {
    String size = form.length() + (form.length() == 1 ? " byte" : " bytes");
    if (!(form.behaviour() instanceof Behaviour behaviour)
        || !(processor.cycles(behaviour, form.guard()) instanceof Behaviour.CycleRange cycles)
        || cycles.most() == 0) {
      return size;
    }

    return size
        + ", "
        + (cycles.least() < cycles.most() ? cycles.least() + " to " : "")
        + cycles.most()
        + (cycles.most() == 1 ? " cycle" : " cycles");
  }
}
