package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.directives.Assignments;
import dev.opwright.assembler.directives.Blocks;
import dev.opwright.assembler.directives.Conditions;
import dev.opwright.assembler.directives.Control;
import dev.opwright.assembler.directives.Data;
import dev.opwright.assembler.directives.Defines;
import dev.opwright.assembler.directives.Destinations;
import dev.opwright.assembler.directives.Messages;
import dev.opwright.assembler.directives.OwnDirectives;
import dev.opwright.assembler.directives.Placement;
import dev.opwright.assembler.directives.Relocatable;
import dev.opwright.assembler.directives.Repeats;
import dev.opwright.assembler.directives.Reservations;
import dev.opwright.assembler.directives.Structures;
import dev.opwright.assembler.directives.Tests;
import dev.opwright.assembler.directives.Visibility;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.DirectiveTable;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.List;

/** Sjasmplus's directives. */
final class SjasmplusDirectives {
  /** These only shape a debugger's file. */
  private static final String PASSED_OVER = "slddopt sldopt device";

  private static final Conditions.Test IS_DEFINE =
      (statement, context) -> context.substitution.isDefined(context.name(statement.operands()));
  private static final String NO_PAGES = "there are no memory pages; use a region for each bank";

  static final DirectiveTable TABLE =
      DirectiveTable.withMarks(".!")
          .add("org", withoutPage(Placement.ORIGIN))
          .add("disp phase textarea", withoutPage(Placement.PHASE))
          .add("ent endt dephase unphase", Placement.END_PHASE)
          .add(
              "align",
              Placement.ALIGN.doing(
                  (statement, context) ->
                      Placement.align(statement, context, false, new Tail.Padding.Skip())))
          .add("output", Destinations.OUTPUT)
          .add("outend", Destinations.END_OUTPUT)
          .add("savebin", Destinations.SAVE)
          .add("relocate_start", Relocatable.START)
          .add("relocate_end", Relocatable.END)
          .add("relocate_table", Relocatable.TABLE)
          .add("db defb byte dm defm", Data.BYTES)
          .add("dw defw word", Data.WORDS)
          .add("d24", Data.bits(24))
          .add("dd defd dword", Data.bits(32))
          .add("dz", Data.ZERO_AT_END)
          .add("dc", Data.TOP_BIT_ENDS_STRINGS)
          .add("abyte abytec abytez", Data.SHIFTED)
          .add("dh defh hex", Data.HEX)
          .add("dg defg", Data.PICTURE)
          .add("ds defs block", Reservations.LATE_SPACE)
          .add("incbin binary insert", Data.BINARY)
          .add("equ", Assignments.CONSTANT)
          .add("defl =", Assignments.VARIABLE)
          .add("export", Visibility.EXPORT)
          .add("module", Blocks.MODULE_IN_PLACE)
          .add("endmodule endmod", Blocks.END_MODULE)
          .add("struct", Structures.STRUCT)
          .add("ends", Structures.END)
          .add("if", Conditions.IF)
          .add("ifn", Conditions.IF_ZERO)
          .add("ifdef", Conditions.when(IS_DEFINE).with(Trait.VERBATIM))
          .add("ifndef", Conditions.when(IS_DEFINE.negated()).with(Trait.VERBATIM))
          .add("ifused", Conditions.when(Conditions.USED))
          .add("ifnused", Conditions.when(Conditions.USED.negated()))
          .add("elseif", Conditions.ELSE_IF)
          .add("else", Conditions.ELSE)
          .add("endif", Conditions.END_IF)
          .add("macro", Repeats.MACRO)
          .add("dup rept", Repeats.REPEAT)
          .add("while", Repeats.WHILE)
          .add("endm edup endr endw", Repeats.END)
          .add("define", Defines.DEFINE)
          .add("defarray", Defines.ARRAY)
          .add("undefine", Defines.UNDEFINE)
          .add("include", Control.INCLUDE)
          .add("end", Control.END_OF_SOURCE)
          .add("assert", Messages.ASSERT)
          .add("display", Messages.DISPLAY)
          .add("opt", Control.OPTION)
          .add("endtest", Tests.END_TEST)
          .add("endlibrary", Blocks.END_LIBRARY)
          .add(PASSED_OVER, Directive.PASSED_OVER)
          .add("lua", Directive.lacking("").doing(SjasmplusDirectives::lua))
          .add(
              "endlua includelua shellexec",
              Directive.lacking("use macros and repeats, or a script that writes an include file"))
          .add("mmu slot page defdevice", Directive.lacking(NO_PAGES))
          .add(
              "savesna savenex savetap emptytap savetrd emptytrd savehob savedev save3dos"
                  + " saveamsdos savecdt savecpcsna savecpr savehex tapout tapend hexout hexend",
              Directive.lacking("use `--format tap --loader`, or `SAVEBIN`"))
          .add(
              "labelslist cspectmap bplist setbp setbreakpoint",
              Directive.lacking("remove it, and use --symbols"))
          .add(
              "inchob inctrd",
              Directive.lacking("take the file out of its container, and use `INCBIN`"))
          .add("fpos size", Directive.lacking("use `ds`, or a region's `fill`"))
          .addMarked(OwnDirectives.TABLE)
          .families(Repeats::prefix)
          .build();

  private SjasmplusDirectives() {}

  private static Directive withoutPage(Directive directive) {
    return directive.doing(
        (statement, context) -> {
          List<Text> operands = context.operands(statement, 1, 2);
          if (operands.size() == 2) {
            throw operands
                .getLast()
                .mistake(
                    AsmCode.UNSUPPORTED,
                    "memory pages are not supported",
                    "use a region for each bank");
          }
          directive.run(statement, context);
        });
  }

  /** Its script is no assembly, and would give an error a line. */
  private static void lua(Statement statement, Context context) {
    Text line = context.nextLine();
    while (line != null && !context.statements.first(line).says("endlua")) {
      line = context.nextLine();
    }
    throw statement.lacking("use macros and repeats, or a script that writes an include file");
  }
}
