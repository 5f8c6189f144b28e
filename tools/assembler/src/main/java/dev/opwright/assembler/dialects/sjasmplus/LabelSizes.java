package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.directives.Reservations;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * {@code SIZEOF}: the bytes from a label to the next of its rank or a higher one, in the same file
 * or macro.
 */
final class LabelSizes implements Context.State {
  private static final class Extent {
    final Binding label;
    final int nesting;
    final boolean local;

    /** The bytes before {@link #from}, where the address has been displaced since the label. */
    Expression earlier = Expression.ZERO;

    Position from;
    @Nullable Position to;

    Extent(Binding label, int nesting, boolean local, Position from) {
      this.label = label;
      this.nesting = nesting;
      this.local = local;
      this.from = from;
    }

    Expression upTo(Position end) {
      return new Infix(Operator.ADD, earlier, new Infix(Operator.SUBTRACT, end, from));
    }
  }

  /** A use above the end of its label's extent, and the name that stands for the size. */
  private record Question(Text word, Binding label, Binding size) {}

  private final Deque<Extent> open = new ArrayDeque<>();
  private final List<Extent> unindexed = new ArrayList<>();
  private final Map<Binding, Extent> byLabel = new HashMap<>();
  private final List<Question> questions = new ArrayList<>();

  static LabelSizes of(Context context) {
    return context.state(LabelSizes.class, LabelSizes::new);
  }

  void start(Binding label, boolean local, Context context) {
    var extent = new Extent(label, context.inputs.nesting(), local, context.sections.here());
    open.push(extent);
    unindexed.add(extent);
    context.inputs.onLeave(() -> end(extent.nesting, false, context));
  }

  /** Ends the extents of this file or macro, or only those of local labels. */
  void boundary(boolean local, Context context) {
    end(context.inputs.nesting(), local, context);
  }

  void endAll(Context context) {
    end(0, false, context);
  }

  private void end(int nesting, boolean onlyLocal, Context context) {
    while (open.peek() instanceof Extent last
        && last.nesting >= nesting
        && (last.local || !onlyLocal)) {
      open.pop().to = context.sections.here();
    }
  }

  /** Runs what changes the address of labels, but not the place of bytes. */
  void displace(Runnable change, Context context) {
    open.forEach(it -> it.earlier = Reservations.count(it.upTo(context.sections.here()), context));
    change.run();
    open.forEach(it -> it.from = context.sections.here());
  }

  Expression sizeOf(Text word, Context context) {
    Binding label = context.out.use(context.names.peek(context.name(word)));
    if (known(label, word) instanceof Expression size) {
      label.assumedOuter |= !label.isDefined();
      return size;
    }
    Binding size = context.out.name("sizeof(" + word + ")");
    size.hidden = true;
    questions.add(new Question(word, label, size));
    return new Use(context.out.use(size).name, word);
  }

  /** A structure and its instances have sizes of their own, and no extents. */
  private @Nullable Expression known(Binding written, Text word) {
    unindexed.forEach(it -> byLabel.put(it.label, it));
    unindexed.clear();
    Binding label = written.resolved();
    if (byLabel.get(label) instanceof Extent extent) {
      return extent.to == null ? null : extent.upTo(extent.to);
    }
    return label.isDefined() ? new Expression.SizeOf(new Use(label.name, word)) : null;
  }

  @Override
  public void endOfObject(Context context) {
    for (Question question : questions) {
      Expression size =
          Objects.requireNonNullElse(
              known(question.label, question.word), new Use(question.label.name, question.word));
      context.out.define(question.size, question.word, size, Symbol.Kind.CONSTANT);
    }
  }
}
