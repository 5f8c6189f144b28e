package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The directives that say at which address bytes go. */
public final class Placement {
  /** Sets the address; within a phase, only that of the labels. */
  public static final Directive ORIGIN = Directive.of(Placement::origin, Trait.NEUTRAL);

  public static final Directive PHASE = Directive.of(Placement::phase, Trait.NEUTRAL);
  public static final Directive END_PHASE =
      Directive.of(Placement::endPhase, Trait.ALONE, Trait.NEUTRAL);

  /** {@code align [MULTIPLE[, FILL[, MOST]]]}; without operands, to 4. */
  public static final Directive ALIGN =
      Directive.of(
          (statement, context) -> align(statement, context, false, new Tail.Padding.Usual()),
          Trait.ALONE,
          Trait.NEUTRAL);

  /** The same with a power of two. */
  public static final Directive ALIGN_TO_POWER =
      ALIGN.doing(
          (statement, context) -> align(statement, context, true, new Tail.Padding.Usual()));

  private static final long MAX_ALIGNMENT = 1L << 30;

  /** The phase that is open. */
  public static final class Phase implements Context.State {
    private @Nullable Text opening;

    /** Whether the end of the source closes it too. */
    public boolean mayStayOpen;

    public boolean isOpen() {
      return opening != null;
    }

    @Override
    public void endOfObject(Context context) {
      if (opening != null && !mayStayOpen) {
        context.report(Statement.neverClosed(opening, "dephase"));
      }
    }
  }

  private Placement() {}

  public static Phase phaseOf(Context context) {
    return context.state(Phase.class, Phase::new);
  }

  private static void origin(Statement statement, Context context) {
    Tail.Move.Kind kind =
        context.sections.isEmpty()
            ? Tail.Move.Kind.START
            : phaseOf(context).isOpen() ? Tail.Move.Kind.PHASE : Tail.Move.Kind.ORIGIN;
    context.out.move(statement.body(), kind, address(statement, context));
  }

  private static Expression address(Statement statement, Context context) {
    return context.forecasts.settled(statement.operands(), context.parse(statement.operands()));
  }

  private static void phase(Statement statement, Context context) {
    context.out.move(statement.body(), Tail.Move.Kind.PHASE, address(statement, context));
    phaseOf(context).opening = statement.body();
  }

  private static void endPhase(Statement statement, Context context) {
    context.noOperands(statement);
    if (!phaseOf(context).isOpen()) {
      throw statement.unopened("phase");
    }
    phaseOf(context).opening = null;
    context.out.move(statement.body(), Tail.Move.Kind.END_PHASE, Expression.ZERO);
  }

  /** {@code otherwise} is the padding where the statement gives no fill. */
  public static void align(
      Statement statement, Context context, boolean isPower, Tail.Padding otherwise) {
    List<Text> operands = context.operands(statement, 0, 3);
    long given =
        operands.isEmpty() ? (isPower ? 2 : 4) : context.decide(operands.getFirst(), statement);
    long multiple = isPower ? 1L << Math.clamp(given, 0, 62) : Math.max(1, given);
    if (given < 0 || multiple > MAX_ALIGNMENT) {
      throw operands.getFirst().mistake(AsmCode.OUT_OF_RANGE, "an alignment is from 1 to 2^30");
    }
    Tail.Padding padding =
        operands.size() > 1 && !operands.get(1).isEmpty()
            ? new Tail.Padding.Value(context.decide(operands.get(1), statement), 1)
            : otherwise;
    long most = operands.size() > 2 ? context.decide(operands.get(2), statement) : multiple;
    context.out.align(new Tail.Align(statement.body(), multiple, most, padding));
  }
}
