package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.directives.Assignments;
import dev.opwright.assembler.directives.Blocks;
import dev.opwright.assembler.directives.Conditions;
import dev.opwright.assembler.directives.Control;
import dev.opwright.assembler.directives.Data;
import dev.opwright.assembler.directives.ElfSections;
import dev.opwright.assembler.directives.Messages;
import dev.opwright.assembler.directives.OwnDirectives;
import dev.opwright.assembler.directives.Placement;
import dev.opwright.assembler.directives.Repeats;
import dev.opwright.assembler.directives.Reservations;
import dev.opwright.assembler.directives.SectionChoice;
import dev.opwright.assembler.directives.Tests;
import dev.opwright.assembler.directives.Visibility;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.DirectiveTable;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The directives of GNU as. */
final class GnuDirectives {
  /** These only serve debuggers, listings and dynamic linking. So does every {@code .cfi_*}. */
  private static final String PASSED_OVER =
      ".file .ident .attribute .loc .loc_mark_labels .extern .hidden .protected .internal .addrsig"
          + " .addrsig_sym .list .nolist .eject .title .sbttl .variant_cc .func .endfunc";

  /** The names that {@code .local} has declared. */
  private static final class Locals implements Context.State {
    final Set<Binding> names = new HashSet<>();
  }

  static final DirectiveTable TABLE =
      DirectiveTable.withMarks(".!")
          .add(".org", Directive.of(GnuDirectives::origin, Trait.NEUTRAL))
          .add(".align .p2align", Placement.ALIGN_TO_POWER)
          .add(".balign", Placement.ALIGN)
          .add(".section", ElfSections.SECTION)
          .add(".pushsection", ElfSections.PUSH)
          .add(".popsection", SectionChoice.POP)
          .add(".previous", SectionChoice.PREVIOUS)
          .add(".text", standard(".text"))
          .add(".data", standard(".data"))
          .add(".rodata", standard(".rodata"))
          .add(".bss", standard(".bss"))
          .add(".byte .ascii .dc.b", orNothing(Data.BYTES))
          .add(".asciz .string", orNothing(Data.ZERO_AFTER_EACH_STRING))
          .add(".word", orNothing(Data.WORDS))
          .add(".2byte .half .short .hword .dc .dc.w", orNothing(Data.bits(16)))
          .add(".4byte .long .int .dc.l", orNothing(Data.bits(32)))
          .add(".8byte .quad .dword", orNothing(Data.bits(64)))
          .add(".float .single", Data.FLOATS)
          .add(".double", Data.DOUBLES)
          .add(".uleb128", Data.UNSIGNED_LEB128)
          .add(".sleb128", Data.SIGNED_LEB128)
          .add(".space .skip .zero", Reservations.LATE_SPACE)
          .add(".fill", Data.of(GnuDirectives::fill))
          .add(".incbin", Data.BINARY)
          .add(".comm .lcomm", Directive.of(GnuDirectives::common, Trait.NEUTRAL))
          .add(".equ .set =", Assignments.VARIABLE)
          .add(".equiv", Assignments.CONSTANT)
          .add(".global .globl", Visibility.GLOBAL)
          .add(".weak", Visibility.WEAK)
          .add(".local", Directive.of(GnuDirectives::local, Trait.NEUTRAL))
          .add(".type", Visibility.TYPE)
          .add(".size", Visibility.SIZE)
          .add(".if .ifne", Conditions.IF)
          .add(".ifeq", Conditions.IF_ZERO)
          .add(".ifgt .ifge .iflt .ifle", Conditions.IF_SIGN)
          .add(".ifdef", Conditions.IF_DEFINED)
          .add(".ifndef .ifnotdef", Conditions.IF_UNDEFINED)
          .add(".ifb", Conditions.IF_BLANK)
          .add(".ifnb", Conditions.IF_NOT_BLANK)
          .add(".ifc .ifeqs", Conditions.when(Conditions.SAME_TEXT))
          .add(".ifnc .ifnes", Conditions.when(Conditions.SAME_TEXT.negated()))
          .add(".elseif", Conditions.ELSE_IF)
          .add(".else", Conditions.ELSE)
          .add(".endif", Conditions.END_IF)
          .add(".macro", Repeats.MACRO)
          .add(".rept", Repeats.REPEAT)
          .add(".irp", Repeats.FOR_EACH)
          .add(".irpc", Repeats.FOR_EACH_LETTER)
          .add(".endm .endr", Repeats.END)
          .add(".exitm", Repeats.EXIT)
          .add(".purgem", Repeats.PURGE)
          .add(".include", Control.INCLUDE)
          .add(".end", Control.END_OF_SOURCE)
          .add(".error .err", Messages.ERROR)
          .add(".warning", Messages.WARNING)
          .add(".print", Messages.MESSAGE)
          .add(".option", Control.OPTION)
          .add("assert", Messages.ASSERT)
          .add("endtest", Tests.END_TEST)
          .add("endlibrary", Blocks.END_LIBRARY)
          .add(PASSED_OVER, Directive.PASSED_OVER)
          .add(
              ".insn .altmacro .subsection .reloc .struct .ds",
              Directive.lacking("docs/dialects.md says what to use instead"))
          .addMarked(OwnDirectives.TABLE)
          .families(word -> word.hasAt(word.start(), ".cfi_") ? Directive.PASSED_OVER : null)
          .build();

