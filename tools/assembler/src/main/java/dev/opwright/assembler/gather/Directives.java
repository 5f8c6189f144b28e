package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Deferred;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Hands each directive to the class that knows it, and runs those that only say something. */
final class Directives {
  private static final String SEE_DIALECTS =
      "docs/dialects.md lists what each dialect lacks, and what to use instead";

  private final Gather gather;
  private final Destinations destinations;

  Directives(Gather gather) {
    this.gather = gather;
    this.destinations = new Destinations(gather, gather.sections);
  }

  void run(Statement statement, Directive directive) {
    Placement placement = gather.placement;
    Data data = gather.data;
    Macros macros = gather.macros;
    switch (directive) {
      case ORG -> placement.origin(statement.body(), statement.operands());
      case PHASE -> placement.phase(statement);
      case DEPHASE -> placement.endPhase(statement);
      case ALIGN -> placement.align(statement, gather.syntax.is(Dialect.GNU));
      case BYTE_ALIGN, POWER_ALIGN ->
          placement.align(statement, directive == Directive.POWER_ALIGN);
      case REGION -> destinations.region(statement);
      case SECTION, PUSH_SECTION -> placement.section(statement);
      case NAMED_SECTION -> placement.namedSection(statement);
      case POP_SECTION -> placement.popSection(statement);
      case PREVIOUS_SECTION -> placement.previousSection();
      case OUTPUT -> destinations.output(statement);
      case END_OUTPUT -> gather.sections.sendTo(null);
      case SAVE -> destinations.save(statement);
      case RELOCATE_START -> placement.startRelocation(statement);
      case RELOCATE_END -> placement.endRelocation(statement);
      case RELOCATE_TABLE -> placement.relocationTable(statement);
      case BYTE,
          CELL,
          WORD,
          TWO_BYTES,
          THREE_BYTES,
          FOUR_BYTES,
          DOUBLE_WORD,
          EIGHT_BYTES,
          FLOAT,
          DOUBLE,
          STRINGS_WITH_ZERO,
          BYTES_THEN_ZERO,
          STRINGS_WITH_TOP_BIT ->
          data.list(statement, directive);
      case UNSIGNED_LEB, SIGNED_LEB -> data.leb128(statement, directive == Directive.SIGNED_LEB);
      case SHIFTED_BYTES -> data.shifted(statement);
      case PARTS_OF_WORDS -> data.partsOfWords(statement);
      case PICTURE -> data.picture(statement);
      case HEX -> data.hex(statement);
      case SPACE -> gather.reservations.space(statement);
      case FILL -> gather.reservations.fill(statement);
      case BINARY -> data.binary(statement);
      case COMMON -> gather.reservations.common(statement);
      case EQU, ASSIGN, VARIABLE -> {
        if (statement.word().is("!set") && gather.tests.isOpen()) {
          gather.tests.set(statement);
        } else {
          gather.definitions.assign(statement, directive);
        }
      }
      case IMPORT_SHORT -> gather.definitions.declareShort(statement);
      case GLOBAL, WEAK, KEEP -> gather.definitions.export(statement, directive);
      case TYPE -> gather.definitions.type(statement);
      case SIZE -> gather.definitions.size(statement);
      case LOCAL -> gather.definitions.local(statement);
      case PROC -> gather.blocks.procedure(statement);
      case END_PROC -> gather.blocks.close(statement, directive, "proc");
      case MODULE -> gather.blocks.module(statement);
      case END_MODULE -> gather.blocks.close(statement, directive, "module");
      case LIBRARY -> gather.blocks.library(statement);
      case END_LIBRARY -> gather.blocks.close(statement, directive, "!library");
      case TEST -> gather.blocks.test(statement);
      case END_TEST -> gather.blocks.close(statement, directive, "!test");
      case STRUCT, ENUM -> gather.structures.open(statement);
      case END_STRUCT -> throw Gather.unopened(statement, "struct");
      case END_ENUM -> throw Gather.unopened(statement, "enum");
      case IF,
          IF_ZERO,
          IF_DEFINED,
          IF_UNDEFINED,
          IF_BLANK,
          IF_NOT_BLANK,
          IF_SAME,
          IF_DIFFERENT,
          IF_SIGN,
          IF_USED,
          ELSE_IF,
          ELSE,
          END_IF ->
          gather.conditionals.run(statement, directive);
      case MACRO -> macros.define(statement);
      case REPEAT -> macros.repeat(statement);
      case FOR_EACH, FOR_EACH_LETTER ->
          macros.forEach(statement, directive == Directive.FOR_EACH_LETTER);
      case WHILE -> macros.repeatWhile(statement);
      case END_BODY -> throw Gather.unopened(statement, "macro` or `rept");
      case EXIT_BODY -> macros.exit(statement);
      case PURGE -> macros.purge(statement);
      case DEFINE -> macros.defineText(statement);
      case DEFINE_ARRAY -> gather.arrays.define(statement);
      case UNDEFINE -> {
        gather.substitution.undefine(gather.name(statement.operands()));
        gather.arrays.undefine(gather.name(statement.operands()));
      }
      case INCLUDE -> gather.files.include(statement);
      case END -> end(statement);
      case ASSERT -> assertion(statement);
      case ERROR -> message(statement, AsmCode.ASSERTION);
      case WARNING -> message(statement, AsmCode.RAISED);
      case MESSAGE -> message(statement, AsmCode.MESSAGE);
      case OPTION -> gather.options.read(statement);
      case ENCODING -> gather.instructions.readForced(statement);
      case CHARACTER_MAP -> mapCharacter(statement);
      case FEATURE -> feature(statement);
      case IGNORED -> {}
      case UNSUPPORTED_FILE ->
          gather.report(
              statement
                  .word()
                  .finding(
                      AsmCode.NOT_WRITTEN,
                      "the directive "
                          + statement.word().quoted()
                          + " is not supported, so its file is not written")
                  .withHelp(SEE_DIALECTS));
      case UNSUPPORTED -> unsupported(statement);
    }
  }

