package dev.opwright.backend.code;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Flags;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.Instruction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One selected pattern with its operands, or something that becomes instructions later. Registers
 * from {@link Abi#LIMIT} up are virtual.
 */
public sealed interface Code {
  int[] NONE = {};

  /** The registers that are assigned. */
  default int[] results() {
    return NONE;
  }

  default int[] inputs() {
    return NONE;
  }

  default Code renamed(IntUnaryOperator registers) {
    return this;
  }

  /** Whether it needs the flags of the code before it, so that nothing may come between. */
  default boolean takesCarry() {
    return false;
  }

  private static int[] map(int[] registers, IntUnaryOperator change) {
    int[] others = new int[registers.length];
    for (int index = 0; index < others.length; index++) {
      others[index] = change.applyAsInt(registers[index]);
    }
    return others;
  }

  private static int[] leaves(Node... trees) {
    IntStream.Builder found = IntStream.builder();
    for (Node tree : trees) {
      tree.forEachLeaf(
          leaf -> {
            if (leaf.op() == Op.REGISTER) {
              found.add(leaf.number());
            }
          });
    }
    return found.build().toArray();
  }

  private static Node map(Node tree, IntUnaryOperator change) {
    return tree.mapLeaves(
        it -> it.op() == Op.REGISTER ? Node.register(change.applyAsInt(it.number())) : it);
  }

  /** Instructions. For a branch, the block says where it leads. */
  record Apply(Pattern pattern, int[] results, int[] inputs, Node[] immediates) implements Code {
    @Override
    public Apply renamed(IntUnaryOperator registers) {
      return new Apply(pattern, map(results, registers), map(inputs, registers), immediates);
    }

    @Override
    public boolean takesCarry() {
      return pattern.flags().carryIn() != Flags.NONE;
    }

    /** A pattern that has no operands but perhaps a label. */
    public static Apply of(Pattern pattern) {
      return new Apply(pattern, NONE, NONE, new Node[0]);
    }

    public Apply as(Pattern other) {
      return new Apply(other, results, inputs, immediates);
    }
  }

  record Move(int result, int source) implements Code {
    @Override
    public int[] results() {
      return new int[] {result};
    }

    @Override
    public int[] inputs() {
      return new int[] {source};
    }

    @Override
    public Move renamed(IntUnaryOperator registers) {
      return new Move(registers.applyAsInt(result), registers.applyAsInt(source));
    }
  }

  /**
   * What one pattern can do, where the pattern is chosen only once operands have their homes. The
   * leaves of its tree are registers and literals.
   */
  record Operation(int[] results, int[] inputs, Node tree, boolean isVolatile) implements Code {
    public Operation(int[] results, Node tree, boolean isVolatile) {
      this(results, leaves(tree), tree, isVolatile);
    }

    @Override
    public Operation renamed(IntUnaryOperator registers) {
      return new Operation(map(results, registers), map(tree, registers), isVolatile);
    }

    @Override
    public boolean takesCarry() {
      return tree.op() == Op.CARRY;
    }
  }

  /**
   * One word of a carry chain, chosen like an operation. A shift is by one bit.
   *
   * @param results none if only its carry is wanted
   * @param position how many links come before it
   */
  record Link(Op op, int[] results, Node left, Node right, int position) implements Code {
    @Override
    public int[] inputs() {
      return leaves(left, right);
    }

    @Override
    public Link renamed(IntUnaryOperator registers) {
      return new Link(
          op, map(results, registers), map(left, registers), map(right, registers), position);
    }

    @Override
    public boolean takesCarry() {
      return position > 0;
    }
  }

  /** Some registers, and the locations in which a callee or a caller has their values. */
  record Handover(int[] registers, int[] places) {
    public static final Handover NOTHING = new Handover(NONE, NONE);

    Handover renamed(IntUnaryOperator change) {
      return new Handover(map(registers, change), places);
    }
  }

  /**
   * A call by name, or else by {@code through}.
   *
   * @param back for a jump that stands for a call, the label that follows it; otherwise empty
   */
  record Call(String name, @Nullable Code through, Handover arguments, String back)
      implements Code {
    @Override
    public int[] inputs() {
      return through == null
          ? arguments.registers
          : IntStream.concat(IntStream.of(through.inputs()), IntStream.of(arguments.registers))
              .toArray();
    }

    @Override
    public Call renamed(IntUnaryOperator registers) {
      return new Call(
          name,
          through == null ? null : through.renamed(registers),
          arguments.renamed(registers),
          back);
    }

    /** Whether it only marks where {@code longjmp} arrives, with every register changed. */
    public boolean resumes() {
      return name.isEmpty() && through == null;
    }
  }

  /** A jump to a function, which returns in this one's place. It may change {@code scratch}. */
  record TailCall(String name, int scratch) implements Code {}

  /** Takes the values that a caller or a callee has left in scratch registers. */
  record Receive(Handover values) implements Code {
    @Override
    public int[] results() {
      return values.registers;
    }

    @Override
    public Receive renamed(IntUnaryOperator registers) {
      return new Receive(values.renamed(registers));
    }
  }

  /** Says which line of a source the code that follows is of. */
  record Source(Instruction.SourceLine line) implements Code {}

  /** Leaves the function with its results; if {@code jumps}, to the address in the soft link. */
  record Return(Handover values, boolean jumps) implements Code {
    @Override
    public int[] inputs() {
      return values.registers;
    }

    @Override
    public Return renamed(IntUnaryOperator registers) {
      return new Return(values.renamed(registers), jumps);
    }
  }

  /** The address of a place among the arguments on the stack, or the word there. */
  record Incoming(int result, long offset, boolean loads) implements Code {
    @Override
    public int[] results() {
      return new int[] {result};
    }

    @Override
    public Incoming renamed(IntUnaryOperator registers) {
      return new Incoming(registers.applyAsInt(result), offset, loads);
    }
  }
}
