package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.directives.Relocatable;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Fixup;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.encode.Candidate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code RELOCATE_TABLE}. For addresses below the table, sjasmplus leaves as much room as its first
 * pass has counted, and that pass does not know later labels.
 */
final class RelocationTables implements Context.State {
  static final Directive TABLE = Relocatable.TABLE.doing(RelocationTables::table);

  private @Nullable Text first;
  private int fragment;

  private static void table(Statement statement, Context context) {
    RelocationTables state = context.state(RelocationTables.class, RelocationTables::new);
    if (state.first == null) {
      state.first = statement.body();
      state.fragment = context.sections.fragment();
    }
    Relocatable.TABLE.run(statement, context);
  }

  @Override
  public void endOfObject(Context context) {
    ObjectFile object = context.out.soFar();
    boolean below = false;
    boolean missed = false;
    for (Fixup fixup : object.fixups()) {
      if (object.fragments().get(fixup.fragment()).relocatable()) {
        int offset = fixup.position() - object.fragments().get(fixup.fragment()).from();
        for (Expression address : addressesIn(fixup, context)) {
          below |= fixup.fragment() > fragment;
          missed |= isUnknownAt(address, fixup.fragment(), offset, context);
        }
      }
    }
    if (below && missed && movesAnything(object, context) && first != null) {
      context.report(
          first
              .finding(
                  AsmCode.UNSUPPORTED,
                  "sjasmplus would not leave enough room for this table, and so get labels wrong")
              .withHelp("put the table below all the relocatable code"));
    }
  }

  /** Whether a label or a fixup has an address that depends on a table's size. */
  private boolean movesAnything(ObjectFile object, Context context) {
    return Stream.concat(
            object.fixups().stream().map(it -> new Position(object.id(), it.fragment(), 0)),
            context.out.names().stream()
                .map(it -> it.value)
                .filter(Position.class::isInstance)
                .map(Position.class::cast))
        .anyMatch(it -> it.fragment() > fragment && !context.sections.locationOf(it).settled);
  }

  /** The operands that move with the code. A relative jump's target does not. */
  private static List<Expression> addressesIn(Fixup fixup, Context context) {
    var addresses = new ArrayList<Expression>();
    List<Expression> operands = fixup.expressions();
    for (int at = 0; at < operands.size(); at++) {
      boolean relative =
          fixup instanceof Fixup.Code code
              && code.instruction().match().candidates().getFirst().target(at)
                  instanceof Candidate.Target.Slot(_, var number)
              && Formulas.usesAddress(number.shown());
      context.evaluator.evaluate(operands.get(at));
      if (!relative && !context.evaluator.isFinal()) {
        addresses.add(operands.get(at));
      }
    }
    return addresses;
  }

  /** Whether it needs a label behind a place, or a constant that is defined further down. */
  private static boolean isUnknownAt(
      Expression address, int fragment, long offset, Context context) {
    var pending = new ArrayDeque<>(List.of(address));
    var seen = new HashSet<Binding>();
    while (pending.poll() instanceof Expression next) {
      if (next instanceof Position at
          && (at.fragment() > fragment || at.fragment() == fragment && at.offset() > offset)) {
        return true;
      } else if (next instanceof Expression.Use use) {
        Binding name = context.evaluator.binding(use.name()).resolved();
        if (!name.isLabel() && isBelow(name.place(), use.written())) {
          return true;
        } else if (name.value != null && seen.add(name)) {
          pending.add(name.value);
        }
      }
      pending.addAll(next.parts());
    }
    return false;
  }

  private static boolean isBelow(@Nullable Text definition, @Nullable Text use) {
    return definition != null
        && use != null
        && definition.span().source() == use.span().source()
        && definition.span().start() > use.span().start();
  }
}
