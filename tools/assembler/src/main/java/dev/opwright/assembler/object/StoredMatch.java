package dev.opwright.assembler.object;

import dev.opwright.assembler.text.Text;
import dev.opwright.isa.Processor;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.encode.Candidate;
import dev.opwright.isa.encode.ExpressionScanner;
import dev.opwright.isa.encode.Match;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to match a statement again, without the dialect that read it.
 *
 * @param bounds the start and the end of each operand, from the start of the statement
 * @param forms those that the statement may take; a dialect may have ruled others out
 */
record StoredMatch(List<Integer> bounds, List<String> forms, List<String> optionsOff) {
  static StoredMatch of(Match match, int start) {
    return new StoredMatch(
        boundsOf(match, start),
        match.candidates().stream().map(StoredMatch::key).distinct().toList(),
        match.optionsOff().stream().sorted().toList());
  }

  private static List<Integer> boundsOf(Match match, int start) {
    var bounds = new ArrayList<Integer>();
    for (Match.Argument argument : match.arguments()) {
      bounds.add(argument.start() - start);
      bounds.add(argument.end() - start);
    }
    return bounds;
  }

  private static String key(Candidate candidate) {
    return candidate.form() instanceof Form form ? HexFormat.of().formatHex(form.pattern()) : "";
  }

  /** Null if the processor does not read the statement in that way. */
  @Nullable Match again(Processor processor, Text text) {
    ExpressionScanner scanner =
        (_, start, limit) -> {
          for (int at = 0; at + 1 < bounds.size(); at += 2) {
            int end = text.start() + bounds.get(at + 1);
            if (text.start() + bounds.get(at) == start && end > start && end <= limit) {
              return end;
            }
          }
          return -1;
        };
    Match match =
        processor
            .matcher()
            .match(text.chars(), text.start(), text.end(), scanner, Set.copyOf(optionsOff));
    if (match == null || !boundsOf(match, text.start()).equals(bounds)) {
      return null;
    }
    List<Candidate> candidates =
        match.candidates().stream().filter(it -> forms.contains(key(it))).toList();
    return candidates.stream().map(StoredMatch::key).distinct().count() == forms.size()
        ? new Match(candidates, match.arguments(), match.optionsOff())
        : null;
  }
}
