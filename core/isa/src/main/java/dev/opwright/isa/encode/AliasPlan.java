package dev.opwright.isa.encode;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Alias;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What is worked out once about an alias: for each choice of names, how its lines are read. */
final class AliasPlan {
  private static final int MAX_CACHED = 100_000;

  /** {@code arguments} are over the alias's inputs. */
  record Line(Match match, Expr[] arguments) {
    long[] values(long[] inputs, long address) {
      long[] values = new long[arguments.length];
      for (int at = 0; at < values.length; at++) {
        values[at] = Formulas.evaluate(arguments[at], inputs, address, address);
      }
      return values;
    }
  }

  private record Key(long[] named, long slotsNamed, Set<String> optionsOff) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key it
          && Arrays.equals(named, it.named)
          && slotsNamed == it.slotsNamed
          && optionsOff.equals(it.optionsOff);
    }

    @Override
    public int hashCode() {
      long hash = slotsNamed;
      for (long bits : named) {
        hash = hash * 67 + bits;
      }
      return (int) hash;
    }
  }

  final Alias alias;

  // What each expansion asks of the alias.
  final int inputs;
  final int lineCount;
  final boolean hasLabels;
  final Expr[] conditions;

  private final Map<Key, Line[]> known = new ConcurrentHashMap<>();
  private @Nullable Boolean usesAddress;

  AliasPlan(Alias alias) {
    this.alias = alias;
    inputs = alias.slots().size() + alias.labels().size();
    lineCount = alias.lines().size();
    hasLabels = !alias.labels().isEmpty();
    conditions = new Expr[alias.conditions().size()];
    for (int at = 0; at < conditions.length; at++) {
      conditions[at] = alias.conditions().get(at).formula();
    }
  }

  boolean usesAddress() {
    if (usesAddress == null) {
      usesAddress =
          !alias.labels().isEmpty()
              || alias.conditions().stream().anyMatch(it -> Formulas.usesAddress(it.formula()))
              || alias.lines().stream()
                  .flatMap(line -> line.parts().stream())
                  .anyMatch(
                      it -> it instanceof Alias.Part.Number(Expr of) && Formulas.usesAddress(of));
    }
    return usesAddress;
  }

  /** Fewer than the alias has if one of them cannot take the candidate's names. */
  Line[] lines(Matcher matcher, Candidate candidate, Set<String> optionsOff) {
    if (candidate.lines instanceof Line[] own) {
      return own;
    }
    long slotsNamed = 0;
    for (int slot = 0; slot < candidate.named.length; slot++) {
      slotsNamed |= candidate.nameStart(slot) < 0 ? 0 : 1L << slot;
    }
    var key = new Key(candidate.named, slotsNamed, optionsOff);
    Line[] lines = known.get(key);
    if (lines == null) {
      lines = read(matcher, candidate, optionsOff);
      if (known.size() < MAX_CACHED) {
        known.put(key, lines);
      }
    }
    candidate.lines = lines;
    return lines;
  }

  private Line[] read(Matcher matcher, Candidate candidate, Set<String> optionsOff) {
    Set<String> off = optionsOff;
    if (!optionsOff.containsAll(alias.without())) {
      var more = new HashSet<>(optionsOff);
      more.addAll(alias.without());
      off = Set.copyOf(more);
    }
    var lines = new ArrayList<Line>();
    for (Alias.Line line : alias.lines()) {
      Statement statement = Statement.of(alias, line, slot -> nameIn(candidate, slot));
      Match match = matcher.lines.match(line, statement, off);
      if (match == null) {
        break;
      }
      var arguments = new Expr[match.arguments().size()];
      for (int at = 0; at < arguments.length; at++) {
        arguments[at] = statement.value(match.arguments().get(at));
      }
      lines.add(new Line(match, arguments));
    }
    return lines.toArray(new Line[0]);
  }

  private @Nullable String nameIn(Candidate candidate, int slot) {
    for (Written way : alias.slots().get(slot).operand().written()) {
      if (way instanceof Written.Members members) {
        return members.text(candidate.named[slot]);
      }
      if (candidate.nameStart(slot) >= 0
          && way instanceof Written.Names(var names)
          && names.get(candidate.named[slot]) instanceof String name) {
        return name;
      }
    }
    return null;
  }
}
