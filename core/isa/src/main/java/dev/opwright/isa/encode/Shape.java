package dev.opwright.isa.encode;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The readings of all statements that have the same kinds of token. See {@link ShapeMatcher}. */
public final class Shape {
  /** A name that fills a slot: a token, which is looked up in a column, or else fixed bits. */
  private record NameAt(int slot, int token, int column, long bits, boolean repeats) {}

  @SuppressWarnings("ArrayRecordComponent")
  record Reading(Candidate model, NameAt[] names) {
    /** Gives the slots of names their bits; false if a slot that stands twice has two names. */
    boolean fill(long[] fields, Tokens tokens) {
      for (NameAt name : names) {
        long bits =
            name.token < 0
                ? name.bits
                : Objects.requireNonNull(tokens.word(name.token).bits())[name.column];
        if (name.repeats && fields[name.slot] != bits) {
          return false;
        }
        fields[name.slot] = bits;
      }
      return true;
    }
  }

  /** From the start of one token to the end of another; empty if that one comes first. */
  private record Extent(int first, int last, boolean isFloat) {}

  /** The readings for some registers. Statements that wait for a label share them. */
  private record Filled(long registers, Candidates candidates, @Nullable Filled next) {}

  /** With more registers, few statements have the same ones. */
  private static final int MAX_REMEMBERED_REGISTERS = 2;

  final Reading[] readings;
  final Set<String> optionsOff;

  /** What a {@link Packer} has given, if there is only one statement of this shape. */
  long constantBits;

  int constantLength;

  private final int index;
  private final Match model;
  private final Extent[] extents;

  /** The tokens for which other registers may stand. */
  private final int[] registers;

  private @Nullable Filled[] filled = new Filled[1];
  private int filledCount;

  private Shape(int index, Match model, Reading[] readings, Extent[] extents, int[] registers) {
    this.index = index;
    this.model = model;
    this.readings = readings;
    this.extents = extents;
    this.registers = registers;
    this.optionsOff = model.optionsOff();
  }

  /**
   * From a match that has not compared the names of a slot that stands twice. Null if an expression
   * starts or ends within a token.
   */
  static @Nullable Shape of(int index, Match match, Tokens tokens) {
    var extents = new Extent[match.arguments().size()];
    for (int at = 0; at < extents.length; at++) {
      Match.Argument argument = match.arguments().get(at);
      int first = tokens.startingAt(argument.start());
      int last = argument.start() == argument.end() ? first - 1 : tokens.endingAt(argument.end());
      if (first < 0 || last < 0) {
        return null;
      }
      extents[at] = new Extent(first, last, argument.isFloat());
    }
    var readings = new Reading[match.candidates().size()];
    for (int at = 0; at < readings.length; at++) {
      readings[at] = reading(match.candidates().get(at), tokens);
    }
    int[] registers = new int[tokens.count];
    int count = 0;
    for (int token = 0; token < tokens.count; token++) {
      if (tokens.isRegister(token)) {
        registers[count++] = token;
      }
    }
    return new Shape(index, match, readings, extents, Arrays.copyOf(registers, count));
  }

  private static Reading reading(Candidate candidate, Tokens tokens) {
    var names = new NameAt[candidate.common.names().size()];
    for (int at = 0; at < names.length; at++) {
      Candidate.NameRead name = candidate.common.names().get(at);
      int token = tokens.startingAt(name.start());
      boolean varies =
          token >= 0 && token == tokens.endingAt(name.end()) && tokens.isRegister(token);
      int column = tokens.vocabulary.column(name.operand());
      names[at] = new NameAt(name.slot(), varies ? token : -1, column, name.bits(), name.repeats());
    }
    return new Reading(candidate, names);
  }

  /** Numbers the shapes of one matcher, from 0. */
  public int index() {
    return index;
  }

  /** The first statement of this shape, with the readings of all the others too. */
  public Match model() {
    return model;
  }

  boolean isOneStatement() {
    return extents.length == 0 && registers.length == 0;
  }

  public int argumentCount() {
    return extents.length;
  }

  /** Where an argument of the statement at hand starts. */
  public int start(int argument, Tokens tokens) {
    return tokens.starts[extents[argument].first];
  }

  public int end(int argument, Tokens tokens) {
    Extent extent = extents[argument];
    return extent.last < extent.first ? tokens.starts[extent.first] : tokens.ends[extent.last];
  }

  /** The match for the tokens at hand; null if no reading has the same name in each place. */
  public @Nullable Match apply(Tokens tokens) {
    Candidates candidates =
        registers.length == 0 && filled[0] instanceof Filled only
            ? only.candidates
            : registers.length > MAX_REMEMBERED_REGISTERS ? candidates(tokens) : remembered(tokens);
    if (candidates.all.length == 0) {
      return null;
    } else if (extents.length <= 1) {
      return new Match(
          candidates, extents.length == 0 ? List.of() : List.of(argument(0, tokens)), optionsOff);
    }
    var arguments = new Match.Argument[extents.length];
    for (int at = 0; at < arguments.length; at++) {
      arguments[at] = argument(at, tokens);
    }
    return new Match(candidates, List.of(arguments), optionsOff);
  }

  private Match.Argument argument(int at, Tokens tokens) {
    return new Match.Argument(start(at, tokens), end(at, tokens), extents[at].isFloat);
  }

  private Candidates remembered(Tokens tokens) {
    long numbers = 0;
    for (int token : registers) {
      numbers = numbers << Integer.SIZE | tokens.word(token).number();
    }
    for (Filled known = filled[slot(numbers)]; known != null; known = known.next) {
      if (known.registers == numbers) {
        return known.candidates;
      }
    }
    Candidates candidates = candidates(tokens);
    if (++filledCount > filled.length) {
      @Nullable Filled[] old = filled;
      filled = new Filled[8 * old.length];
      for (Filled first : old) {
        for (Filled known = first; known != null; known = known.next) {
          remember(known.registers, known.candidates);
        }
      }
    }
    remember(numbers, candidates);
    return candidates;
  }

  private void remember(long numbers, Candidates candidates) {
    filled[slot(numbers)] = new Filled(numbers, candidates, filled[slot(numbers)]);
  }

  private int slot(long numbers) {
    return (int) (numbers * 0x9E37_79B9_7F4A_7C15L >>> 44) & filled.length - 1;
  }

  private Candidates candidates(Tokens tokens) {
    var found = new Candidate[readings.length];
    int count = 0;
    for (Reading reading : readings) {
      long[] named = new long[reading.model.named.length];
      if (reading.fill(named, tokens)) {
        found[count++] = reading.model.withNames(named);
      }
    }
    return new Candidates(count == found.length ? found : Arrays.copyOf(found, count));
  }
}
