package dev.opwright.il.random;

import static dev.opwright.il.Value.global;
import static dev.opwright.il.Value.of;

import dev.opwright.il.AbiType;
import dev.opwright.il.Aggregate;
import dev.opwright.il.Binary;
import dev.opwright.il.Data;
import dev.opwright.il.Definition;
import dev.opwright.il.Function;
import dev.opwright.il.FunctionBuilder;
import dev.opwright.il.Instruction.Argument;
import dev.opwright.il.Linkage;
import dev.opwright.il.Program;
import dev.opwright.il.Relation;
import dev.opwright.il.Scalar;
import dev.opwright.il.Type;
import dev.opwright.il.Unary;
import dev.opwright.il.Value;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Seeded random programs that end, and do nothing undefined. Each writes eight hex digits of a
 * checksum and a line feed through {@code write}, and returns 0. No address and no NaN's bits reach
 * the checksum, so every little-endian target must print the same.
 */
public final class RandomPrograms {
  static final int MEMORY_BYTES = 128;
  static final Aggregate TRIPLE =
      Aggregate.of("triple", 1, List.of(List.of(new Aggregate.Field(Scalar.W, 3))));

  /** What a program may hold: how many functions, how many statements in each, and floats. */
  public record Shape(int pointerBits, int functions, int statements, boolean floats) {}

  private RandomPrograms() {}

  public static Program generate(long seed, int pointerBits) {
    return generate(seed, new Shape(pointerBits, 5, 14, true));
  }

  public static Program generate(long seed, Shape shape) {
    var random = new Random(seed * 0x9E3779B97F4A7C15L);
    byte[] contents = new byte[MEMORY_BYTES];
    random.nextBytes(contents);
    var definitions = new ArrayList<Definition>();
    definitions.add(new Data("memory", Linkage.LOCAL, 8, List.of(Data.Text.of(contents))));
    definitions.add(new Data("sum", Linkage.LOCAL, 4, List.of(new Data.Zeros(4))));
    definitions.add(
        new Data("digits", Linkage.LOCAL, 1, List.of(new Data.Text("0123456789abcdef"))));
    var functions = new ArrayList<Function>();
    for (int i = 0; i < shape.functions(); i++) {
      boolean last = i == shape.functions() - 1;
      functions.add(new RandomFunction(random, shape, functions, last).build());
    }
    definitions.addAll(functions);
    definitions.add(main(shape.pointerBits(), functions.getLast().name()));
    return new Program(shape.pointerBits(), ByteOrder.LITTLE_ENDIAN, definitions);
  }

  private static Function main(int pointerBits, String top) {
    Type pointer = Type.pointer(pointerBits);
    var out = new FunctionBuilder("main", Linkage.EXPORTED, Type.W, pointerBits);
    out.callVoid(global(top), List.of());
    Value sum = out.load(Type.W, Scalar.W, true, global("sum"));
    Value text = out.slot(9, 4, "text");
    for (int i = 0; i < 8; i++) {
      Value shifted = out.binary(Binary.SHR, Type.W, sum, of(28 - 4 * i));
      Value nibble =
          out.unary(Unary.EXTUB, pointer, out.binary(Binary.AND, Type.W, shifted, of(15)));
      Value place = out.binary(Binary.ADD, pointer, global("digits"), nibble);
      Value digit = out.load(Type.W, Scalar.B, false, place);
      out.store(Scalar.B, digit, out.binary(Binary.ADD, pointer, text, of(i)));
    }
    out.store(Scalar.B, of('\n'), out.binary(Binary.ADD, pointer, text, of(8)));
    var arguments = new ArrayList<Argument>();
    for (Value value : List.of(of(1), text, of(9))) {
      AbiType type = arguments.isEmpty() ? Type.W : pointer;
      arguments.add(new Argument(type, value));
    }
    Value written = out.call(pointer, global("write"), arguments);
    out.ret(out.compare(Relation.NE, Type.W, written, of(9)));
    return out.build();
  }
}
