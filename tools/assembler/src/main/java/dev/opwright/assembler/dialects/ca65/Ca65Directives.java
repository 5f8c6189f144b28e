package dev.opwright.assembler.dialects.ca65;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.assembler.directives.Assignments;
import dev.opwright.assembler.directives.Blocks;
import dev.opwright.assembler.directives.Conditions;
import dev.opwright.assembler.directives.Control;
import dev.opwright.assembler.directives.Data;
import dev.opwright.assembler.directives.Defines;
import dev.opwright.assembler.directives.Messages;
import dev.opwright.assembler.directives.OwnDirectives;
import dev.opwright.assembler.directives.Processors;
import dev.opwright.assembler.directives.Repeats;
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
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;

/** Ca65's directives. */
final class Ca65Directives {
  /**
   * These only shape a listing or a debugger's file, or concern modes that a processor cannot leave
   * here. Any exported name may be used without {@code .autoimport}.
   */
  private static final String PASSED_OVER =
      ".dbg .debuginfo .fileopt .fopt .list .listbytes .pagelen .pagelength .autoimport .smart";

  static final Directive CONSTANT = Assignments.CONSTANT.doing(Ca65Directives::constant);

  private static final Conditions.Test DEFINED =
      (statement, context) -> Ca65Functions.isDefined(statement.operands(), context);
  private static final Conditions.Test REFERENCED =
      (statement, context) -> Ca65Functions.isReferenced(statement.operands(), context);
  private static final Conditions.Test IS_CONSTANT =
      (statement, context) -> Ca65Functions.isConstant(statement.operands(), context);

  static final DirectiveTable TABLE =
      DirectiveTable.withMarks(".!")
          .add(".org", Segments.ORIGIN)
          .add(".reloc", Segments.RELOCATE)
          .add(".align", Segments.ALIGN)
          .add(".res", Segments.RESERVE)
          .add(".segment", Segments.SEGMENT)
          .add(".code", Segments.switching(SectionChoice.named(Section.FIRST)))
          .add(".rodata", Segments.switching(SectionChoice.named("RODATA")))
          .add(".data", Segments.switching(SectionChoice.named("DATA")))
          .add(".bss", Segments.switching(SectionChoice.named("BSS")))
          .add(".zeropage", Segments.switching(SectionChoice.named(Regions.FIRST_PAGE)))
          .add(".pushseg", SectionChoice.PUSH)
          .add(".popseg", Segments.switching(SectionChoice.POP))
          .add(".byte .byt", Features.values(Data.BYTES, 8))
          .add(".word .addr", Features.values(Data.bits(16), 16))
          .add(".faraddr", Features.values(Data.bits(24), 24))
          .add(".dword", Features.values(Data.bits(32), 32))
          .add(".dbyt", Data.parts(Operator.HIGH, Operator.LOW))
          .add(".lobytes", Data.parts(Operator.LOW))
          .add(".hibytes", Data.parts(Operator.HIGH))
          .add(".bankbytes", Data.parts(Operator.BANK))
          .add(".asciiz", Data.ZERO_AT_END)
          .add(".charmap", Data.CHARACTER_MAP)
          .add(".incbin", Data.of(Ca65Directives::binary))
          .add("= :=", CONSTANT)
          .add(".set", Assignments.VARIABLE)
          .add(".export .exportzp .import .importzp .forceimport .global .globalzp", Scopes.EXPORT)
          .add(".local", Visibility.LOCAL)
          .add(".proc", Scopes.PROCEDURE)
          .add(".endproc", Blocks.closing(".endproc", ".proc"))
          .add(".scope", Scopes.SCOPE)
          .add(".endscope", Blocks.closing(".endscope", ".scope"))
          .add(".struct .union .enum", Records.STRUCT)
          .add(".endstruct .endunion .endenum", Records.END)
          .add(".tag", Records.TAG)
          .add(".if", Conditions.IF)
          .add(".ifdef", Conditions.when(DEFINED))
          .add(".ifndef", Conditions.when(DEFINED.negated()))
          .add(".ifref", Conditions.when(REFERENCED))
          .add(".ifnref", Conditions.when(REFERENCED.negated()))
          .add(".ifconst", Conditions.when(IS_CONSTANT))
          .add(".ifnconst", Conditions.when(IS_CONSTANT.negated()))
          .add(".ifblank", Conditions.IF_BLANK)
          .add(".ifnblank", Conditions.IF_NOT_BLANK)
          .add(
              ".ifp02 .ifpsc02 .ifpc02 .ifp816 .ifp4510",
              Conditions.when(
                  (statement, context) ->
                      context
                          .options
                          .processor()
                          .equalsIgnoreCase(processorOf(statement, context))))
          .add(".elseif", Conditions.orWhen(Ca65Directives::holds))
          .add(".else", Conditions.ELSE)
          .add(".endif", Conditions.END_IF)
          .add(".macro .mac", Repeats.MACRO)
          .add(".repeat", Repeats.REPEAT)
          .add(".endmacro .endmac .endrepeat .endrep", Repeats.END)
          .add(".exitmacro .exitmac", Repeats.EXIT)
          .add(".delmacro .delmac", Repeats.PURGE)
          .add(".define", Defines.DEFINE.doing(Ca65Directives::define))
          .add(".undefine .undef", Defines.UNDEFINE)
          .add(".include", Control.INCLUDE)
          .add(".end", Control.END_OF_SOURCE)
          .add(".error .fatal", Messages.ERROR)
          .add(".warning", Messages.WARNING)
          .add(".out", Messages.MESSAGE)
          .add("assert", Messages.ASSERT)
          .add(".feature", Directive.of(Features::feature))
          .add(".setcpu", Control.PROCESSOR)
          .add(".pushcpu", Processors.PUSH)
          .add(".popcpu", Processors.POP)
          .add(
              ".p02 .psc02 .pc02 .p816 .p4510",
              Directive.of(
                  (statement, context) ->
                      Processors.select(statement.word(), processorOf(statement, context), context),
                  Trait.ALONE))
          .add(".case", Features.onlyWith("(?i)\\+|on|", "use -i, for the whole build"))
          .add(".linecont", Features.CONTINUATION)
          .add(".localchar", Features.onlyWith("'@'", "start cheap local labels with `@`"))
          .add("endtest", Tests.END_TEST)
          .add("endlibrary", Blocks.END_LIBRARY)
          .add(PASSED_OVER, Directive.PASSED_OVER)
          .add(".a8 .a16 .i8 .i16", Directive.lacking("the widths of operands have no modes"))
          .add(
              ".condes .constructor .destructor .interruptor",
              Directive.lacking("write the table of routines yourself"))
          .add(".macpack", Directive.of(Ca65Directives::macroPackage))
          .add(
              ".pushcharmap",
              Directive.of(
                  (statement, context) -> {
                    context.noOperands(statement);
                    context.strings.pushMap();
                  },
                  Trait.ALONE))
          .add(".popcharmap", Directive.of(Ca65Directives::popCharacterMap, Trait.ALONE))
          .add(".literal", Data.of(Ca65Directives::literal))
          .add(
              ".referto .refto",
              Directive.of(
                  (statement, context) ->
                      context.out.use(
                          Ca65Functions.lookUp(context.operand(statement), "", context)),
                  Trait.NEUTRAL))
          .addMarked(OwnDirectives.TABLE)
          .build();

