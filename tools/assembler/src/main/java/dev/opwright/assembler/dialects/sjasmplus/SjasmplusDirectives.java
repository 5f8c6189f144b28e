package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.directives.Blocks;
import dev.opwright.assembler.directives.Conditions;
import dev.opwright.assembler.directives.Control;
import dev.opwright.assembler.directives.Data;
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
import dev.opwright.assembler.gather.DirectiveTable;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sjasmplus's directives. */
final class SjasmplusDirectives {
  /** What local labels belong to at the start, and after the start or the end of a module. */
  static final String NO_LABEL = "_";

  /**
   * The options of {@code OPT} that are passed over: a failed build never writes a file, and we
   * give none of those warnings.
   */
  private static final List<String> PASSED_OVER = List.of("--cleanonerror", "-W\\w[\\w-]*");

  private static final Directive END_PHASE =
      displacing(
          Placement.END_PHASE.doing(
              (statement, context) -> {
                Placement.END_PHASE.run(statement, context);
                LabelPages.of(context).displacements.put(context.sections.fragment(), -1);
              }));
  private static final Directive END_MODULE = moduleBoundary(Blocks.END_MODULE);

  /** The directives that are refused as labels without a colon. */
  static final Set<Directive> ENDS =
      Set.of(
          END_PHASE,
          END_MODULE,
          Streams.END_OUTPUT,
          Relocatable.START,
          Relocatable.END,
          RelocationTables.TABLE);

