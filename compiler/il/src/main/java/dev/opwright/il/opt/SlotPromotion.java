package dev.opwright.il.opt;

import dev.opwright.il.Binary;
import dev.opwright.il.Block;
import dev.opwright.il.Function;
import dev.opwright.il.Instruction;
import dev.opwright.il.Instruction.Alloc;
import dev.opwright.il.Instruction.BinaryOp;
import dev.opwright.il.Instruction.Load;
import dev.opwright.il.Instruction.Store;
import dev.opwright.il.Instruction.UnaryOp;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import dev.opwright.il.Value.Const;
import dev.opwright.il.Value.Temp;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns stack slots into temporaries, one for each field, where a slot's address serves only loads
 * and stores at fixed offsets. Neither the input nor the output is SSA.
 */
final class SlotPromotion {
  private static final class Slot {
    final Temp address;
    final long size;
    final TreeMap<Long, Field> fields = new TreeMap<>();
    boolean escapes;

    Slot(Temp address, long size) {
      this.address = address;
      this.size = size;
    }
  }

  /** A byte or a half is held extended as its last load wants, so that most loads are copies. */
  private static final class Field {
    final Scalar scalar;
    final Temp variable;
    boolean signed;

    Field(Scalar scalar, Temp variable) {
      this.scalar = scalar;
      this.variable = variable;
    }
  }

  private record Pointer(Slot slot, long offset) {}

  private final MutableFunction draft;
  private final Type pointerType;
  private final int[] assignments;
  private final @Nullable Pointer[] pointers;

  private SlotPromotion(Function function, Type pointerType) {
    this.draft = new MutableFunction(function);
    this.pointerType = pointerType;
    assignments = new int[function.tempCount()];
    pointers = new Pointer[function.tempCount()];
    function.parameters().forEach(parameter -> assignments[parameter.temp().id()]++);
    for (Block block : function.blocks()) {
      block.phis().forEach(phi -> assignments[phi.result().id()]++);
      for (Instruction instruction : block.body()) {
        if (instruction.result() instanceof Temp result) {
          assignments[result.id()]++;
        }
      }
    }
  }

  static Function promote(Function function, Type pointerType) {
    var slots = new SlotPromotion(function, pointerType);
    function.blocks().forEach(block -> block.body().forEach(slots::findPointer));
    function.blocks().forEach(slots::findUses);
    for (int index = 0; index < slots.draft.size(); index++) {
      MutableFunction.Node node = slots.draft.node(index);
      var code = new ArrayList<Instruction>();
      node.body.forEach(instruction -> slots.rewrite(instruction, code));
      node.body = code;
    }
    return slots.draft.finishIfChanged();
  }

  private @Nullable Pointer pointer(@Nullable Value value) {
    return value instanceof Temp temp ? pointers[temp.id()] : null;
  }

  private void findPointer(Instruction instruction) {
    if (!(instruction.result() instanceof Temp result)
        || assignments[result.id()] != 1
        || result.type() != pointerType) {
      return;
    }
    if (instruction instanceof Alloc(_, _, Const(long size))) {
      pointers[result.id()] = new Pointer(new Slot(result, size), 0);
    } else if (instruction instanceof BinaryOp(_, Binary op, Value base, Const(long offset))
        && op == Binary.ADD
        && pointer(base) instanceof Pointer(Slot slot, long start)) {
      pointers[result.id()] = new Pointer(slot, pointerType.normalize(start + offset));
    }
  }

  private void findUses(Block block) {
    block.phis().forEach(phi -> phi.inputs().forEach(input -> escape(input.value())));
    escape(block.jump().operand());
    for (Instruction instruction : block.body()) {
      if (instruction.isVolatile()) {
        instruction.operands().forEach(this::escape);
      } else if (instruction instanceof Load load) {
        if (access(load.address(), load.scalar()) instanceof Field field) {
          field.signed = load.signed();
        }
      } else if (instruction instanceof Store store) {
        escape(store.value());
        access(store.address(), store.scalar());
      } else if (pointer(instruction.result()) == null) {
        instruction.operands().forEach(this::escape);
      }
    }
  }

  private void escape(@Nullable Value value) {
    if (pointer(value) instanceof Pointer pointer) {
      pointer.slot.escapes = true;
    }
  }

  private @Nullable Field access(Value address, Scalar scalar) {
    if (!(pointer(address) instanceof Pointer(Slot slot, long offset))) {
      return null;
    }
    slot.escapes |= offset < 0 || offset > slot.size - scalar.size();
    var below = slot.fields.floorEntry(offset + scalar.size() - 1);
    if (below != null && below.getKey() + below.getValue().scalar.size() > offset) {
      slot.escapes |= below.getKey() != offset || below.getValue().scalar.size() != scalar.size();
      return below.getValue();
    }
    var field = new Field(scalar, draft.temp(scalar.carrier(), slot.address.name()));
    slot.fields.put(offset, field);
    return field;
  }

  private @Nullable Field promoted(Value address) {
    return pointer(address) instanceof Pointer(Slot slot, long offset) && !slot.escapes
        ? Objects.requireNonNull(slot.fields.get(offset))
        : null;
  }

  private void rewrite(Instruction instruction, List<Instruction> code) {
    if (instruction instanceof Load load && promoted(load.address()) instanceof Field field) {
      Value value = field.variable;
      if (field.scalar != load.scalar()) {
        value = draft.unary(code, Unary.CAST, load.scalar().carrier(), value);
      }
      boolean ready = load.result().type() == Type.W && load.signed() == field.signed;
      code.add(ready ? MutableFunction.copy(load.result(), value) : asLoaded(load, value));
    } else if (instruction instanceof Store(Scalar scalar, Value value, Value address, _)
        && promoted(address) instanceof Field field) {
      Unary same = scalar == field.scalar ? Unary.COPY : Unary.CAST;
      Unary op = scalar.size() < 4 ? Unary.extension((int) scalar.size(), field.signed) : same;
      code.add(new UnaryOp(field.variable, op, value));
    } else if (!(pointer(instruction.result()) instanceof Pointer made) || made.slot.escapes) {
      code.add(instruction);
    }
  }

  /** What a load gives when memory holds the low bytes of a value of its scalar's type. */
  static UnaryOp asLoaded(Load load, Value stored) {
    int size = (int) load.scalar().size();
    boolean whole = size * 8 >= load.result().type().bits();
    return new UnaryOp(
        load.result(), whole ? Unary.COPY : Unary.extension(size, load.signed()), stored);
  }
}
