package dev.opwright.assembler.emit;

import dev.opwright.assembler.debug.LineRows;
import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.images.dwarf.LineTable;
import java.util.ArrayList;
import java.util.List;

/** The lines of sources at their final addresses, with no debug information in between. */
public final class PlacedLines {
  private PlacedLines() {}

  /** {@code objects} are those of the layout that come straight from sources. */
  public static List<LineTable.Sequence> of(Layout layout, List<ObjectFile> objects) {
    var placed = new ArrayList<LineTable.Sequence>();
    for (ObjectFile object : objects) {
      LineRows table = LineRows.ofStatements(object);
      List<String> files = table.files();
      for (LineRows.Sequence sequence : table.sequences(object)) {
        if (layout.location(sequence.end()).owner.isLoaded()) {
          List<LineTable.Row> rows =
              sequence.rows().stream()
                  .map(
                      it ->
                          new LineTable.Row(
                              address(layout, it.at()), () -> files.get(it.file()), it.line()))
                  .toList();
          placed.add(new LineTable.Sequence(rows, address(layout, sequence.end())));
        }
      }
    }
    return placed;
  }

  private static long address(Layout layout, Position at) {
    return layout.location(at).address + at.offset();
  }
}
