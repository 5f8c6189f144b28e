package dev.opwright.c.syntax;

import dev.opwright.c.preprocess.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement as it is written. */
public sealed interface Statement {
  Token at();

  record Empty(Token at) implements Statement {}

  record Compound(Token at, List<Statement> items, Token end) implements Statement {}

  record Declare(Token at, Declaration declaration) implements Statement {}

  record Evaluate(Token at, Expression expression) implements Statement {}

  record If(Token at, Expression test, Statement yes, @Nullable Statement no)
      implements Statement {}

  /** {@code while}, {@code do} or {@code for}. */
  record Loop(
      Token at,
      @Nullable Statement start,
      @Nullable Expression test,
      @Nullable Expression step,
      Statement body)
      implements Statement {}

  record Switch(Token at, Expression value, Statement body) implements Statement {}

  /** A statement with all the labels before it. */
  record Labelled(Token at, List<Mark> marks, Statement body) implements Statement {}

  /** A name, {@code default}, or {@code case} with one value or a range. */
  record Mark(
      Token at, @Nullable Expression low, @Nullable Expression high, List<Attribute> attributes) {}

  /** {@code break}, {@code continue}, or a {@code goto} at the name of its label. */
  record Goto(Token at) implements Statement {}

  record ComputedGoto(Token at, Expression address) implements Statement {}

  record Return(Token at, @Nullable Expression value) implements Statement {}

  /** GNU C's {@code __label__}. */
  record LocalLabels(Token at, List<Token> names) implements Statement {}

  /**
   * Inline assembly.
   *
   * @param extended whether it has colons, without which a {@code %} is plain text
   */
  record Asm(
      Token at,
      List<Token> template,
      boolean extended,
      List<Operand> outputs,
      List<Operand> inputs,
      List<List<Token>> clobbers)
      implements Statement {}

  record Operand(@Nullable Token name, List<Token> constraint, Expression value) {}
}
