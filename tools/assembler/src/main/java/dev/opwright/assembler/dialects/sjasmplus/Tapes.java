package dev.opwright.assembler.dialects.sjasmplus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.opwright.assembler.directives.Destinations;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Source;
import dev.opwright.images.zx.TapeBlocks;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The directives that add to a tape: TAP files for the Spectrum, and CDT files for the CPC. */
final class Tapes {
  static final Directive EMPTY_TAP =
      Directive.of((statement, context) -> empty(statement, new byte[0], context), Trait.NEUTRAL);
  static final Directive TAP = Directive.of(Tapes::tap, Trait.NEUTRAL);
  static final Directive CDT = Directive.of(Tapes::cdt, Trait.NEUTRAL);

  /** By the numbers that a header gives them. */
  private static final List<String> TYPES = List.of("basic", "numbers", "chars", "code");

  private static final int NONE = 0x8000;

  /** The start of a TZX turbo block, with the CPC's pulse lengths. */
  private static final byte[] TURBO = HexFormat.of().parseHex("111a098d048d048d041a09001008");

  private static final int CPC_BLOCK = 2048;
  private static final int CPC_SEGMENT = 256;
  private static final int CPC_HEADER_SYNC = 0x2C;
  private static final int CPC_DATA_SYNC = 0x16;
  private static final int PAUSE = 1000;

  private Tapes() {}

  private static void empty(Statement statement, byte[] start, Context context) {
    String file = Destinations.outputName(context.operand(statement), context);
    Saves.add(statement, context, session -> session.create(file, start.clone()));
  }

  static byte[] checked(byte[] data, Session session) {
    if (data.length > TapeBlocks.MAX_BLOCK) {
      throw session.mistake("a block of a tape holds up to " + TapeBlocks.MAX_BLOCK + " bytes");
    }
    return data;
  }

  /** A block of a TAP file ends with the memory, whatever its length says. */
  private static byte[] block(Arguments given, Session session) {
    int start = given.address(0, session);
    return session.read(start, Math.min(0x10000 - start, given.get(1, 0, 0x10000, session)));
  }

  private static String name(Text written, Context context) {
    return new String(Source.bytes(context.strings.plain(written)), ISO_8859_1);
  }

  private static void append(
      Statement statement, Context context, Function<Session, byte[]> blocks) {
    Devices.of(context).require(statement.word());
    String file = Arguments.file(statement, context);
    Saves.add(statement, context, session -> session.reopen(file).write(blocks.apply(session)));
  }

  private static Refusal withLoader(Statement statement, String instead) {
    return statement
        .body()
        .mistake(
            AsmCode.UNSUPPORTED,
            "this form saves a loader program of sjasmplus's own, which is not supported",
            instead);
  }

  /**
   * {@code SAVETAP FILE, TYPE, NAME, START, LENGTH[, ...]} or {@code FILE, HEADLESS, START,
   * LENGTH[, FLAG]}.
   */
  private static void tap(Statement statement, Context context) {
    List<Text> operands = context.list(statement);
    String kind = operands.size() > 2 ? operands.get(1).toString().toLowerCase(Locale.ROOT) : "";
    int type = TYPES.indexOf(kind);
    if (kind.equals("headless")) {
      Arguments given = Arguments.after(2, statement, 2, 3, context);
      append(
          statement,
          context,
          session ->
              TapeBlocks.block(
                  given.or(2, 0xFF, 0xFF, session), checked(block(given, session), session)));
      return;
    } else if (type < 0) {
      throw operands.size() > 2
          ? operands
              .get(1)
              .mistake(AsmCode.SYNTAX, "expected BASIC, CODE, NUMBERS, CHARS or HEADLESS")
          : withLoader(
              statement,
              "use `-o FILE.tap --loader`, `SAVESNA`, or `SAVETAP` with BASIC and CODE blocks");
    }
    Arguments given = Arguments.after(3, statement, 2, type == 0 || type == 3 ? 4 : 3, context);
    String name = name(operands.get(2), context);
    append(
        statement,
        context,
        session -> {
          byte[] data = checked(block(given, session), session);
          int first =
              switch (type) {
                case 0 -> given.or(2, NONE, 0xFFFF, session);
                case 3 -> given.or(2, given.address(0, session), 0xFFFF, session);
                default ->
                    ((type == 1 ? 0x80 : 0xC0) | (given.or(2, 'A', 0xFF, session) & 0x1F)) << 8;
              };
          return TapeBlocks.file(
              type,
              name,
              data,
              first,
              given.or(3, type == 0 ? data.length : NONE, 0xFFFF, session));
        });
  }

