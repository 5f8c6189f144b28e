package dev.opwright.backend.select;

import dev.opwright.backend.tree.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A function in which every value fills one register, and calls are spelled out.
 *
 * @param blocks each after those that dominate it
 * @param registers one more than the highest virtual register
 * @param symbols those that it mentions
 */
public record WordFunction(
    String name, List<Block> blocks, int registers, FrameNeeds frame, Set<String> symbols) {

  /** One step. */
  public sealed interface Statement {
    /** The place where a value is computed, unless its only user takes it in. */
    record Define(Node value) implements Statement {}

    record Assign(int register, Node value) implements Statement {}

    /** A load that happens here, whether or not its value is used. */
    record Read(int register, Node load) implements Statement {}

    record Store(Node store) implements Statement {}

    record Call(Node callee, int[] arguments) implements Statement {}

    /** Code that needs no selection. */
    record Ready(Code code) implements Statement {}
  }

  /** Straight-line code. If it has a condition, the first successor is for when that holds. */
  public static final class Block {
    private final double weight;
    private final List<Statement> body = new ArrayList<>();
    private List<Block> successors = List.of();
    private double taken = 0.5;
    private @Nullable Node condition;
    private @Nullable Block beforeLoop;

    public Block(double weight) {
      this.weight = weight;
    }

    public double weight() {
      return weight;
    }

    public List<Statement> body() {
      return body;
    }

    public List<Block> successors() {
      return successors;
    }

    public @Nullable Node condition() {
      return condition;
    }

    /** A block that dominates this one and runs less often, with no call in the loop between. */
    public @Nullable Block beforeLoop() {
      return beforeLoop;
    }

    /** How likely the condition is to hold. */
    public double taken() {
      return taken;
    }

    public void setTaken(double chance) {
      taken = chance;
    }

    public void setBeforeLoop(@Nullable Block block) {
      beforeLoop = block;
    }

    public void end(@Nullable Node test, List<Block> next) {
      condition = test;
      successors = next;
    }
  }
}
