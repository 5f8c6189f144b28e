package dev.opwright.il.run;

/**
 * The interpreter's own operations. Each takes four ints: the opcode, {@code d}, and the operands
 * {@code x} and {@code y}. An operand below zero is a register, counted down from the frame
 * pointer; any other is an index into the constants. The upper half of a word may hold anything.
 */
final class Opcode {
  static final int WIDTH = 4;

  // d = x op y
  static final int ADD = 0;
  static final int SUB = 1;
  static final int MUL = 2;
  static final int AND = 3;
  static final int OR = 4;
  static final int XOR = 5;
  static final int SHL_W = 6;
  static final int SHR_W = 7;
  static final int SAR_W = 8;
  static final int SHL_L = 9;
  static final int SHR_L = 10;
  static final int SAR_L = 11;
  static final int ADD_D = 12;
  static final int SUB_D = 13;
  static final int MUL_D = 14;
  static final int DIV_D = 15;

  /** d = x, with its sign extended from all but the top y bits. */
  static final int EXTEND = 16;

  // d = x relation y
  static final int EQ_W = 17;
  static final int NE_W = 18;
  static final int LT_W = 19;
  static final int LE_W = 20;

  // d = memory[x + y]
  static final int LOAD_SB = 21;
  static final int LOAD_UB = 22;
  static final int LOAD_SH = 23;
  static final int LOAD_UH = 24;
  static final int LOAD_SW = 25;
  static final int LOAD_UW = 26;
  static final int LOAD_L = 27;

  // memory[x + y] = the operand d
  static final int STORE_B = 28;
  static final int STORE_H = 29;
  static final int STORE_W = 30;
  static final int STORE_L = 31;

  // Go to d if x relation y. The six for longs follow in the same order.
  static final int IF_EQ_W = 32;
  static final int IF_NE_W = 33;
  static final int IF_LT_W = 34;
  static final int IF_LE_W = 35;
  static final int IF_ULT_W = 36;
  static final int IF_ULE_W = 37;
  static final int IF_EQ_L = 38;
  static final int IF_NE_L = 39;
  static final int IF_LT_L = 40;
  static final int IF_LE_L = 41;
  static final int IF_ULT_L = 42;
  static final int IF_ULE_L = 43;
  static final int GOTO = 44;

  /** Calls the address x, as call site d says. */
  static final int CALL = 45;

  static final int RETURN = 46;

  /** d = x bytes of stack, aligned to y. */
  static final int ALLOC = 47;

  // Copy d bytes from x to y.
  static final int BLIT = 48;
  static final int COPY_RESULT = 49;

  static final int VA_START = 50;
  static final int VA_ARG = 51;
  static final int HALT = 52;

  /** d = whatever the model says that the instruction it came from gives. */
  static final int GENERAL = 53;

  /** Goes to the x-th of the d operations that follow. */
  static final int TABLE = 54;

  private Opcode() {}
}
