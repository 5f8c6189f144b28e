package dev.opwright.images.zx;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/** A file in the Spectrum Next's NEX format, as it is put together. */
public final class Nex {
  public static final int BANKS = 112;
  public static final int BANK_SIZE = 0x4000;

  /** The banks that a machine without the second megabyte has. */
  public static final int SMALL_BANKS = 48;

  /** The fields of the header, by their offsets and sizes. */
  public enum Field {
    NEEDS_2MB(8, 1),
    BANK_COUNT(9, 1),
    SCREEN(10, 1),
    BORDER(11, 1),
    STACK(12, 2),
    START(14, 2),
    BAR(130, 1),
    BAR_COLOUR(131, 1),
    BANK_DELAY(132, 1),
    START_DELAY(133, 1),
    KEEPS_REGISTERS(134, 1),
    CORE(135, 3),
    SCREEN_COLOUR(138, 1),
    ENTRY_BANK(139, 1),
    FILE_HANDLE(140, 2),
    KEEPS_EXPANSION_BUS(142, 1),
    HAS_CHECKSUM(143, 1),
    BANKS_OFFSET(144, 4),
    ARGUMENTS(148, 2),
    ARGUMENTS_SIZE(150, 2),
    SCREEN_2(152, 1),
    HAS_COPPER(153, 1),
    TILES(154, 4),
    BAR_LINE(158, 1),
    CHECKSUM(508, 4);

    private final int offset;
    private final int size;

    Field(int offset, int size) {
      this.offset = offset;
      this.size = size;
    }
  }

  private static final int BANK_FLAGS = 18;
  private static final int[] FIRST_BANKS = {5, 2, 0, 1, 3, 4};

  private final byte[] header = Arrays.copyOf("NextV1.2".getBytes(US_ASCII), 512);
  private final ByteArrayOutputStream banks = new ByteArrayOutputStream();
  private byte[] checkedHeader = header;
  private int nextRank;

  public Nex() {
    set(Field.STACK, 0xFFFE);
    set(Field.CORE, 2 | 28 << 16);
  }

  public void set(Field field, long value) {
    for (int at = 0; at < field.size; at++) {
      header[field.offset + at] = (byte) (value >> 8 * at);
    }
  }

  /** The first byte of a field. */
  public int get(Field field) {
    return header[field.offset] & 0xFF;
  }

  public void useVersion3() {
    header[7] = '3';
  }

  public boolean isVersion3() {
    return header[7] == '3';
  }

  /** The bank at a place in the file's order, which is 5, 2, 0, 1, 3, 4, 6 and so on. */
  public static int bankAt(int rank) {
    return rank < FIRST_BANKS.length ? FIRST_BANKS[rank] : rank;
  }

  public static int rankOf(int bank) {
    return IntStream.range(0, BANKS).filter(rank -> bankAt(rank) == bank).findFirst().orElseThrow();
  }

  /** The first place in that order that is still free. */
  public int nextRank() {
    return nextRank;
  }

  /** Adds a bank from memory that holds all of them in a row. */
  public void addBank(int bank, byte[] memory) {
    header[BANK_FLAGS + bank] = 1;
    set(Field.BANK_COUNT, get(Field.BANK_COUNT) + 1);
    banks.write(memory, bank * BANK_SIZE, BANK_SIZE);
    nextRank = rankOf(bank) + 1;
  }

  public static boolean isBlank(int bank, byte[] memory) {
    return Arrays.equals(
        memory, bank * BANK_SIZE, (bank + 1) * BANK_SIZE, new byte[BANK_SIZE], 0, BANK_SIZE);
  }

  /** Whether it has a bank of the second megabyte. */
  public boolean isLarge() {
    return nextRank > SMALL_BANKS;
  }

  /** Has the checksum cover the header as it is now, whatever is set afterwards. */
  public void checkHeaderAsItIs() {
    checkedHeader = header.clone();
  }

  /** The file, with what stands before the banks (palette, screen, copper) and after them. */
  public byte[] finish(byte[] before, byte[] after) {
    var body = new ByteArrayOutputStream();
    body.writeBytes(before);
    body.writeBytes(banks.toByteArray());
    body.writeBytes(after);
    if (isVersion3()) {
      set(Field.BANKS_OFFSET, header.length + before.length);
    }
    if (get(Field.HAS_CHECKSUM) != 0) {
      var checksum = new CRC32C();
      checksum.update(body.toByteArray());
      checksum.update(checkedHeader, 0, Field.CHECKSUM.offset);
      set(Field.CHECKSUM, checksum.getValue());
    }
    return ByteBuffer.allocate(header.length + body.size())
        .put(header)
        .put(body.toByteArray())
        .array();
  }
}
