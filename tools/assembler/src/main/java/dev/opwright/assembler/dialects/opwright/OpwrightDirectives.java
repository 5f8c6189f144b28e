package dev.opwright.assembler.dialects.opwright;

import dev.opwright.assembler.directives.Assignments;
import dev.opwright.assembler.directives.Blocks;
import dev.opwright.assembler.directives.Conditions;
import dev.opwright.assembler.directives.Control;
import dev.opwright.assembler.directives.Data;
import dev.opwright.assembler.directives.Defines;
import dev.opwright.assembler.directives.Destinations;
import dev.opwright.assembler.directives.ElfSections;
import dev.opwright.assembler.directives.Enumerations;
import dev.opwright.assembler.directives.Messages;
import dev.opwright.assembler.directives.OwnDirectives;
import dev.opwright.assembler.directives.Placement;
import dev.opwright.assembler.directives.Relocatable;
import dev.opwright.assembler.directives.Repeats;
import dev.opwright.assembler.directives.Reservations;
import dev.opwright.assembler.directives.SectionChoice;
import dev.opwright.assembler.directives.Structures;
import dev.opwright.assembler.directives.Visibility;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.DirectiveTable;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;

/** The default dialect's directives: our own, and other assemblers' spellings of them. */
final class OpwrightDirectives {
  /** These only shape a listing or a debugger's file, or declare what every source sees anyway. */
  private static final String PASSED_OVER =
      "aseg title subttl slddopt sldopt .file .ident .loc .extern .import .importzp .hidden"
          + " .protected .internal .list .nolist .listbytes .pagelength .eject .debuginfo .smart"
          + " .autoimport .func .endfunc";

  private static final String OF_SJASMPLUS =
      "savesna savenex savetap emptytap savetrd emptytrd savehob savedev save3dos saveamsdos"
          + " savecdt savecpcsna savecpr savehex labelslist cspectmap bplist setbp setbreakpoint"
          + " .lua .endlua .includelua .mmu .slot .page .tapout .tapend .hexout .hexend .inchob"
          + " .inctrd .defdevice .shellexec .fpos";

  /** Whether a line has shown that the source is for dasm. */
  private static final class Dasm implements Context.State {
    boolean seen;
  }

