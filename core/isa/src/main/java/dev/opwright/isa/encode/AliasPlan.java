package dev.opwright.isa.encode;

import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.model.Alias;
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

  /** An argument of a line: {@code constant + factor * formula}. */
  record Term(long constant, long factor, @Nullable Expr formula) {}

  record Line(Match match, Term[] terms) {
    long[] values(long[] inputs, long address) {
      long[] values = new long[terms.length];
      for (int at = 0; at < values.length; at++) {
        Term term = terms[at];
        values[at] =
            term.formula == null
                ? term.constant
                : term.factor * Formulas.evaluate(term.formula, inputs, address, address);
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
  private final Map<Key, Line[]> known = new ConcurrentHashMap<>();
  private @Nullable Boolean usesAddress;

  AliasPlan(Alias alias) {
    this.alias = alias;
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
    var off = new HashSet<>(optionsOff);
    off.addAll(alias.without());
    var lines = new ArrayList<Line>();
    for (Alias.Line line : alias.lines()) {
      AliasExpander.Filled filled = AliasExpander.fill(alias, line, candidate);
      Match match =
          matcher.match(filled.text(), alias.without().isEmpty() ? optionsOff : Set.copyOf(off));
      if (match == null) {
        break;
      }
      // With each placeholder as its number from 1 up, an argument shows which one it is.
      long[] constants = Literals.values(filled.text(), match, _ -> 0);
      long[] numbered = Literals.values(filled.text(), match, index -> index + 1L);
      var terms = new Term[constants.length];
      for (int at = 0; at < terms.length; at++) {
        long shown = numbered[at] - constants[at];
        terms[at] =
            new Term(
                constants[at],
                Long.signum(shown),
                shown == 0 ? null : filled.numbers().get((int) Math.abs(shown) - 1));
      }
      lines.add(new Line(match, terms));
    }
    return lines.toArray(new Line[0]);
  }
}
