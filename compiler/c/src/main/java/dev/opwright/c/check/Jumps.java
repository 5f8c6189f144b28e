package dev.opwright.c.check;

import dev.opwright.c.codes.CCode;
import dev.opwright.c.codes.Warning;
import dev.opwright.c.preprocess.Kind;
import dev.opwright.c.preprocess.Reporter;
import dev.opwright.c.preprocess.Token;
import dev.opwright.c.syntax.Scopes;
import dev.opwright.c.tree.Action;
import dev.opwright.c.tree.Symbol;
import dev.opwright.c.tree.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The labels of one function, the jumps to them, and the guards that those may not enter. */
final class Jumps {
  private static final class Named {
    final Action.Label label;
    @Nullable Token definition;
    @Nullable Token firstUse;
    boolean mayBeUnused;

    /** Zero until it is taken. */
    int address;

    Named(String name) {
      label = new Action.Label(name, null);
    }
  }

  private final Reporter reporter;
  private final Map<String, Named> ofFunction = new HashMap<>();
  private final Scopes<Named> ofBlocks = new Scopes<>();
  private final List<Named> all = new ArrayList<>();
  private final List<Action.Goto> gotos = new ArrayList<>();
  final List<Action.Label> addressed = new ArrayList<>();

  /** The innermost guard at the place being checked. */
  Action.@Nullable Guard guard;

  Jumps(Reporter reporter) {
    this.reporter = reporter;
  }

  /** Starts a guard, which lasts to the end of the block. */
  void guard(Token at, @Nullable Term cleanup, @Nullable Symbol array) {
    guard = new Action.Guard(guard, at, cleanup, array);
  }

  /** Gives what {@link #closeBlock} needs. */
  Action.@Nullable Guard openBlock() {
    ofBlocks.open();
    return guard;
  }

  Action closeBlock(Action.@Nullable Guard outer) {
    ofBlocks.close();
    Action exit = guard == outer ? Action.NOTHING : new Action.Leave(guard, outer);
    guard = outer;
    return exit;
  }

  /** A label of the compiler's own, here. */
  Action.Label label(String hint) {
    return new Action.Label(hint, guard);
  }

  void declareLocal(Token name) {
    all.add(new Named(name.text()));
    ofBlocks.declare(name.text(), all.getLast());
  }

  private Named find(Token name) {
    Named named = ofBlocks.find(name.text());
    named = named != null ? named : ofFunction.get(name.text());
    if (named == null) {
      named = new Named(name.text());
      all.add(named);
      ofFunction.put(name.text(), named);
    }
    return named;
  }

  private Named use(Token name) {
    Named named = find(name);
    named.firstUse = named.firstUse == null ? name : named.firstUse;
    return named;
  }

  Action.Label define(Token name, boolean mayBeUnused) {
    Named named = find(name);
    if (named.definition != null) {
      reporter.conflict(
          CCode.DUPLICATE, name, "there is already a label " + name.quoted(), named.definition);
    }
    named.definition = name;
    named.mayBeUnused = mayBeUnused;
    named.label.guard = guard;
    return named.label;
  }

  Action jump(Token name) {
    gotos.add(new Action.Goto(name, use(name).label, guard));
    return gotos.getLast();
  }

  int address(Token name) {
    Named named = use(name);
    if (named.address == 0) {
      addressed.add(named.label);
      named.address = addressed.size();
    }
    return named.address;
  }

  /** Reports a jump that would skip the start of a guard. */
  void checkEntry(Token at, Action.@Nullable Guard from, Action.@Nullable Guard to) {
    Action.Guard open = from;
    while (to != null && open != null && open != to) {
      open = open.outer;
    }
    if (to != null && open != to) {
      reporter.explained(
          CCode.MISPLACED,
          at,
          to.at.is(Kind.NAME)
              ? "this jump skips the declaration of " + to.at.quoted() + ", which must run"
              : "this jump enters a statement expression",
          to.at,
          "that is here");
    }
  }

  void finish() {
    for (Named named : all) {
      if (named.definition == null && named.firstUse != null) {
        reporter.error(
            CCode.UNDECLARED,
            named.firstUse,
            "there is no label " + named.firstUse.quoted(),
            reporter.suggestion(named.label.name, ofFunction.keySet()));
      } else if (named.definition != null && named.firstUse == null && !named.mayBeUnused) {
        reporter.warn(
            Warning.UNUSED_LABEL,
            named.definition,
            "the label " + named.definition.quoted() + " is never used");
      }
    }
    for (Action.Goto jump : gotos) {
      checkEntry(jump.at(), jump.from(), jump.target().guard);
    }
  }
}
