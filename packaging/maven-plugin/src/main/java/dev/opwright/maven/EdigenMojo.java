package dev.opwright.maven;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Runs {@code opwright edigen}, and puts each class into its package's folder. */
@Mojo(name = "edigen", defaultPhase = LifecyclePhase.GENERATE_SOURCES, threadSafe = true)
public final class EdigenMojo extends OpwrightMojo {
  /** The .eds file. */
  @Parameter(defaultValue = "${project.basedir}/src/main/edigen/cpu.eds")
  File specification = new File("");

  /** The decoder's package and class. */
  @Parameter(required = true)
  String decoderName = "";

  /** The disassembler's package and class. */
  @Parameter(required = true)
  String disassemblerName = "";

  /** A template for the decoder. */
  @Parameter @Nullable File decoderTemplate;

  /** A template for the disassembler. */
  @Parameter @Nullable File disassemblerTemplate;

  /** Permits rules that nothing uses. */
  @Parameter(defaultValue = "false")
  boolean ignoreUnusedRules;

  @Override
  List<String> arguments(Path folder) {
    var arguments =
        new ArrayList<>(List.of("edigen", specification.getPath(), decoderName, disassemblerName));
    arguments.addAll(
        List.of("-do", folderOf(decoderName, folder), "-ao", folderOf(disassemblerName, folder)));
    if (decoderTemplate != null) {
      arguments.addAll(List.of("-dt", decoderTemplate.getPath()));
    }
    if (disassemblerTemplate != null) {
      arguments.addAll(List.of("-at", disassemblerTemplate.getPath()));
    }
    if (ignoreUnusedRules) {
      arguments.add("-iu");
    }
    return arguments;
  }

  private static String folderOf(String className, Path root) {
    return root + "/" + className.substring(0, className.lastIndexOf('.') + 1).replace('.', '/');
  }
}
