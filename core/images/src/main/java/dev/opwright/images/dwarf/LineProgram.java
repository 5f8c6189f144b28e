package dev.opwright.images.dwarf;

import static dev.opwright.images.dwarf.Cursor.require;

import dev.opwright.images.dwarf.Cursor.Damaged;
import dev.opwright.images.dwarf.LineTable.Row;
import dev.opwright.images.dwarf.LineTable.Sequence;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one unit of {@code .debug_line}. */
final class LineProgram {
  private static final long WIDE_FORMAT = 0xFFFF_FFFFL;

  /** A file or a folder. Its name is decoded only when it is asked for, as many may share one. */
  private record Path(Cursor name, @Nullable Path folder) implements Supplier<String> {
    @Override
    public String get() {
      String text = name.text();
      return folder == null || text.startsWith("/") ? text : folder.get() + "/" + text;
    }
  }

  private final Function<String, Cursor> sections;
  private final int offsetSize;
  private final List<Sequence> sequences = new ArrayList<>();

  /** Folder 0 is the compiler's own, which names leave out. Before version 5, no file is 0. */
  private final List<@Nullable Path> folders = new ArrayList<>();

  private final List<@Nullable Path> files = new ArrayList<>();
  private List<Row> rows = new ArrayList<>();
  private long address;
  private long file = 1;
  private long line = 1;

  /** Whether the sequence is of code that the linker has left out, or runs backwards. */
  private boolean dead;

  private LineProgram(Function<String, Cursor> sections, int offsetSize) {
    this.sections = sections;
    this.offsetSize = offsetSize;
  }

  static List<Sequence> readAll(Function<String, ByteBuffer> contents, ByteOrder order) {
    var known = new HashMap<String, Cursor>();
    Function<String, Cursor> sections =
        name -> known.computeIfAbsent(name, _ -> new Cursor(contents.apply(name), order));
    Cursor in = sections.apply(Dwarf.LINE);
    var all = new ArrayList<Sequence>();
    try {
      while (in.remaining() > 0) {
        long length = in.unsigned(4);
        var program = new LineProgram(sections, length == WIDE_FORMAT ? 8 : 4);
        all.addAll(program.read(in.take(length == WIDE_FORMAT ? in.unsigned(8) : length)));
      }
      return all;
    } catch (Damaged _) {
      // Without its length, the units after this one cannot be found.
      return all;
    }
  }

  private List<Sequence> read(Cursor unit) {
    try {
      run(unit);
      return sequences;
    } catch (Damaged _) {
      return List.of();
    }
  }

  private void run(Cursor in) throws Damaged {
    long version = in.unsigned(2);
    require(version >= 2 && version <= 5);
    in.take(version == 5 ? 2 : 0); // The sizes of addresses and segments.
    Cursor header = in.take(in.unsigned(offsetSize));
    int step = header.nextByte();
    require(version < 4 || header.nextByte() <= 1); // Operations in an instruction.
    header.nextByte(); // Whether rows are statements.
    int lineBase = (byte) header.nextByte();
    int lineRange = header.nextByte();
    int firstSpecial = header.nextByte();
    require(lineRange > 0);
    Cursor operandCounts = header.take(firstSpecial - 1);
    readPaths(header, version);
    while (in.remaining() > 0) {
      int opcode = in.nextByte();
      if (opcode >= firstSpecial) {
        address += (long) step * ((opcode - firstSpecial) / lineRange);
        line += lineBase + (opcode - firstSpecial) % lineRange;
        addRow();
        continue;
      }
      switch (opcode) {
        case 0 -> extended(in.take(in.leb128(false)));
        case Dwarf.LNS_COPY -> addRow();
        case Dwarf.LNS_ADVANCE_PC -> address += step * in.leb128(false);
        case Dwarf.LNS_ADVANCE_LINE -> line += in.leb128(true);
        case Dwarf.LNS_SET_FILE -> file = in.leb128(false);
        case Dwarf.LNS_CONST_ADD_PC -> address += (long) step * ((255 - firstSpecial) / lineRange);
        case Dwarf.LNS_FIXED_ADVANCE_PC -> address += in.unsigned(2);
        default -> {
          for (int left = operandCounts.from(opcode - 1).nextByte(); left > 0; left--) {
            in.leb128(false);
          }
        }
      }
    }
  }

