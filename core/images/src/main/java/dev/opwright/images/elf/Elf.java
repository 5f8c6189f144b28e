package dev.opwright.images.elf;

/** The numbers of the ELF specification, under its own names. */
public final class Elf {
  public static final int MAGIC = 0x7F454C46;
  public static final int EI_NIDENT = 16;
  public static final int ET_REL = 1;
  public static final int ET_EXEC = 2;
  public static final int ET_DYN = 3;
  public static final int ET_CORE = 4;
  public static final int PT_LOAD = 1;
  public static final int PT_INTERP = 3;
  public static final int PT_GNU_STACK = 0x6474E551;
  public static final int PT_TLS = 7;
  public static final int PF_X = 1;
  public static final int PF_W = 2;
  public static final int PF_R = 4;
  public static final int SHT_PROGBITS = 1;
  public static final int SHT_SYMTAB = 2;
  public static final int SHT_STRTAB = 3;
  public static final int SHT_RELA = 4;
  public static final int SHT_NOTE = 7;
  public static final int SHT_NOBITS = 8;
  public static final int SHT_REL = 9;
  public static final int SHT_DYNSYM = 11;
  public static final int SHT_INIT_ARRAY = 14;
  public static final int SHT_FINI_ARRAY = 15;
  public static final int SHT_PREINIT_ARRAY = 16;
  public static final int SHT_ATTRIBUTES = 0x7000_0003;
  public static final int SHT_GROUP = 17;
  public static final int GRP_COMDAT = 1;
  public static final int SHF_WRITE = 1;
  public static final int SHF_ALLOC = 2;
  public static final int SHF_EXECINSTR = 4;
  public static final int SHF_MERGE = 0x10;
  public static final int SHF_STRINGS = 0x20;
  public static final int SHF_INFO_LINK = 0x40;
  public static final int SHF_GROUP = 0x200;
  public static final int SHF_TLS = 0x400;
  public static final int SHF_COMPRESSED = 0x800;
  public static final int SHF_GNU_RETAIN = 0x200000;
  public static final int SHF_EXCLUDE = 0x80000000;
  public static final int SHN_LORESERVE = 0xFF00;
  public static final int SHN_ABS = 0xFFF1;
  public static final int SHN_COMMON = 0xFFF2;
  public static final int STB_LOCAL = 0;
  public static final int STB_GLOBAL = 1;
  public static final int STB_WEAK = 2;
  public static final int STT_NOTYPE = 0;
  public static final int STT_OBJECT = 1;
  public static final int STT_FUNC = 2;
  public static final int STT_SECTION = 3;
  public static final int STT_FILE = 4;
  public static final int STT_TLS = 6;
  public static final int STT_GNU_IFUNC = 10;

  private Elf() {}

  /** The type of a section with contents, which its name tells. */
  public static int typeOf(String name) {
    return name.startsWith(".init_array")
        ? SHT_INIT_ARRAY
        : name.startsWith(".fini_array")
            ? SHT_FINI_ARRAY
            : name.startsWith(".preinit_array") ? SHT_PREINIT_ARRAY : SHT_PROGBITS;
  }

  public static int headerSize(boolean wide) {
    return wide ? 64 : 52;
  }

  public static int programHeaderSize(boolean wide) {
    return wide ? 56 : 32;
  }

  public static int sectionHeaderSize(boolean wide) {
    return wide ? 64 : 40;
  }

  public static int symbolSize(boolean wide) {
    return wide ? 24 : 16;
  }
}