  private GnuDirectives() {}

  private static Directive orNothing(Directive list) {
    return list.doing(
        (statement, context) -> {
          if (!statement.operands().isEmpty()) {
            list.run(statement, context);
          }
        });
  }

  private static Directive standard(String section) {
    return SectionChoice.PUSH.doing(
        (statement, context) -> {
          if (!statement.operands().isEmpty() && !statement.operands().is("0")) {
            throw statement
                .operands()
                .mistake(AsmCode.UNSUPPORTED, "subsections are not supported", "use `.section`");
          }
          SectionChoice.enter(statement.body(), section, null, null, context);
        });
  }

  /** The sections whose address a first {@code .org} has set, and those addresses. */
  private static final class Origins implements Context.State {
    final Map<String, Long> starts = new HashMap<>();
  }

  /**
   * Before a section's first byte, it sets the section's address, and later numbers from there up
   * are addresses too. Any other number counts from this source's part of the section.
   */
  private static void origin(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 2);
    Expression target = context.parse(operands.getFirst());
    long value = context.evaluator.decide(target);
    boolean known = context.evaluator.hasValue();
    boolean isNumber = context.evaluator.addresses(target) == 0;
    Map<String, Long> starts = context.state(Origins.class, Origins::new).starts;
    String section = context.sections.name();
    if (isNumber && operands.size() == 1 && context.sections.isEmpty()) {
      context.out.move(statement.body(), Tail.Move.Kind.START, target);
      starts.put(section, value);
    } else if (isNumber
        && known
        && operands.size() == 1
        && starts.get(section) instanceof Long start
        && Long.compareUnsigned(value, start) >= 0) {
      context.out.move(statement.body(), Tail.Move.Kind.ORIGIN, target);
    } else {
      Expression goal =
          isNumber ? new Infix(Operator.ADD, context.sections.start(), target) : target;
      Expression fill = operands.size() > 1 ? context.parse(operands.getLast()) : Expression.ZERO;
      context.out.fill(
          statement.body(),
          Reservations.count(new Infix(Operator.SUBTRACT, goal, context.sections.here()), context),
          fill,
          1);
    }
  }

  /** {@code .fill COUNT[, BYTES[, VALUE]]}. */
  private static void fill(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 3);
    long bytes = operands.size() > 1 ? context.decide(operands.get(1), statement) : 1;
    if (bytes < 1 || bytes > 8) {
      throw operands.get(1).mistake(AsmCode.OUT_OF_RANGE, "a value has 1 to 8 bytes");
    }
    Expression value = operands.size() > 2 ? context.parse(operands.get(2)) : Expression.ZERO;
    context.out.fill(
        operands.getFirst(),
        Reservations.count(context.parse(operands.getFirst()), context),
        value,
        new Data.Width((int) bytes * 8).cells(context));
  }

  private static void local(Statement statement, Context context) {
    context
        .list(statement)
        .forEach(
            name ->
                context
                    .state(Locals.class, Locals::new)
                    .names
                    .add(context.names.peek(context.name(name))));
  }

  /** {@code .comm NAME, SIZE[, ALIGNMENT]}: a variable among the zeros. */
  private static void common(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 2, 3);
    Text written = operands.getFirst();
    Binding name = context.names.toDefine(context.name(written));
    long size = context.decide(operands.get(1), statement);
    long alignment =
        Math.max(
            1,
            operands.size() > 2
                ? context.decide(operands.get(2), statement)
                : Math.min(16, Long.highestOneBit(size)));
    if (name.isDefined()) {
      throw written.mistake(AsmCode.DUPLICATE, written.quoted() + " is defined twice");
    } else if (statement.says("lcomm")
        || context.state(Locals.class, Locals::new).names.contains(name)) {
      context.out.allocate(name, written, size, alignment);
    } else {
      name.linkage = Linkage.COMMON;
      name.place = written;
      name.size = new Literal(size);
      name.alignment = alignment;
    }
  }
}