  static final DirectiveTable TABLE =
      DirectiveTable.withMarks(".#!")
          // A plain `end` also closes a macro, a structure or an enumeration.
          .add("end", Control.END_OF_FILE.with(Trait.CLOSES_ANY))
          .add("struct", Structures.STRUCT.with(Trait.OPENS_BODY))
          .add("enum", Enumerations.ENUM.with(Trait.OPENS_BODY))
          .add("ends endstruct", Structures.END.with(Trait.CLOSES_ANY))
          .add("ende endenum", Enumerations.END.with(Trait.CLOSES_ANY))
          .add(
              "!align",
              unlessAcme(
                  Placement.ALIGN,
                  "ACME's `!align` takes a mask and a remainder",
                  "write `align N, FILL`"))
          .add(
              "!binary",
              unlessAcme(
                  Data.BINARY,
                  "ACME's `!binary` takes the count before the offset",
                  "write `incbin FILE, SKIP, COUNT`"))
          .add("dc", Data.of(OpwrightDirectives::topBitUnlessDasm))
          .add("processor", Directive.of(OpwrightDirectives::processor))
          .add("cpu .setcpu", Control.PROCESSOR)
          .add("device", Directive.of(OpwrightDirectives::device))
          .add("section", ElfSections.SECTION)
          .add(".pushsection", ElfSections.PUSH)
          .add(".pushseg", SectionChoice.PUSH)
          .add(".popsection .popseg", SectionChoice.POP)
          .add(".previous", SectionChoice.PREVIOUS)
          .add(".segment", SectionChoice.SEGMENT)
          .add(".code", SectionChoice.named(Section.FIRST))
          .add(".text", SectionChoice.PUSH.doing(OpwrightDirectives::text))
          .add(".data", SectionChoice.named(".data"))
          .add(".rodata", SectionChoice.named(".rodata"))
          .add(".bss", SectionChoice.named(".bss"))
          .add(".zeropage", SectionChoice.named(Regions.FIRST_PAGE))
          .add("disp textarea", Placement.PHASE)
          .add("ent endt unphase", Placement.END_PHASE)
          .add(".balign", Placement.ALIGN)
          .add(".p2align", Placement.ALIGN_TO_POWER)
          .add("output", Destinations.OUTPUT)
          .add("outend", Destinations.END_OUTPUT)
          .add("savebin", Destinations.SAVE)
          .add("relocate_start", Relocatable.START)
          .add("relocate_end", Relocatable.END)
          .add("relocate_table", Relocatable.TABLE)
          .add("dm .byt .ascii .asc", Data.BYTES)
          .add(".addr", Data.WORDS)
          .add(".half .short .hword", Data.bits(16))
          .add(".faraddr", Data.bits(24))
          .add("defd dword dc.l .long .int", Data.bits(32))
          .add(".quad", Data.bits(64))
          .add(".single", Data.FLOATS)
          .add(".uleb128", Data.UNSIGNED_LEB128)
          .add(".sleb128", Data.SIGNED_LEB128)
          .add(".asciz .string", Data.ZERO_AFTER_EACH_STRING)
          .add("defh", Data.HEX)
          .add("defg", Data.PICTURE)
          .add("defs ds.b .space .skip .zero .dsb .blkb .fill", Reservations.SPACE)
          .add("insert", Data.BINARY)
          .add(".equiv", Assignments.CONSTANT)
          .add("export .globl .exportzp .globalzp", Visibility.EXPORT)
          .add("public", Visibility.GLOBAL)
          .add(".weak", Visibility.WEAK)
          .add(".type", Visibility.TYPE)
          .add(".size", Visibility.SIZE)
          .add(".scope", Blocks.SCOPE)
          .add(".endproc .endscope", Blocks.END_PROCEDURE)
          .add("endmod", Blocks.END_MODULE)
          .add(".ifne", Conditions.IF)
          .add("ifn .ifeq", Conditions.IF_ZERO)
          .add(".ifnotdef", Conditions.IF_UNDEFINED)
          .add(".ifb .ifblank", Conditions.IF_BLANK)
          .add(".ifnb .ifnblank", Conditions.IF_NOT_BLANK)
          .add(".ifc .ifeqs", Conditions.when(Conditions.SAME_TEXT))
          .add(".ifnc .ifnes", Conditions.when(Conditions.SAME_TEXT.negated()))
          .add(".ifgt .ifge .iflt .ifle", Conditions.IF_SIGN)
          .add("ifused", Conditions.when(Conditions.USED))
          .add("ifnused", Conditions.when(Conditions.USED.negated()))
          .add(".elif", Conditions.ELSE_IF)
          .add(".mac", Repeats.MACRO)
          .add("dup .repeat", Repeats.REPEAT)
          .add("edup .endmacro .endmac .endrep .endrepeat", Repeats.END)
          .add(".exitmacro", Repeats.EXIT)
          .add(".purgem .delmacro", Repeats.PURGE)
          .add(".undef", Defines.UNDEFINE)
          .add(".err .fatal", Messages.ERROR)
          .add(".print .out", Messages.MESSAGE)
          .add("display", Messages.DISPLAY)
          .add(".feature", Directive.of(OpwrightDirectives::feature))
          .add(PASSED_OVER, Directive.PASSED_OVER)
          .add(
              OF_SJASMPLUS,
              Directive.lacking("it is sjasmplus's; docs/dialects.md says what to use instead"))
          .add(".reloc .macpack .union .tag", Directive.lacking("it is ca65's: use --dialect ca65"))
          .add(
              ".comm .lcomm .attribute .insn .altmacro .subsection",
              Directive.lacking("it is GNU's: use --dialect gnu"))
          .addAll(OwnDirectives.TABLE)
          .families(Repeats::prefix)
          .build();

  private OpwrightDirectives() {}

  /** A directive that means the same to ACME only while it has one operand. */
  private static Directive unlessAcme(Directive ours, String difference, String instead) {
    return ours.doing(
        (statement, context) -> {
          if (context.syntax.split(statement.operands()).size() > 1) {
            throw statement
                .body()
                .mistake(
                    AsmCode.UNSUPPORTED,
                    difference + ", and there is no dialect for ACME",
                    instead);
          }
          ours.run(statement, context);
        });
  }

  private static void processor(Statement statement, Context context) {
    context.state(Dasm.class, Dasm::new).seen = true;
    Control.PROCESSOR.run(statement, context);
  }

  private static void topBitUnlessDasm(Statement statement, Context context) {
    if (context.state(Dasm.class, Dasm::new).seen) {
      throw statement
          .word()
          .mistake(
              AsmCode.UNSUPPORTED,
              "`processor` marks a source for dasm, whose `dc` gives plain bytes, and there is no"
                  + " dialect for dasm",
              "write `dc.b`; or, to set bit 7 in each string's last character, remove the"
                  + " `processor` line");
    }
    Data.TOP_BIT_ENDS_STRINGS.run(statement, context);
  }

  /** Ca65's features that only allow what this dialect reads anyway. */
  private static void feature(Statement statement, Context context) {
    for (Text feature : context.list(statement)) {
      if (!feature
          .toString()
          .matches(
              "(?i)labels_without_colons|pc_assignment|dollar_is_pc|c_comments|loose_(string|char)_term|string_escapes|underline_in_numbers")) {
        throw feature.mistake(
            AsmCode.UNSUPPORTED,
            "the feature " + feature.quoted() + " is not supported",
            "it is ca65's: use --dialect ca65");
      }
    }
  }

  /** Some assemblers write text with {@code .text}. */
  private static void text(Statement statement, Context context) {
    (statement.operands().first() == '"' ? Data.BYTES : SectionChoice.named(Section.FIRST))
        .run(statement, context);
  }

  private static void device(Statement statement, Context context) {
    throw statement.lacking(
        "it is sjasmplus's: use --dialect sjasmplus, or --device for the description's");
  }
}
