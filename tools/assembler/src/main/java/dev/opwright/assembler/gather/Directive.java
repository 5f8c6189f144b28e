package dev.opwright.assembler.gather;

import dev.opwright.assembler.Dialect;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The directives and their spellings. Each may be written after {@code .}, {@code #} or {@code !};
 * one that is listed with a dot needs such a mark.
 */
enum Directive {
  ORG("org"),
  PHASE("phase disp textarea"),
  DEPHASE("dephase ent endt unphase"),
  ALIGN("align"),
  BYTE_ALIGN(".balign"),
  POWER_ALIGN(".p2align"),
  REGION("region"),
  SECTION("section .segment"),
  NAMED_SECTION(".text .data .rodata .bss .code .zeropage"),
  PUSH_SECTION(".pushsection"),
  POP_SECTION(".popsection"),
  PREVIOUS_SECTION(".previous"),
  OUTPUT("output"),
  END_OUTPUT("outend"),
  SAVE("savebin"),
  RELOCATE_START("relocate_start"),
  RELOCATE_END("relocate_end"),
  RELOCATE_TABLE("relocate_table"),

  BYTE("db defb byte dm defm dc.b .byt .ascii .asc"),
  CELL(".cell"),
  WORD("dw defw word dc.w .addr"),
  TWO_BYTES(".2byte .half .short .hword"),
  THREE_BYTES("d24 .faraddr"),
  FOUR_BYTES("dd defd dc.l .4byte .long .int"),
  DOUBLE_WORD("dword"),
  EIGHT_BYTES("dq .8byte .quad"),
  FLOAT(".float .single"),
  DOUBLE(".double"),
  UNSIGNED_LEB(".uleb128"),
  SIGNED_LEB(".sleb128"),
  STRINGS_WITH_ZERO("dz .asciz .string"),
  BYTES_THEN_ZERO(".asciiz"),
  STRINGS_WITH_TOP_BIT("dc"),
  SHIFTED_BYTES("abyte abytec abytez"),
  PARTS_OF_WORDS(".lobytes .hibytes .dbyt"),
  HEX("dh defh hex"),
  PICTURE("dg defg"),
  SPACE("ds defs block ds.b .space .skip .zero .res .dsb .blkb"),
  FILL(".fill"),
  BINARY("incbin binary insert"),
  COMMON(".comm .lcomm"),

  EQU("equ .equiv"),
  ASSIGN("="),
  VARIABLE("defl := .set"),
  GLOBAL("global export .globl .exportzp .globalzp"),
  IMPORT_SHORT(".importzp"),
  WEAK(".weak"),
  KEEP("keep"),
  TYPE(".type"),
  SIZE(".size"),
  LOCAL("local"),
  PROC("proc .scope"),
  END_PROC("endp .endproc .endscope"),
  MODULE("module"),
  END_MODULE("endmodule endmod"),
  LIBRARY(".library"),
  END_LIBRARY("endlibrary"),
  TEST(".test"),
  END_TEST("endtest"),
  STRUCT("struct"),
  END_STRUCT("ends endstruct"),
  ENUM("enum"),
  END_ENUM("ende endenum"),

  IF("if .ifne"),
  IF_ZERO("ifn .ifeq"),
  IF_DEFINED("ifdef"),
  IF_UNDEFINED("ifndef .ifnotdef"),
  IF_BLANK(".ifb .ifblank"),
  IF_NOT_BLANK(".ifnb .ifnblank"),
  IF_SAME(".ifc .ifeqs"),
  IF_DIFFERENT(".ifnc .ifnes"),
  IF_SIGN(".ifgt .ifge .iflt .ifle"),
  IF_USED("ifused ifnused"),
  ELSE_IF("elseif .elif"),
  ELSE("else"),
  END_IF("endif"),

  MACRO("macro .mac"),
  REPEAT("rept dup .repeat"),
  FOR_EACH("irp"),
  FOR_EACH_LETTER("irpc"),
  WHILE("while"),
  END_BODY("endm endr edup endw .endmacro .endmac .endrep .endrepeat"),
  EXIT_BODY("exitm .exitmacro"),
  PURGE(".purgem .delmacro"),
  DEFINE("define"),
  DEFINE_ARRAY("defarray"),
  UNDEFINE("undefine .undef"),
  INCLUDE("include"),
  END("end"),

  ASSERT("assert"),
  ERROR(".error .err .fatal"),
  WARNING(".warning"),
  MESSAGE("display .message .print .out"),
  OPTION("opt .pragma .option"),
  ENCODING(".encoding"),
  CHARACTER_MAP(".charmap"),
  FEATURE(".feature"),
  IGNORED(
      "public device cpu processor aseg title subttl .file .ident .attribute .loc .extern .import"
          + " .hidden .protected .internal .addrsig .addrsig_sym .list .nolist .listbytes"
          + " .pagelength .eject .debuginfo .setcpu .smart .autoimport .reloc .loc_mark_labels"
          + " .variant_cc .func .endfunc slddopt sldopt"),
  /** These only write a further file, so the program is right without them. */
  UNSUPPORTED_FILE(
      "savesna savenex savetap emptytap savetrd emptytrd savehob savedev save3dos saveamsdos"
          + " savecdt savecpcsna savecpr savehex labelslist cspectmap bplist setbp setbreakpoint"),
  UNSUPPORTED(
      "lua endlua includelua mmu slot page tapout tapend hexout hexend inchob inctrd defdevice"
          + " shellexec fpos size encoding .shift .altmacro .insn .macpack .subsection"
          + " .union");

  /** What pasmo reserves. Its sources may use any other word as a label. */
  private static final Set<String> OF_PASMO =
      Set.of(
          ("org db defb defm dw defw ds defs incbin equ defl local proc endp public if ifdef ifndef"
                  + " else endif macro rept irp endm exitm include end endtest assert =")
              .split(" "));

  /** Words that other Z80 assemblers reserve, but sjasmplus does not. */
  private static final Set<String> OF_OTHERS =
      Set.of("cpu", "processor", "aseg", "title", "subttl");

  private final String spellings;

  Directive(String spellings) {
    this.spellings = spellings;
  }

  /** The directives of a dialect, by their spellings in lower case. */
  static Map<String, Directive> table(Dialect dialect) {
    var table = new HashMap<String, Directive>(2048);
    for (Directive directive : values()) {
      for (String spelling : directive.spellings.split(" ")) {
        String word = spelling.startsWith(".") ? spelling.substring(1) : spelling;
        if (!spelling.startsWith(".") && directive.isBare(word, dialect)) {
          table.putIfAbsent(word, directive);
        }
        for (String mark : List.of(".", "#", "!")) {
          table.putIfAbsent(mark + word, directive);
        }
      }
    }
    return table;
  }

  private boolean isBare(String word, Dialect dialect) {
    return switch (dialect) {
      case OPWRIGHT -> this != UNSUPPORTED;
      case SJASMPLUS ->
          this != REGION
              && this != SECTION
              && this != KEEP
              && (this != IGNORED || !OF_OTHERS.contains(word));
      case PASMO -> OF_PASMO.contains(word);
      case GNU, CA65 ->
          word.endsWith("=") || this == END_TEST || this == ASSERT || this == END_LIBRARY;
    };
  }

  /** Whether it means anything without operands. */
  boolean standsAlone() {
    return switch (this) {
      case DEPHASE,
          ALIGN,
          NAMED_SECTION,
          POP_SECTION,
          PREVIOUS_SECTION,
          END_OUTPUT,
          RELOCATE_START,
          RELOCATE_END,
          RELOCATE_TABLE,
          PROC,
          END_PROC,
          END_MODULE,
          END_LIBRARY,
          END_TEST,
          END_STRUCT,
          ENUM,
          END_ENUM,
          ELSE,
          END_IF,
          END_BODY,
          EXIT_BODY,
          END,
          UNSUPPORTED ->
          true;
      default -> false;
    };
  }

  boolean isConditional() {
    return compareTo(IF) >= 0 && compareTo(END_IF) <= 0;
  }

  boolean isData() {
    return compareTo(BYTE) >= 0 && compareTo(BINARY) <= 0;
  }

  /** Whether an instruction without names surely gives the same bytes after it as before. */
  boolean leavesLinesAsTheyAre() {
    return switch (this) {
      case ORG, ALIGN, BYTE_ALIGN, POWER_ALIGN, SECTION, NAMED_SECTION -> true;
      case EQU, ASSIGN, VARIABLE, GLOBAL, TYPE, SIZE, LOCAL, IGNORED -> true;
      default -> isData() || isConditional();
    };
  }

  /** Whether the label before it is the name that it defines. */
  boolean takesLabel() {
    return this == EQU || this == ASSIGN || this == VARIABLE || this == MACRO;
  }

  boolean opensBody() {
    return compareTo(MACRO) >= 0 && compareTo(WHILE) <= 0;
  }
}
