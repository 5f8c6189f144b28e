package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.program.Section;
import dev.opwright.assembler.program.Unit;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Modules, libraries, tests and procedures: blocks with a scope or a place of their own. */
final class Blocks {
  private static final int MAX_DEPTH = 64;

  /** An open block, and what to go back to after it. */
  private record Block(
      Statement opening,
      Directive closer,
      Names.Scope scope,
      Names.@Nullable Locals locals,
      String lastLabel,
      @Nullable Unit unit,
      String section,
      Diagnostic.@Nullable Related related) {}

  private final Gather gather;
  private final Names names;
  private final Deque<Block> open = new ArrayDeque<>();
  private boolean passesOverTest;

  Blocks(Gather gather, Names names) {
    this.gather = gather;
    this.names = names;
  }

  private void push(Statement opening, Directive closer) {
    if (open.size() == MAX_DEPTH) {
      throw new Inputs.GiveUp(
          opening
              .body()
              .finding(AsmCode.ENDLESS, "blocks nest more than " + MAX_DEPTH + " deep here"));
    }
    open.push(
        new Block(
            opening,
            closer,
            names.scope,
            names.locals,
            names.lastLabel,
            names.unit,
            gather.sections.name(),
            gather.inputs.scope));
  }

  private void describe(Statement opening, Unit.Kind kind, String name) {
    gather.inputs.scope =
        new Diagnostic.Related(opening.body().span(), "in " + kind + " `" + name + "`");
  }

  private Unit enterUnit(Statement opening, Unit.Kind kind, String name, String section) {
    var unit = new Unit(kind, name, opening.body(), names.unit);
    gather.program.units.add(unit);
    names.unit = unit;
    gather.sections.enterUnit(unit, section);
    return unit;
  }

  void module(Statement statement) {
    push(statement, Directive.END_MODULE);
    String name = gather.name(statement.operands());
    names.enter(name);
    describe(statement, Unit.Kind.MODULE, name);
    if (!gather.syntax.is(Dialect.SJASMPLUS)) {
      String prefix = names.scope.prefix();
      enterUnit(
          statement,
          Unit.Kind.MODULE,
          prefix.substring(0, prefix.length() - 1),
          gather.sections.name());
    }
  }

  void library(Statement statement) {
    push(statement, Directive.END_LIBRARY);
    String name = titleOf(statement);
    describe(statement, Unit.Kind.LIBRARY, name);
    enterUnit(statement, Unit.Kind.LIBRARY, name, gather.sections.name());
  }

  /** A title that is at fault is only reported, so that the block is still whole. */
  private String titleOf(Statement statement) {
    try {
      return gather.strings.plain(gather.operands(statement, 1, 1).getFirst());
    } catch (Refusal refusal) {
      refusal.findings().forEach(gather::report);
      return statement.operands().toString();
    }
  }

  void test(Statement statement) {
    if (!gather.program.settings.withTests) {
      passesOverTest = true;
      try {
        gather.bodies.capture(statement, "endtest");
      } finally {
        passesOverTest = false;
      }
      return;
    }
    push(statement, Directive.END_TEST);
    String name = titleOf(statement);
    describe(statement, Unit.Kind.TEST, name);
    names.enterPrivate(true);
    enterUnit(statement, Unit.Kind.TEST, name, Tests.SECTION);
    gather.sections.enter(Tests.SECTION, Section.Kind.CODE, gather.program.areas.getFirst());
    gather.sections.fragment();
  }

  /** With a name it is a label and a scope; without, it holds the names declared {@code local}. */
  void procedure(Statement statement) {
    push(statement, Directive.END_PROC);
    Text name = statement.operands();
    if (name.isEmpty()) {
      names.locals = new Names.Locals(names.locals, false);
      return;
    }
    if (statement.says("proc")) {
      gather.definitions.label(name);
    }
    names.enter(gather.name(name));
  }

  /** Whether a block is open that this directive ends. */
  boolean awaits(Directive closer) {
    return passesOverTest && closer == Directive.END_TEST
        || open.stream().anyMatch(block -> block.closer == closer);
  }

  void close(Statement statement, Directive closer, String opener) {
    if (!awaits(closer)) {
      throw Gather.unopened(statement, opener);
    }
    while (open.element().closer != closer) {
      abandon();
    }
    if (closer == Directive.END_TEST) {
      gather.tests.end(statement);
    }
    restore(open.pop());
  }

  private void abandon() {
    Block block = open.pop();
    String closer =
        switch (block.closer) {
          case END_MODULE -> "endmodule";
          case END_LIBRARY -> "endlibrary";
          case END_TEST -> "endtest";
          default -> "endp";
        };
    gather.unclosed(block.opening.body(), closer);
    restore(block);
  }

  private void restore(Block block) {
    if (names.unit != block.unit) {
      gather.sections.enterUnit(block.unit, block.section);
    }
    if (block.closer == Directive.END_PROC) {
      names.locals = block.locals;
    }
    names.lastLabel = names.scope == block.scope ? names.lastLabel : block.lastLabel;
    names.scope = block.scope;
    names.unit = block.unit;
    gather.inputs.scope = block.related;
  }

  void finish() {
    while (!open.isEmpty()) {
      abandon();
    }
  }
}