  private void extended(Cursor in) throws Damaged {
    switch (in.nextByte()) {
      case Dwarf.LNE_END_SEQUENCE -> {
        if (!dead && !rows.isEmpty() && follows()) {
          sequences.add(new Sequence(rows, address));
        }
        rows = new ArrayList<>();
        address = 0;
        file = 1;
        line = 1;
        dead = false;
      }
      case Dwarf.LNE_SET_ADDRESS -> {
        int size = in.remaining();
        address = in.unsigned(size);
        dead |= address == -1L >>> -8 * size;
      }
      case Dwarf.LNE_DEFINE_FILE -> addOldFile(in.string(), in);
      default -> {}
    }
  }

  private boolean follows() {
    return rows.isEmpty() || Long.compareUnsigned(address, rows.getLast().address()) >= 0;
  }

  private void addRow() throws Damaged {
    dead |= !follows();
    if (file < 0 || file >= files.size() || !(files.get((int) file) instanceof Path path)) {
      throw new Damaged();
    }
    rows.add(new Row(address, path, (int) line));
  }

  private void readPaths(Cursor in, long version) throws Damaged {
    if (version == 5) {
      readEntries(in, folders);
      require(!folders.isEmpty());
      folders.set(0, null);
      readEntries(in, files);
      return;
    }
    folders.add(null);
    files.add(null);
    for (Cursor name = in.string(); name.remaining() > 0; name = in.string()) {
      folders.add(new Path(name, null));
    }
    for (Cursor name = in.string(); name.remaining() > 0; name = in.string()) {
      addOldFile(name, in);
    }
  }

  private void addOldFile(Cursor name, Cursor in) throws Damaged {
    files.add(new Path(name, folder(in.leb128(false))));
    in.leb128(false); // Its time.
    in.leb128(false); // Its size.
  }

  private @Nullable Path folder(long index) throws Damaged {
    require(index >= 0 && index < folders.size());
    return folders.get((int) index);
  }

  private void readEntries(Cursor in, List<@Nullable Path> paths) throws Damaged {
    long[] format = new long[2 * in.nextByte()];
    for (int at = 0; at < format.length; at++) {
      format[at] = in.leb128(false);
    }
    for (long left = in.leb128(false); left > 0; left--) {
      Cursor name = null;
      Path folder = null;
      for (int at = 0; at < format.length; at += 2) {
        int form = (int) format[at + 1];
        if (format[at] == Dwarf.LNCT_DIRECTORY_INDEX && paths == files) {
          folder = folder(form == Dwarf.FORM_UDATA ? in.leb128(false) : number(value(in, form)));
        } else if (format[at] == Dwarf.LNCT_PATH) {
          name = value(in, form);
        } else {
          value(in, form);
        }
      }
      if (name == null) {
        throw new Damaged();
      }
      paths.add(new Path(name, folder));
    }
  }

  private static long number(Cursor value) throws Damaged {
    return value.unsigned(value.remaining());
  }

  /** Passes over a value, and gives a cursor that starts at its bytes. */
  private Cursor value(Cursor in, int form) throws Damaged {
    return switch (form) {
      case Dwarf.FORM_STRING -> in.string();
      case Dwarf.FORM_STRP -> sections.apply(Dwarf.STRINGS).from(in.unsigned(offsetSize));
      case Dwarf.FORM_LINE_STRP -> sections.apply(Dwarf.LINE_STRINGS).from(in.unsigned(offsetSize));
      case Dwarf.FORM_DATA1 -> in.take(1);
      case Dwarf.FORM_DATA2 -> in.take(2);
      case Dwarf.FORM_DATA4 -> in.take(4);
      case Dwarf.FORM_DATA8 -> in.take(8);
      case Dwarf.FORM_DATA16 -> in.take(16);
      case Dwarf.FORM_BLOCK -> in.take(in.leb128(false));
      case Dwarf.FORM_UDATA -> {
        in.leb128(false);
        yield in.take(0);
      }
      default -> throw new Damaged();
    };
  }
}