  private Ca65Directives() {}

  /** {@code .pc02} and {@code .ifpc02} name the 65C02. */
  private static String processorOf(Statement statement, Context context) {
    context.noOperands(statement);
    String rest = statement.word().toString().replaceFirst("(?i).(if)?p", "");
    return rest.startsWith("4") ? rest : "65" + rest;
  }

  private static void constant(Statement statement, Context context) {
    Assignments.CONSTANT.run(statement, context);
    if (statement.label() instanceof Text label && !label.is("*")) {
      Binding name = context.names.toDefine(label.toString());
      if (name.value instanceof Expression value && !(value instanceof Literal)) {
        AddressSizes.of(context).definitions.put(name, value);
      }
    }
  }

  /** The line of an {@code .elseif} is being skipped, so nothing in it is replaced yet. */
  private static boolean holds(Statement statement, Context context) {
    return context.decide(
            context.dialect.macros.substitute(statement.operands(), context), statement)
        != 0;
  }

  private static void macroPackage(Statement statement, Context context) {
    Text name = context.operand(statement);
    String file = context.name(name).toLowerCase(Locale.ROOT) + ".mac";
    try (InputStream text = Ca65Directives.class.getResourceAsStream(file)) {
      if (text == null) {
        throw name.mistake(
            AsmCode.UNSUPPORTED,
            "there is no macro package " + name.quoted(),
            "there are apple2, atari, cbm, cpu, generic and longbranch");
      }
      context.files.include(
          Source.of("<" + file + ">", new String(text.readAllBytes(), UTF_8)), statement);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void popCharacterMap(Statement statement, Context context) {
    context.noOperands(statement);
    if (!context.strings.popMap()) {
      throw statement.unopened(".pushcharmap");
    }
  }

  /** Bytes and strings, past the character map. */
  private static void literal(Statement statement, Context context) {
    context.strings.pushMap();
    context.strings.clearMap();
    try {
      Data.BYTES.run(statement, context);
    } finally {
      context.strings.popMap();
    }
  }

  /** Space may stand before the parameters. */
  private static void define(Statement statement, Context context) {
    Text name = context.syntax.firstWord(statement.operands());
    Text rest = statement.operands().after(name.end());
    Text list = rest.part(rest.start(), context.syntax.endOfParentheses(rest, rest.start()));
    if (list.toString().matches("\\(\\s*[A-Za-z_][\\w\\s,]*\\)")) {
      context.substitution.define(
          context.name(name),
          context.syntax.split(list.trimmed(list.start() + 1, list.end() - 1)).stream()
              .map(context::name)
              .toList(),
          rest.after(list.end()));
    } else {
      context.substitution.define(context.name(name), rest.toString());
    }
  }

  /** A negative count means all the rest. */
  private static void binary(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 3);
    byte[] file = context.files.binary(operands.getFirst());
    long from = operands.size() > 1 ? context.decide(operands.get(1), statement) : 0;
    long count = operands.size() > 2 ? context.decide(operands.get(2), statement) : -1;
    Data.includeRange(statement, file, from, count < 0 ? file.length : from + count, context);
  }
}