  private static void cdt(Statement line, Context context) {
    Statement statement = Arguments.subcommand(line, context);
    if (statement.says("empty")) {
      empty(statement, "ZXTape!\u001a\1\n".getBytes(US_ASCII), context);
    } else if (statement.says("headless")) {
      Arguments given = Arguments.after(1, statement, 2, 4, context);
      append(
          statement,
          context,
          session -> {
            int sync = given.or(2, CPC_DATA_SYNC, 0xFF, session);
            byte[] data = given.block(0, session);
            if (given.or(3, 0, 1, session) == 0) {
              return cpcRecord(sync, data, PAUSE);
            }
            byte[] block = TapeBlocks.block(sync, checked(data, session));
            return little(3 + block.length)
                .put((byte) 0x10)
                .putShort((short) PAUSE)
                .put(block)
                .array();
          });
    } else if (statement.says("basic") || statement.says("code")) {
      boolean isCode = statement.says("code");
      Arguments given = Arguments.after(2, statement, 2, isCode ? 3 : 2, context);
      String name = name(context.list(statement).get(1), context);
      append(
          statement,
          context,
          session -> {
            int start = given.address(0, session);
            return cpcFile(
                name,
                isCode ? 2 : 0,
                start,
                given.block(0, session),
                isCode ? given.or(2, start, 0xFFFF, session) : 0);
          });
    } else {
      throw statement.says("full")
          ? withLoader(line, "use `SAVECDT CODE`")
          : line.operands().mistake(AsmCode.SYNTAX, "expected EMPTY, BASIC, CODE or HEADLESS");
    }
  }

  private static ByteBuffer little(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** A header record and a data record for every 2K. */
  private static byte[] cpcFile(String name, int type, int start, byte[] data, int entry) {
    var tape = new ByteArrayOutputStream();
    for (int from = 0; from < data.length; from += CPC_BLOCK) {
      int to = Math.min(data.length, from + CPC_BLOCK);
      ByteBuffer header = little(28).put(Arrays.copyOf(name.getBytes(ISO_8859_1), 16));
      header
          .put((byte) (from / CPC_BLOCK + 1))
          .put((byte) (to == data.length ? -1 : 0))
          .put((byte) type);
      header
          .putShort((short) (to - from))
          .putShort((short) (start + from))
          .put((byte) (from == 0 ? -1 : 0));
      header.putShort((short) data.length).putShort((short) entry);
      tape.writeBytes(cpcRecord(CPC_HEADER_SYNC, header.array(), 10));
      tape.writeBytes(cpcRecord(CPC_DATA_SYNC, Arrays.copyOfRange(data, from, to), PAUSE));
    }
    return tape.toByteArray();
  }

  /** Segments of 256 bytes, each with its CRC, and then a trailer. */
  private static byte[] cpcRecord(int sync, byte[] data, int pause) {
    int length = 1 + Math.ceilDiv(data.length, CPC_SEGMENT) * (CPC_SEGMENT + 2) + 4;
    ByteBuffer block = little(TURBO.length + 5 + length).put(TURBO).putShort((short) pause);
    block
        .putShort((short) length)
        .put((byte) (length >> 16))
        .put((byte) sync)
        .order(ByteOrder.BIG_ENDIAN);
    for (int from = 0; from < data.length; from += CPC_SEGMENT) {
      int crc = 0xFFFF;
      for (byte value : Arrays.copyOfRange(data, from, from + CPC_SEGMENT)) {
        block.put(value);
        crc ^= (value & 0xFF) << 8;
        for (int bit = 0; bit < 8; bit++) {
          crc = (crc << 1) ^ ((crc & 0x8000) == 0 ? 0 : 0x1021);
        }
      }
      block.putShort((short) ~crc);
    }
    return block.putInt(-1).array();
  }
}
