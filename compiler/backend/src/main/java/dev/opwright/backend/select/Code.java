package dev.opwright.backend.select;

import dev.opwright.backend.derive.Abi;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.tree.Node;
import dev.opwright.il.Instruction;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One selected pattern with its operands, or something that becomes instructions later. Registers
 * from {@link Abi#LIMIT} up are virtual.
 */
public sealed interface Code {
  int[] NO_INPUTS = {};

  /** The register that is assigned, or {@link Abi#NONE}. */
  default int result() {
    return Abi.NONE;
  }

  default int[] inputs() {
    return NO_INPUTS;
  }

  Code renamed(IntUnaryOperator registers);

  /** Instructions. For a branch, the block says where it leads. */
  record Apply(Pattern pattern, int result, int[] inputs, Node[] immediates) implements Code {
    @Override
    public Apply renamed(IntUnaryOperator registers) {
      int[] others = new int[inputs.length];
      Arrays.setAll(others, index -> registers.applyAsInt(inputs[index]));
      return new Apply(
          pattern, result == Abi.NONE ? result : registers.applyAsInt(result), others, immediates);
    }

    /** A pattern that has no operands but perhaps a label. */
    public static Apply of(Pattern pattern) {
      return new Apply(pattern, Abi.NONE, NO_INPUTS, new Node[0]);
    }

    public Apply as(Pattern other) {
      return new Apply(other, result, inputs, immediates);
    }
  }

  record Move(int result, int source) implements Code {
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
   * A call by name, or else by {@code through}. It changes all registers that are not saved.
   *
   * @param arguments the registers that it reads
   */
  record Call(String name, @Nullable Apply through, int[] arguments) implements Code {
    /** Whether it only marks where `longjmp` arrives, with every register changed. */
    public boolean resumes() {
      return name.startsWith(".Lresume");
    }

    @Override
    public int[] inputs() {
      return through == null
          ? arguments
          : IntStream.concat(IntStream.of(through.inputs), IntStream.of(arguments)).toArray();
    }

    @Override
    public Call renamed(IntUnaryOperator registers) {
      return through == null ? this : new Call(name, through.renamed(registers), arguments);
    }
  }

  /** Says which line of a source the code that follows is of. */
  record Source(Instruction.SourceLine line) implements Code {
    @Override
    public Source renamed(IntUnaryOperator registers) {
      return this;
    }
  }

  /** Leaves the function, with results in some registers. */
  record Return(int[] inputs) implements Code {
    @Override
    public Return renamed(IntUnaryOperator registers) {
      return this;
    }
  }

  /** The address of a place among the arguments on the stack, or the word there. */
  record Incoming(int result, long offset, boolean loads) implements Code {
    @Override
    public Incoming renamed(IntUnaryOperator registers) {
      return new Incoming(registers.applyAsInt(result), offset, loads);
    }
  }
}
