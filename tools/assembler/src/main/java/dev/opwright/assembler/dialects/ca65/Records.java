package dev.opwright.assembler.dialects.ca65;

import dev.opwright.assembler.directives.Assignments;
import dev.opwright.assembler.directives.Data;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.text.Abort;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.ImageFiles;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;

/** Structures, unions and enumerations, which only define constants. */
final class Records implements Context.State {
  static final Directive STRUCT =
      Directive.of((statement, context) -> of(context).open(statement, context), Trait.ALONE);
  static final Directive END =
      Directive.of(
          (statement, _) -> {
            throw statement.unopened(statement.word().toString().replaceFirst("(?i)end", ""));
          },
          Trait.ALONE);

  /** Reserves the room of a structure. */
  static final Directive TAG =
      Data.of(
          (statement, context) ->
              context.out.fill(
                  statement.body(), new Literal(tag(statement, context)), Expression.ZERO, 1));

  private static final int MAX_DEPTH = 64;

  /** One that is open. */
  private static final class Open {
    final Statement opening;
    final Runnable leave;
    long next;
    long size;

    Open(Statement opening, Runnable leave, long next) {
      this.opening = opening;
      this.leave = leave;
      this.next = next;
    }

    String closer() {
      return "end" + opening.word().toString().substring(1).toLowerCase(Locale.ROOT);
    }

    void add(long cells) {
      size = opening.says("union") ? Math.max(size, cells) : size + cells;
      next += opening.says("union") ? 0 : cells;
    }
  }

  private final Deque<Open> open = new ArrayDeque<>();

  private static Records of(Context context) {
    return context.state(Records.class, Records::new);
  }

  private void open(Statement statement, Context context) {
    if (open.size() == MAX_DEPTH) {
      throw new Abort(
          statement
              .body()
              .finding(AsmCode.ENDLESS, "structures nest more than " + MAX_DEPTH + " deep here"));
    }
    Text name = statement.operands();
    long first = open.isEmpty() || !name.isEmpty() ? 0 : open.element().next;
    open.push(
        new Open(
            statement,
            name.isEmpty() ? () -> {} : Scopes.of(context).enter(context.name(name), context),
            first));
    context.divert(this::read);
  }

  private void read(Statement statement, Context context) {
    Open inner = open.element();
    if (statement.says(inner.closer())) {
      close(context);
    } else if (statement.whole().isEmpty()) {
      return;
    } else if (inner.opening.says("enum")) {
      enumerate(statement.whole(), inner, context);
    } else if (statement.says("struct") || statement.says("union")) {
      open(statement, context);
    } else {
      member(statement.whole(), inner, context);
    }
  }

  private void close(Context context) {
    Open inner = open.pop();
    inner.leave.run();
    Text name = inner.opening.operands();
    if (!name.isEmpty() && !inner.opening.says("enum")) {
      Scopes.setSize(name.toString(), name, new Literal(inner.size), context);
    }
    if (open.isEmpty()) {
      context.divert(null);
    } else {
      open.element().add(inner.size);
    }
  }

  private static void enumerate(Text line, Open inner, Context context) {
    Text name = context.syntax.firstWord(line);
    Text rest = line.after(name.end());
    if (rest.first() == '=') {
      inner.next = context.decide(rest.after(rest.start() + 1), name);
    } else if (!rest.isEmpty()) {
      throw line.mistake(
          AsmCode.SYNTAX,
          "expected a name, and perhaps `=` and a value",
          "an enumeration ends with `.endenum`");
    }
    Assignments.constant(context.name(name), name, inner.next++, context);
  }

  /** {@code [NAME] .TYPE [COUNT]}. */
  private static void member(Text line, Open inner, Context context) {
    Text name =
        line.first() == '.'
            ? line.part(line.start(), line.start())
            : context.syntax.firstWord(line);
    Text body = line.after(name.end() + (line.at(name.end()) == ':' ? 1 : 0));
    var type = new Statement(null, false, body, context.syntax.firstWord(body).end(), null, -1);
    if (!name.isEmpty()) {
      Assignments.constant(context.name(name), name, inner.next, context);
    }
    if (type.says("org")) {
      inner.next = context.decide(type.operands(), type);
      return;
    }
    int width =
        type.says("res")
            ? 1
            : type.says("dbyt")
                ? 2
                : Data.cellsOf(context.statements.directive(type.word()), context);
    if (width == 0 && !type.says("tag")) {
      throw line.mistake(
          AsmCode.SYNTAX,
          "expected a member, such as `x .byte`, `x .word 2` or `x .res 4`",
          "this block ends with `." + inner.closer() + "`");
    }
    long cells =
        width == 0
            ? tag(type, context)
            : width
                * (type.operands().isEmpty() && !type.says("res")
                    ? 1
                    : context.decide(type.operands(), type));
    if (cells < 0 || cells > ImageFiles.MAX_BYTES) {
      throw line.mistake(AsmCode.OUT_OF_RANGE, "a member has 0 to 2^27 cells");
    } else if (!name.isEmpty()) {
      Scopes.setSize(name.toString(), name, new Literal(cells), context);
    }
    inner.add(cells);
  }

  private static long tag(Statement statement, Context context) {
    Text name = context.operand(statement);
    long size = context.evaluator.decide(Scopes.sizeOf(name, name, context));
    if (!context.evaluator.hasValue()) {
      throw name.mistake(
          AsmCode.UNKNOWN_NAME, "there is no structure " + name.quoted() + " above this line");
    }
    return size;
  }

  @Override
  public void endOfSource(Context context) {
    while (!open.isEmpty()) {
      context.report(
          Statement.neverClosed(open.element().opening.body(), "." + open.element().closer()));
      close(context);
    }
  }
}
