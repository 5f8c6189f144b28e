package dev.opwright.assembler.dialects.acme;

import dev.opwright.assembler.dialects.acme.Value.Whole;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.ImageFiles;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The program counter: segments, offset assembly, and the memory between the segments. */
final class Counter implements Context.State {
  static final Directive SKIP =
      Directive.of((statement, context) -> of(context).skip(statement, context), Trait.NEUTRAL);
  static final Directive PSEUDO =
      Directive.of((statement, context) -> of(context).pseudo(statement, context));
  static final Directive BACKGROUND =
      Directive.of(
          (statement, context) -> of(context).background(statement, context), Trait.NEUTRAL);

  /**
   * For each open {@code !pseudopc}, the innermost first, how far the address outside it is ahead.
   */
  private final Deque<Long> phases = new ArrayDeque<>();

  private final BitSet written = new BitSet();
  private final BitSet visible = new BitSet();
  private final BitSet skipped = new BitSet();
  private @Nullable Text opening;
  private @Nullable Text backgroundPlace;
  private boolean hasBackground;
  private long background;
  private long start = -1;
  private boolean isOverlay;
  private boolean isInvisible;

  static Counter of(Context context) {
    return context.state(Counter.class, Counter::new);
  }

  /** The address of the statement, which is known unless the linker places the code. */
  static Whole here(Context context) {
    Position here = context.statementAddress();
    long address = context.evaluator.evaluate(here);
    return new Whole(context.evaluator.isFinal() ? new Literal(address) : here, 0, false);
  }

  /** The present address outside each {@code !pseudopc}, from the innermost on. */
  List<Long> outside(Context context) {
    var addresses = new ArrayList<Long>();
    long address = phases.isEmpty() ? 0 : context.evaluator.evaluate(context.statementAddress());
    for (long distance : phases) {
      address += distance;
      addresses.add(address);
    }
    return addresses;
  }

  private static long address(Text written, Context context) {
    long address = ValueParser.decide(written, context);
    if (!context.sections.current().area().holds(address) || address > ImageFiles.MAX_BYTES) {
      throw written.mistake(AsmCode.OUT_OF_RANGE, Arithmetic.show(address) + " is no address");
    }
    return address;
  }

  /** {@code * = ADDRESS[, overlay][, invisible]}. */
  void origin(Statement statement, Context context) {
    List<Text> operands = ValueParser.split(statement.operands(), context);
    long address =
        address(operands.isEmpty() ? statement.operands() : operands.getFirst(), context);
    List<Text> modifiers = operands.subList(1, operands.size());
    for (Text modifier : modifiers) {
      if (!modifier.is("overlay") && !modifier.is("invisible")) {
        throw modifier.mistake(AsmCode.SYNTAX, "expected `overlay` or `invisible`");
      }
    }
    if (!phases.isEmpty()) {
      throw statement
          .whole()
          .mistake(
              AsmCode.UNBALANCED,
              "a segment cannot start within `!pseudopc`",
              "close that block first");
    }
    endSegment(context);
    context.out.move(
        statement.body(),
        context.sections.isEmpty() ? Tail.Move.Kind.START : Tail.Move.Kind.ORIGIN,
        new Literal(address));
    start = address;
    opening = statement.whole();
    isOverlay = modifiers.stream().anyMatch(it -> it.is("overlay"));
    isInvisible = modifiers.stream().anyMatch(it -> it.is("invisible"));
  }

  private void endSegment(Context context) {
    long first =
        start >= 0 ? start : context.sections.regions().startOf(context.sections.current().area());
    int from = Math.clamp(first, 0, ImageFiles.MAX_BYTES);
    int to = Math.clamp(context.sections.place().orElse(first), from, ImageFiles.MAX_BYTES);
    int clash = visible.nextSetBit(from);
    if (opening != null && clash >= 0 && clash < to && !(isOverlay && clash == from)) {
      context.report(
          opening
              .finding(
                  AsmCode.RAISED,
                  "this segment replaces the bytes of an earlier one at %#x".formatted(clash))
              .withHelp("if that is meant, add `, overlay`"));
    }
    written.set(from, to);
    visible.set(from, isInvisible ? from : to);
  }

  /** {@code !skip COUNT} leaves memory as it is. */
  private void skip(Statement statement, Context context) {
    long count = ValueParser.decide(statement.operands(), context);
    long address = here(context).now(statement.body(), context);
    long place = context.sections.place().orElse(address);
    if (count < 0
        || place + count
            > Math.min(ImageFiles.MAX_BYTES, context.sections.current().area().last())) {
      throw statement
          .operands()
          .mistake(AsmCode.OUT_OF_RANGE, "this skips to an address outside the memory");
    }
    endSegment(context);
    skipped.set((int) place, (int) (place + count));
    start = place + count;
    backgroundPlace = backgroundPlace == null ? statement.body() : backgroundPlace;
    context.out.move(statement.body(), Tail.Move.Kind.ORIGIN, new Literal(start));
    context.out.move(statement.body(), Tail.Move.Kind.PHASE, new Literal(address + count));
  }

  private void pseudo(Statement statement, Context context) {
    var block = new Braces(statement, context);
    List<Text> lines = block.lines();
    block.end();
    long address = address(block.head, context);
    phases.push(here(context).now(statement.body(), context) - address);
    context.out.move(statement.body(), Tail.Move.Kind.PHASE, new Literal(address));
    block.once(
        lines,
        () -> {
          long outside = context.evaluator.evaluate(context.sections.here()) + phases.pop();
          context.out.move(statement.body(), Tail.Move.Kind.PHASE, new Literal(outside));
        });
  }

  private void background(Statement statement, Context context) {
    long value = ValueParser.decide(statement.operands(), context);
    if (hasBackground) {
      context.report(statement.body().finding(AsmCode.RAISED, "an earlier `!initmem` holds"));
      return;
    }
    hasBackground = true;
    background = value;
    backgroundPlace = statement.operands();
  }

  /** Fills what lies between the first and the last byte, and was only skipped or never reached. */
  @Override
  public void endOfObject(Context context) {
    endSegment(context);
    skipped.or(written);
    int end = skipped.length();
    for (int from = skipped.isEmpty() ? end : written.nextClearBit(skipped.nextSetBit(0));
        from < end && backgroundPlace != null; ) {
      int to = written.nextSetBit(from) < 0 ? end : written.nextSetBit(from);
      context.out.move(backgroundPlace, Tail.Move.Kind.ORIGIN, new Literal(from));
      context.out.fill(backgroundPlace, new Literal(to - from), new Literal(background), 1);
      from = written.nextClearBit(to);
    }
  }
}
