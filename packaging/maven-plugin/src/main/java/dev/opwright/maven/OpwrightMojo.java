package dev.opwright.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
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
      List<String> files = run(arguments(outputDirectory.toPath()));
      files.forEach(file -> getLog().info("Generated " + file));
      if (files.stream().anyMatch(file -> file.endsWith(".java"))) {
        project.addCompileSourceRoot(outputDirectory.getPath());
      }
    } catch (IOException e) {
      throw new MojoExecutionException("cannot run Opwright: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new MojoExecutionException("interrupted", e);
    }
  }

  /** Gives the files that the command lists. */
  private List<String> run(List<String> arguments)
      throws IOException, InterruptedException, MojoFailureException {
    String classPath =
        artifacts.stream()
            .map(it -> it.getFile().getPath())
            .collect(Collectors.joining(File.pathSeparator));
    var command = new ArrayList<>(List.of(Jdks.java(jdk).toString(), "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-cp", classPath, "dev.opwright.cli.Main"));
    command.addAll(arguments);
    command.addAll(List.of("--color", "never"));
    // Findings go to a file, so that neither stream can fill up while the other is read.
    Path errors = Files.createTempFile("opwright", ".txt");
    try {
      Process process =
          new ProcessBuilder(command)
              .directory(project.getBasedir())
              .redirectError(errors.toFile())
              .start();
      process.getOutputStream().close();
      String listed = new String(process.getInputStream().readAllBytes(), UTF_8);
      int status = process.waitFor();
      String findings = new String(Files.readAllBytes(errors), UTF_8).strip();
      if (status != 0) {
        throw new MojoFailureException("\n" + findings);
      }
      findings.lines().forEach(getLog()::warn);
      return listed.lines().collect(Collectors.toList());
    } finally {
      Files.delete(errors);
    }
  }
}