  /** Ends the file. Its operand is where the program starts. */
  private void end(Statement statement) {
    for (Inputs.Input input : gather.inputs.all()) {
      input.ended = true;
      if (input instanceof SourceFiles.FileInput && gather.syntax.is(Dialect.OPWRIGHT)) {
        break;
      }
    }
    if (!statement.operands().isEmpty()) {
      gather.program.entry = gather.parser.parse(statement.operands());
      gather.program.entryPlace = statement.operands();
    }
  }

  private void assertion(Statement statement) {
    List<Text> operands = gather.operands(statement, 1, 3);
    Text condition = operands.getFirst();
    String message = operands.size() > 1 ? gather.strings.plain(operands.getLast()) : null;
    if (gather.tests.isOpen()) {
      gather.tests.check(condition, message);
    } else {
      gather.program.deferred.add(
          new Deferred.Assertion(
              gather.sections.fragment(), condition, gather.parser.parse(condition), message));
    }
  }

  /**
   * Strings and expressions; or, for an error or a warning without a string, the words as written.
   */
  private void message(Statement statement, AsmCode code) {
    Text operands = statement.operands();
    boolean quoted = operands.first() == '"' || operands.first() == '\'';
    if (!quoted && !statement.says("display")) {
      gather.report(
          statement
              .body()
              .finding(code, operands.isEmpty() ? "the source stops here" : operands.toString()));
      return;
    }
    var parts = new ArrayList<Object>();
    for (Text item : gather.syntax.split(operands)) {
      if (gather.strings.isString(item)) {
        parts.add(gather.strings.plain(item));
      } else if (item.first() != '/') {
        parts.add(gather.parser.parse(item));
      }
    }
    if (parts.stream().allMatch(String.class::isInstance)) {
      gather.report(
          statement
              .body()
              .finding(code, parts.stream().map(Object::toString).collect(Collectors.joining())));
    } else {
      gather.program.deferred.add(
          new Deferred.Message(gather.sections.fragment(), statement.body(), code, parts));
    }
  }

  private void mapCharacter(Statement statement) {
    List<Text> operands = gather.operands(statement, 2, 2);
    Text from = operands.getFirst();
    String quoted = gather.strings.isString(from) ? gather.strings.plain(from) : "";
    long character = quoted.length() == 1 ? quoted.charAt(0) : gather.decide(from, statement);
    gather.strings.map((int) character, (int) gather.decide(operands.getLast(), statement));
  }

  /** Ca65's features allow more spellings, which are read anyway or refused; one changes bytes. */
  private void feature(Statement statement) {
    for (Text feature : gather.operands(statement, 1, Integer.MAX_VALUE)) {
      if (feature.hasAt(feature.start(), "string_escapes") && !gather.syntax.hasEscapes('"')) {
        throw feature.mistake(
            AsmCode.UNSUPPORTED,
            "this feature is not supported",
            "the default dialect reads escapes");
      }
    }
  }

  private void unsupported(Statement statement) {
    if (statement.says("lua")) {
      // Its script is no assembly, and would give an error a line.
      Text line = gather.nextLine();
      while (line != null && !gather.statements.first(line).says("endlua")) {
        line = gather.nextLine();
      }
    }
    throw statement
        .word()
        .mistake(
            AsmCode.UNSUPPORTED,
            "the directive " + statement.word().quoted() + " is not supported",
            SEE_DIALECTS);
  }
}
