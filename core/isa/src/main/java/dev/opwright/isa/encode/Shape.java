package dev.opwright.isa.encode;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The readings of all statements that have the same kinds of token. See {@link ShapeMatcher}. */
final class Shape {
  /** A name that fills a slot: a token, which is looked up in a column, or else fixed bits. */
  private record NameAt(int slot, int token, int column, long bits, boolean repeats) {}

  private record Reading(Candidate model, NameAt[] names) {}

  /** From the start of one token to the end of another; empty if that one comes first. */
  private record Extent(int first, int last, boolean isFloat) {}

  /** The readings for some names. Statements that wait for a label share them, to save memory. */
  private record Filled(int names, List<Candidate> candidates) {}

  private static final int MEMO_BITS = 10;

  /** A shape gets a memo only when it has shown itself to be common. */
  private static final int USES_BEFORE_MEMO = 256;

  private @Nullable Filled @Nullable [] memo;
  private int uses;

  private final Reading[] readings;
  private final Extent[] extents;
  private final Set<String> optionsOff;

  /** The whole answer, if it has no names and no arguments to fill in. */
  private final Match model;

  private final boolean hasNames;

  private Shape(Match model, Reading[] readings, Extent[] extents) {
    this.model = model;
    this.readings = readings;
    this.extents = extents;
    this.optionsOff = model.optionsOff();
    this.hasNames = Arrays.stream(readings).anyMatch(reading -> reading.names.length > 0);
  }

  /**
   * From a match that has not compared the names of a slot that stands twice. Null if an expression
   * starts or ends within a token.
   */
  static @Nullable Shape of(Match match, ShapeMatcher tokens) {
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
      Candidate candidate = match.candidates().get(at);
      var names = new NameAt[candidate.common.names().size()];
      for (int index = 0; index < names.length; index++) {
        Candidate.NameRead name = candidate.common.names().get(index);
        int token = tokens.startingAt(name.start());
        int column = tokens.column(name.operand());
        boolean varies = token >= 0 && token == tokens.endingAt(name.end()) && tokens.varies(token);
        names[index] =
            new NameAt(name.slot(), varies ? token : -1, column, name.bits(), name.repeats());
      }
      readings[at] = new Reading(candidate, names);
    }
    return new Shape(match, readings, extents);
  }

  /** The match for the tokens at hand; null if no reading has the same name in each place. */
  @Nullable Match apply(ShapeMatcher tokens) {
    if (!hasNames && extents.length == 0) {
      return model;
    }
    List<Candidate> candidates = hasNames ? remembered(tokens) : model.candidates();
    if (candidates.isEmpty()) {
      return null;
    } else if (extents.length <= 1) {
      return new Match(
          candidates,
          extents.length == 0 ? List.of() : List.of(argument(extents[0], tokens)),
          optionsOff);
    }
    var arguments = new Match.Argument[extents.length];
    for (int at = 0; at < arguments.length; at++) {
      arguments[at] = argument(extents[at], tokens);
    }
    return new Match(candidates, List.of(arguments), optionsOff);
  }

  private static Match.Argument argument(Extent extent, ShapeMatcher tokens) {
    int start = tokens.starts[extent.first];
    return new Match.Argument(
        start, extent.last < extent.first ? start : tokens.ends[extent.last], extent.isFloat);
  }

  private List<Candidate> remembered(ShapeMatcher tokens) {
    int names = tokens.names;
    if (names < 0 || memo == null && ++uses < USES_BEFORE_MEMO) {
      return candidates(tokens);
    } else if (memo == null) {
      memo = new Filled[1 << MEMO_BITS];
    }
    int index = names * 0x9E37_79B9 >>> 32 - MEMO_BITS;
    Filled filled = memo[index];
    if (filled == null || filled.names != names) {
      filled = new Filled(names, candidates(tokens));
      memo[index] = filled;
    }
    return filled.candidates;
  }

  private List<Candidate> candidates(ShapeMatcher tokens) {
    var found = new Candidate[readings.length];
    int count = 0;
    for (Reading reading : readings) {
      long[] named = new long[reading.model.named.length];
      boolean agree = true;
      for (NameAt name : reading.names) {
        long bits = name.token < 0 ? name.bits : tokens.bits(name.token, name.column);
        agree &= !name.repeats || named[name.slot] == bits;
        named[name.slot] = bits;
      }
      if (agree) {
        found[count++] = reading.model.withNames(named);
      }
    }
    return count == 1
        ? List.of(found[0])
        : count == 2 ? List.of(found[0], found[1]) : List.of(Arrays.copyOf(found, count));
  }
}
