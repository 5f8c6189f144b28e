package dev.opwright.images;

import dev.opwright.images.zx.BasicState;
import dev.opwright.images.zx.Nex;
import dev.opwright.images.zx.Sna;
import java.util.BitSet;

/** Writes an image as a snapshot of a ZX Spectrum, whose banks have 16K each. */
final class SpectrumSnapshots {
  private static final int BANK = Sna.BANK_SIZE;

  /** The banks at 0x4000, 0x8000 and 0xC000 after a reset. */
  private static final int[] USUAL_BANKS = {5, 2, 0};

  private SpectrumSnapshots() {}

  /** A 128K snapshot if the image has banks, and otherwise a 48K one. */
  static byte[] sna(Image image) {
    byte[] banks = new byte[8 * BANK];
    BasicState.write(
        BasicState.USUAL_RAMTOP,
        (address, bytes) -> System.arraycopy(bytes, 0, banks, usualOffset(address), bytes.length));
    BitSet used = load(image, banks);
    int start = (int) image.start();
    if (image.segments().stream().anyMatch(it -> it.bank().isPresent())) {
      return Sna.of128(banks, topBank(image), BasicState.USUAL_RAMTOP, start);
    }
    byte[] memory = new byte[4 * BANK];
    for (int address = BANK; address < memory.length; address += BANK) {
      System.arraycopy(banks, usualOffset(address), memory, address, BANK);
    }
    int stack = Sna.stackOf48(memory, BasicState.USUAL_RAMTOP);
    if (used.get(usualOffset(stack)) || used.get(usualOffset(stack + 1))) {
      throw ImageCode.DOES_NOT_FIT.refusal(
          "a 48K snapshot keeps its start address at %#x, where the program has bytes"
              .formatted(stack),
          "leave those two bytes free, or put a region into a bank for a 128K snapshot");
    }
    return Sna.of48(memory, BasicState.USUAL_RAMTOP, start);
  }

  static byte[] nex(Image image) {
    byte[] banks = new byte[Nex.BANKS * BANK];
    BitSet used = load(image, banks);
    var file = new Nex();
    for (int rank = 0; rank < Nex.BANKS; rank++) {
      int bank = Nex.bankAt(rank);
      if (!used.get(bank * BANK, (bank + 1) * BANK).isEmpty()) {
        file.addBank(bank, banks);
      }
    }
    file.set(Nex.Field.START, image.start());
    file.set(Nex.Field.ENTRY_BANK, topBank(image));
    file.set(Nex.Field.NEEDS_2MB, file.isLarge() ? 1 : 0);
    return file.finish(new byte[0], new byte[0]);
  }

  /** The bank at 0xC000: 0, unless the program starts there in another. */
  private static int topBank(Image image) {
    return image.segments().stream()
        .filter(
            it ->
                image.start() >= 3 * BANK
                    && it.address() <= image.start()
                    && image.start() < it.address() + it.size())
        .mapToInt(it -> it.bank().orElse(0))
        .min()
        .orElse(0);
  }

  private static int usualOffset(long address) {
    return USUAL_BANKS[(int) address / BANK - 1] * BANK + (int) address % BANK;
  }

  /** Copies the image into the banks, and gives the bytes that it has filled. */
  private static BitSet load(Image image, byte[] banks) {
    if (image.cells().bits() != 8 || image.start() >>> 16 != 0) {
      throw ImageCode.DOES_NOT_FIT.refusal(
          "a snapshot holds bytes at 16-bit addresses", "choose another format");
    }
    var used = new BitSet();
    for (Segment segment : image.segments()) {
      byte[] bytes = segment.bytes();
      for (int at = 0; at < bytes.length; at++) {
        int offset = offset(segment, at, banks.length / BANK);
        if (used.get(offset)) {
          throw ImageCode.OVERLAP.refusal(
              "two parts of the image are at %#x of bank %d"
                  .formatted(offset % BANK, offset / BANK),
              "move one of them");
        }
        used.set(offset);
        banks[offset] = bytes[at];
      }
    }
    return used;
  }

  private static int offset(Segment segment, int at, int count) {
    if (segment.bank().isEmpty()) {
      long address = segment.loadAddress() + at;
      if (address < BANK || address >= 4 * BANK) {
        throw ImageCode.DOES_NOT_FIT.refusal(
            "a snapshot holds the RAM from 0x4000 to 0xffff, but the program has bytes at %#x"
                .formatted(address),
            "move them with `org` or --origin");
      }
      return usualOffset(address);
    }
    int bank = segment.bank().getAsInt();
    long within = segment.address() % BANK + at;
    if (bank >= count || within >= BANK) {
      throw ImageCode.DOES_NOT_FIT.refusal(
          "bank %d does not fit: this snapshot has %d banks of 16K".formatted(bank, count),
          "choose another format");
    }
    return bank * BANK + (int) within;
  }
}
