package dev.opwright.il.opt;

import dev.opwright.il.Binary;
import dev.opwright.il.Block;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.InlineAssembly;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Load;
import dev.opwright.il.Instruction.Store;
import dev.opwright.il.Linkage;
import dev.opwright.il.Program;
import dev.opwright.il.Scalar;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Const;
import dev.opwright.il.Value.Global;
import dev.opwright.il.Value.Temp;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Replaces what is loaded from a known place in constant data by its value. */
final class ConstantLoads {
  private static final int MAX_ADDITIONS = 4;

  /** A larger number that is only stored again takes less code to copy than to build. */
  private static final int SMALL = 128;

  private final Program program;
  private final Map<String, Data> constants = new HashMap<>();

  /** By offset, the items of the data that has been looked into. */
  private final Map<String, TreeMap<Long, Data.Item>> layouts = new ConcurrentHashMap<>();

  ConstantLoads(Program program, Predicate<Data> isConstant) {
    this.program = program;
    for (Data data : program.data()) {
      Linkage linkage = data.linkage();
      if (isConstant.test(data)
          && !linkage.is(Linkage.Attribute.WEAK)
          && !linkage.common()
          && linkage.section().isEmpty()) {
        constants.put(data.name(), data);
      }
    }
  }

  /** For the local variables whose addresses serve only plain loads. Functions are in SSA form. */
  static ConstantLoads ofUnwritten(Program program) {
    var others = new HashSet<String>();
    for (Definition definition : program.definitions()) {
      if (definition instanceof Function function) {
        noteOtherUses(function, others);
      } else {
        definition.forEachReference(others::add);
      }
    }
    // Assembly can name any variable.
    boolean hasText = program.definitions().stream().anyMatch(InlineAssembly.class::isInstance);
    return new ConstantLoads(
        program,
        it ->
            !hasText
                && !it.linkage().isRoot()
                && !it.linkage().is(Linkage.Attribute.CONSTANT)
                && !others.contains(it.name()));
  }

  private static void noteOtherUses(Function function, Set<String> others) {
    @Nullable String[] objects = new String[function.tempCount()];
    java.util.function.Function<Value, @Nullable String> objectOf =
        it ->
            it instanceof Global global
                ? global.name()
                : it instanceof Temp temp ? objects[temp.id()] : null;
    Consumer<@Nullable Value> escape =
        it -> Optional.ofNullable(it).map(objectOf).ifPresent(others::add);
    for (Block block : function.blocks()) {
      for (Instruction instruction : block.body()) {
        if (instruction instanceof BinaryOp(Temp result, Binary op, Value left, Value right)
            && op == Binary.ADD
            && (objectOf.apply(left) == null || objectOf.apply(right) == null)) {
          objects[result.id()] = objectOf.apply(objectOf.apply(left) == null ? right : left);
        } else if (!(instruction instanceof Load) || instruction.isVolatile()) {
          instruction.operands().forEach(escape);
        }
      }
      escape.accept(block.jump().operand());
    }
    function
        .blocks()
        .forEach(
            block ->
                block.phis().forEach(phi -> phi.inputs().forEach(it -> escape.accept(it.value()))));
  }

  /** Gives the same object if there is no such load. */
  Function apply(Function function) {
    if (!mayRead(function) || ConstantArguments.growsFrame(function)) {
      return function;
    }
    var definitions = new Definitions(function);
    var found = new HashMap<Temp, Value>();
    var stored = new HashSet<Value>();
    for (Block block : function.blocks()) {
      for (Instruction instruction : block.body()) {
        if (instruction instanceof Load load
            && !load.isVolatile()
            && valueOf(load, load.address(), 0, MAX_ADDITIONS, definitions)
                instanceof Value value) {
          found.put(load.result(), value);
        } else if (instruction instanceof Store store) {
          stored.add(store.value());
        }
      }
    }
    found
        .entrySet()
        .removeIf(
            it ->
                stored.contains(it.getKey())
                    && !(it.getValue() instanceof Const(long bits) && bits >= 0 && bits < SMALL));
    if (found.isEmpty()) {
      return function;
    }
    var draft = new MutableFunction(function);
    found.forEach(draft::replace);
    for (int block = 0; block < draft.size(); block++) {
      draft
          .node(block)
          .body
          .removeIf(it -> it instanceof Load load && found.containsKey(load.result()));
    }
    return draft.finish();
  }

  private boolean mayRead(Function function) {
    for (Block block : function.blocks()) {
      for (Instruction instruction : block.body()) {
        Value base =
            instruction instanceof Load load
                ? load.address()
                : instruction instanceof BinaryOp sum && sum.right() instanceof Const
                    ? sum.left()
                    : null;
        if (base instanceof Global global && constants.containsKey(global.name())) {
          return true;
        }
      }
    }
    return false;
  }

  private @Nullable Value valueOf(
      Load load, Value base, long offset, int depth, Definitions definitions) {
    if (base instanceof Global global && constants.get(global.name()) instanceof Data data) {
      return read(load, layouts.computeIfAbsent(data.name(), _ -> layout(data)), offset);
    }
    return depth > 0
            && definitions.of(base)
                instanceof BinaryOp(Temp result, Binary op, Value left, Const(long more))
            && op == Binary.ADD
        ? valueOf(load, left, offset + result.type().normalize(more), depth - 1, definitions)
        : null;
  }

  private static TreeMap<Long, Data.Item> layout(Data data) {
    var items = new TreeMap<Long, Data.Item>();
    long offset = 0;
    for (Data.Item item : data.items()) {
      items.put(offset, item);
      offset += item.size();
    }
    return items;
  }

  private @Nullable Value read(Load load, TreeMap<Long, Data.Item> items, long offset) {
    int size = (int) load.scalar().size();
    boolean isBig = program.order() == ByteOrder.BIG_ENDIAN;
    if (items.get(offset) instanceof Data.Address(Scalar scalar, String symbol, long more)) {
      return more == 0
              && scalar == load.scalar()
              && scalar == Scalar.of(program.pointerType())
              && load.result().type() == program.pointerType()
              && program.pointerBits() > 16
          ? Value.global(symbol)
          : null;
    }
    long bits = 0;
    for (int index = 0; index < size; index++) {
      var entry = items.floorEntry(offset + index);
      long at = entry == null ? 0 : offset + index - entry.getKey();
      if (entry == null
          || at >= entry.getValue().size()
          || entry.getValue() instanceof Data.Address) {
        return null;
      }
      long part =
          switch (entry.getValue()) {
            case Data.Constant(Scalar scalar, long value) ->
                value >> 8 * (isBig ? scalar.size() - 1 - at : at);
            case Data.Text(String text) -> text.charAt((int) at);
            case Data.Zeros _, Data.Address _ -> 0;
          };
      bits |= (part & 0xFF) << 8 * (isBig ? size - 1 - index : index);
    }
    int unused = 64 - 8 * size;
    return Value.of(
        load.result().type().normalize(load.signed() ? bits << unused >> unused : bits));
  }
}
