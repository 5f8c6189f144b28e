package dev.opwright.assembler.gather;

import dev.opwright.diagnostics.Refusal;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** What a directive does, and what the reader must know about it beforehand. */
public final class Directive {
  /** Runs one statement. A mistake is thrown as a {@link Refusal}, and ends only that statement. */
  public interface Action {
    void run(Statement statement, Context context);
  }

  /** What the reader must know. */
  public enum Trait {
    /** It means something without operands. */
    ALONE,
    /** It defines the label before it itself, as {@code equ} does. */
    TAKES_LABEL,
    /** The word after it is a new name, even if that is spelt like an instruction. */
    TAKES_NAME,
    /** Defines are not replaced in its line. */
    VERBATIM,
    /** It also runs in lines that are being skipped. */
    CONDITIONAL,
    /** It gives data, whose size becomes its label's. */
    DATA,
    /** It changes the meaning of no instruction, so earlier lines' bytes may be reused. */
    NEUTRAL,
    /** It starts the body of a macro or a repeat. */
    OPENS_BODY,
    CLOSES_BODY,
    /** It closes a body or a structure, whichever is open. */
    CLOSES_ANY,
    /** It is an error, since we lack it. */
    LACKING
  }

  /** A directive that cannot change any output. */
  public static final Directive PASSED_OVER = of((_, _) -> {}, Trait.NEUTRAL);

  private final Action action;
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

  private Directive(Action action) {
    this.action = action;
  }

  public static Directive of(Action action, Trait... traits) {
    var directive = new Directive(action);
    Collections.addAll(directive.traits, traits);
    return directive;
  }

  /** A directive of the real tool that we lack, and what to write instead. */
  public static Directive lacking(String instead) {
    return of(
        (statement, _) -> {
          throw statement.lacking(instead);
        },
        Trait.LACKING,
        Trait.ALONE);
  }

  /** The same traits, with another action. */
  public Directive doing(Action other) {
    return of(other, traits.toArray(Trait[]::new));
  }

  public Directive with(Trait trait) {
    Directive copy = doing(action);
    copy.traits.add(trait);
    return copy;
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  public Action action() {
    return action;
  }

  public void run(Statement statement, Context context) {
    action.run(statement, context);
  }
}
