package dev.opwright.emulator.hosts;

import dev.opwright.emulator.Machine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * CP/M's console. At a terminal, keys arrive as they are pressed, and are echoed. Other input is
 * typed only when the program waits for it, so a look for a break key does not use it up.
 */
final class CpmConsole {
  /** Says that the program waits for input, though it has been told of the end. */
  static final class Ended extends RuntimeException {
    Ended() {
      super(null, null, false, false);
    }
  }

  private static final int END_OF_FILE = 0x1A;
  private static final int TAB_STOP = 8;
  private static final int CTRL_C = 3;
  private static final int CTRL_E = 5;
  private static final int CTRL_P = 0x10;
  private static final int CTRL_R = 0x12;
  private static final int CTRL_U = 0x15;
  private static final int CTRL_X = 0x18;
  private static final int DELETE = 0x7F;

  /** A program waits if it polls so often, in a tight loop or in any, with no output between. */
  private static final int TIGHT_POLLS = 100;

  private static final int ANY_POLLS = 100_000;
  private static final int TIGHT_LOOP_STEPS = 40;
  private static final int ECHO_STEPS = 100;

  private final Machine machine;
  private final Console console;
  private final BooleanSupplier keyboard;
  private @Nullable Boolean atTerminal;
  private boolean hasEnded;
  private int idlePolls;
  private int column;
  private int polls;
  private int tightPolls;
  private long lastPoll;
  private long echoEnds;

  /** A key that a poll has announced, or -1. */
  private int announced = -1;

  /** CR LF in the input is one press of Return. */
  private boolean afterReturn;

  CpmConsole(Machine machine, Console console, BooleanSupplier keyboard) {
    this.machine = machine;
    this.console = console;
    this.keyboard = keyboard;
  }

  private boolean atTerminal() {
    if (atTerminal == null) {
      atTerminal = keyboard.getAsBoolean();
    }
    return atTerminal;
  }

  boolean hasKey() {
    tightPolls = machine.steps() - lastPoll <= TIGHT_LOOP_STEPS ? tightPolls + 1 : 0;
    idlePolls = machine.steps() - lastPoll <= TIGHT_LOOP_STEPS && announced < 0 ? idlePolls + 1 : 0;
    lastPoll = machine.steps();
    if (idlePolls >= ANY_POLLS && !atTerminal()) {
      // It does nothing but poll, so it may as well wait for a slow pipe, or for the end.
      announced = key();
    }
    if (announced < 0 && (atTerminal() || tightPolls >= TIGHT_POLLS || ++polls >= ANY_POLLS)) {
      polls = 0;
      tightPolls = 0;
      while (announced < 0 && console.hasInput()) {
        announced = translate(console.read());
      }
    }
    return announced >= 0;
  }

  /** The key that a byte of input is, or -1 if it is none. */
  private int translate(int input) {
    boolean skipped = input == '\n' && afterReturn;
    afterReturn = input == '\r';
    return skipped ? -1 : input == '\n' ? '\r' : input;
  }

  /** Waits for a key, and does not echo it. At the input's end it is Ctrl-Z. */
  int key() {
    atTerminal();
    int key = announced;
    while (key < 0) {
      int input = console.read();
      if (input < 0 && hasEnded) {
        throw new Ended();
      }
      hasEnded = input < 0;
      key = hasEnded ? END_OF_FILE : translate(input);
    }
    announced = -1;
    polls = 0;
    tightPolls = 0;
    return key;
  }

  int echoedKey() {
    int key = key();
    if (key >= ' ' || "\r\n\t\b".indexOf(key) >= 0) {
      echo(Character.toString(key));
    }
    echoEnds = key == '\r' && !atTerminal() ? machine.steps() + ECHO_STEPS : 0;
    return key;
  }

  /** A line feed right after Return completes its echo, and so is shown only where that is. */
  void putDirectly(int character) {
    if (character != '\n' || machine.steps() >= echoEnds) {
      put(character);
    }
    echoEnds = 0;
  }

  /** Writes a character as it is. */
  void put(int character) {
    idlePolls = 0;
    echoEnds = 0;
    polls = 0;
    tightPolls = 0;
    console.write(character);
  }

  /** The printer and the punch are the error stream. */
  void list(int character) {
    try {
      console.err().write(character);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a character, with a tab as the spaces up to the next stop. */
  void print(int character) {
    if (character == '\t') {
      do {
        print(' ');
      } while (column % TAB_STOP != 0);
      return;
    }
    put(character);
    if (character == '\n' || character == '\r') {
      column = 0;
    } else if (character == '\b') {
      column = Math.max(0, column - 1);
    } else if (character >= ' ' && character != DELETE) {
      column++;
    }
  }

  private void echo(CharSequence text) {
    for (int at = 0; at < text.length() && atTerminal(); at++) {
      print(text.charAt(at));
    }
  }

  private void echoTyped(CharSequence text) {
    for (int at = 0; at < text.length(); at++) {
      char key = text.charAt(at);
      echo(key < ' ' && key != '\t' ? "^" + (char) (key + '@') : Character.toString(key));
    }
  }

  /** Reads an edited line, up to Return or a full buffer. Null if Ctrl-C starts it. */
  @Nullable String line(int room) {
    var line = new StringBuilder();
    var columns = new ArrayList<Integer>();
    int start = column;
    while (line.length() < room) {
      int key = key() & 0x7F;
      if (key == '\r' || (key == END_OF_FILE && !atTerminal())) {
        break;
      } else if (key == CTRL_C && line.isEmpty()) {
        return null;
      } else if (key == '\b' || key == DELETE || key == CTRL_U || key == CTRL_X) {
        int kept = key == '\b' || key == DELETE ? Math.max(0, line.length() - 1) : 0;
        echo(
            "\b \b"
                .repeat(Math.max(0, column - (kept < line.length() ? columns.get(kept) : column))));
        line.setLength(kept);
        columns.subList(kept, columns.size()).clear();
      } else if (key == CTRL_P) {
        throw Unsupported.feature(
            "the echo to the printer, which Ctrl-P turns on,", "read raw keys with function 6");
      } else if (key == CTRL_E) {
        echo("\r\n");
      } else if (key == CTRL_R) {
        echo("#\r\n" + " ".repeat(start));
        echoTyped(line);
      } else {
        columns.add(column);
        line.append((char) key);
        echoTyped(Character.toString(key));
      }
    }
    echo("\r");
    return line.toString();
  }
}
