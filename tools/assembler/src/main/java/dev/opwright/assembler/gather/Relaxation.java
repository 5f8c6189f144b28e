package dev.opwright.assembler.gather;

import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.model.Description;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gives the statements that a linker may shorten their open forms, by the section {@code
 * relaxations}.
 */
public record Relaxation(
    String option, String suffix, List<String> statements, Set<String> mnemonics) {
  /** Null if the description has none. */
  public static @Nullable Relaxation of(Description description) {
    var facts = description.section("relaxations");
    List<String> statements = facts.texts("statements");
    return statements.isEmpty()
        ? null
        : new Relaxation(
            facts.text("option", ""),
            facts.text("suffix", ""),
            statements,
            statements.stream().map(it -> it.split(" ", 2)[0]).collect(Collectors.toSet()));
  }

  /** The open form of one of {@link #statements}. */
  public String open(String statement) {
    return statement.replaceFirst(" ", java.util.regex.Matcher.quoteReplacement(suffix) + " ");
  }

  /** Whether a statement has the open form of one. */
  public boolean starts(String statement) {
    return mnemonics.stream()
        .anyMatch(it -> statement.strip().toLowerCase(Locale.ROOT).startsWith(it + suffix));
  }

  @Nullable Text apply(Statement statement, Set<String> optionsOff) {
    if (optionsOff.contains(option)
        || !mnemonics.contains(statement.word().toString().toLowerCase(Locale.ROOT))) {
      return null;
    }
    var rewriting = new Rewriting(statement.body());
    rewriting.replace(statement.wordEnd(), statement.wordEnd(), suffix);
    return rewriting.result().after(0);
  }
}
