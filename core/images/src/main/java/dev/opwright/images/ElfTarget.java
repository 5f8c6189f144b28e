package dev.opwright.images;

/**
 * What an ELF header says of the processor. The byte order is that of the image's cells.
 *
 * @param bits the file's class, 32 or 64
 */
public record ElfTarget(int machine, int bits, int flags) {
  public ElfTarget {
    if (bits != 32 && bits != 64) {
      throw new IllegalArgumentException("ELF has 32 or 64 bits, not " + bits);
    }
  }
}
