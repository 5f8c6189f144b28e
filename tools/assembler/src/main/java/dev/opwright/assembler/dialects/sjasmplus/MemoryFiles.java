package dev.opwright.assembler.dialects.sjasmplus;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.zx.Sna;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;

/** The directives that save a device's memory as one file. */
final class MemoryFiles {
  private interface Maker {
    byte[] make(Arguments arguments, Session session);
  }

  private static final int HEADER = 128;

  /** {@code SAVEBIN FILE, START[, LENGTH]}; a length of 0 means all the rest. */
  static final Directive BINARY =
      Directive.of(
          (statement, context) -> {
            Devices.of(context).noteSave(statement.body());
            add(
                statement,
                1,
                2,
                context,
                (given, session) -> {
                  int start = given.address(0, session);
                  return given.or(1, 0, 0x10000 - start, session) == 0
                      ? session.read(start, 0x10000 - start)
                      : given.block(0, session);
                });
          },
          Trait.NEUTRAL);

  /** {@code SAVEDEV FILE, PAGE, OFFSET, LENGTH}. */
  static final Directive PAGES =
      saving(
          3,
          3,
          (given, session) ->
              session.readPages(
                  given.get(0, 0, session.mapping.device().model.pageCount() - 1, session),
                  given.get(1, Integer.MIN_VALUE, Integer.MAX_VALUE, session),
                  given.get(2, 0, Integer.MAX_VALUE, session)));

  static final Directive SNAPSHOT = saving(0, 1, MemoryFiles::snapshot);
  static final Directive PLUS3DOS = saving(2, 5, MemoryFiles::plus3dos);
  static final Directive AMSDOS = saving(2, 4, MemoryFiles::amsdos);

  /** {@code SAVEHEX FILE, START, LENGTH[, ENTRY]}. */
  static final Directive HEX =
      saving(
          2,
          3,
          (given, session) -> {
            var records = new HexRecords();
            records.add(given.address(0, session), given.block(0, session));
            return records.finish(given.has(2) ? given.get(2, -1, 0xFFFF, session) : -1);
          });

  private MemoryFiles() {}

  private static Directive saving(int least, int most, Maker maker) {
    return Directive.of(
        (statement, context) -> {
          Devices.of(context).require(statement.word());
          add(statement, least, most, context, maker);
        },
        Trait.NEUTRAL);
  }

  private static void add(Statement statement, int least, int most, Context context, Maker maker) {
    Arguments given = Arguments.after(1, statement, least, most, context);
    String file = Arguments.file(statement, context);
    Saves.add(statement, context, session -> session.create(file, maker.make(given, session)));
  }

  /** {@code SAVESNA FILE[, START]}. */
  private static byte[] snapshot(Arguments given, Session session) {
    Device device = session.mapping.device();
    Text place = session.statement.body();
    if (!device.model.hasBasic()) {
      throw place.mistake(
          AsmCode.BAD_SETTING, "a snapshot needs a device from ZXSPECTRUM48 to ZXSPECTRUM8192");
    }
    int start =
        session
            .start(given, 0)
            .orElseThrow(
                () ->
                    place.mistake(
                        AsmCode.SYNTAX, "a snapshot needs a start address, here or after `END`"));
    if (device.model.pageCount() == 4) {
      if (Sna.stackOf48(session.memory(), device.ramtop) == Sna.SPARE_STACK) {
        session.linked.report(
            place.finding(
                AsmCode.RAISED,
                "BASIC's stack is gone, so the start address replaces the two bytes at 0x4000"));
      }
      return Sna.of48(session.memory(), device.ramtop, start);
    } else if (device.model.pageCount() > 8) {
      session.linked.report(place.finding(AsmCode.RAISED, "a snapshot holds only the first 128K"));
    }
    return Sna.of128(
        session.memory(), session.mapping.paging().pages().getLast(), device.ramtop, start);
  }

  /** {@code SAVE3DOS FILE, START, LENGTH[, TYPE[, SECOND_WORD[, THIRD_WORD]]]}. */
  private static byte[] plus3dos(Arguments given, Session session) {
    byte[] data = given.block(0, session);
    int type = given.or(2, 3, 3, session);
    ByteBuffer file = ByteBuffer.allocate(HEADER + data.length).order(ByteOrder.LITTLE_ENDIAN);
    file.put("PLUS3DOS\u001a\1\0".getBytes(US_ASCII))
        .putInt(file.capacity())
        .put((byte) type)
        .putShort((short) data.length);
    file.putShort(
        (short)
            given.or(
                3,
                type == 3 ? given.address(0, session) : type == 0 ? 0x8000 : 0xFFFF,
                0xFFFF,
                session));
    file.putShort((short) given.or(4, data.length, 0xFFFF, session));
    return file.put(HEADER - 1, (byte) sum(file)).put(HEADER, data).array();
  }

  /** {@code SAVEAMSDOS FILE, START, LENGTH[, ENTRY[, TYPE]]}. */
  private static byte[] amsdos(Arguments given, Session session) {
    byte[] data = given.block(0, session);
    ByteBuffer file = ByteBuffer.allocate(HEADER + data.length).order(ByteOrder.LITTLE_ENDIAN);
    file.put(18, (byte) given.or(3, 2, 0xFF, session))
        .putShort(21, (short) given.address(0, session))
        .putShort(24, (short) data.length);
    file.putShort(26, (short) given.or(2, 0, 0xFFFF, session)).putShort(64, (short) data.length);
    return file.putShort(67, (short) sum(file)).put(HEADER, data).array();
  }

  private static int sum(ByteBuffer header) {
    return IntStream.range(0, HEADER).map(at -> header.get(at) & 0xFF).sum();
  }
}
