package dev.opwright.assembler.gather;

import dev.opwright.assembler.text.Abort;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Origin;
import dev.opwright.assembler.text.Origin.Trail;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The stack of files and bodies that are being read, and the limits that keep it finite. */
public final class InputStack {
  static final int MAX_DEPTH = 1000;

  /** Lines that macros, repeats and repeated includes may give, beside those for each real line. */
  private static final long FREE_LINES = 1_500_000;

  private static final int LINES_FOR_EACH_LINE = 32;

  private static final int MAX_CALL_COST = 64;

  /** A long line counts as several. */
  private static final int CHARACTERS_A_LINE = 64;

  /** A source of lines. */
  abstract static class Input {
    final @Nullable Trail trail;
    @Nullable Text rest;
    boolean ended;
    @Nullable Runnable onLeave;
    private @Nullable Input outer;

    Input(@Nullable Trail trail) {
      this.trail = trail;
    }

    /** Null at the end, of the input or of one round of it. */
    abstract @Nullable Text nextLine(Diagnostic.@Nullable Related scope);

    /** Starts another round; false if there is none. */
    boolean repeat() {
      return false;
    }

    void close() {}

    boolean isRepeat() {
      return false;
    }

    boolean isExpansion() {
      return true;
    }
  }

  private @Nullable Input top;
  private int depth;
  private long allowance = FREE_LINES;
  private int nesting;

  /** The module or test that is open. */
  public Diagnostic.@Nullable Related scope;

  void push(Input input) {
    if (depth == MAX_DEPTH) {
      throw endless(input, "this nests more than " + MAX_DEPTH + " includes and macros deep");
    }
    // Deep calls cost more, which ends a runaway recursion long before a wide, flat source.
    spend(Math.min(depth, MAX_CALL_COST) / 2, input);
    input.outer = top;
    top = input;
    depth++;
    nesting += input.isRepeat() ? 0 : 1;
  }

  void pop() {
    Input input = top();
    top = input.outer;
    depth--;
    nesting -= input.isRepeat() ? 0 : 1;
    input.close();
    if (input.onLeave != null) {
      input.onLeave.run();
    }
  }

  /** How many files and macros are open. */
  public int nesting() {
    return nesting;
  }

  public int openFiles() {
    return (int) all().stream().filter(SourceFiles.FileInput.class::isInstance).count();
  }

  /** Sets the one action that runs once the innermost file or macro has been left. */
  public void onLeave(Runnable action) {
    for (Input input = top; input != null; input = input.outer) {
      if (!input.isRepeat()) {
        input.onLeave = action;
        return;
      }
    }
  }

  Input top() {
    return Objects.requireNonNull(top);
  }

  int depth() {
    return depth;
  }

  /** Whether the lines come from a macro or a repeat. */
  public boolean isInBody() {
    return top() instanceof Bodies.BodyInput;
  }

  /**
   * Ends the current file, with the macros in it; or, with {@code all}, those that include it too.
   */
  public void end(boolean all) {
    for (Input input = top; input != null; input = input.outer) {
      input.ended = true;
      if (!all && !(input instanceof Bodies.BodyInput)) {
        return;
      }
    }
  }

  /** The innermost first. */
  List<Input> all() {
    var all = new ArrayList<Input>(depth);
    for (Input input = top; input != null; input = input.outer) {
      all.add(input);
    }
    return all;
  }

  /** The rest of the current line, or else the next line of the current input. */
  @Nullable Text next() {
    Input input = top();
    Text line = input.rest;
    input.rest = null;
    if (input.ended) {
      return null;
    } else if (line != null) {
      Origin origin = line.origin().within(input.trail, scope);
      return new Text(origin, line.start(), line.end());
    }
    line = input.nextLine(scope);
    if (!input.isExpansion()) {
      allowance += LINES_FOR_EACH_LINE;
    } else {
      spend(line == null ? 0 : 1 + (line.end() - line.start()) / CHARACTERS_A_LINE, input);
    }
    return line;
  }

  void spend(long lines, Input input) {
    allowance -= lines;
    if (allowance < 0) {
      throw endless(input, tooMany());
    }
  }

  /** Charges for what defines have added to a line. */
  void spendOn(Text expanded, Text line) {
    allowance -=
        (expanded.end() - expanded.start() - (line.end() - line.start())) / CHARACTERS_A_LINE;
    if (allowance < 0) {
      throw new Abort(line.finding(AsmCode.ENDLESS, tooMany()));
    }
  }

  /** Refuses at once what would pass the limit later. */
  public void require(long rounds, int lines, Text place) {
    if (rounds > allowance / Math.max(1, lines)) {
      throw new Abort(
          place
              .finding(AsmCode.ENDLESS, tooMany())
              .withHelp("for a run of one value, use `ds` or `.fill`"));
    }
  }

  private static String tooMany() {
    return "this expands to more than " + FREE_LINES + " lines";
  }

  private static Abort endless(Input input, String message) {
    Text call = Objects.requireNonNull(input.trail).place();
    return new Abort(
        call.finding(AsmCode.ENDLESS, message).withHelp("check the condition that should end it"));
  }
}
