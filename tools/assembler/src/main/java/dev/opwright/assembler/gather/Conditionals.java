package dev.opwright.assembler.gather;

import dev.opwright.assembler.AsmCode;
import dev.opwright.assembler.Dialect;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Refusal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The open {@code if} blocks. */
final class Conditionals {
  private static final class Block {
    final Text opening;
    final int inputDepth;
    boolean active;

    /** Whether no later branch may be taken. */
    boolean done = true;

    boolean pastElse;

    Block(Text opening, int inputDepth) {
      this.opening = opening;
      this.inputDepth = inputDepth;
    }
  }

  private final Gather gather;
  private final Deque<Block> open = new ArrayDeque<>();

  Conditionals(Gather gather) {
    this.gather = gather;
  }

  boolean isSkipping() {
    return !open.isEmpty() && !open.element().active;
  }

  void run(Statement statement, Directive directive) {
    if (directive.compareTo(Directive.ELSE_IF) < 0) {
      boolean skipping = isSkipping();
      var block = new Block(statement.body(), gather.inputs.depth());
      open.push(block);
      if (!skipping) {
        // If the condition is at fault, the block stays done, and no branch adds errors.
        block.active = holds(statement, directive);
        block.done = block.active;
      }
      return;
    }
    Block block = open.peek();
    if (block == null || block.inputDepth != gather.inputs.depth()) {
      throw Gather.unopened(statement, "if");
    } else if (directive == Directive.END_IF) {
      open.pop();
      return;
    } else if (block.pastElse) {
      throw new Refusal(
          statement
              .word()
              .finding(AsmCode.UNBALANCED, "this `if` already has its `else`")
              .with(block.opening.span(), "the `if` is here"));
    }
    boolean wasDone = block.done;
    block.pastElse = directive == Directive.ELSE;
    block.active = false;
    block.done = true;
    block.active = !wasDone && (block.pastElse || holds(statement, Directive.IF));
    block.done = wasDone || block.active;
  }

  private boolean holds(Statement statement, Directive directive) {
    Text operands = statement.operands();
    return switch (directive) {
      case IF_ZERO -> gather.decide(operands, statement) == 0;
      case IF_DEFINED -> gather.isDefined(operands);
      case IF_UNDEFINED -> !gather.isDefined(operands);
      case IF_BLANK -> operands.isEmpty();
      case IF_NOT_BLANK -> !operands.isEmpty();
      case IF_SAME, IF_DIFFERENT -> {
        List<String> sides =
            gather.operands(statement, 2, 2).stream().map(gather.strings::plain).toList();
        yield sides.getFirst().equals(sides.getLast()) == (directive == Directive.IF_SAME);
      }
      case IF_SIGN -> {
        long value = gather.decide(operands, statement);
        boolean orEqual = statement.says("ifge") || statement.says("ifle");
        yield value == 0
            ? orEqual
            : (value > 0) == (statement.says("ifgt") || statement.says("ifge"));
      }
      case IF_USED -> {
        String word =
            operands.isEmpty() && !gather.names.lastLabel.isEmpty()
                ? gather.names.lastLabel
                : gather.name(operands);
        yield gather.names.peek(word).used == statement.says("ifused");
      }
      default ->
          gather.syntax.is(Dialect.PASMO)
                  && operands.toString().matches("(?is)(not\\s+|!\\s*)?nul\\b.*")
              ? operands.toString().matches("(?i)nul|(not\\s+|!\\s*)nul\\b.+")
              : gather.decide(operands, statement) != 0;
    };
  }

  /** Closes the blocks of the current input, which is a mistake unless it was left early. */
  void leaveInput(boolean early) {
    while (!open.isEmpty() && open.element().inputDepth == gather.inputs.depth()) {
      Block block = open.pop();
      if (!early) {
        gather.unclosed(block.opening, "endif");
      }
    }
  }
}
