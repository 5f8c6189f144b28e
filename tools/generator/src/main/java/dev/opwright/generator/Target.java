package dev.opwright.generator;

import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.generator.decoder.CDecoder;
import dev.opwright.generator.decoder.JavaDecoder;
import dev.opwright.generator.export.DotExport;
import dev.opwright.generator.export.GasExport;
import dev.opwright.generator.export.JsonExport;
import dev.opwright.generator.export.VerilogExport;
import dev.opwright.generator.manual.Manual;
import dev.opwright.isa.Processor;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The kinds of output. */
public enum Target {
  JAVA,
  C,
  JSON,
  VERILOG,
  GAS,
  HTML,
  DOT;

  /**
   * What a user may choose.
   *
   * @param name the Java class, or the start of other names; null for the description's
   * @param javaPackage empty for none
   */
  public record Options(@Nullable String name, String javaPackage) {
    public static final Options DEFAULT = new Options(null, "");
  }

  /**
   * The text of each file, by its relative path. The same description always gives the same text.
   *
   * @param findings takes warnings
   * @throws Refusal if the description has no output of this kind
   */
  public Map<String, String> generate(Processor processor, Options options, Diagnostics findings) {
    return switch (this) {
      case JAVA -> JavaDecoder.generate(processor, options.javaPackage, options.name);
      case C -> CDecoder.generate(processor, options.name);
      case JSON -> Map.of(stem(processor, options) + ".json", JsonExport.of(processor));
      case VERILOG -> VerilogExport.generate(processor, stem(processor, options));
      case GAS -> GasExport.generate(processor, stem(processor, options), findings);
      case HTML -> Map.of(stem(processor, options) + ".html", Manual.of(processor));
      case DOT -> Map.of(stem(processor, options) + ".dot", DotExport.of(processor.tree()));
    };
  }

  private static String stem(Processor processor, Options options) {
    return CDecoder.prefix(processor, options.name);
  }
}
