package dev.opwright.diagnostics;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Carries findings out of work that cannot go on, such as reading a file that is not there. */
public final class Refusal extends RuntimeException {
  private final List<Diagnostic> findings;

  public Refusal(Diagnostic finding) {
    this(List.of(finding));
  }

  /** Takes at least one finding. */
  public Refusal(List<Diagnostic> findings) {
    super(null, null, false, false);
    this.findings = List.copyOf(findings);
  }

  /** Puts a failure to {@code verb} a file into a user's words. */
  public static Refusal cannot(String verb, Path file, IOException cause) {
    String reason =
        switch (cause) {
          case NoSuchFileException _ -> "no such file or folder";
          case AccessDeniedException _ -> "permission denied";
          case FileSystemException other when other.getReason() != null -> other.getReason();
          default -> String.valueOf(cause.getMessage());
        };
    return new Refusal(
        Diagnostic.ofBuild(FileCode.FILE_ACCESS, "cannot " + verb + " " + file + ": " + reason));
  }

  public List<Diagnostic> findings() {
    return findings;
  }

  /** The findings, as the command line prints them. */
  @Override
  public String getMessage() {
    return Renderer.PLAIN.render(findings);
  }
}