  private static final Conditions.Test IS_DEFINE =
      (statement, context) -> context.substitution.isDefined(context.name(statement.operands()));
  static final DirectiveTable TABLE =
      DirectiveTable.withMarks(".!")
          .add("org", Placement.ORIGIN.doing(SjasmplusDirectives::origin))
          .add("disp phase textarea", displacing(Placement.PHASE.doing(SjasmplusDirectives::phase)))
          .add("ent endt dephase unphase", END_PHASE)
          .add("align", Placement.ALIGN.doing(SjasmplusDirectives::align))
          .add("output", Streams.OUTPUT)
          .add("outend", Streams.END_OUTPUT)
          .add("fpos", Streams.POSITION)
          .add("size", Streams.SIZE)
          .add("tapout", Streams.TAPE)
          .add("tapend", Streams.END_TAPE)
          .add("hexout", Streams.HEX)
          .add("hexend", Streams.END_HEX)
          .add("device", Devices.DEVICE)
          .add("defdevice", Devices.DEFINE)
          .add("slot", Slots.SLOT)
          .add("page", Slots.PAGE)
          .add("mmu", Slots.MMU)
          .add("savebin", MemoryFiles.BINARY)
          .add("savedev", MemoryFiles.PAGES)
          .add("savesna", MemoryFiles.SNAPSHOT)
          .add("save3dos", MemoryFiles.PLUS3DOS)
          .add("saveamsdos", MemoryFiles.AMSDOS)
          .add("savehex", MemoryFiles.HEX)
          .add("savenex", NexFile.SAVE)
          .add("emptytap", Tapes.EMPTY_TAP)
          .add("savetap", Tapes.TAP)
          .add("savecdt", Tapes.CDT)
          .add("labelslist", LabelFiles.LABELS)
          .add("cspectmap", LabelFiles.CSPECT)
          .add("bplist", LabelFiles.BREAKPOINTS)
          .add("setbp setbreakpoint", LabelFiles.BREAKPOINT)
          .add("sldopt", SourceLevelData.OPTION)
          .add("relocate_start", Relocatable.START)
          .add("relocate_end", Relocatable.END)
          .add("relocate_table", RelocationTables.TABLE)
          .add("db defb byte dm defm", Data.BYTES)
          .add("dw defw word", Data.WORDS)
          .add("d24", Data.bits(24))
          .add("dd defd dword", Data.bits(32))
          .add("dz", Data.ZERO_AT_END)
          .add("dc", Data.TOP_BIT_ENDS_STRINGS)
          .add("abyte abytec abytez", Data.SHIFTED.doing(SjasmplusDirectives::shifted))
          .add("dp defp", Data.COUNTED)
          .add("encoding", Control.ENCODING.doing(SjasmplusDirectives::encoding))
          .add("dh defh hex", Data.HEX)
          .add("dg defg", Data.PICTURE)
          .add("ds defs block", Reservations.BLOCK)
          .add("incbin binary insert", joining(Data.BINARY))
          .add("inchob", Data.of(SjasmplusDirectives::hobeta))
          .add("equ", Definitions.EQU)
          .add("defl = :=", Definitions.DEFL)
          .add("export", Visibility.EXPORT)
          .add("module", moduleBoundary(Blocks.MODULE_IN_PLACE))
          .add("endmodule endmod", END_MODULE)
          .add("struct", Structures.OF_DATA_LINES)
          .add("ends", Structures.END)
          .add("if", Conditions.IF)
          .add("ifn", Conditions.IF_ZERO)
          .add("ifdef", Conditions.when(IS_DEFINE))
          .add("ifndef", Conditions.when(IS_DEFINE.negated()))
          .add("ifused", Conditions.when(Conditions.USED))
          .add("ifnused", Conditions.when(Conditions.USED.negated()))
          .add("elseif", indented(Conditions.orWhen(SjasmplusDirectives::holds)))
          .add("else", indented(Conditions.ELSE))
          .add("endif", Conditions.END_IF)
          .add("macro", Repeats.MACRO)
          .add("dup rept", Definitions.DUP)
          .add("while", Repeats.WHILE)
          .add("endm edup endr endw", Repeats.END)
          .add("define", Definitions.DEFINE)
          .add("defarray", Definitions.DEFARRAY)
          .add("undefine", Definitions.UNDEFINE)
          .add("include", joining(Control.INCLUDE))
          .add("end", Control.END_OF_SOURCE)
          .add("assert", Messages.ASSERT_WITH_ANY_TEXT)
          .add("display", Messages.DISPLAY)
          .add("opt", Switches.OPT)
          .add("endtest", Tests.END_TEST)
          .add("endlibrary", Blocks.END_LIBRARY)
          .add("lua", Directive.lacking("").doing(SjasmplusDirectives::lua))
          .add(
              "endlua includelua shellexec",
              Directive.lacking("use macros and repeats, or a script that writes an include file"))
          .add("memorymap", Directive.lacking("remove it; sjasmplus only reserves the word"))
          .add("emptytrd", Disks.EMPTY)
          .add("savetrd", Disks.SAVE)
          .add(
              "savehob savecpcsna savecpr",
              Directive.lacking("use `SAVEBIN`, and a tool for that container"))
          .add("inctrd", Directive.lacking("take the file out of its container, and use `INCBIN`"))
          .add("#line", Directive.lacking("remove it; findings name the real place"))
          .addMarked(OwnDirectives.TABLE)
          .families(SjasmplusDirectives::family)
          .build();

  private SjasmplusDirectives() {}

  static boolean passesOverOption(String option) {
    return PASSED_OVER.stream().anyMatch(option::matches);
  }

  /** {@code .4 nop}; and {@code @db}, which passes over a macro of the directive's name. */
  private static @Nullable Directive family(Text word) {
    if (word.is("@") && !word.startsLine()) {
      return Directive.of(
          (statement, context) -> {
            Statement plain = context.statements.first(statement.operands());
            if (plain.directive() instanceof Directive directive) {
              directive.run(plain, context);
            } else {
              context.dialect.instruction(plain, context);
            }
          });
    }
    return word.first() == '@' && word.end() > word.start() + 1 && !word.startsLine()
        ? TABLE.find(word.after(word.start() + 1).toString().toLowerCase(Locale.ROOT))
        : Repeats.prefix(word);
  }

  static Refusal unindented(Text word) {
    return word.mistake(
        AsmCode.SYNTAX,
        "in the first column, sjasmplus takes " + word.quoted() + " for a label",
        "indent it, or use `OPT --dirbol`; if it is a label, add a colon");
  }

  private static Directive joining(Directive directive) {
    return directive.doing(
        (statement, context) -> directive.run(Arguments.joined(statement, context), context));
  }

