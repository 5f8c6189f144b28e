package dev.opwright.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.FileCode;
import dev.opwright.diagnostics.Renderer;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The streams of one run, and the findings that wait to be shown on them. */
final class Terminal {
  enum Style {
    TEXT,
    JSON
  }

  enum Colour {
    AUTO,
    ALWAYS,
    NEVER
  }

  /** Ends a command whose results can no longer be written. */
  static final class OutputLost extends RuntimeException {
    private OutputLost() {
      super(null, null, false, false);
    }
  }

  private InputStream in;
  private final PrintStream out;
  private final PrintStream err;
  private boolean coloured;
  private Style style = Style.TEXT;
  private Diagnostics diagnostics = new Diagnostics();
  private boolean shownErrors;

  private final Progress progress;
  private volatile boolean outdated;

  Terminal(InputStream in, OutputStream out, OutputStream err, boolean coloured) {
    this(in, out, err, coloured, false);
  }

  /** {@code interactive} says that standard error is a terminal that can rewrite a line. */
  Terminal(
      InputStream in, OutputStream out, OutputStream err, boolean coloured, boolean interactive) {
    this.in = in;
    this.progress = new Progress(interactive ? err : null);
    this.out =
        new PrintStream(
            new BufferedOutputStream(new Results(progress.sharing(out)), 1 << 16), false, UTF_8);
    this.err = new PrintStream(progress.sharing(err), true, UTF_8);
    this.coloured = coloured;
  }

  static boolean allowsColour(Map<String, String> environment) {
    return environment.getOrDefault("NO_COLOR", "").isEmpty()
        && !"dumb".equals(environment.get("TERM"));
  }

  InputStream in() {
    return in;
  }

  /** For results, as text or bytes. It is buffered: flush it before waiting for input. */
  PrintStream out() {
    return out;
  }

  /** For statistics and progress. Findings go to {@link #diagnostics}. */
  PrintStream err() {
    return err;
  }

  /** Where findings collect until {@link #showFindings}, which then starts a new collection. */
  Diagnostics diagnostics() {
    return diagnostics;
  }

  /** Prints the findings so far, after the results so far. Every command ends with this. */
  void showFindings() {
    try {
      out.flush();
    } catch (OutputLost _) {
      // The findings are still wanted.
    }
    Renderer renderer = coloured ? Renderer.COLOURED : Renderer.PLAIN;
    for (Diagnostic finding : diagnostics.sorted()) {
      err.print(style == Style.JSON ? JsonFindings.line(finding) : renderer.render(finding));
    }
    shownErrors |= diagnostics.hasErrors();
    diagnostics = new Diagnostics();
  }

  /** Starts to show that a job is under way, unless it has no name. Close it when the job ends. */
  Progress progress(@Nullable String job) {
    return progress.start(job);
  }

  /** Derives a compiler, with each of its stages as the progress. */
  <T> T inStages(Function<Consumer<String>, T> job) {
    return progress.inStages("deriving the compiler", job);
  }

  /**
   * While results are outdated, flushing them ends the command. A running guest does that often.
   */
  void setOutdated(boolean value) {
    outdated = value;
  }

  /** From now on, outdated results also end a command that waits for input. */
  void watchInput() {
    in = new WatchedInput(in, out::flush);
  }

  void forgetErrors() {
    shownErrors = false;
  }

  boolean showsJson() {
    return style == Style.JSON;
  }

  boolean shownErrors() {
    return shownErrors;
  }

  void choose(Style style, Colour colour) {
    this.style = style;
    this.coloured = colour == Colour.AUTO ? coloured : colour == Colour.ALWAYS;
  }

  /** Fails with an unchecked exception, because {@link PrintStream} swallows the checked one. */
  private final class Results extends OutputStream {
    private final OutputStream target;
    private boolean lost;

    Results(OutputStream target) {
      this.target = target;
    }

    @Override
    public void flush() {
      if (outdated) {
        throw new OutputLost();
      }
    }

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      if (lost) {
        throw new OutputLost();
      }
      try {
        target.write(bytes, offset, length);
        target.flush();
      } catch (IOException e) {
        lost = true;
        // A reader that has seen enough, such as `head`, is no fault.
        if (!String.valueOf(e.getMessage()).contains("pipe")) {
          String message = "cannot write to standard output: " + e.getMessage();
          diagnostics.add(Diagnostic.ofBuild(FileCode.FILE_ACCESS, message));
        }
        throw new OutputLost();
      }
    }
  }
}
