package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.directives.Assignments;
import dev.opwright.assembler.directives.Blocks;
import dev.opwright.assembler.directives.Conditions;
import dev.opwright.assembler.directives.Control;
import dev.opwright.assembler.directives.Data;
import dev.opwright.assembler.directives.Messages;
import dev.opwright.assembler.directives.OwnDirectives;
import dev.opwright.assembler.directives.Repeats;
import dev.opwright.assembler.directives.Reservations;
import dev.opwright.assembler.directives.SectionChoice;
import dev.opwright.assembler.directives.Structures;
import dev.opwright.assembler.directives.Tests;
import dev.opwright.assembler.directives.Visibility;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.DirectiveTable;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;

/** The directives of GNU as. */
final class GnuDirectives {
  /** These only serve debuggers, unwinders, listings and dynamic linking. */
  private static final String PASSED_OVER =
      ".ident .version .gnu_attribute .line .ln .linefile .appfile .appline"
          + " .loc_mark_labels .func .endfunc .stabd .stabn .stabs .debug .extern .xref .hidden"
          + " .protected .internal .variant_cc .vtable_entry .vtable_inherit .addrsig .addrsig_sym"
          + " .list .nolist .eject .title .ttl .sbttl .psize .lflags .llen .plen .page .nopage .spc"
          + " .name .format .noformat .cfi_sections .cfi_startproc .cfi_endproc .cfi_personality"
          + " .cfi_personality_id .cfi_fde_data .cfi_lsda .cfi_inline_lsda .cfi_def_cfa"
          + " .cfi_def_cfa_register .cfi_def_cfa_offset .cfi_adjust_cfa_offset .cfi_offset"
          + " .cfi_val_offset .cfi_rel_offset .cfi_register .cfi_restore .cfi_undefined"
          + " .cfi_same_value .cfi_remember_state .cfi_restore_state .cfi_return_column"
          + " .cfi_signal_frame .cfi_window_save .cfi_negate_ra_state .cfi_escape"
          + " .cfi_val_encoded_addr";

  /** The lowest number with which {@code .fail} only warns. */
  private static final int FAIL_WARNS = 500;

  /** Every directive that GNU as has, so that none is taken for one of ours. */
  static final DirectiveTable REAL =
      DirectiveTable.withMarks(".")
          .addAll(placement())
          .addAll(data())
          .addAll(symbols())
          .addAll(control())
          .addAll(lacking())
          .add(PASSED_OVER, Directive.PASSED_OVER)
          .build();

  static final DirectiveTable TABLE =
      DirectiveTable.withMarks(".!")
          .addAll(REAL)
          .add(".rodata", GnuSections.standard(".rodata"))
          .add("assert", Messages.ASSERT)
          .add("endtest", Tests.END_TEST)
          .add("endlibrary", Blocks.END_LIBRARY)
          .addMarked(OwnDirectives.TABLE)
          .build();

  private GnuDirectives() {}

  private static Directive neutral(Directive.Action action) {
    return Directive.of(action, Trait.NEUTRAL);
  }

  private static DirectiveTable placement() {
    return DirectiveTable.withMarks(".")
        .add(".org", neutral(GnuSections::origin))
        .add(".align .p2align", GnuData.align(true, 0))
        .add(".p2alignw", GnuData.align(true, 16))
        .add(".p2alignl", GnuData.align(true, 32))
        .add(".balign", GnuData.align(false, 0))
        .add(".balignw", GnuData.align(false, 16))
        .add(".balignl", GnuData.align(false, 32))
        .add(".section .section.s .sect .sect.s", neutral(GnuSections::section))
        .add(".pushsection", neutral(GnuSections::push))
        .add(".popsection", SectionChoice.POP)
        .add(".previous", SectionChoice.PREVIOUS)
        .add(".subsection", neutral(GnuSections::subsection))
        .add(".text", GnuSections.standard(".text"))
        .add(".data", GnuSections.standard(".data"))
        .add(".bss", GnuSections.standard(".bss"))
        .add(".struct", Structures.STRUCT.doing(GnuSections::struct))
        .add(".offset", neutral(GnuSections::offset))
        .build();
  }

  private static DirectiveTable data() {
    return DirectiveTable.withMarks(".")
        .add(".byte .dc.b", GnuData.BYTES)
        .add(".word", GnuData.list(Data.WORDS))
        .add(".2byte .half .short .hword .dc .dc.w", GnuData.list(Data.bits(16)))
        .add(".4byte .long .int .dc.l", GnuData.list(Data.bits(32)))
        .add(".8byte .quad .dword", GnuData.list(Data.bits(64)))
        .add(".octa", GnuData.octa())
        .add(".dc.a", GnuData.addresses())
        .add(".dtprelword", GnuData.threadOffsets(32))
        .add(".dtpreldword", GnuData.threadOffsets(64))
        .add(".uleb128", GnuData.leb128(false))
        .add(".sleb128", GnuData.leb128(true))
        .add(".float16", GnuData.fractions(Floats.HALF))
        .add(".float .single .dc.s", GnuData.fractions(Floats.SINGLE))
        .add(".double .dc.d", GnuData.fractions(Floats.DOUBLE))
        .add(".ascii", GnuData.strings(8, false))
        .add(".asciz .string .string8", GnuData.strings(8, true))
        .add(".string16", GnuData.strings(16, true))
        .add(".string32", GnuData.strings(32, true))
        .add(".string64", GnuData.strings(64, true))
        .add(".space .skip .zero .ds.b .dcb.b", Reservations.LATE_SPACE)
        .add(".ds .ds.w .dcb .dcb.w", GnuData.block(16))
        .add(".ds.l .ds.s .dcb.l", GnuData.block(32))
        .add(".ds.d", GnuData.block(64))
        .add(".dcb.s", GnuData.block(Floats.SINGLE))
        .add(".dcb.d", GnuData.block(Floats.DOUBLE))
        .add(".fill", Data.of(GnuData::fill))
        .add(".incbin", Data.of(GnuData::binary))
        .add(".nop", neutral((statement, context) -> GnuInstructions.of(context).pad(statement)))
        .add(
            ".insn",
            neutral((statement, context) -> new RawInstructions(statement, context).read()))
        .build();
  }

