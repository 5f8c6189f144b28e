package dev.opwright.c.check;

import dev.opwright.c.tree.Action;
import dev.opwright.c.tree.Enumeration;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;
import dev.opwright.c.tree.Traits;
import java.util.HashSet;
import java.util.Set;

/** Tells whether the end of a function's body may be reached. A label in the text always may. */
final class Reachability {
  private final Set<Action.Label> jumpedTo = new HashSet<>();

  private Reachability() {}

  static boolean reachesEnd(Action body) {
    return new Reachability().after(body, true);
  }

  private boolean after(Action action, boolean before) {
    return switch (action) {
      case Action.Group group -> {
        boolean live = before;
        for (Action each : group.actions()) {
          live = after(each, live);
        }
        yield live;
      }
      case Action.Evaluate evaluate -> before && returns(evaluate.term());
      case Action.If choice -> {
        boolean yes = after(choice.yes(), before && may(choice.test(), true));
        boolean no = after(choice.no(), before && may(choice.test(), false));
        yield yes || no;
      }
      case Action.Loop loop -> {
        boolean again =
            after(loop.body(), before && (!loop.testsFirst() || may(loop.test(), true)))
                || jumpedTo.contains(loop.next());
        yield (again || before && loop.testsFirst()) && may(loop.test(), false)
            || jumpedTo.contains(loop.exit());
      }
      case Action.Select select ->
          after(select.body(), false)
              || jumpedTo.contains(select.exit())
              || before && select.otherwise() == select.exit() && !coversEnumeration(select);
      case Action.Goto jump -> {
        if (before) {
          jumpedTo.add(jump.target());
        }
        yield false;
      }
      case Action.Return _, Action.ComputedGoto _ -> false;
      case Action.Mark _ -> true;
      case Action.Initialize _, Action.Allocate _, Action.Leave _, Action.Assembly _ -> before;
    };
  }

  private static boolean coversEnumeration(Action.Select select) {
    return select.value() instanceof Term.Convert convert
        && convert.operand().type().shape() instanceof Enumeration enumeration
        && select.cases().size() >= Set.copyOf(enumeration.constants().values()).size();
  }

  private static boolean may(Term test, boolean outcome) {
    return !test.isConstant() || Folding.truth(test) == outcome;
  }

  private boolean returns(Term term) {
    return switch (term) {
      case Term.Call call ->
          !(call.function() instanceof Symbol function && function.has(Traits.Flag.NORETURN));
      case Term.Special special ->
          special.operation() != Term.Operation.TRAP
              && special.operation() != Term.Operation.UNREACHABLE;
      case Term.Convert convert -> returns(convert.operand());
      case Term.Sequence sequence -> returns(sequence.first()) && returns(sequence.then());
      case Term.Choice choice -> returns(choice.yes()) || returns(choice.no());
      case Term.Logical logical -> !logical.left().isConstant() || returns(logical.right());
      case Term.Braced braced -> after(braced.body(), true) && returns(braced.value());
      default -> true;
    };
  }
}
