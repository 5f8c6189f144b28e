package dev.opwright.backend.lower;

import dev.opwright.backend.derive.Intrinsics;
import dev.opwright.backend.derive.Pattern;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Symbol;
import dev.opwright.diagnostics.Span;
import dev.opwright.il.Data;
import dev.opwright.il.Function;
import dev.opwright.il.InlineAssembly;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What lowering one function needs to know of the rest of the program. */
public interface ProgramContext {
  /** The prefix of the runtime's own symbols. */
  String RUNTIME = "__rt.";

  /** The start of the labels that jump tables hold. */
  String CASE = ".Lcase";

  /** A variable lies so many bytes above the first of its group. */
  record Position(String base, long offset) {}

  /** Null unless it is a variable that may be reached through a register. */
  @Nullable Position positionOf(String name);

  /** Adds data that a function's code needs. */
  void define(Data data);

  /** A pointer to a function or to data. */
  Symbol symbol(String name);

  /** A pointer to a label. */
  Symbol label(String name);

  /** Null unless the program or the runtime defines it. */
  @Nullable Function function(String name);

  @Nullable InlineAssembly assembly(String name);

  Intrinsics intrinsics();

  /** Where a symbol is first used, if that is known. */
  @Nullable Span placeOf(String name);

  /** Whether a function is called by a jump; with no name, one that is called through a pointer. */
  boolean isSoft(String name);

  /** The symbol of a function's variables if it is never active twice, and else null. */
  @Nullable String staticFrame(String function);

  /** Whether a function is known never to return. */
  boolean neverReturns(String name);

  /** What a call to this name stands for, if the host does it in one instruction. */
  @Nullable Intrinsic intrinsic(String name);

  /** How a function tests for room on the stack; null if it need not. */
  @Nullable StackCheck stackCheck(String function);

  /**
   * A test that the stack pointer stays above a floor, and above the heap.
   *
   * @param floor the symbol of the lowest stack pointer that leaves room for the callees
   * @param variables the bytes of the frame that the caller's test has not allowed for
   * @param hasHeap whether the heap can grow
   * @param top where the stack starts
   */
  record StackCheck(String floor, long variables, boolean hasHeap, long top) {}

  /** What IL cannot say. */
  sealed interface Intrinsic {
    /**
     * Raises an event with the arguments in some registers, and takes a result from another. {@code
     * error}, unless it is {@code Abi.NONE}, says whether that is an error's number.
     */
    record Trap(Pattern pattern, List<Integer> arguments, int result, int error)
        implements Intrinsic {}

    /** Reads the byte at an address of the code's memory. */
    record CodeByte() implements Intrinsic {}

    /** Reads a device. */
    record Input(Node load) implements Intrinsic {}

    /** Writes the argument to a device. */
    record Output(UnaryOperator<Node> store) implements Intrinsic {}
  }

  /** Whether code is marked with its source lines. */
  boolean wantsLines();
}
