package dev.opwright.c.tree;

import dev.opwright.c.preprocess.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A checked statement. Every jump, {@code break} and {@code continue} too, names its label. */
public sealed interface Action {
  Action NOTHING = new Group(List.of());

  /**
   * A stretch of a block that no jump may enter, and that may need work when it is left.
   *
   * @param cleanup the call that the {@code cleanup} attribute asks for
   * @param array an array of variable length, to be freed
   */
  @SuppressWarnings("ClassCanBeRecord")
  final class Guard {
    public final @Nullable Guard outer;
    public final Token at;
    public final @Nullable Term cleanup;
    public final @Nullable Symbol array;

    public Guard(@Nullable Guard outer, Token at, @Nullable Term cleanup, @Nullable Symbol array) {
      this.outer = outer;
      this.at = at;
      this.cleanup = cleanup;
      this.array = array;
    }
  }

  /** A place to jump to. */
  final class Label {
    public final String name;

    /** The innermost guard at that place. */
    public @Nullable Guard guard;

    public Label(String name, @Nullable Guard guard) {
      this.name = name;
      this.guard = guard;
    }
  }

  record Group(List<Action> actions) implements Action {}

  record Evaluate(Token at, Term term) implements Action {}

  record Initialize(Token at, Symbol variable, Initializer contents) implements Action {}

  /** Makes room for an array of variable length. */
  record Allocate(Token at, Symbol array, Term size) implements Action {}

  record If(Token at, Term test, Action yes, Action no) implements Action {}

  /** The step stands at {@code next}. */
  record Loop(
      Token at, Term test, boolean testsFirst, Action body, Action step, Label next, Label exit)
      implements Action {}

  /** Without a default, {@code otherwise} is the exit. */
  record Select(Token at, Term value, List<Case> cases, Label otherwise, Action body, Label exit)
      implements Action {}

  record Case(long low, long high, Label label) {}

  record Mark(Label label) implements Action {}

  record Goto(Token at, Label target, @Nullable Guard from) implements Action {}

  record ComputedGoto(Token at, Term address) implements Action {}

  record Return(Token at, @Nullable Term value, @Nullable Guard from) implements Action {}

  /** The end of a block that has guards. */
  record Leave(@Nullable Guard from, @Nullable Guard to) implements Action {}

  /** Inline assembly, whose template and constraints are as {@link InlineAssembly} wants them. */
  record Assembly(
      Token at, String template, List<Operand> outputs, List<Operand> inputs, List<String> clobbers)
      implements Action {}

  /** An output is an object, and an input a value. */
  record Operand(String constraint, Term term) {}
}
