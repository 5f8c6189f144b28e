package dev.opwright.images.dwarf;

/** The names and numbers of the DWARF standard, without their {@code DW_}. */
public final class Dwarf {
  public static final String LINE = ".debug_line";
  public static final String LINE_STRINGS = ".debug_line_str";
  public static final String STRINGS = ".debug_str";
  public static final String INFO = ".debug_info";

  public static final int LNS_COPY = 1;
  public static final int LNS_ADVANCE_PC = 2;
  public static final int LNS_ADVANCE_LINE = 3;
  public static final int LNS_SET_FILE = 4;
  public static final int LNS_SET_COLUMN = 5;
  public static final int LNS_NEGATE_STMT = 6;
  public static final int LNS_SET_BASIC_BLOCK = 7;
  public static final int LNS_CONST_ADD_PC = 8;
  public static final int LNS_FIXED_ADVANCE_PC = 9;
  public static final int LNS_SET_PROLOGUE_END = 10;
  public static final int LNS_SET_EPILOGUE_BEGIN = 11;
  public static final int LNS_SET_ISA = 12;

  public static final int LNE_END_SEQUENCE = 1;
  public static final int LNE_SET_ADDRESS = 2;
  public static final int LNE_DEFINE_FILE = 3;
  public static final int LNE_SET_DISCRIMINATOR = 4;

  public static final int LNCT_PATH = 1;
  public static final int LNCT_DIRECTORY_INDEX = 2;

  public static final int FORM_ADDR = 0x01;
  public static final int FORM_DATA2 = 0x05;
  public static final int FORM_DATA4 = 0x06;
  public static final int FORM_DATA8 = 0x07;
  public static final int FORM_STRING = 0x08;
  public static final int FORM_BLOCK = 0x09;
  public static final int FORM_DATA1 = 0x0B;
  public static final int FORM_FLAG = 0x0C;
  public static final int FORM_STRP = 0x0E;
  public static final int FORM_UDATA = 0x0F;
  public static final int FORM_SEC_OFFSET = 0x17;
  public static final int FORM_DATA16 = 0x1E;
  public static final int FORM_LINE_STRP = 0x1F;

  public static final int TAG_COMPILE_UNIT = 0x11;
  public static final int TAG_SUBPROGRAM = 0x2E;

  public static final int AT_NAME = 0x03;
  public static final int AT_STMT_LIST = 0x10;
  public static final int AT_LOW_PC = 0x11;
  public static final int AT_HIGH_PC = 0x12;
  public static final int AT_LANGUAGE = 0x13;
  public static final int AT_COMP_DIR = 0x1B;
  public static final int AT_PRODUCER = 0x25;
  public static final int AT_EXTERNAL = 0x3F;
  public static final int AT_RANGES = 0x55;

  public static final int UT_COMPILE = 1;

  public static final int RLE_START_END = 6;

  public static final int LANG_C11 = 0x1D;
  public static final int LANG_MIPS_ASSEMBLER = 0x8001;

  private Dwarf() {}
}
