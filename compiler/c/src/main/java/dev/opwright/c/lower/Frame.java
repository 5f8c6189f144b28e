package dev.opwright.c.lower;

import dev.opwright.c.tree.CType;
import dev.opwright.c.tree.Symbol;
import dev.opwright.il.AbiType;
import dev.opwright.il.Aggregate;
import dev.opwright.il.Binary;
import dev.opwright.il.Builtin;
import dev.opwright.il.Instruction.Argument;
import dev.opwright.il.Names;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Temp;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The local variables of one function. Each gets its place when it is first needed. */
final class Frame {
  /** The hidden variables of an array of variable length. */
  private record Dynamic(Symbol address, Symbol level) {}

  private final Emitter emit;
  private final Accesses accesses;
  private final CType pointerType;

  /** Whether no variable may live in a temporary, as in a function that calls setjmp. */
  private final boolean allInSlots;

  private final Map<Symbol, Temp> temps = new IdentityHashMap<>();
  private final Map<Symbol, Temp> slots = new IdentityHashMap<>();
  private final Map<Symbol, Dynamic> dynamics = new IdentityHashMap<>();

  Frame(Emitter emit, Accesses accesses, boolean allInSlots) {
    this.emit = emit;
    this.accesses = accesses;
    this.pointerType = emit.shapes.pointerType;
    this.allInSlots = allInSlots;
  }

  private static String hint(Symbol variable) {
    return Names.isPlain(variable.name) ? variable.name : "";
  }

  Place place(Symbol variable) {
    CType type = variable.type;
    if (type.isVariableLength()) {
      return Place.InMemory.at(
          accesses.load(place(dynamic(variable).address()), pointerType), variable.alignment());
    }
    if (!allInSlots
        && !variable.addressTaken
        && !type.is(CType.VOLATILE)
        && !Representation.isBlock(type)) {
      Temp temp = temps.get(variable);
      if (temp == null) {
        temp = emit.out.temp(emit.shapes.carrier(type), hint(variable));
        temps.put(variable, temp);
      }
      return new Place.InTemp(temp);
    }
    Temp room = slots.get(variable);
    if (room == null) {
      room = emit.reserve(type.size(), variable.alignment(), hint(variable));
      slots.put(variable, room);
    }
    return Place.InMemory.at(emit.aligned(room, variable.alignment()), variable.alignment())
        .volatileIf(type.is(CType.VOLATILE));
  }

  /** Adds the next parameter. */
  void receive(Symbol parameter) {
    CType type = parameter.type;
    AbiType passed = emit.shapes.passed(type);
    if (passed == null) {
      return;
    }
    Temp arriving = emit.out.parameter(passed, hint(parameter));
    if (passed instanceof Aggregate aggregate
        && parameter.alignment() <= aggregate.alignment()
        && !allInSlots) {
      slots.put(parameter, arriving);
    } else {
      accesses.store(
          place(parameter), type.isInteger() ? emit.extend(arriving, type) : arriving, type);
    }
  }

  private Dynamic dynamic(Symbol array) {
    return dynamics.computeIfAbsent(
        array,
        _ ->
            new Dynamic(
                new Symbol(array.name, array.at, pointerType, Symbol.Storage.AUTOMATIC),
                new Symbol("", array.at, pointerType, Symbol.Storage.AUTOMATIC)));
  }

  private AbiType passedPointer() {
    return Objects.requireNonNull(emit.shapes.passed(pointerType));
  }

  /** Stack space that lasts until the function returns, or an array before it is freed. */
  Value take(Value size, int alignment) {
    Value room =
        emit.out.alloc(
            emit.apply(Binary.ADD, emit.pointer, size, Emitter.slack(alignment)),
            Math.min(alignment, Emitter.MAX_SLOT_ALIGNMENT));
    return emit.aligned(room, alignment);
  }

  void allocate(Symbol array, Value size) {
    Dynamic dynamic = dynamic(array);
    accesses.store(
        place(dynamic.level()),
        emit.out.call(passedPointer(), Value.global(Builtin.STACK_SAVE.symbol()), List.of()),
        pointerType);
    accesses.store(place(dynamic.address()), take(size, array.alignment()), pointerType);
  }

  void free(Symbol array) {
    Value level = accesses.load(place(dynamic(array).level()), pointerType);
    emit.out.callVoid(
        Value.global(Builtin.STACK_RESTORE.symbol()),
        List.of(new Argument(passedPointer(), level)));
  }
}
