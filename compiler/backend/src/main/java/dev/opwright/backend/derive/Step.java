package dev.opwright.backend.derive;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One instruction of a pattern, and what goes into each of its slots.
 *
 * @param instruction the position of its variant among the description's, or {@link #TEXT}
 * @param place where assembly is written that a program or a description gives
 */
public record Step(
    int instruction, Spelling spelling, int cells, List<Filler> slots, @Nullable Span place) {
  /** Marks a step that is any lines of assembly. */
  public static final int TEXT = -1;

  /** In such lines, stands for a number that differs at each use. */
  public static final String UNIQUE = "\ufffd";

  /** The most cells that a line of such assembly is taken to need. */
  private static final int CELLS_PER_LINE = 8;

  /** Text whose lines do not tell its size counts as so many more. */
  private static final int BULKY_LINES = 128;

  private static final String BULKY =
      "(?is).*\\.(rept|irpc?|fill|space|skip|zero|incbin|asci[iz]|string)\\b.*";

  public static Step ofText(List<Spelling.Piece> pieces, List<Filler> slots, @Nullable Span place) {
    var spelling = new Spelling(pieces, null);
    return new Step(TEXT, spelling, mostCells(spelling.render(_ -> "")), slots, place);
  }

  public static int mostCells(String text) {
    return CELLS_PER_LINE * (text.split("[\n;]").length + (text.matches(BULKY) ? BULKY_LINES : 0));
  }

  /** What stands in a slot. */
  public sealed interface Filler {}

  public record Text(String text) implements Filler {}

  /** The register of the pattern's input or result of that index, by the names of its units. */
  public record Register(boolean isResult, int index, Map<Integer, String> names)
      implements Filler {
    public String nameIn(int[] results, int[] inputs) {
      return Objects.requireNonNull(names.get((isResult ? results : inputs)[index]));
    }
  }

  /** The pattern's immediate of that index. */
  public record Constant(int index) implements Filler {}

  /** The label that the whole pattern leads to. */
  public record Label(Destination destination) implements Filler {}

  /** The place behind so many of the steps that follow. */
  public record Skip(Destination destination, int steps) implements Filler {}

  /** The address of an entry in a literal pool, at most so far ahead, with the first immediate. */
  public record Pool(Written.Number number, long reach) implements Filler {}

  /** A reading with its usual operands, but for the given ones. */
  static Step of(Reading reading, Map<Integer, Filler> given) {
    var slots = new ArrayList<Filler>();
    for (String usual : reading.usual()) {
      int slot = reading.twins().getOrDefault(slots.size(), slots.size());
      slots.add(given.getOrDefault(slot, new Text(usual)));
    }
    return new Step(
        reading.instruction(),
        reading.variant().spellings().getFirst(),
        reading.cells(),
        slots,
        null);
  }

  Step withFillers(UnaryOperator<Filler> change) {
    return new Step(instruction, spelling, cells, slots.stream().map(change).toList(), place);
  }

  /** The same, leading behind so many more steps instead of to the label. */
  Step skipping(int steps) {
    return withFillers(it -> it instanceof Label(Destination to) ? new Skip(to, steps) : it);
  }

  public @Nullable Destination destination() {
    for (Filler filler : slots) {
      if (filler instanceof Label(Destination destination)) {
        return destination;
      }
    }
    return null;
  }

  /** As it is written, with letters for its operands. */
  @Override
  public String toString() {
    return spelling.render(
        slot ->
            switch (slots.get(slot)) {
              case Text(String text) -> text;
              case Register(boolean isResult, int index, _) ->
                  isResult ? "R" + (index == 0 ? "" : index + 1) : Character.toString('A' + index);
              case Constant(int index) -> "N" + (index == 0 ? "" : index + 1);
              case Label _ -> "LABEL";
              case Skip _ -> "PAST";
              case Pool _ -> "=N";
            });
  }
}
