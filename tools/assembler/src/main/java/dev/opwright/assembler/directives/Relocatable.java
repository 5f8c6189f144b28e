package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import org.jspecify.annotations.Nullable;

/** The directives for code that a program moves itself, by a table of the addresses in it. */
public final class Relocatable implements Context.State {
  public static final Directive START = Directive.of(Relocatable::start, Trait.ALONE);
  public static final Directive END = Directive.of(Relocatable::end, Trait.ALONE);

  /** {@code relocate_table [BASE]}. */
  public static final Directive TABLE =
      Directive.of(
          (statement, context) ->
              context.out.tail(
                  new Tail.RelocationTable(
                      statement.body(),
                      statement.operands().isEmpty()
                          ? Expression.ZERO
                          : context.parse(statement.operands()))),
          Trait.ALONE);

  private @Nullable Text opening;
  private @Nullable Boolean byPages;

  static boolean isOpen(Context context) {
    return context.state(Relocatable.class, Relocatable::new).opening != null;
  }

  private static void start(Statement statement, Context context) {
    Relocatable state = context.state(Relocatable.class, Relocatable::new);
    boolean high = statement.operands().is("high");
    if (!high) {
      context.noOperands(statement);
    }
    if (state.opening != null || state.byPages != null && state.byPages != high) {
      throw statement
          .body()
          .mistake(
              AsmCode.UNBALANCED, "relocatable blocks cannot nest, and all or none must be `high`");
    } else if (high) {
      context.out.request(new Request.PageRelocation(statement.body()));
    }
    state.opening = statement.body();
    state.byPages = high;
    context.sections.setRelocatable(true);
  }

  private static void end(Statement statement, Context context) {
    Relocatable state = context.state(Relocatable.class, Relocatable::new);
    context.noOperands(statement);
    if (state.opening == null) {
      throw statement.unopened("relocate_start");
    }
    state.opening = null;
    context.sections.setRelocatable(false);
  }

  @Override
  public void endOfObject(Context context) {
    if (opening != null) {
      context.report(Statement.neverClosed(opening, "relocate_end"));
    }
  }
}
