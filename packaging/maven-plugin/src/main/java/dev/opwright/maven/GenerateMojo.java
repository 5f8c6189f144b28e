package dev.opwright.maven;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Runs {@code opwright gen}. */
@Mojo(name = "generate", defaultPhase = LifecyclePhase.GENERATE_SOURCES, threadSafe = true)
public final class GenerateMojo extends OpwrightMojo {
  /** A bundled processor's name, or a description's path from the project's folder. */
  @Parameter(required = true)
  String isa = "";

  /** What to generate: java, c, json, verilog, gas, html or dot. */
  @Parameter(defaultValue = "java")
  String kind = "";

  /** The Java package. */
  @Parameter @Nullable String packageName;

  /** The Java class, or the start of other names. */
  @Parameter @Nullable String name;

  @Override
  List<String> arguments(Path folder) {
    var arguments = new ArrayList<>(List.of("gen", kind, "--isa", isa, "-o", folder.toString()));
    if (packageName != null) {
      arguments.add("--package=" + packageName);
    }
    if (name != null) {
      arguments.add("--name=" + name);
    }
    return arguments;
  }
}
