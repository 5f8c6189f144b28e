package dev.opwright.backend.lower;

import dev.opwright.backend.derive.Target;
import dev.opwright.backend.tree.Node;
import dev.opwright.backend.tree.Op;
import dev.opwright.il.AbiType;
import dev.opwright.il.Aggregate;
import dev.opwright.il.Binary;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Load;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Const;
import dev.opwright.il.Value.Temp;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the aggregates that a function receives and only reads fields of. If they arrive in
 * registers, they need no place in the frame.
 */
final class AggregateFields {
  /** A place so many bytes into an aggregate. */
  private record Field(Temp whole, long offset) {}

  private final Map<Value, Field> fields = new HashMap<>();
  private final Map<Temp, Aggregate> wholes = new HashMap<>();
  private final Map<Temp, Node[]> words = new HashMap<>();
  private final TreeBuilder trees;
  private final int bytes;

  AggregateFields(Function function, Target target, TreeBuilder trees) {
    this.trees = trees;
    this.bytes = target.abi().bytes();
    if (target.abi().reloads() || target.data().bigEndian() || bytes < 4) {
      return;
    }
    function.parameters().forEach(it -> note(it.temp(), it.type()));
    function.calls().forEach(it -> note(it.result(), it.returns()));
    if (wholes.isEmpty()) {
      return;
    }
    function
        .instructions()
        .forEach(
            it -> {
              if (it instanceof BinaryOp(Temp result, Binary op, Temp base, Const(long offset))
                  && op == Binary.ADD
                  && wholes.containsKey(base)) {
                fields.put(result, new Field(base, offset));
              }
            });
    var otherUses = new HashMap<Value, Integer>();
    function.forEachOperand(it -> otherUses.merge(it, 1, Integer::sum));
    function
        .instructions()
        .forEach(
            it -> {
              if (it instanceof Load load
                      && fields.get(load.address()) instanceof Field field
                      && isWithinWord(load, field)
                  || it instanceof BinaryOp sum && fields.containsKey(sum.result())) {
                otherUses.merge(it.operands().getFirst(), -1, Integer::sum);
              }
            });
    fields.forEach(
        (address, field) -> {
          if (otherUses.getOrDefault(address, 0) > 0) {
            wholes.remove(field.whole);
          }
        });
  }

  private void note(@Nullable Temp temp, @Nullable AbiType type) {
    if (temp != null && type instanceof Aggregate whole) {
      wholes.put(temp, whole);
      fields.put(temp, new Field(temp, 0));
    }
  }

  private boolean isWithinWord(Load load, Field field) {
    long size = load.scalar().size();
    return !load.isVolatile()
        && size <= bytes
        && field.offset >= 0
        && field.offset % size == 0
        && field.offset + size <= Objects.requireNonNull(wholes.get(field.whole)).size();
  }

  /** Whether an aggregate stays in the words that have brought it. */
  boolean keeps(Temp whole, Node[] received) {
    if (wholes.containsKey(whole)) {
      words.put(whole, received);
    }
    return wholes.containsKey(whole);
  }

  /** Null unless the load is of a field that is in a register. */
  @Nullable Node valueOf(Load load) {
    if (!(fields.get(load.address()) instanceof Field(Temp whole, long offset)
        && words.get(whole) instanceof Node[] own)) {
      return null;
    }
    int width = 8 * (int) load.scalar().size();
    int low = 8 * (int) (offset % bytes);
    Node word = trees.of(load.signed() ? Op.SAR : Op.SHR, own[(int) (offset / bytes)], low);
    return low + width == trees.bits ? word : trees.extend(word, width, load.signed());
  }
}
