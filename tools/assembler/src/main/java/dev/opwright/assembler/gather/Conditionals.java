package dev.opwright.assembler.gather;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The open {@code if} blocks. */
public final class Conditionals {
  private static final class Block {
    final Text opening;
    final int inputDepth;
    final @Nullable Block outer;
    boolean active;

    /** Whether no later branch may be taken. */
    boolean done = true;

    boolean pastElse;

    Block(Text opening, int inputDepth, @Nullable Block outer) {
      this.outer = outer;
      this.opening = opening;
      this.inputDepth = inputDepth;
    }
  }

  private final InputStack inputs;

  private @Nullable Block innermost;

  Conditionals(InputStack inputs) {
    this.inputs = inputs;
  }

  public boolean isSkipping() {
    return innermost != null && !innermost.active;
  }

  public void open(Statement statement, BooleanSupplier condition) {
    boolean skipping = isSkipping();
    var block = new Block(statement.body(), inputs.depth(), innermost);
    innermost = block;
    if (!skipping) {
      // If the condition is at fault, the block stays done, and no branch adds errors.
      block.active = condition.getAsBoolean();
      block.done = block.active;
    }
  }

  /** Starts another branch; without a condition, the last. */
  public void branch(Statement statement, @Nullable BooleanSupplier condition) {
    Block block = innermost(statement);
    if (block.pastElse) {
      throw new Refusal(
          statement
              .word()
              .finding(AsmCode.UNBALANCED, "this `if` already has its `else`")
              .with(block.opening.span(), "the `if` is here"));
    }
    boolean wasDone = block.done;
    block.pastElse = condition == null;
    block.active = false;
    block.done = true;
    block.active = !wasDone && (condition == null || condition.getAsBoolean());
    block.done = wasDone || block.active;
  }

  public void close(Statement statement) {
    innermost = innermost(statement).outer;
  }

  private Block innermost(Statement statement) {
    Block block = innermost;
    if (block == null || block.inputDepth != inputs.depth()) {
      throw statement.unopened("if");
    }
    return block;
  }

  /** Closes the blocks of the current input, which is a mistake unless it was left early. */
  void leaveInput(boolean early, Diagnostics findings) {
    while (innermost instanceof Block block && block.inputDepth == inputs.depth()) {
      innermost = block.outer;
      if (!early) {
        findings.add(Statement.neverClosed(block.opening, "endif"));
      }
    }
  }
}
