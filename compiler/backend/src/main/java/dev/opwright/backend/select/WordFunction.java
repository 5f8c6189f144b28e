package dev.opwright.backend.select;

import dev.opwright.backend.code.Code;
import dev.opwright.backend.code.FrameNeeds;
import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Pattern;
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

    record Store(Node store, boolean isVolatile) implements Statement {}

    /** {@code back} is as in {@link Code.Call}. */
    record Call(Node callee, Code.Handover arguments, String back) implements Statement {}

    /**
     * Links whose carry passes from each to the next; with {@code isTested}, to the block's branch.
     */
    record Chain(List<Link> links, boolean isTested) implements Statement {}

    /** A word of a chain. Its result is {@link Abi#NONE} if only its carry is wanted. */
    record Link(int result, Node tree) {}

    /** Both words of an unsigned product. */
    record Product(int[] results, Node left, Node right) implements Statement {}

    /** A pattern that the program itself has chosen, with a register for each of its results. */
    record Given(Pattern pattern, int[] results, Node[] inputs, Node[] immediates)
        implements Statement {}

    /** Code that needs no selection. */
    record Ready(Code code) implements Statement {}
  }

  /** Straight-line code. If it has a condition, the first successor is for when that holds. */
  public static final class Block {
    private final double weight;
    private final List<Statement> body = new ArrayList<>();
    private List<Block> successors = List.of();
    private List<String> labels = List.of();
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

    /** By successor, the label that a computed jump knows it by; none for any other end. */
    public List<String> labels() {
      return labels;
    }

    /** Ends it with a jump through a table, which takes the place of its condition. */
    public void jump(Node computed, List<Block> next, List<String> names) {
      end(computed, next);
      labels = names;
    }

    public void end(@Nullable Node test, List<Block> next) {
      condition = test;
      successors = next;
    }
  }
}
