package dev.opwright.assembler.dialects.sjasmplus;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Source;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * The directives that write TR-DOS disk images: 160 tracks of 16 sectors, with the catalogue in the
 * first.
 */
final class Disks {
  /** {@code EMPTYTRD FILE[, LABEL]}. */
  static final Directive EMPTY = Directive.of(Disks::empty, Trait.NEUTRAL);

  /** {@code SAVETRD FILE, NAME, START, LENGTH[, AUTOSTART_LINE[, LENGTH_WITHOUT_VARIABLES]]}. */
  static final Directive SAVE = Directive.of(Disks::save, Trait.NEUTRAL);

  private static final int SECTOR = 256;
  private static final int TRACK = 16;
  private static final int SECTORS = 160 * TRACK;
  private static final int ENTRY = 16;
  private static final int MAX_FILES = 128;

  // The fields of the disk's own sector.
  private static final int NEXT_SECTOR = 0x8E1;
  private static final int NEXT_TRACK = 0x8E2;
  private static final int TYPE = 0x8E3;
  private static final int FILES = 0x8E4;
  private static final int FREE = 0x8E5;
  private static final int MARK = 0x8E7;
  private static final int PASSWORD = 0x8EA;
  private static final int LABEL = 0x8F5;

  private Disks() {}

  private static byte[] padded(Text place, String text, int length) {
    byte[] bytes = Source.bytes(text);
    if (bytes.length > length) {
      throw place.mistake(AsmCode.OUT_OF_RANGE, "this name has up to " + length + " characters");
    }
    return Source.bytes(text + " ".repeat(length - bytes.length));
  }

  private static void empty(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 2);
    String file = Arguments.file(statement, context);
    byte[] label =
        padded(
            operands.getLast(),
            operands.size() > 1 ? context.strings.plain(operands.getLast()) : "",
            8);
    Saves.add(
        statement,
        context,
        session -> {
          ByteBuffer disk = ByteBuffer.allocate(SECTORS * SECTOR).order(ByteOrder.LITTLE_ENDIAN);
          disk.put(NEXT_TRACK, (byte) 1)
              .put(TYPE, (byte) 0x16)
              .putShort(FREE, (short) (SECTORS - TRACK))
              .put(MARK, (byte) 0x10);
          session.create(
              file, disk.put(PASSWORD, " ".repeat(9).getBytes(US_ASCII)).put(LABEL, label).array());
        });
  }

  private static void save(Statement statement, Context context) {
    Devices.of(context).require(statement.word());
    Arguments given = Arguments.after(2, statement, 2, 4, context);
    String file = Arguments.file(statement, context);
    Text written = context.list(statement).get(1);
    if (written.first() == '|' || written.first() == '&') {
      throw written.mistake(
          AsmCode.UNSUPPORTED,
          "replacing or extending a file on a disk is not supported",
          "start with `EMPTYTRD`, and save each file once");
    }
    String name = context.strings.plain(written);
    int dot = name.lastIndexOf('.');
    if (dot < 0 || !name.substring(dot + 1).matches("[!-~]{1,3}")) {
      throw written.mistake(AsmCode.SYNTAX, "expected a name with an ending, such as `game.C`");
    }
    byte[] base = padded(written, name.substring(0, dot), 8);
    String ending = name.substring(dot + 1);
    if (given.has(2) && !ending.equals("B")) {
      throw written.mistake(
          AsmCode.ARGUMENTS, "only a file that ends in `.B` has a line to start at");
    }
    Saves.add(
        statement,
        context,
        session -> add(session.reopen(file).contents(), base, ending, given, session));
  }

  private static void add(
      ByteBuffer disk, byte[] name, String ending, Arguments given, Session session) {
    if (disk.limit() != SECTORS * SECTOR || disk.get(MARK) != 0x10) {
      throw session.mistake("this is no disk image; make one with `EMPTYTRD`");
    }
    byte[] data = given.block(0, session);
    int line = given.has(2) ? given.get(2, -1, 9999, session) : -1;
    int sectors = Math.ceilDiv(data.length + (line < 0 ? 0 : 4), SECTOR);
    int files = disk.get(FILES) & 0xFF;
    int first = (disk.get(NEXT_TRACK) & 0xFF) * TRACK + (disk.get(NEXT_SECTOR) & 0xFF);
    if (sectors < 1 || sectors > 255 || files >= MAX_FILES || first + sectors > SECTORS) {
      throw session.mistake("a file has 1 to 255 sectors, and the disk must have room for it");
    }
    disk.position(first * SECTOR).put(data);
    if (line >= 0) {
      disk.putShort((short) 0xAA80).putShort((short) line);
    }
    disk.position(files * ENTRY).put(name);
    // A longer ending takes the place of the address.
    if (ending.length() > 1) {
      disk.put((ending + " ").getBytes(US_ASCII), 0, 3);
    } else {
      disk.put((byte) ending.charAt(0))
          .putShort((short) (ending.equals("B") ? data.length : given.address(0, session)));
    }
    disk.putShort((short) given.or(3, data.length, data.length, session));
    disk.put((byte) sectors).put((byte) (first % TRACK)).put((byte) (first / TRACK));
    disk.put(NEXT_SECTOR, (byte) ((first + sectors) % TRACK))
        .put(NEXT_TRACK, (byte) ((first + sectors) / TRACK));
    disk.put(FILES, (byte) (files + 1)).putShort(FREE, (short) (disk.getShort(FREE) - sectors));
  }
}
