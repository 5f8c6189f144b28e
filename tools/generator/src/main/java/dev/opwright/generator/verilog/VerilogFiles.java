package dev.opwright.generator.verilog;

import dev.opwright.generator.export.Listed;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.generator.text.Template;
import dev.opwright.isa.Processor;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The files of {@code gen verilog}. */
public final class VerilogFiles {
  private final String stem;
  private final Map<String, String> common;
  private final Map<String, String> files = new LinkedHashMap<>();

  private VerilogFiles(Processor processor, String stem, FetchedSignal signal) {
    this.stem = stem;
    this.common =
        Map.of(
            "description",
            Identifiers.comment(processor.description().name()),
            "stem",
            stem,
            "PREFIX",
            stem.toUpperCase(Locale.ROOT),
            "width",
            Integer.toString(signal.width()),
            "signal",
            signal.toString(),
            "signal_range",
            Syntax.range(signal.width()),
            "address_range",
            Syntax.range(processor.description().state().counter().width()));
  }

  /** The text of each file, by its name. */
  public static Map<String, String> generate(Processor processor, String stem) {
    List<Listed> all = Listed.flat(processor);
    var signal = FetchedSignal.of(all, processor.layout());
    var out = new VerilogFiles(processor, stem, signal);
    out.add(".vh", "constants", Constants.of(all, signal, stem.toUpperCase(Locale.ROOT)));
    out.add("_decoder.v", "decoder", DecoderModule.of(processor, all, signal));
    if (all.stream().anyMatch(it -> it.forms().getFirst().meaning() != null)) {
      var state = CoreState.of(processor);
      out.add("_vectors.v", "vectors", VectorBench.of(processor, state));
      out.add("_trace.v", "trace", TraceModule.of(processor, state));
    }
    return out.files;
  }

  private void add(String ending, String template, Map<String, String> own) {
    var values = new HashMap<>(common);
    values.putAll(own);
    files.put(stem + ending, Template.bundled("verilog/" + template + ".txt").fill(values));
  }
}