  private static DirectiveTable symbols() {
    return DirectiveTable.withMarks(".")
        .add("=", Assignments.VARIABLE.doing(GnuSymbols::assign))
        .add(".equ .set", GnuSymbols.assigning(Assignments.VARIABLE))
        .add(".equiv", GnuSymbols.assigning(Assignments.CONSTANT))
        .add(".eqv", neutral(GnuSymbols::formula))
        .add(".comm .common .common.s .lcomm", neutral(GnuSymbols::common))
        .add(".global .globl .xdef", Visibility.GLOBAL)
        .add(".weak", neutral(GnuSymbols::weak))
        .add(".weakref", neutral(GnuSymbols::weakReference))
        .add(".local", neutral(GnuSymbols::local))
        .add(".type", Visibility.TYPE)
        .add(".size", Visibility.SIZE)
        .add(".file", GnuLines.FILE)
        .add(".loc", GnuLines.LOCATION)
        .build();
  }

  private static DirectiveTable control() {
    return DirectiveTable.withMarks(".")
        .add(".if .ifne", Conditions.IF)
        .add(".ifeq", Conditions.IF_ZERO)
        .add(".ifgt .ifge .iflt .ifle", Conditions.IF_SIGN)
        .add(".ifdef", Conditions.when(GnuBlocks.DEFINED).with(Trait.VERBATIM))
        .add(".ifndef .ifnotdef", Conditions.when(GnuBlocks.DEFINED.negated()).with(Trait.VERBATIM))
        .add(".ifb", Conditions.IF_BLANK)
        .add(".ifnb", Conditions.IF_NOT_BLANK)
        .add(".ifc", Conditions.when(GnuBlocks.SAME_TEXT))
        .add(".ifnc", Conditions.when(GnuBlocks.SAME_TEXT.negated()))
        .add(".ifeqs", Conditions.when(GnuBlocks.SAME_STRING))
        .add(".ifnes", Conditions.when(GnuBlocks.SAME_STRING.negated()))
        .add(".elseif", Conditions.ELSE_IF)
        .add(".else .elsec", Conditions.ELSE)
        .add(".endif .endc", Conditions.END_IF)
        .add(".macro", GnuBlocks.MACRO)
        .add(".endm", GnuBlocks.END_MACRO)
        .add(".exitm .mexit", Repeats.EXIT_INNERMOST)
        .add(".purgem", Repeats.PURGE)
        .add(".altmacro .noaltmacro", neutral(GnuMacros::setMode))
        .add(".rept .rep", GnuBlocks.REPEAT)
        .add(".irp .irep", GnuBlocks.FOR_EACH)
        .add(".irpc .irepc", GnuBlocks.FOR_EACH_LETTER)
        .add(".endr", Repeats.END)
        .add(".include", Control.INCLUDE)
        .add(".end", Control.END_OF_SOURCE.doing(GnuDirectives::end))
        .add(".error .err .abort", Messages.ERROR)
        .add(".fail", neutral(GnuDirectives::fail))
        .add(".warning", Messages.WARNING)
        .add(".print", Messages.MESSAGE)
        .add(
            ".option",
            Directive.of((statement, context) -> Architecture.of(context).option(statement)))
        .add(
            ".attribute",
            Directive.of((statement, context) -> Architecture.of(context).attribute(statement)))
        .build();
  }

  private static DirectiveTable lacking() {
    return DirectiveTable.withMarks(".")
        .add(".reloc .rva", Directive.lacking("write the name in an operand, or in `.word`"))
        .add(
            ".tls_common",
            Directive.lacking("reserve the thread-local variable in the section `.tbss`"))
        .add(".dc.x .dcb.x .ds.x .ds.p", Directive.lacking("use `.byte` or `.space`"))
        .add(".nops", Directive.lacking("use `.nop SIZE`"))
        .add(".bundle_align_mode .bundle_lock .bundle_unlock", Directive.lacking("use `.balign`"))
        .add(
            ".linkonce .attach_to_group",
            Directive.lacking("give `.section` the flag `G`, a group and `comdat`"))
        .add(".symver .lsym", Directive.lacking("use `.set`"))
        .add(".cfi_label", Directive.lacking("no tables for unwinding are made; remove it"))
        .add(
            ".def .endef .desc .dim .scl .tag .val .xstabs",
            Directive.lacking("it is not for ELF files; remove it"))
        .add(".mri .xcom", Directive.lacking("write the source in the syntax of GNU as"))
        .build();
  }

  private static void end(Statement statement, Context context) {
    if (!statement.operands().isEmpty()) {
      throw statement
          .operands()
          .mistake(
              AsmCode.SYNTAX, "`.end` takes no operands", "a program starts at the label `_start`");
    }
    Control.END_OF_SOURCE.run(statement, context);
  }

  private static void fail(Statement statement, Context context) {
    long number = context.decide(context.operand(statement), statement);
    context.report(
        statement
            .body()
            .finding(
                number < FAIL_WARNS ? AsmCode.ASSERTION : AsmCode.RAISED,
                "the source fails with " + number));
  }
}
