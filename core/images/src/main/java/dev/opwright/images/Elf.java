package dev.opwright.images;

/** The numbers of the ELF specification, under its own names. */
final class Elf {
  static final int MAGIC = 0x7F454C46;
  static final int EI_NIDENT = 16;
  static final int ET_REL = 1;
  static final int ET_EXEC = 2;
  static final int ET_DYN = 3;
  static final int ET_CORE = 4;
  static final int PT_LOAD = 1;
  static final int PT_INTERP = 3;
  static final int PF_X = 1;
  static final int PF_W = 2;
  static final int PF_R = 4;
  static final int SHT_PROGBITS = 1;
  static final int SHT_SYMTAB = 2;
  static final int SHT_STRTAB = 3;
  static final int SHT_NOBITS = 8;
  static final int SHT_DYNSYM = 11;
  static final int SHF_WRITE = 1;
  static final int SHF_ALLOC = 2;
  static final int SHF_EXECINSTR = 4;
  static final int SHN_ABS = 0xFFF1;
  static final int STT_NOTYPE = 0;
  static final int STT_OBJECT = 1;
  static final int STT_FUNC = 2;

  private Elf() {}

  /** A section header, without the fields that follow from the others. */
  record SectionHeader(
      long name,
      long type,
      long flags,
      long address,
      long offset,
      long size,
      long link,
      long info) {}

  static int headerSize(boolean wide) {
    return wide ? 64 : 52;
  }

  static int programHeaderSize(boolean wide) {
    return wide ? 56 : 32;
  }

  static int sectionHeaderSize(boolean wide) {
    return wide ? 64 : 40;
  }

  static int symbolSize(boolean wide) {
    return wide ? 24 : 16;
  }
}
