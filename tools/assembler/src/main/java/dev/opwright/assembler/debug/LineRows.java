package dev.opwright.assembler.debug;

import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Fragment;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Pieces;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.Origin.Trail;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The line table of one object, by places that the linker has yet to give addresses. */
public final class LineRows {
  /**
   * From a place on, code is of a line; of none, if that is 0.
   *
   * @param isStatement whether a debugger stops here
   * @param marks further opcodes of a line program that apply to this row, with their operands
   */
  public record Row(
      Position at, int file, int line, int column, boolean isStatement, List<Integer> marks) {
    public Row(Position at, int file, int line, int column, boolean isStatement) {
      this(at, file, line, column, isStatement, List.of());
    }

    private Row movedTo(Position other) {
      return new Row(other, file, line, column, isStatement, marks);
    }
  }

  /** The rows of some code of one section, whose addresses follow each other. */
  public record Sequence(int section, List<Row> rows, Position end) {
    public Position start() {
      return rows.getFirst().at;
    }
  }

  private static final int NO_LINES = -1;

  private final List<Row> rows = new ArrayList<>();
  private final TreeMap<Integer, String> files = new TreeMap<>();
  private final Map<String, Integer> numbers = new HashMap<>();

  /** The rows of an assembly source. Data among code has its lines too, but is no statement. */
  public static LineRows ofStatements(ObjectFile object) {
    Pieces pieces = object.pieces();
    var withCode = new BitSet();
    for (int index = 0; index < pieces.count(); index++) {
      if (pieces.isCode(index)) {
        withCode.set(object.fragments().get(pieces.fragmentOf(index)).section());
      }
    }
    var table = new LineRows();
    for (int index = 0; index < pieces.count(); index++) {
      Fragment fragment = object.fragments().get(pieces.fragmentOf(index));
      if (withCode.get(fragment.section())) {
        table.add(pieces.get(index), fragment, object);
      }
    }
    return table;
  }

  private void add(Pieces.Piece piece, Fragment fragment, ObjectFile object) {
    if (piece.isTail()
        && (fragment.tail() instanceof Tail.Align || fragment.tail() instanceof Tail.Move)) {
      return;
    }
    Text place = piece.place();
    // All that a macro gives is of the line that calls it.
    for (Trail step = place.origin().trail(); step != null; step = step.place().origin().trail()) {
      place = step.isCall() ? step.place() : place;
    }
    add(
        new Row(
            position(object, piece.fragment(), piece.from()),
            number(place.origin().source().name()),
            place.span().line(),
            0,
            piece.isCode()));
  }

  private static Position position(ObjectFile object, int index, int at) {
    Fragment fragment = object.fragments().get(index);
    int cellBytes = object.sections().get(fragment.section()).cellBytes();
    return new Position(object.id(), index, (at - fragment.from()) / cellBytes);
  }

  /** Adds a row, whose place must not be before that of the last. */
  public void add(Row row) {
    rows.add(row);
  }

  /** Says that the code from a place on is of no source, until the next row. */
  public void end(Position at) {
    rows.add(new Row(at, 0, NO_LINES, 0, false));
  }

  public boolean isEmpty() {
    return rows.isEmpty();
  }

  /** The number of a file, which gets one if it is new. */
  public int number(String file) {
    if (!numbers.containsKey(file)) {
      setFile(files.isEmpty() ? 1 : files.lastKey() + 1, file);
    }
    return Objects.requireNonNull(numbers.get(file));
  }

  public void setFile(int number, String file) {
    files.put(number, file);
    numbers.put(file, number);
  }

  /** Null if no file has the number. */
  public @Nullable String file(int number) {
    return files.get(number);
  }

  /** The files by number, from 0, which is the first one again unless it has been set. */
  public List<String> files() {
    String[] all = new String[files.isEmpty() ? 0 : files.lastKey() + 1];
    Arrays.setAll(all, number -> files.getOrDefault(number, files.firstEntry().getValue()));
    return List.of(all);
  }

  /** The rows of the program's code. A section's sequence ends where its address is changed. */
  public List<Sequence> sequences(ObjectFile object) {
    var done = new ArrayList<Sequence>();
    var open = new HashMap<Integer, List<Row>>();
    var lastFragments = new HashMap<Integer, Integer>();
    for (int index = 0; index < object.fragments().size(); index++) {
      lastFragments.put(object.fragments().get(index).section(), index);
    }
    int next = 0;
    for (int index = 0; index < object.fragments().size(); index++) {
      Fragment fragment = object.fragments().get(index);
      Section section = object.sections().get(fragment.section());
      List<Row> own = open.computeIfAbsent(fragment.section(), _ -> new ArrayList<>());
      for (; next < rows.size() && rows.get(next).at.fragment() == index; next++) {
        if (rows.get(next).line == NO_LINES) {
          close(fragment.section(), own, rows.get(next).at, done);
        } else if (section.kind().isLoaded() && !section.isTest()) {
          append(own, rows.get(next));
        }
      }
      if (fragment.tail() instanceof Tail.Move
          || Objects.equals(lastFragments.get(fragment.section()), index)) {
        close(fragment.section(), own, position(object, index, fragment.to()), done);
      }
    }
    return done;
  }

  private static void close(int section, List<Row> rows, Position end, List<Sequence> done) {
    if (!rows.isEmpty()) {
      done.add(new Sequence(section, List.copyOf(rows), end));
      rows.clear();
    }
  }

  /** A row with a column is a compiler's, which may say something by repeating one. */
  private static void append(List<Row> rows, Row row) {
    if (rows.isEmpty() || row.column > 0 || !row.equals(rows.getLast().movedTo(row.at))) {
      rows.add(row);
    }
  }
}
