package dev.opwright.backend.emit;

import dev.opwright.assembler.text.Origin;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Source;
import dev.opwright.il.Instruction.SourceLine;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Gives a statement the place of the line that it was compiled from, for the linker's findings. The
 * back end has no source text, so blank lines stand in for it.
 */
final class SourcePlaces {
  private static final int MAX_LINE = 1 << 20;

  private final Map<String, Origin> files = new HashMap<>();

  Text at(SourceLine line, Text statement) {
    if (line.line() > MAX_LINE) {
      return statement;
    }
    Origin file = files.get(line.file());
    if (file == null || file.chars().length() < line.line()) {
      file = Origin.of(Source.of(line.file(), "\n".repeat(2 * line.line())));
      files.put(line.file(), file);
    }
    int[] offsets = new int[statement.chars().length() + 1];
    Arrays.fill(offsets, line.line() - 1);
    var origin =
        new Origin(
            statement.chars(), file.source(), new Origin.Rewritten(file, offsets), null, null);
    return new Text(origin, statement.start(), statement.end());
  }
}