  /** {@code INCHOB FILE[, SKIP[, COUNT]]}: the data of a file in the Hobeta format. */
  private static void hobeta(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 3);
    byte[] file = context.files.binary(operands.getFirst());
    int header = 17;
    long size = file.length < header ? 0 : (file[11] & 0xFF) | (file[12] & 0xFF) << 8;
    long skip =
        operands.size() > 1 && !operands.get(1).isEmpty()
            ? context.decide(operands.get(1), statement)
            : 0;
    long count = operands.size() > 2 ? context.decide(operands.get(2), statement) : size - skip;
    Data.includeRange(
        statement, file, skip < 0 ? -1 : header + skip, header + skip + count, context);
  }

  private static Directive indented(Directive directive) {
    return directive.doing(
        (statement, context) -> {
          directive.run(statement, context);
          if (statement.body().startsLine()
              && !Switches.of(context).has(Switches.Switch.DIRECTIVES_IN_FIRST_COLUMN)) {
            throw unindented(statement.word());
          }
        });
  }

  /** The line of an {@code ELSEIF} is being skipped, so its defines are not yet replaced. */
  private static boolean holds(Statement statement, Context context) {
    return context.decide(Replacements.apply(statement.operands(), context), statement) != 0;
  }

  /** {@code ORG ADDRESS[, PAGE]}. */
  static void origin(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 2);
    Statement plain = statement.upTo(operands.getFirst().end());
    if (Placement.phaseOf(context).isOpen()) {
      displacing(Placement.PHASE).run(plain, context);
    } else {
      LabelSizes.of(context).endAll(context);
      Slots.of(context).change(() -> Placement.ORIGIN.run(plain, context), context);
    }
    if (operands.size() > 1) {
      Slots.page(operands.getLast(), statement, context);
    }
  }

  /** {@code DISP ADDRESS[, PAGE]}. */
  private static void phase(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 2);
    if (Placement.phaseOf(context).isOpen()) {
      throw statement
          .body()
          .mistake(
              AsmCode.UNBALANCED,
              statement.word().quoted() + " cannot nest",
              "end the open one with `ENT`, or change its address with `ORG`");
    }
    Placement.PHASE.run(statement.upTo(operands.getFirst().end()), context);
    if (operands.size() > 1) {
      int page =
          Slots.pageNumber(
              operands.getLast(), Devices.of(context).require(statement.word()).device(), context);
      LabelPages.of(context).displacements.put(context.sections.fragment(), page);
    }
  }

  private static Directive displacing(Directive directive) {
    return directive.doing(
        (statement, context) ->
            LabelSizes.of(context).displace(() -> directive.run(statement, context), context));
  }

  private static Directive moduleBoundary(Directive directive) {
    return directive.doing(
        (statement, context) -> {
          LabelSizes.of(context).endAll(context);
          directive.run(statement, context);
          context.names.setLastLabel(NO_LABEL);
        });
  }

  private static void align(Statement statement, Context context) {
    context.operands(statement, 0, 2);
    Placement.align(statement, context, false, new Tail.Padding.Skip());
  }

  private static void shifted(Statement statement, Context context) {
    for (Text item : context.list(statement)) {
      if (item.toString().matches(".*[\"'][ZC]( *\\.\\..*)?")) {
        throw item.mistake(
            AsmCode.UNSUPPORTED,
            "a string's suffix is not supported in " + statement.word().quoted(),
            "use `ABYTEZ` or `ABYTEC`");
      }
    }
    Data.SHIFTED.run(statement, context);
  }

  /** "WIN" leaves bytes as they are. Without a string, this is our own {@code .encoding}. */
  private static void encoding(Statement statement, Context context) {
    if (Character.isLetterOrDigit(statement.operands().first())
        && !context.syntax.firstWord(statement.operands()).equals(statement.operands())) {
      Control.ENCODING.run(statement, context);
    } else if (!context.strings.plain(context.operand(statement)).equalsIgnoreCase("win")) {
      throw statement.lacking("convert the file, or use `.charmap`");
    }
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
