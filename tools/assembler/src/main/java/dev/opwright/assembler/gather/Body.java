package dev.opwright.assembler.gather;

import dev.opwright.assembler.text.Lexicon;
import dev.opwright.assembler.text.Text;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The lines of a macro or a repeat. If they are read often, each gets a {@link Stencil}. */
final class Body {
  private static final int ROUNDS_BEFORE_STENCILS = 4;

  /** The stencils for some parameters. Each is made when its line is first reached. */
  private record Stencils(
      Lexicon lexicon, String[] parameters, @Nullable Stencil[] byLine, boolean[] tried) {}

  /** The arguments of one round. {@code values} has them in the order of the stencils' holes. */
  @SuppressWarnings("ArrayRecordComponent")
  record Arguments(Map<String, String> byName, @Nullable Stencils stencils, String[] values) {}

  private static final String[] NO_VALUES = {};

  final Text[] lines;
  private @Nullable Stencils stencils;
  private int rounds;

  Body(List<Text> lines) {
    this.lines = lines.toArray(new Text[0]);
  }

  /** Starts a round. */
  Arguments take(Map<String, String> byName, Context context) {
    if (stencils != null && valuesFor(stencils.parameters, byName) instanceof String[] values) {
      return new Arguments(byName, stencils, values);
    } else if (++rounds >= ROUNDS_BEFORE_STENCILS && byName.size() <= Stencil.MAX_HOLES) {
      rounds = 0;
      stencils =
          new Stencils(
              context.syntax.lexicon(),
              byName.keySet().toArray(NO_VALUES),
              new Stencil[lines.length],
              new boolean[lines.length]);
    }
    return new Arguments(byName, null, NO_VALUES);
  }

  /** Null unless just these parameters have arguments. */
  private static String @Nullable [] valuesFor(String[] parameters, Map<String, String> byName) {
    if (parameters.length != byName.size()) {
      return null;
    }
    String[] values = new String[parameters.length];
    for (int at = 0; at < values.length; at++) {
      String value = byName.get(parameters[at]);
      if (value == null) {
        return null;
      }
      values[at] = value;
    }
    return values;
  }

  /** The line at an index, with its arguments. {@code count} is as for {@link MacroRule#expand}. */
  @SuppressWarnings("ReferenceEquality") // A dialect makes a new lexicon for each change.
  Text expand(int index, Text line, Arguments arguments, long count, Context context) {
    Stencils known = arguments.stencils;
    if (known != null && known.lexicon == context.syntax.lexicon()) {
      if (!known.tried[index]) {
        known.tried[index] = true;
        known.byLine[index] = Stencil.of(line, known.parameters, count, context);
      }
      if (known.byLine[index] instanceof Stencil stencil
          && stencil.fill(line, arguments.values) instanceof Text filled) {
        return filled;
      }
    }
    return context.dialect.macros.expand(line, arguments.byName, count, context);
  }
}
