package dev.opwright.isa.model;

import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A template: it both prints and parses.
 *
 * @param option the assembler option that must be on for it to be read, if any; after a {@code !},
 *     one that must be off
 */
public record Spelling(List<Piece> pieces, @Nullable String option) {
  /** Whether a spelling that depends on {@code option} is read while some options are off. */
  public static boolean isRead(@Nullable String option, Set<String> optionsOff) {
    return option == null
        || (option.charAt(0) == '!'
            ? optionsOff.contains(option.substring(1))
            : !optionsOff.contains(option));
  }

  /** A part of a template. */
  public sealed interface Piece {}

  public record Text(String text) implements Piece {}

  /** A slot. If it stands twice, both must be the same. */
  public record Hole(int slot) implements Piece {}

  /** The template, with each hole as {@code holes} gives it. */
  public String render(IntFunction<String> holes) {
    var out = new StringBuilder();
    for (Piece piece : pieces) {
      out.append(piece instanceof Hole(int slot) ? holes.apply(slot) : ((Text) piece).text);
    }
    return out.toString();
  }
}
