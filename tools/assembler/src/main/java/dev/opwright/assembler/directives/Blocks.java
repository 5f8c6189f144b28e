package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Sections;
import dev.opwright.assembler.object.Unit;
import dev.opwright.assembler.text.Abort;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;

/** Modules, libraries, tests and procedures: blocks with a scope or a place of their own. */
public final class Blocks implements Context.State {
  /** A scope that is placed apart from the program. */
  public static final Directive MODULE =
      Directive.of((statement, context) -> module(statement, context, true));

  /** A scope that stays where it is written. */
  public static final Directive MODULE_IN_PLACE =
      Directive.of((statement, context) -> module(statement, context, false));

  public static final Directive LIBRARY =
      Directive.of(
          (statement, context) ->
              openUnit(statement, Unit.Kind.LIBRARY, title(statement, context), () -> {}, context));

  /** With a name it is a label and a scope; without, it holds the names declared {@code local}. */
  public static final Directive PROCEDURE =
      Directive.of((statement, context) -> scope(statement, "endp", true, context), Trait.ALONE);

  /** A scope whose name is no label. Without one, its names are private. */
  public static final Directive SCOPE =
      PROCEDURE.doing((statement, context) -> scope(statement, "endp", false, context));

  public static final Directive END_MODULE = closing("endmodule", "module");
  public static final Directive END_LIBRARY = closing("endlibrary", "!library");
  public static final Directive END_PROCEDURE = closing("endp", "proc");

  private static final int MAX_DEPTH = 64;

  private record Block(Text opening, String closer, Runnable leave) {}

  private final Deque<Block> open = new ArrayDeque<>();

  private static Blocks of(Context context) {
    return context.state(Blocks.class, Blocks::new);
  }

  /** Opens a block. {@code leave} runs when it is closed. */
  public static void open(Statement opening, String closer, Runnable leave, Context context) {
    if (of(context).open.size() == MAX_DEPTH) {
      throw new Abort(
          opening
              .body()
              .finding(AsmCode.ENDLESS, "blocks nest more than " + MAX_DEPTH + " deep here"));
    }
    of(context).open.push(new Block(opening.body(), closer, leave));
  }

  /** Opens the scope that a statement names, and perhaps defines that name as a label. */
  private static void scope(Statement statement, String closer, boolean isLabel, Context context) {
    if (statement.operands().isEmpty()) {
      open(
          statement,
          closer,
          isLabel ? context.names.enterLocals() : context.names.enterPrivate(),
          context);
      return;
    }
    String name = nameOf(statement, context);
    try {
      if (isLabel) {
        context.label(statement.operands(), context.sections.here());
      }
    } finally {
      open(statement, closer, context.names.enter(name), context);
    }
  }

  /** A name that is at fault is only reported, so that the block is still whole. */
  private static String nameOf(Statement statement, Context context) {
    return orReported(() -> context.name(statement.operands()), statement, context);
  }

  static String title(Statement statement, Context context) {
    return orReported(() -> context.strings.plain(context.operand(statement)), statement, context);
  }

  private static String orReported(Supplier<String> name, Statement statement, Context context) {
    try {
      return name.get();
    } catch (Refusal refusal) {
      refusal.findings().forEach(context::report);
      return statement.operands().toString();
    }
  }

  private static void module(Statement statement, Context context, boolean apart) {
    String name = nameOf(statement, context);
    String full = context.names.prefix() + name;
    Runnable leaveScope = context.names.enter(name);
    if (apart) {
      openUnit(statement, Unit.Kind.MODULE, full, leaveScope, context);
    } else {
      openDescribed(statement, Unit.Kind.MODULE, name, leaveScope, context);
    }
  }

  static void openUnit(
      Statement statement, Unit.Kind kind, String name, Runnable leaveScope, Context context) {
    Sections sections = context.sections;
    Unit outer = sections.unit();
    String section = sections.name();
    openDescribed(
        statement,
        kind,
        name,
        () -> {
          sections.enterUnit(outer, section);
          leaveScope.run();
        },
        context);
    sections.enterUnit(context.out.newUnit(kind, name, statement.body()), section);
  }

  /** Opens a block that the findings within it name. */
  private static void openDescribed(
      Statement statement, Unit.Kind kind, String name, Runnable leave, Context context) {
    Diagnostic.Related outer = context.inputs.scope;
    open(
        statement,
        "end" + kind,
        () -> {
          context.inputs.scope = outer;
          leave.run();
        },
        context);
    context.inputs.scope =
        new Diagnostic.Related(statement.body().span(), "in " + kind + " `" + name + "`");
  }

  /** Whether a block is open that this word ends. */
  public static boolean awaits(String closer, Context context) {
    return of(context).open.stream().anyMatch(block -> block.closer.equals(closer));
  }

  /** A directive that ends a block. */
  public static Directive closing(String closer, String opener) {
    return Directive.of(
        (statement, context) -> {
          close(statement, closer, opener, context);
          context.noOperands(statement);
        },
        Trait.ALONE);
  }

  static void close(Statement statement, String closer, String opener, Context context) {
    if (!awaits(closer, context)) {
      throw statement.unopened(opener);
    }
    Blocks blocks = of(context);
    while (!blocks.open.element().closer.equals(closer)) {
      blocks.abandon(context);
    }
    blocks.open.pop().leave.run();
  }

  private void abandon(Context context) {
    Block block = open.pop();
    context.report(Statement.neverClosed(block.opening, block.closer));
    block.leave.run();
  }

  @Override
  public void endOfSource(Context context) {
    while (!open.isEmpty()) {
      abandon(context);
    }
  }
}
