package dev.opwright.assembler.debug;

import dev.opwright.assembler.debug.LineRows.Row;
import dev.opwright.assembler.debug.LineRows.Sequence;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.object.Pieces;
import dev.opwright.images.dwarf.Dwarf;
import dev.opwright.isa.state.Memory;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * Adds DWARF 5 to an object that is otherwise complete. As everywhere in an ELF file, addresses
 * count bytes.
 */
public final class DwarfWriter {
  private static final int VERSION = 5;
  private static final int LINE_BASE = -5;
  private static final int LINE_RANGE = 14;

  /** How many operands each standard opcode has. The special opcodes follow them. */
  private static final int[] OPERAND_COUNTS = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};

  // The codes of the two abbreviations.
  private static final int UNIT = 1;
  private static final int FUNCTION = 2;

  private final ObjectBuilder out;
  private final ObjectFile object;
  private final Memory code;
  private final int addressSize;
  private final LineRows rows;
  private final List<Sequence> sequences;
  private String folder = Path.of("").toAbsolutePath().toString();

  public DwarfWriter(ObjectBuilder out, Memory code, LineRows rows) {
    this(out, code, rows, out.soFar());
  }

  private DwarfWriter(ObjectBuilder out, Memory code, LineRows rows, ObjectFile object) {
    this.out = out;
    this.object = object;
    this.code = code;
    this.addressSize = code.addressBits() > 32 ? 8 : 4;
    this.rows = rows;
    this.sequences = rows.sequences(object);
    out.sections().enterUnit(null, Dwarf.LINE);
    out.sections().sendTo(null);
    out.sections().setRelocatable(false);
    if (!object.pieces().lines().isEmpty()) {
      // Otherwise a listing would show what follows as the last line's bytes.
      out.line(NoteBuffer.NOWHERE, false, Pieces.Listed.NONE);
    }
  }

  /** Describes an assembly source by its own lines. */
  public static void describeSource(ObjectBuilder out, Memory code) {
    ObjectFile object = out.soFar();
    var writer = new DwarfWriter(out, code, LineRows.ofStatements(object), object);
    Functions.mark(out.names(), writer.sequences);
    writer.writeUnit(true);
  }

  /** Says which folder the names of files start from; otherwise it is the working one. */
  public void setFolder(String path) {
    folder = path;
  }

  /** Writes the line table and a unit that lists the functions, unless there is no code. */
  public void writeUnit(boolean isAssembly) {
    if (sequences.isEmpty()) {
      return;
    }
    Position lines = writeLines();
    NoteBuffer unit =
        buffer()
            .number(VERSION, 2)
            .bytes(Dwarf.UT_COMPILE, addressSize)
            .value(abbreviations().writeTo(out, ".debug_abbrev"), 4)
            .unsigned(UNIT)
            .string(rows.files().getFirst())
            .string(folder)
            .string("Opwright")
            // A debugger has no types to show, so the language only decides how it reads commands.
            .number(isAssembly ? Dwarf.LANG_MIPS_ASSEMBLER : Dwarf.LANG_C11, 2)
            .value(lines, 4)
            .number(0, addressSize)
            .value(writeRanges(), 4);
    for (Binding name : Functions.measure(out, object, sequences)) {
      Expression start = Objects.requireNonNull(name.value);
      Expression end = new Infix(Operator.ADD, start, Objects.requireNonNull(name.size));
      unit.unsigned(FUNCTION).string(name.text()).bytes(name.isGlobal() ? 1 : 0);
      unit.value(inBytes(start), addressSize).value(inBytes(end), addressSize);
    }
    writeIndex(unit.bytes(0).counted().writeTo(out, Dwarf.INFO));
  }

  private NoteBuffer abbreviations() {
    return buffer()
        .unsigned(UNIT, Dwarf.TAG_COMPILE_UNIT, 1)
        .unsigned(Dwarf.AT_NAME, Dwarf.FORM_STRING)
        .unsigned(Dwarf.AT_COMP_DIR, Dwarf.FORM_STRING)
        .unsigned(Dwarf.AT_PRODUCER, Dwarf.FORM_STRING)
        .unsigned(Dwarf.AT_LANGUAGE, Dwarf.FORM_DATA2)
        .unsigned(Dwarf.AT_STMT_LIST, Dwarf.FORM_SEC_OFFSET)
        .unsigned(Dwarf.AT_LOW_PC, Dwarf.FORM_ADDR)
        .unsigned(Dwarf.AT_RANGES, Dwarf.FORM_SEC_OFFSET, 0, 0)
        .unsigned(FUNCTION, Dwarf.TAG_SUBPROGRAM, 0)
        .unsigned(Dwarf.AT_NAME, Dwarf.FORM_STRING)
        .unsigned(Dwarf.AT_EXTERNAL, Dwarf.FORM_FLAG)
        .unsigned(Dwarf.AT_LOW_PC, Dwarf.FORM_ADDR)
        .unsigned(Dwarf.AT_HIGH_PC, Dwarf.FORM_ADDR, 0, 0)
        .bytes(0);
  }

  /** Gives the place of the unit's one list of ranges. */
  private Position writeRanges() {
    NoteBuffer list = buffer().number(VERSION, 2).bytes(addressSize, 0).number(0, 4);
    for (Sequence it : sequences) {
      list.bytes(Dwarf.RLE_START_END);
      list.value(inBytes(it.start()), addressSize).value(inBytes(it.end()), addressSize);
    }
    Position header = list.bytes(0).counted().writeTo(out, ".debug_rnglists");
    return new Position(header.object(), header.fragment(), header.offset() + 12);
  }

  /** The table by which tools find the unit of an address. */
  private void writeIndex(Position unit) {
    NoteBuffer index = buffer().number(2, 2).value(unit, 4).bytes(addressSize, 0).number(0, 4);
    for (Sequence it : sequences) {
      index.value(inBytes(it.start()), addressSize);
      index.value(inBytes(new Infix(Operator.SUBTRACT, it.end(), it.start())), addressSize);
    }
    index.number(0, addressSize).number(0, addressSize).counted().writeTo(out, ".debug_aranges");
  }

  /** Writes just the line table, and gives its place. */
  public Position writeLines() {
    NoteBuffer header =
        buffer()
            .bytes(1, 1, 1, LINE_BASE, LINE_RANGE, OPERAND_COUNTS.length + 1)
            .bytes(OPERAND_COUNTS)
            .unsigned(1, Dwarf.LNCT_PATH, Dwarf.FORM_STRING, 1)
            .string(folder)
            .unsigned(2, Dwarf.LNCT_PATH, Dwarf.FORM_STRING)
            .unsigned(Dwarf.LNCT_DIRECTORY_INDEX, Dwarf.FORM_UDATA, rows.files().size());
    rows.files().forEach(it -> header.string(it).unsigned(0));
    NoteBuffer unit = buffer().number(VERSION, 2).bytes(addressSize, 0).append(header.counted());
    sequences.forEach(it -> write(it, unit));
    return unit.counted().writeTo(out, Dwarf.LINE);
  }

  private void write(Sequence sequence, NoteBuffer program) {
    setAddress(sequence.start(), program);
    var last = new Row(sequence.start(), 1, 1, 0, true);
    for (Row row : sequence.rows()) {
      long cells = distance(last.at(), row.at(), program);
      if (row.file() != last.file()) {
        program.unsigned(Dwarf.LNS_SET_FILE, row.file());
      }
      if (row.column() != last.column()) {
        program.unsigned(Dwarf.LNS_SET_COLUMN, row.column());
      }
      if (row.isStatement() != last.isStatement()) {
        program.bytes(Dwarf.LNS_NEGATE_STMT);
      }
      row.marks().forEach(program::bytes);
      addRow(cells * code.cellBytes(), row.line() - last.line(), program);
      last = row;
    }
    long cells = distance(last.at(), sequence.end(), program);
    program.unsigned(Dwarf.LNS_ADVANCE_PC, cells * code.cellBytes());
    program.bytes(0, 1, Dwarf.LNE_END_SEQUENCE);
  }

  /** The cells between two places. If the linker decides that, the address is set, and it is 0. */
  private long distance(Position from, Position to, NoteBuffer program) {
    if (from.fragment() == to.fragment()) {
      return to.offset() - from.offset();
    }
    setAddress(to, program);
    return 0;
  }

  private void setAddress(Position at, NoteBuffer program) {
    program.bytes(0, 1 + addressSize, Dwarf.LNE_SET_ADDRESS).value(inBytes(at), addressSize);
  }

  /** One special opcode moves on and adds a row, if neither step is too long for it. */
  private static void addRow(long bytes, int lines, NoteBuffer program) {
    boolean linesFit = lines >= LINE_BASE && lines < LINE_BASE + LINE_RANGE;
    if (!linesFit) {
      program.bytes(Dwarf.LNS_ADVANCE_LINE).signed(lines);
    }
    int opcode = OPERAND_COUNTS.length + 1 + (linesFit ? lines : 0) - LINE_BASE;
    if (opcode + bytes * LINE_RANGE <= 255) {
      program.bytes(opcode + (int) bytes * LINE_RANGE);
    } else {
      program.unsigned(Dwarf.LNS_ADVANCE_PC, bytes).bytes(opcode);
    }
  }

  private Expression inBytes(Expression cells) {
    return code.cellBytes() == 1
        ? cells
        : new Infix(Operator.MULTIPLY, cells, new Literal(code.cellBytes()));
  }

  private NoteBuffer buffer() {
    return new NoteBuffer(code.order());
  }
}
