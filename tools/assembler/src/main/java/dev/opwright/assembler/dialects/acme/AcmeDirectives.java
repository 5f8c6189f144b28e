package dev.opwright.assembler.dialects.acme;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.opwright.assembler.directives.Control;
import dev.opwright.assembler.directives.Destinations;
import dev.opwright.assembler.directives.Messages;
import dev.opwright.assembler.directives.Processors;
import dev.opwright.assembler.directives.Tests;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.DirectiveTable;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Linked;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Source;
import dev.opwright.images.ImageFormat;
import dev.opwright.images.WriteOptions;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** ACME's pseudo opcodes. */
final class AcmeDirectives {
  private static final Directive ASSIGNMENT =
      Directive.of(
          (statement, context) -> assign(statement, false, context),
          Trait.TAKES_LABEL,
          Trait.NEUTRAL);

  static final DirectiveTable TABLE =
      DirectiveTable.withMarks("!")
          .add("=", ASSIGNMENT)
          .add(
              ".set",
              Tests.orElse(
                  Directive.of(
                      (statement, context) ->
                          assign(context.statements.first(statement.operands()), true, context),
                      Trait.NEUTRAL)))
          .add(".8 .08 .by .byte", AcmeData.numbers(1, ByteOrder.LITTLE_ENDIAN))
          .add(".16 .wo .word .le16", AcmeData.numbers(2, ByteOrder.LITTLE_ENDIAN))
          .add(".24 .le24", AcmeData.numbers(3, ByteOrder.LITTLE_ENDIAN))
          .add(".32 .le32", AcmeData.numbers(4, ByteOrder.LITTLE_ENDIAN))
          .add(".be16", AcmeData.numbers(2, ByteOrder.BIG_ENDIAN))
          .add(".be24", AcmeData.numbers(3, ByteOrder.BIG_ENDIAN))
          .add(".be32", AcmeData.numbers(4, ByteOrder.BIG_ENDIAN))
          .add(".h .hex", AcmeData.HEX)
          .add(".fi .fill", AcmeData.FILL)
          .add(".align", AcmeData.ALIGN)
          .add(".bin .binary", AcmeData.BINARY)
          .add(".tx .text", AcmeData.TEXT)
          .add(".raw", AcmeData.converting(Conversions.RAW, AcmeData.TEXT))
          .add(".pet", AcmeData.converting(Conversions.PETSCII, AcmeData.TEXT))
          .add(".scr", AcmeData.converting(Conversions.SCREEN, AcmeData.TEXT))
          .add(".scrxor", AcmeData.MASKED_SCREEN_CODES)
          .add(".ct .convtab", Conversions.TABLE)
          .add(".xor", Conversions.XOR)
          .add(".skip", Counter.SKIP)
          .add(".pseudopc", Counter.PSEUDO)
          .add(".initmem", Counter.BACKGROUND)
          .add(".to", Directive.of(AcmeDirectives::output, Trait.NEUTRAL))
          .add(".sl .symbollist", Directive.of(AcmeDirectives::symbolList, Trait.NEUTRAL))
          .add(".src .source", Control.INCLUDE)
          .add(
              ".eof .endoffile",
              Directive.of(
                  (statement, context) -> {
                    context.noOperands(statement);
                    context.inputs.end(false);
                  },
                  Trait.ALONE))
          .add(
              ".zn .zone",
              Directive.of(
                  (statement, context) ->
                      new Braces(statement, context)
                          .change(() -> Symbols.of(context).enterZone(false)),
                  Trait.ALONE))
          .add(".if .ifdef .ifndef", Flow.IF)
          .add(".for", Flow.FOR)
          .add(".do .while", Flow.DO)
          .add(".macro", AcmeMacros.DEFINE)
          .add(".warn", saying(AsmCode.RAISED))
          .add(".error .serious", saying(AsmCode.ASSERTION))
          .add(".addr .address", Directive.of(AcmeDirectives::address))
          .add(".cpu", Directive.of(AcmeDirectives::processor))
          .add(".al .as .rl .rs", Directive.lacking("the widths of operands have no modes"))
          .add(".cbm", Directive.lacking("write `!ct pet`"))
          .add(".sz .subzone", Directive.lacking("write `!zone { ... }`"))
          .add(".realpc", Directive.lacking("write `!pseudopc ADDRESS { ... }`"))
          .add(".test", Tests.TEST)
          .add("endtest", Tests.END_TEST)
          .add(".assert", Messages.ASSERT)
          .build();

  /** Which files the source has named, since only the first of each kind counts. */
  private static final class Named implements Context.State {
    final Set<String> kinds = new HashSet<>();
  }

  private AcmeDirectives() {}

