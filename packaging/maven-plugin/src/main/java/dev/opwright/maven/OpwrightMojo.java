package dev.opwright.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/** Runs the command line in a JVM of its own, since Maven's may be older than Opwright needs. */
@SuppressWarnings("NullAway.Init") // Maven sets the parameters.
abstract class OpwrightMojo extends AbstractMojo {
  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  MavenProject project;

  @Parameter(defaultValue = "${plugin.artifacts}", readonly = true, required = true)
  List<Artifact> artifacts;

  /** Where the files go. It becomes a source root if they are Java. */
  @Parameter(defaultValue = "${project.build.directory}/generated-sources/opwright")
  File outputDirectory;

  /** A JDK 25 or later; by default Maven's own, JAVA_HOME, or one in the usual folders. */
  @Parameter(property = "opwright.jdk")
  @Nullable File jdk;

  /** Skips the goal. */
  @Parameter(property = "opwright.skip", defaultValue = "false")
  boolean skip;

  /** The command's arguments, for it to write under {@code folder}. */
  abstract List<String> arguments(Path folder);

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    if (skip) {
      return;
    }
    try {
      Path build = Files.createDirectories(Path.of(project.getBuild().getDirectory()));
      Path drafts = Files.createTempDirectory(build, "opwright");
      try {
        run(arguments(drafts));
        publish(drafts);
      } finally {
        for (Path path : deepestFirst(drafts)) {
          Files.delete(path);
        }
      }
    } catch (IOException e) {
      throw new MojoExecutionException("cannot run Opwright: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new MojoExecutionException("interrupted", e);
    }
  }

  private void run(List<String> arguments)
      throws IOException, InterruptedException, MojoFailureException {
    String classPath =
        artifacts.stream()
            .map(it -> it.getFile().getPath())
            .collect(Collectors.joining(File.pathSeparator));
    var command =
        new ArrayList<>(
            List.of(Jdks.java(jdk).toString(), "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-cp", classPath, "dev.opwright.cli.Main"));
    command.addAll(arguments);
    command.addAll(List.of("--color", "never"));
    Process process =
        new ProcessBuilder(command)
            .directory(project.getBasedir())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    process.getOutputStream().close();
    String findings = new String(process.getErrorStream().readAllBytes(), UTF_8).strip();
    if (process.waitFor() != 0) {
      throw new MojoFailureException("\n" + findings);
    }
    findings.lines().forEach(getLog()::warn);
  }

  /** Leaves files alone that have not changed, so that they are not compiled again. */
  private void publish(Path drafts) throws IOException {
    boolean hasJava = false;
    for (Path draft : deepestFirst(drafts)) {
      if (Files.isRegularFile(draft)) {
        Path target = outputDirectory.toPath().resolve(drafts.relativize(draft));
        byte[] text = Files.readAllBytes(draft);
        if (!Files.exists(target) || !Arrays.equals(text, Files.readAllBytes(target))) {
          Files.createDirectories(target.resolveSibling("."));
          Files.write(target, text);
          getLog().info("Generated " + target);
        }
        hasJava |= draft.toString().endsWith(".java");
      }
    }
    if (hasJava) {
      project.addCompileSourceRoot(outputDirectory.getPath());
    }
  }

  private static List<Path> deepestFirst(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.sorted(Comparator.reverseOrder()).collect(Collectors.toList());
    }
  }
}
