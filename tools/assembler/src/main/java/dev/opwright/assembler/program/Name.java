package dev.opwright.assembler.program;

import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import org.jspecify.annotations.Nullable;

/** A label or a constant. It exists from its first mention; a variable has one for each value. */
public final class Name {
  /** In full, with its module and the label that it is local to. */
  public final String text;

  /** Null until it is defined. */
  public @Nullable Expression definition;

  /** Where it is defined; null also for a name that the build provides. */
  public @Nullable Text place;

  /** What it means if its own scope never defines it. */
  public @Nullable Name outer;

  public @Nullable Unit unit;
  public @Nullable Expression size;

  /** For a label, what a modifier was given in the instruction there. */
  public @Nullable Expression modifierArgument;

  /** For a constant that has been worked out, {@link Expression#addresses} of its definition. */
  public int addresses;

  public Symbol.Kind kind = Symbol.Kind.CONSTANT;
  public boolean variable;
  public boolean global;
  public boolean weak;

  /** Whether it is private to a macro call or the like, and so in no list of symbols. */
  public boolean hidden;

  /** Whether the program itself, outside modules and libraries, uses it. */
  public boolean root;

  public boolean used;

  /** Whether a line has already acted on its outer meaning. */
  public boolean assumedOuter;

  final Evaluator.Memo memo() {
    if (memo == null) {
      memo = new Evaluator.Memo();
    }
    return memo;
  }

  private Evaluator.@Nullable Memo memo;

  public Name(String text) {
    this.text = text;
  }

  public boolean isDefined() {
    return definition != null;
  }

  /** Whether it is defined in something that the output holds. */
  public boolean isLive() {
    return (unit == null || !unit.swept)
        && !(definition instanceof Expression.Position at && !at.fragment().section.isLive());
  }

  public boolean isLabel() {
    return kind != Symbol.Kind.CONSTANT;
  }

  /** The name that this one stands for: itself, or the nearest defined one in an outer scope. */
  public Name resolved() {
    Name name = this;
    while (name.definition == null && name.outer != null) {
      name = name.outer;
    }
    return name;
  }
}
