package dev.opwright.cli.lsp;

import dev.opwright.assembler.Project;
import dev.opwright.backend.Backend;
import dev.opwright.backend.platform.BoardMap;
import dev.opwright.c.CCompiler;
import dev.opwright.c.options.COptions;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Source;
import dev.opwright.diagnostics.Span;
import dev.opwright.emulator.hosts.HostKind;
import dev.opwright.il.DataModel;
import dev.opwright.isa.Processor;
import dev.opwright.readers.Descriptions;
import dev.opwright.runtime.CLibrary;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks C for the editor, with {@code -Wall}, for the project's processor or the interpreter. */
final class CAnalysis {
  private CAnalysis() {}

  static boolean accepts(Path file) {
    return CCompiler.accepts(file) || isHeader(file);
  }

  private static boolean isHeader(Path file) {
    return file.toString().endsWith(".h");
  }

  static Analysis of(Path file, Project project, @Nullable String isa) {
    var options = new COptions.Builder();
    options.accept("-Wall");
    if (isHeader(file)) {
      options.accept("-Wno-unused");
    }
    project.defines().forEach((name, value) -> options.accept("-D" + name + "=" + value));
    project.includeFolders().forEach(folder -> options.accept("-I" + folder));
    var findings = new Diagnostics();
    Map<String, CCompiler.Declared> declared =
        compiler(project.isa().orElse(isa), options.build()).check(Source.read(file), findings);
    var places = new HashMap<String, Span>();
    declared.forEach((name, it) -> places.put(name, it.place()));
    return new Analysis(
        findings.sorted(),
        places,
        List.of(),
        (_, word) -> declared.get(word) instanceof CCompiler.Declared it ? it.declaration() : "");
  }

  private static CCompiler compiler(@Nullable String isa, COptions options) {
    if (isa == null) {
      return new CCompiler(
          DataModel.of(32, 64, ByteOrder.LITTLE_ENDIAN), options, CLibrary.HEADERS);
    }
    Processor processor = Descriptions.load(isa);
    boolean hasLinux = processor.description().sections().containsKey(HostKind.LINUX.section());
    Backend backend = Backend.of(processor, hasLinux ? null : BoardMap.AS_DESCRIBED);
    return new CCompiler(backend.dataModel(), backend.intrinsics(), options, CLibrary.HEADERS);
  }
}