  /** {@code NAME[+BYTES] = VALUE}, or {@code * = ADDRESS}. */
  private static void assign(Statement statement, boolean mayChange, Context context) {
    if (!(statement.label() instanceof Text label) || !statement.word().is("=")) {
      throw statement.whole().mistake(AsmCode.SYNTAX, "expected `NAME = VALUE`");
    } else if (label.is("*")) {
      Counter.of(context).origin(statement, context);
      return;
    }
    Text name = context.syntax.firstWord(label);
    Value value = ValueParser.parse(statement.operands(), context);
    if (name.end() < label.end() && label.at(name.end()) == '+') {
      value =
          new Value.Whole(
              value.whole(label, context).value(), label.at(label.end() - 1) - '0', false);
    }
    Symbols.of(context).assign(name, value, mayChange, context);
  }

  /** It marks names for a check of types that is not made here. */
  private static void address(Statement statement, Context context) {
    if (statement.operands().first() == '{') {
      new Braces(statement, context).change(() -> () -> {});
      return;
    }
    Statement marked = context.statements.first(statement.operands());
    if (marked.label() instanceof Text label && marked.body().isEmpty()) {
      Symbols.of(context).label(label, context);
    } else {
      assign(marked, false, context);
    }
  }

  private static void processor(Statement statement, Context context) {
    var block = new Braces(statement, context);
    block.change(
        () -> {
          String before = context.options.processor();
          // To ACME, the 65C02 is the part without Rockwell's and WDC's additions.
          Processors.select(
              block.head, block.head.is("65c02") ? "65sc02" : block.head.toString(), context);
          return () -> context.options.select(before);
        });
  }

  private static Directive saying(AsmCode code) {
    return Directive.of(
        (statement, context) -> {
          var parts = new ArrayList<Object>();
          for (Text item : ValueParser.split(statement.operands(), context)) {
            for (Value value : AcmeData.flatten(ValueParser.parse(item, context))) {
              parts.add(
                  value instanceof Value.Characters(String bytes)
                      ? new String(bytes.getBytes(ISO_8859_1), UTF_8)
                      : value instanceof Value.Fraction(double it)
                          ? Double.toString(it)
                          : value.whole(item, context).value());
            }
          }
          context.out.request(
              new Request.Message(statement.body(), context.sections.fragment(), code, parts));
        },
        Trait.NEUTRAL);
  }

  private static void write(
      Statement statement,
      Text name,
      boolean isMain,
      Context context,
      Function<Linked, byte[]> contents) {
    // With -o, the name after `!to` is not used, and otherwise writing it checks where it leads.
    String written = context.strings.plain(name);
    String file =
        isMain && written.startsWith("../") && written.matches("\\P{Cntrl}*")
            ? written
            : Destinations.outputName(name, context);
    if (!context.state(Named.class, Named::new).kinds.add(isMain ? "output" : "symbol list")) {
      context.report(
          statement
              .body()
              .finding(AsmCode.RAISED, "an earlier line has named this file, and holds"));
    } else if (!isMain || !context.sections.regions().isFloating()) {
      context.out.request(
          new Request.Files(
              statement.body(), isMain, linked -> Map.of(file, contents.apply(linked))));
    }
  }

  /** {@code !to FILE[, cbm | plain | apple]}, which an output among the options overrides. */
  private static void output(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 2);
    String format =
        operands.size() > 1 ? operands.getLast().toString().toLowerCase(Locale.ROOT) : "cbm";
    if (!format.matches("cbm|plain|apple")) {
      throw operands.getLast().mistake(AsmCode.SYNTAX, "expected `cbm`, `plain` or `apple`");
    }
    write(
        statement,
        operands.getFirst(),
        true,
        context,
        linked -> {
          byte[] file =
              (format.equals("plain") ? ImageFormat.BIN : ImageFormat.PRG)
                  .encode(linked.image(), WriteOptions.DEFAULT);
          // An Apple II file has its length after the load address.
          return format.equals("apple")
              ? ByteBuffer.allocate(file.length + 2)
                  .order(ByteOrder.LITTLE_ENDIAN)
                  .put(file, 0, 2)
                  .putShort((short) (file.length - 2))
                  .put(file, 2, file.length - 2)
                  .array()
              : file;
        });
  }

  /** The global names, as lines that {@code !source} reads. */
  private static void symbolList(Statement statement, Context context) {
    Text place = statement.body();
    write(
        statement,
        context.operand(statement),
        false,
        context,
        linked ->
            Source.bytes(
                linked.object().symbols().stream()
                    .filter(it -> it.value() != null && !it.usage().hidden())
                    .sorted(Comparator.comparing(it -> it.name().text()))
                    .map(
                        it ->
                            "\t%s\t= $%x\n"
                                .formatted(
                                    it.name().text(),
                                    linked.value(place, new Use(it.name(), null))))
                    .collect(Collectors.joining())));
  }
}
