package dev.opwright.il;

import dev.opwright.il.Value.Global;
import dev.opwright.il.Value.Temp;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A function. It starts at block 0, to which nothing jumps.
 *
 * @param tempCount a bound on the ids of its temporaries
 */
public record Function(
    String name,
    Linkage linkage,
    @Nullable AbiType returns,
    List<Parameter> parameters,
    boolean variadic,
    List<Block> blocks,
    int tempCount)
    implements Definition {

  /** A parameter. An aggregate arrives as the address of the callee's own copy. */
  public record Parameter(AbiType type, Temp temp) {}

  public Function {
    parameters = List.copyOf(parameters);
    blocks = List.copyOf(blocks);
  }

  public Function withBody(List<Block> newBlocks, int newTempCount) {
    return new Function(name, linkage, returns, parameters, variadic, newBlocks, newTempCount);
  }

  /** The number of instructions and jumps. */
  public int size() {
    int size = 0;
    for (Block block : blocks) {
      size += SourceLines.sizeWithout(block.body()) + 1;
    }
    return size;
  }

  public Stream<Instruction> instructions() {
    return blocks.stream().flatMap(block -> block.body().stream());
  }

  public Stream<Instruction.Call> calls() {
    return instructions()
        .filter(Instruction.Call.class::isInstance)
        .map(Instruction.Call.class::cast);
  }

  /** The same function with each call changed. */
  public Function mapCalls(UnaryOperator<Instruction.Call> change) {
    UnaryOperator<Instruction> step =
        it -> it instanceof Instruction.Call call ? change.apply(call) : it;
    return withBody(
        blocks.stream()
            .map(
                it ->
                    new Block(
                        it.label(), it.phis(), it.body().stream().map(step).toList(), it.jump()))
            .toList(),
        tempCount);
  }

  /** Reports every operand of every phi, instruction and jump. */
  public void forEachOperand(Consumer<Value> visitor) {
    for (Block block : blocks) {
      for (Phi phi : block.phis()) {
        for (Phi.Input input : phi.inputs()) {
          visitor.accept(input.value());
        }
      }
      for (Instruction instruction : block.body()) {
        instruction.operands().forEach(visitor);
      }
      Value last = block.jump().operand();
      if (last != null) {
        visitor.accept(last);
      }
    }
  }

  @Override
  public void forEachReference(Consumer<String> visitor) {
    forEachOperand(
        value -> {
          if (value instanceof Global global) {
            visitor.accept(global.name());
          }
        });
  }

  @Override
  public Function rename(UnaryOperator<String> symbols) {
    UnaryOperator<Value> use =
        value ->
            value instanceof Global(String symbol, boolean thread, boolean extern)
                ? new Global(symbols.apply(symbol), thread, extern)
                : value;
    List<Block> renamed = blocks.stream().map(block -> block.map(use, temp -> temp)).toList();
    return new Function(
        symbols.apply(name), linkage, returns, parameters, variadic, renamed, tempCount);
  }

  @Override
  public Function withLinkage(Linkage other) {
    return new Function(name, other, returns, parameters, variadic, blocks, tempCount);
  }
}
